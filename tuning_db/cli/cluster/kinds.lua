-- The devices of this machine that a run uses. Those that are stored under one name share their work, and the
-- kinds are tuned side by side.

local Ledger = require("tuning_db.tuner.ledger")
local Progress = require("tuning_db.support.progress")
local choices = require("tuning_db.cli.common.choices")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native = require("native")
local tasks = require("tuning_db.support.tasks")

---@class Kind
---@field name string as it is stored
---@field gpus DeviceFacts[]

local kinds = {}

--- "all" is every GPU, or the host if there is none.
---@param name? string
---@return DeviceFacts[]
local function devices_called(name)
    if name ~= "all" then
        return { choices.device(name) }
    end
    local devices, troubles = native.list_devices()
    local gpus = lists.filter(devices, function(facts)
        return facts.backend ~= "host"
    end)
    errors.check(#gpus > 0 or #troubles == 0, troubles[1])
    for _, trouble in ipairs(troubles) do
        errors.warn("%s", trouble)
    end
    return #gpus > 0 and gpus or devices
end

---@param name? string as --device has it
---@return Kind[]
function kinds.called(name)
    local found = {}
    for _, facts in ipairs(devices_called(name)) do
        local stored = Ledger.stored_name(facts)
        found[stored] = found[stored] or { name = stored, gpus = {} }
        table.insert(found[stored].gpus, facts)
    end
    return lists.values(found)
end

--- A failure of one is reported, and does not stop the others.
---@param list Kind[]
---@param body fun(kind: Kind): boolean whether all its GPUs worked to the end
---@return boolean all_worked
function kinds.each_at_once(list, body)
    if #list == 1 then
        return body(list[1])
    end
    local all_worked = true
    Progress.in_lines = true
    tasks.each(list, #list, function(kind)
        local succeeded, outcome = pcall(body, kind)
        if not succeeded and native.was_interrupted() then
            error(outcome, 0)
        elseif not succeeded then
            errors.warn("tuning failed on %s: %s", kind.name, errors.message(outcome))
        end
        all_worked = all_worked and succeeded and outcome
    end)
    return all_worked
end

return kinds
