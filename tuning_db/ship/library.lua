-- Links packs with the runtime that is built into this program, and lays out the shipped tree.

local Process = require("tuning_db.support.process")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local linked_packs = require("tuning_db.compile.linked_packs")
local lists = require("generator.lists")
local native = require("native")
local preloadable = require("tuning_db.ship.preloadable")
local write_together = require("tuning_db.support.write_together")

local SONAME = "libhone.so.0"

-- Where the files that are built into this program go.
local COPIES = {
    ["include/hone.h"] = "hone.h",
    ["lib/cmake/hone/hone-config.cmake"] = "package/hone-config.cmake",
    ["lib/cmake/hone/hone-config-version.cmake"] = "package/hone-config-version.cmake",
    ["lib/" .. preloadable.AUDITOR] = "preload/audit.so",
    ["lib/pkgconfig/hone.pc"] = "package/hone.pc",
    ["share/doc/hone/LICENSE"] = "LICENSE",
}

---@class Library
---@field version string with its build id
---@field shared string
---@field static string
---@field preloadable table<string, string> by file name

local library = {}

--- In the scratch directory, whose name thus leaves no trace.
---@param scratch Scratch
---@param ... string[] the parts of a command
local function run_in(scratch, ...)
    local words = { "env", "-C", scratch.path }
    for _, part in ipairs({ ... }) do
        lists.extend(words, part)
    end
    local succeeded, output = Process.run(words)
    errors.check(succeeded, "linking the library failed:\n" .. output)
end

--- Makes packs.o.
---@param scratch Scratch
---@param compiler string
---@param version string
---@param packs {architecture: string, bytes: string}[]
local function assemble_packs(scratch, compiler, version, packs)
    scratch:write("packs.S", native.embedded("tuning_db/ship/linked_pack.S"))
    scratch:write("packs", linked_packs.write(version, packs))
    run_in(scratch, { compiler, "-c", '-DPACKS_FILE="packs"', "packs.S" })
end

---@param scratch Scratch
---@param compiler string
---@param soname string
---@param inputs string[]
---@return string bytes
local function link_shared(scratch, compiler, soname, inputs)
    run_in(
        scratch,
        { compiler, "-shared", "-o", soname, "-Wl,-soname," .. soname },
        lists.words(native.runtime_link_flags .. " " .. (os.getenv("LDFLAGS") or "")),
        inputs,
        { "-Wl,--as-needed", "-ldl", "-lpthread" }
    )
    return files.read(scratch.path .. "/" .. soname)
end

--- Each has a runtime and its vendor's packs, so it works wherever it is copied, and beside any libhone.
---@param scratch Scratch
---@param compiler string
---@param version string
---@param packs {architecture: string, bytes: string}[]
---@return table<string, string>
local function link_preloadable(scratch, compiler, version, packs)
    local linked = {}
    for _, vendor in ipairs(preloadable.VENDORS) do
        local own = lists.filter(packs, function(pack)
            return pack.architecture == "host" or pack.architecture:find(vendor.architectures)
        end)
        assemble_packs(scratch, compiler, version, own)
        scratch:write("wrappers.o", native.embedded(("preload/%s.o"):format(vendor.name)))
        linked[vendor.file] = link_shared(scratch, compiler, vendor.file, { "wrappers.o", "packs.o" })
    end
    return linked
end

---@param compiler string
---@param packs {architecture: string, bytes: string}[]
---@param objects? table<string, string> more to link in, by file name
---@return Library
function library.link(compiler, packs, objects)
    local scratch <close> = files.scratch()
    local runtime = native.embedded("runtime.o")
    local id =
        native.hash(runtime .. table.concat(lists.pluck(packs, "bytes")) .. table.concat(lists.values(objects or {})))
    local version = ("%s+%016x"):format(native.version, id)
    scratch:write("runtime.o", runtime)
    scratch:write("exports.map", native.embedded("runtime/exports.map"))
    assemble_packs(scratch, compiler, version, packs)
    for name, bytes in pairs(objects or {}) do
        scratch:write(name, bytes)
    end
    -- From an archive, a linker takes the first definition of a function, though that may be the runtime's weak one.
    local linked = lists.extend(lists.keys(objects or {}), { "runtime.o", "packs.o" })
    run_in(scratch, { "ar", "rcsD", "libhone.a" }, linked)
    local shared = link_shared(scratch, compiler, SONAME, lists.extend({ "-Wl,--version-script=exports.map" }, linked))
    return {
        version = version,
        shared = shared,
        static = files.read(scratch.path .. "/libhone.a"),
        preloadable = link_preloadable(scratch, compiler, version, packs),
    }
end

--- Replaces the whole tree, or nothing of it.
---@param directory string
---@param linked Library
---@param texts table<string, string> more files, by their paths in the tree
---@return string path of the shared library
function library.install(directory, linked, texts)
    local tree = {
        ["lib/" .. SONAME] = linked.shared,
        ["lib/libhone.a"] = linked.static,
        ["lib/libhone.so"] = { link = SONAME },
    }
    for name, bytes in pairs(linked.preloadable) do
        tree["lib/" .. name] = bytes
    end
    for path, source in pairs(COPIES) do
        tree[path] = native.embedded(source)
    end
    local located = {}
    for path, content in pairs(lists.merge(tree, texts)) do
        located[directory .. "/" .. path] = content
    end
    write_together(located)
    return directory .. "/lib/libhone.so"
end

return library
