-- Opens a tuning database, refusing any file that is not one, and runs the statements of queries.sql.

local errors = require("tuning_db.support.errors")
local native = require("native")

local APPLICATION_ID, FORMAT = 0x686f6e65, 1 -- "hone"

---@class Store
---@field path string
---@field private connection Database
---@field private statements table<string, string>
local Store = {}
Store.__index = Store

---@return table<string, string>
local function named_statements()
    local statements = {}
    for name, sql in native.embedded("tuning_db/store/queries.sql"):gmatch("%-%- name: ([%w_]+)\n(.-);\n") do
        statements[name] = sql
    end
    return statements
end

---@param name string
---@param parameters? table
---@return table[] rows
function Store:run(name, parameters)
    return self.connection:query(self.statements[name], parameters or {})
end

--- Runs a statement about TABLE on the measurements and on the verdicts.
---@param name string
---@param parameters table
function Store:run_on_both(name, parameters)
    for _, table_name in ipairs({ "measurements", "verdicts" }) do
        self.connection:query((self.statements[name]:gsub("TABLE", table_name)), parameters)
    end
end

--- All or nothing. The body must not wait as a task.
---@param body fun(): any
---@return any result the body's
function Store:transaction(body)
    self.connection:execute("BEGIN IMMEDIATE")
    local done, result = pcall(function()
        local value = body()
        self.connection:execute("COMMIT")
        return value
    end)
    if not done then
        -- SQLite has already rolled back after some errors, a full disk among them.
        pcall(self.connection.execute, self.connection, "ROLLBACK")
        error(result, 0)
    end
    return result
end

---@package
---@return boolean is_empty
function Store:check_format()
    local readable, rows = pcall(self.run, self, "identify")
    if not readable then
        errors.fail(
            "cannot use %s as a hone database (%s); it was left as it is",
            self.path,
            tostring(rows):match(".*: (.*)")
        )
    end
    local found = rows[1]
    if found.application_id == 0 and found.user_version == 0 and found.objects == 0 then
        return true
    elseif found.application_id ~= APPLICATION_ID then
        errors.fail("%s is not a hone database; it was left as it is", self.path)
    elseif found.user_version ~= FORMAT then
        errors.fail(
            "%s has format %d, from a newer hone; this one (%s) reads format %d and left it as it is",
            self.path,
            found.user_version,
            native.version,
            FORMAT
        )
    end
    return false
end

--- Looks at the header before SQLite does, because opening another program's database can replay its journal.
---@param path string
local function refuse_foreign_file(path)
    local file <close> = errors.check(io.open(path, "rb"))
    local header = file:read(72)
    if header and not (header:find("^SQLite format 3\0") and header:sub(69) == (">I4"):pack(APPLICATION_ID)) then
        errors.fail("%s is not a hone database; it was left as it is", path)
    end
end

--- A rollback journal, not WAL, keeps the database one file that can be copied, and read where nothing may
--- be written.
---@param path string
---@param mode "read"|"write" to write creates it if it is missing
---@return Store
function Store.open(path, mode)
    local kind = native.file_kind(path)
    if kind == "directory" then
        errors.fail("%s is a directory, not a database", path)
    elseif kind then
        refuse_foreign_file(path)
    elseif mode == "read" then
        errors.fail("%s: no such database; `hone tune` makes one", path)
    end
    local connection = native.open_database(path, mode == "write")
    local store = setmetatable({ path = path, connection = connection, statements = named_statements() }, Store)
    local is_empty = store:check_format()
    if mode == "read" then
        errors.check(not is_empty, path .. " is empty; `hone tune` fills it")
        connection:execute("PRAGMA query_only = ON")
    elseif is_empty then
        store:transaction(function()
            -- Another tuner may have got here first.
            if store:check_format() then
                connection:execute(("PRAGMA application_id = %d"):format(APPLICATION_ID))
                connection:execute(("PRAGMA user_version = %d"):format(FORMAT))
                connection:execute(native.embedded("tuning_db/store/schema.sql"))
            end
        end)
    end
    return store
end

function Store:__close()
    self.connection:close()
end

return Store
