-- ROCm's device library: the bitcode that has the math functions for AMD's GPUs.

local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

---@class DeviceLibrary
---@field directory string
---@field digest string

local VARIABLE = "HONE_DEVICE_LIBRARY"

local device_library = {}

---@return string[]
local function usual_directories()
    local rocm, program = files.environment("ROCM_PATH") or "/opt/rocm", native.real_path("/proc/self/exe")
    -- scripts/device_library.sh fills the last.
    return { rocm .. "/amdgcn/bitcode", program and program:match(".*/") .. "device-library/lib/amdgcn/bitcode" }
end

---@type table<string, DeviceLibrary|false>
local known = {}

---@param directory string
---@param target Target
---@return DeviceLibrary|false
local function read(directory, target)
    local texts = {}
    for i, name in ipairs({ "ocml", "ockl", "oclc_isa_version_" .. target.name:gsub("^gfx", "") }) do
        local path = ("%s/%s.bc"):format(directory, name)
        if not native.file_kind(path) then
            return false
        end
        texts[i] = files.read(path)
    end
    return { directory = native.real_path(directory), digest = ("%016x"):format(native.hash(table.concat(texts))) }
end

--- The first that knows the target.
---@param target Target
---@return DeviceLibrary?
function device_library.find(target)
    local named = files.environment(VARIABLE)
    if named and native.file_kind(named) ~= "directory" then
        errors.fail("%s is '%s', which is not a directory", VARIABLE, named)
    end
    for _, directory in ipairs(named and { named } or usual_directories()) do
        local key = target.name .. " " .. directory
        if known[key] == nil then
            known[key] = read(directory, target)
        end
        if known[key] then
            return known[key] or nil
        end
    end
end

---@param command string[] for clang
---@param library? DeviceLibrary
---@return string[]
function device_library.link(command, library)
    return lists.map(command, function(word)
        return library and word == "-nogpulib" and "--rocm-device-lib-path=" .. library.directory or word
    end)
end

--- Says what the linker means, if it has missed the library.
---@param message string
---@param target Target
---@return string
function device_library.explain(message, target)
    local name = message:match("undefined [%a ]*symbol: (__oc[mk]l_[%w_]+)")
    local explanation = "it needs ROCm's device library for %s, and none was found that serves %s: run `./run build`,"
        .. " install ROCm, or name the directory that has ocml.bc in %s"
    return name and explanation:format(name, target.name, VARIABLE) or message
end

return device_library
