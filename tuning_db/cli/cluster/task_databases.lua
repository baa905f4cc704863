-- SQLite's locks are not safe between nodes, so each task writes to a copy of the database, which is merged once the
-- task is over. Copies keep the ids of the original.

local Store = require("tuning_db.store.database")
local attempts = require("tuning_db.tuner.attempts")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local merge = require("tuning_db.queries.exchange.merge")
local native = require("native")

local task_databases = {}

--- The copy appears whole or not at all.
---@param source string
---@param path string
function task_databases.copy(source, path)
    local partial = path .. ".part"
    local store <close> = Store.open(source, "read")
    task_databases.remove(partial)
    store.connection:execute("PRAGMA query_only = OFF")
    store:run("copy_into", { path = partial:find("^/") and partial or "./" .. partial })
    -- A journal without its database would be played into this one.
    task_databases.remove(path)
    errors.check(os.rename(partial, path))
end

---@param path string
function task_databases.remove(path)
    os.remove(path)
    os.remove(path .. "-journal")
end

--- The database to tune into. A task that is started again goes on in the copy that it has.
---@param path string
---@param copy? string
---@return Store
function task_databases.open(path, copy)
    if copy and not native.file_kind(copy) and native.file_kind(path) then
        task_databases.copy(path, copy)
    end
    return Store.open(copy or path, "write")
end

---@param path string
---@param body fun(store: Store): any
---@return any
local function change(path, body)
    local store <close> = Store.open(path, "write")
    return store:transaction(function()
        return body(store)
    end)
end

---@param store Store
---@return table<string, table>
local function setbacks_of(store)
    local by_text = {}
    for _, row in ipairs(store:run("forgettable_setbacks")) do
        by_text[native.encode(row)] = row
    end
    return by_text
end

--- A merge keeps a setback that any side has. So what one task has dropped to try it again, all must drop.
---@param seed string
---@param copies string[]
---@param target string
local function spread_forgetting(seed, copies, target)
    local inherited, forgotten = change(seed, setbacks_of), {}
    for _, path in ipairs(next(inherited) and copies or {}) do
        local kept = change(path, setbacks_of)
        for key, row in pairs(inherited) do
            forgotten[key] = forgotten[key] or not kept[key] and row or nil
        end
    end
    for _, path in ipairs(next(forgotten) and lists.extend({ target }, copies) or {}) do
        change(path, function(store)
            for _, row in pairs(forgotten) do
                store:run_on_both("forget_setback", row)
            end
        end)
    end
end

---@param store Store
local function close_books(store)
    local outcome = store:run("check_soundness")[1].outcome
    errors.check(outcome == "ok", "malformed: " .. outcome)
    attempts.settle(store)
end

--- A node that went down may have left its file damaged. That is set aside, so that it holds up no other.
---@param path string
---@return boolean is_sound
local function prepare(path)
    local is_sound, cause = pcall(change, path, close_books)
    local message = errors.message(cause)
    if not is_sound and not (message:find("malformed") or message:find("a hone database")) then
        error(cause, 0)
    elseif not is_sound then
        errors.check(os.rename(path, path .. ".damaged"))
        errors.warn("%s is damaged, and was set aside as %s.damaged: %s", path, path, message)
    end
    return is_sound
end

--- Merges the copies that tasks which are over have made of the seed. Doing so twice does no harm.
---@param seed string
---@param paths string[] some may be missing
---@param target string
---@return table<string, boolean> is_merged by path
---@return integer gained results
function task_databases.collect(seed, paths, target)
    local is_merged = {}
    local copies = lists.filter(paths, function(path)
        is_merged[path] = native.file_kind(path) and prepare(path) or nil
        return is_merged[path]
    end)
    if not copies[1] then
        return is_merged, 0
    end
    spread_forgetting(seed, copies, target)
    local before, after = merge(target, copies)
    return is_merged, after - before
end

return task_databases
