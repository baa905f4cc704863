-- Merges databases, all or nothing.

local GATE_VERSION = require("tuning_db.gate.version")
local Store = require("tuning_db.store.database")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local native = require("native")

local RANK = "ifnull(nullif(instr(' started skipped compile_error interrupted passed ', ' ' || %1 || ' '), 0), 99)"

---@param target Store
---@param path string of a database in the present format
---@param name string for messages
local function add(target, path, name)
    target:run("attach_source", { path = assert(native.real_path(path)) })
    local merged, cause = pcall(target.transaction, target, function()
        local script = native.embedded("tuning_db/queries/exchange/merge.sql"):gsub("RANK(%b())", RANK)
        target.connection:execute((script:gsub("PRESENT_GATE", GATE_VERSION)))
    end)
    target.connection:execute("DETACH source")
    errors.check(
        merged,
        ("%s cannot be merged, so nothing was: %s"):format(name, tostring(cause):match(".*%.db: (.*)") or cause)
    )
end

--- A source is never written, so one of an earlier format is migrated in a copy.
---@param path string
---@param copy string
---@return string path
local function in_present_format(path, copy)
    local source <close> = Store.open(path, "read")
    if source.is_present_format then
        return path
    end
    source.connection:execute("PRAGMA query_only = OFF")
    source:run("copy_into", { path = copy })
    local _ <close> = Store.open(copy, "write")
    return copy
end

--- Several sources are first gathered apart, so that the target changes in one transaction.
---@param target_path string
---@param sources string[]
---@return integer before results in the target
---@return integer after
return function(target_path, sources)
    local scratch <close> = files.scratch()
    local gathered, name = scratch.path .. "/gathered.db", table.concat(sources, ", ")
    for position, source in ipairs(sources) do
        local copy = ("%s/%d.db"):format(scratch.path, position)
        local path = in_present_format(source, copy)
        if #sources == 1 then
            gathered = path
        else
            local store <close> = Store.open(gathered, "write")
            add(store, path, source)
            os.remove(copy)
        end
    end
    local is_new = not native.file_kind(target_path)
    local target <close> = Store.open(target_path, "write")
    local before = target:run("count_results")[1].count
    if native.real_path(gathered) ~= native.real_path(target_path) then
        local merged, cause = pcall(add, target, gathered, name)
        if not merged then
            if is_new then
                os.remove(target_path)
            end
            error(cause, 0)
        end
    end
    return before, target:run("count_results")[1].count
end
