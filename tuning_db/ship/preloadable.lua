-- The preloadable libraries: what they are called, where they are, and how a program is made to load them.

local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

-- The loader splits LD_PRELOAD at the first two and expands the third, and has no way to quote them.
local UNQUOTABLE = "[%s:$]"

-- With an auditor, a program's first libraries take from the thread-local room that glibc keeps for later ones. This
-- adds what runtime/preload/audit_tls.c lets them take to the usual 512 bytes.
local TLS_ROOM = "glibc.rtld.optional_static_tls=1536"

local preloadable = {}

preloadable.VENDORS = {
    { name = "rocm", file = "libhone-rocm.so", architectures = "^gfx" },
    { name = "cuda", file = "libhone-cuda.so", architectures = "^sm_" },
}

--- It lies beside them, and lets them reach the programs that use dlsym. Trees from before it lack it.
preloadable.AUDITOR = "libhone-audit.so"

---@param directory string
---@return string[] paths
local function in_directory(directory)
    return lists.map(preloadable.VENDORS, function(vendor)
        return native.real_path(directory .. "/" .. vendor.file)
    end)
end

--- Any other file, libhone itself for one, stands for its directory.
---@param path string
---@return string[] paths
local function named_by(path)
    local real = errors.check(native.real_path(path))
    if native.file_kind(real) == "directory" then
        return in_directory(real)[1] and in_directory(real) or in_directory(real .. "/lib")
    elseif real:find("/libhone%.[^/]*$") or real:sub(-#preloadable.AUDITOR) == preloadable.AUDITOR then
        return in_directory(real:match("(.*)/"))
    end
    local bytes = files.read(real)
    return bytes:find("^\127ELF") and bytes:find("HONE_TALLIES", 1, true) and { real } or {}
end

--- What the user has shipped here comes before what came with this program, installed or in its build directory.
---@param named? string a library, its directory, or a shipped tree
---@return string[] paths
function preloadable.find(named)
    if named then
        local paths = named_by(named)
        local message = named
            .. " is not libhone-rocm.so or libhone-cuda.so, and holds neither; `hone ship` writes them"
        return errors.check(paths[1] and paths, message)
    end
    local home = errors.check(native.real_path("/proc/self/exe")):match("(.*)/")
    local places = { "dist/lib", home .. "/" .. native.installed_libraries, home .. "/library/lib" }
    local found = lists.filter(lists.map(places, in_directory), next)[1]
    local message = "there is no libhone-rocm.so or libhone-cuda.so in %s; run `hone ship`, or give --library"
    return errors.check(found, message:format(table.concat(places, ", ")))
end

--- A directory for the tallies and for links, whose name LD_PRELOAD can hold.
---@return Scratch
function preloadable.scratch()
    local scratch = files.scratch()
    if scratch.path:find(UNQUOTABLE) then
        scratch:close()
        scratch.path = errors.check(native.make_temporary_directory("/tmp"))
    end
    return scratch
end

--- A value for LD_PRELOAD or LD_AUDIT: these files, and then those that it had which are not hone's.
---@param variable string
---@param paths string[]
---@param scratch Scratch
---@return string
local function loading(variable, paths, scratch)
    local loaded = {}
    for position, path in ipairs(paths) do
        local link = ("%s/libhone-%s-%d.so"):format(scratch.path, variable, position)
        loaded[position] = path:find(UNQUOTABLE) and errors.check(native.make_link(path, link)) and link or path
    end
    for path in (os.getenv(variable) or ""):gmatch(variable == "LD_AUDIT" and "[^:]+" or "[^%s:]+") do
        loaded[#loaded + 1] = not ("/" .. path):find("/libhone%-[^/]*$") and path or nil
    end
    return table.concat(loaded, ":")
end

--- hone comes first, and what it forwards goes to the libraries that were preloaded already.
---@param paths string[]
---@param scratch Scratch
---@return table<string, string> variables
function preloadable.environment(paths, scratch)
    local auditor = paths[1] and native.real_path(paths[1]:match(".*/") .. preloadable.AUDITOR)
    return {
        LD_PRELOAD = loading("LD_PRELOAD", paths, scratch),
        LD_AUDIT = auditor and loading("LD_AUDIT", { auditor }, scratch) or nil,
        GLIBC_TUNABLES = auditor and table.concat({ TLS_ROOM, files.environment("GLIBC_TUNABLES") }, ":") or nil,
        HONE_TALLIES = scratch.path,
        -- A program with the address sanitizer would not start behind any library, though these hide nothing from it.
        ASAN_OPTIONS = table.concat({ "verify_asan_link_order=0", files.environment("ASAN_OPTIONS") }, ":"),
    }
end

return preloadable
