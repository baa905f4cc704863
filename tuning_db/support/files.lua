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

--- Refuses UTF-16, which no reader of text here would make sense of.
---@param path string for the message
---@param bytes string
---@return string bytes
function files.require_narrow(path, bytes)
    local is_wide = bytes:find("^\xFF\xFE")
        or bytes:find("^\xFE\xFF")
        or bytes:find("^[^\0]\0[^\0]\0")
        or bytes:find("^\0[^\0]\0")
    errors.check(not is_wide, path .. " is UTF-16 text: save it as UTF-8")
    return bytes
end

---@param path string
---@return string
function files.read_text(path)
    return files.require_narrow(path, files.read(path))
end

--- The lines of a text that are not blank, trimmed, whichever way an editor has ended them.
---@param text string
---@return fun(): {number: integer, text: string}?
function files.each_line(text)
    local position, number = text:find("^\u{FEFF}") and 4 or 1, 0
    return function()
        while position <= #text do
            local line, after = text:match("^([^\r\n]*)\r?\n?()", position)
            position, number = after, number + 1
            if line:find("%S") then
                return { number = number, text = line:match("^%s*(.*%S)") }
            end
        end
    end
end

--- Likewise, all at once.
---@param text string
---@return {number: integer, text: string}[]
function files.lines(text)
    local lines = {}
    for line in files.each_line(text) do
        lines[#lines + 1] = line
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

--- A name beside the path. Nodes that share a directory may have the same pid.
---@param path string
---@return string
function files.beside(path)
    return ("%s.%d-%08x.part"):format(path, native.pid, math.random(0, 0xffffffff))
end

---@param path string
---@param cause? string as Lua gives it, after a path
function files.fail_to_write(path, cause)
    errors.fail("cannot write %s: %s", path, (tostring(cause):match("[^:]*$"):gsub("^ ", "")))
end

--- Writes the bytes durably under a name beside the path, or leaves nothing.
---@param path string
---@param bytes string
---@return string partial that name
function files.stage(path, bytes)
    local partial = files.beside(path)
    local file <close>, cause = io.open(partial, "wb")
    local done
    if file then
        done, cause = file:write(bytes)
    end
    if file and done then
        done, cause = native.sync_file(file)
    end
    if not done then
        os.remove(partial)
        files.fail_to_write(path, cause)
    end
    return partial
end

--- The file appears complete or not at all, even after a power cut, and programs using the old one keep it.
---@param path string
---@param bytes string
function files.write(path, bytes)
    local partial = files.stage(path, bytes)
    local done, cause = os.rename(partial, path)
    if not done then
        os.remove(partial)
        files.fail_to_write(path, cause)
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
