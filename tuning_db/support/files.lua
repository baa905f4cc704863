-- Whole files and directories. Failures are raised with the path and the cause.

local errors = require("tuning_db.support.errors")
local native = require("native")

local files = {}

---@param path string
---@return string
function files.read(path)
    local file <close> = errors.check(io.open(path, "rb"))
    local bytes, cause = file:read("a")
    return errors.check(bytes, ("%s: %s"):format(path, cause))
end

--- The same text, whichever way an editor has saved it.
---@param bytes string
---@return string
function files.tidy(bytes)
    return (bytes:gsub("^\u{FEFF}", ""):gsub("\r\n?", "\n"):gsub("[ \t]+\n", "\n"):gsub("%s*$", "\n", 1))
end

--- The lines of a text that are not blank, trimmed, whichever way an editor has ended them.
---@param text string
---@return {number: integer, text: string}[]
function files.lines(text)
    local lines, number = {}, 0
    for line in (text:gsub("^\u{FEFF}", ""):gsub("\r\n?", "\n") .. "\n"):gmatch("(.-)\n") do
        number = number + 1
        lines[#lines + 1] = line:find("%S") and { number = number, text = line:match("^%s*(.*%S)") } or nil
    end
    return lines
end

---@param path string
function files.make_directories(path)
    for after in (path .. "/"):gmatch("[^/]()/") do
        errors.check(native.make_directory(path:sub(1, after - 1)))
    end
    if native.file_kind(path) ~= "directory" then
        errors.fail("%s: not a directory", path)
    end
end

--- The file appears complete or not at all, even after a power cut, and programs using the old one keep it.
---@param path string
---@param bytes string
function files.write(path, bytes)
    -- Nodes that share a directory may have the same pid.
    local partial = ("%s.%d-%08x.part"):format(path, native.pid, math.random(0, 0xffffffff))
    local file <close>, cause = io.open(partial, "wb")
    local done
    if file then
        done, cause = file:write(bytes)
    end
    if file and done then
        done, cause = native.sync_file(file)
    end
    if done then
        done, cause = os.rename(partial, path)
    end
    if not done then
        os.remove(partial)
        errors.fail("cannot write %s: %s", path, (tostring(cause):match("[^:]*$"):gsub("^ ", "")))
    end
end

---@param name string
---@return string? value nil if it is unset or empty
function files.environment(name)
    local value = os.getenv(name)
    return value ~= "" and value or nil
end

---@class Scratch
---@field path string
local Scratch = {}
Scratch.__index = Scratch

--- Not made durable: nothing here outlives the process.
---@param name string
---@param bytes string
function Scratch:write(name, bytes)
    local path = self.path .. "/" .. name
    local file = errors.check(io.open(path, "wb"))
    local written, write_cause = file:write(bytes)
    local closed, close_cause = file:close()
    errors.check(written and closed, ("cannot write %s: %s"):format(path, write_cause or close_cause))
end

function Scratch:close()
    native.remove_tree(self.path)
end

Scratch.__close = Scratch.close
Scratch.__gc = Scratch.close

--- A temporary directory that goes away when it is closed.
---@return Scratch
function files.scratch()
    local path = errors.check(native.make_temporary_directory(files.environment("TMPDIR") or "/tmp"))
    return setmetatable({ path = errors.check(native.real_path(path)) }, Scratch)
end

--- Looks a bare name up in PATH.
---@param name string
---@return string? path
function files.find_program(name)
    if name:find("/") then
        return native.file_kind(name) == "program"
                and (name:find("^/") and name or native.real_path(".") .. "/" .. name)
            or nil
    end
    for directory in (os.getenv("PATH") or ""):gmatch("[^:]+") do
        local path = files.find_program(directory .. "/" .. name)
        if path then
            return path
        end
    end
end

return files
