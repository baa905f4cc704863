-- Finds the compiler for a target, and makes sure that it knows the target.

local Process = require("tuning_db.support.process")
local compilation = require("generator.compilation")
local device_library = require("tuning_db.compile.device_library")
local dialect = require("tuning_db.compile.dialect")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")

---@class Compiler
---@field command string[] the program and its flags
---@field version string
---@field needs_translation? boolean it is clang, with the dialect in place of HIP's headers
---@field library? DeviceLibrary that it then links

local NEWEST_CLANG, OLDEST_CLANG = 40, 17

---@type table<string, fun(): string[]>
local CANDIDATES = {
    hip = function()
        local rocm = files.environment("ROCM_PATH") or "/opt/rocm"
        local names = { rocm .. "/llvm/bin/clang", rocm .. "/lib/llvm/bin/clang" }
        for release = NEWEST_CLANG, OLDEST_CLANG, -1 do
            names[#names + 1] = "clang-" .. release
        end
        return lists.extend(names, { "clang" })
    end,
    cuda = function()
        return { "nvcc", (files.environment("CUDA_PATH") or "/usr/local/cuda") .. "/bin/nvcc" }
    end,
    host = function()
        return { "cc", "gcc", "clang" }
    end,
}

local compilers = {}

---@param target Target
---@param named? string the user's choice, ahead of HONE_<BACKEND>_COMPILER
---@return string[] paths the preferred first
local function programs_for(target, named)
    local variable = ("HONE_%s_COMPILER"):format(target.backend:upper())
    named = named or files.environment(variable)
    local found = lists.map(named and { named } or CANDIDATES[target.backend](), files.find_program)
    if named and not found[1] then
        errors.fail("the compiler '%s' (--%s-compiler or %s) is not a program", named, target.backend, variable)
    end
    return errors.check(found[1] and found, ("no compiler for %s: install %s"):format(target.name, target.needs))
end

--- The preferred one, whether or not it knows the target.
---@param target Target
---@param named? string
---@return string path
function compilers.program(target, named)
    return programs_for(target, named)[1]
end

---@param target Target
---@param command string[]
local function try_empty_source(target, command)
    local scratch <close> = files.scratch()
    local source = "empty" .. compilation.extensions[target.backend].source
    scratch:write(source, "typedef int nothing;\n")
    dialect.provide(scratch, command)
    local succeeded, output = Process.run(Process.within(scratch.path, command, { source, "-o", "out" }))
    if not succeeded then
        errors.fail(
            "%s cannot compile for %s: install %s\n  %s",
            command[1],
            target.name,
            lists.has(command, "c++") and "g++" or target.needs,
            output:match("[^\n]*")
        )
    end
end

---@param program string
---@param target Target
---@param for_vendor? boolean
---@return string[]
function compilers.command(program, target, for_vendor)
    local command = lists.extend({ program }, compilation.flags(target, for_vendor))
    local added = lists.words(target.backend == "host" and os.getenv("HONE_HOST_FLAGS") or "")
    -- A twin is instrumented already.
    return lists.extend(
        command,
        lists.filter(added, function(flag)
            return not (target.original and flag:find("sanitize"))
        end)
    )
end

---@param target Target
---@param command string[]
---@return Compiler
local function tried(target, command)
    try_empty_source(target, command)
    -- Without the program's name, which differs between links to one compiler.
    local _, banner = Process.run({ command[1], "--version" })
    local version = banner:match("[^\n]*release %d[^\n]*") or banner:match("[^\n]*"):gsub("^%S+ %(", "(")
    return { command = command, version = version }
end

--- The first that knows the target, so that an old one hides no newer.
---@param target Target
---@param named? string
---@param command_of fun(program: string): string[]
---@return Compiler
local function first_able(target, named, command_of)
    local first_cause
    for _, program in ipairs(programs_for(target, named)) do
        local knows, compiler = pcall(tried, target, command_of(program))
        if knows then
            return compiler
        end
        first_cause = first_cause or compiler
    end
    error(first_cause, 0)
end

---@param target Target
---@param named? string
---@param for_vendor? boolean
---@return Compiler
function compilers.find(target, named, for_vendor)
    return first_able(target, named, function(program)
        return compilers.command(program, target, for_vendor)
    end)
end

--- The one that comes with HIP's headers and device library, if it is here and knows the target.
---@param target Target
---@return Compiler?
function compilers.find_hipcc(target)
    local named = files.environment("HONE_HIPCC")
    local names = named and { named } or { (files.environment("ROCM_PATH") or "/opt/rocm") .. "/bin/hipcc", "hipcc" }
    local program = lists.map(names, files.find_program)[1]
    if named and not program then
        errors.fail("the compiler '%s' (HONE_HIPCC) is not a program", named)
    elseif not program then
        return nil
    end
    local knows, compiler = pcall(tried, target, lists.extend({ program }, compilation.flags(target, true)))
    return knows and compiler or nil
end

--- For a source on AMD without hipcc. A device library that this clang cannot read is as good as none.
---@param target Target
---@param named? string
---@return Compiler
function compilers.find_with_dialect(target, named)
    local compiler = first_able(target, named, function(program)
        return lists.extend({ program }, compilation.dialect_flags(target))
    end)
    local library = device_library.find(target)
    local can_link = library and pcall(try_empty_source, target, device_library.link(compiler.command, library))
    return lists.merge(compiler, { needs_translation = true, library = can_link and library or nil })
end

return compilers
