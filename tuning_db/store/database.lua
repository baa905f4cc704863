-- Opens a tuning database, refusing any file that is not one, and runs the named statements of the .sql files.

local errors = require("tuning_db.support.errors")
local native = require("native")

local APPLICATION_ID, FORMAT = 0x686f6e65, 4 -- "hone"

-- Each takes a database from the format before it.
local MIGRATIONS = { "schema.sql", "format_2.sql", "format_3.sql", "format_4.sql" }

---@class Store
---@field path string
---@field is_present_format boolean in the file, whatever the connection sees
---@field connection Database
---@field private statements table<string, string>
local Store = {}
Store.__index = Store

---@return table<string, string>
local function named_statements()
    local statements = {}
    for _, path in ipairs(native.list_embedded()) do
        for name, sql in (path:find("%.sql$") and native.embedded(path) or ""):gmatch("%-%- name: ([%w_]+)\n(.-);\n") do
            statements[name] = not statements[name] and sql or error("two statements are called " .. name)
        end
    end
    return statements
end

---@param name string
---@param parameters? table
---@return table[] rows
function Store:run(name, parameters)
    return self.connection:query(self.statements[name], parameters or {})
end

--- Likewise, a row at a time.
---@param name string
---@param parameters? table
---@return fun(): table?
---@return nil
---@return nil
---@return any statement which the loop closes
function Store:each(name, parameters)
    local statement = assert(self.connection:prepare(self.statements[name], parameters or {}))
    return function()
        return statement:next_row()
    end, nil, nil, statement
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
---@return integer format 0 if it is empty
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
        return 0
    elseif found.application_id ~= APPLICATION_ID then
        errors.fail("%s is not a hone database; it was left as it is", self.path)
    elseif found.user_version > FORMAT or found.user_version < 1 then
        errors.fail(
            "%s has format %d, from a newer hone; this one (%s) reads formats up to %d and left it as it is",
            self.path,
            found.user_version,
            native.version,
            FORMAT
        )
    end
    return found.user_version
end

--- Brings the database to the present format, or with `in_memory` only what this connection sees of it.
---@package
---@param format integer
---@param in_memory boolean
function Store:migrate(format, in_memory)
    for step = format + 1, FORMAT do
        local script = native.embedded("tuning_db/store/" .. MIGRATIONS[step])
        if in_memory then
            -- A temporary view hides the file's.
            script = script:gsub("\nCREATE ", "%0TEMP "):gsub("\nDROP VIEW ", "%0IF EXISTS temp.")
        end
        self.connection:execute(script)
    end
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
    -- Only a connection that may write can roll back what a killed tuner has left.
    local is_read_only = mode == "read" and not native.file_kind(path .. "-journal")
    local connection = native.open_database(path, mode == "write", is_read_only)
    local store = setmetatable({ path = path, connection = connection, statements = named_statements() }, Store)
    local format = store:check_format()
    store.is_present_format = mode == "write" or format == FORMAT
    if mode == "read" then
        errors.check(format > 0, path .. " is empty; `hone tune` fills it")
        store:migrate(format, true)
        connection:execute("PRAGMA query_only = ON; PRAGMA mmap_size = 2000000000")
    elseif format < FORMAT then
        store:transaction(function()
            -- Another tuner may have got here first.
            store:migrate(store:check_format(), false)
            connection:execute(("PRAGMA application_id = %d"):format(APPLICATION_ID))
            connection:execute(("PRAGMA user_version = %d"):format(FORMAT))
        end)
    end
    return store
end

function Store:__close()
    self.connection:close()
end

return Store
