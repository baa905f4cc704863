-- Links packs with the runtime that is built into this program, and lays out the shipped tree.

local Process = require("tuning_db.support.process")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local linked_packs = require("tuning_db.ship.linked_packs")
local lists = require("tuning_db.support.lists")
local native = require("native")

local SONAME = "libhone.so.0"

-- Where the files that are built into this program go.
local COPIES = {
    ["include/hone.h"] = "runtime/include/hone.h",
    ["lib/cmake/hone/hone-config.cmake"] = "package/hone-config.cmake",
    ["lib/cmake/hone/hone-config-version.cmake"] = "package/hone-config-version.cmake",
    ["lib/pkgconfig/hone.pc"] = "package/hone.pc",
    ["share/doc/hone/LICENSE"] = "LICENSE",
}

---@class Library
---@field version string with its build id
---@field shared string
---@field static string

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
    scratch:write("packs.S", native.embedded("tuning_db/ship/linked_pack.S"))
    scratch:write("packs", linked_packs.write(version, packs))
    run_in(scratch, { compiler, "-c", '-DPACKS_FILE="packs"', "packs.S" })
    for name, bytes in pairs(objects or {}) do
        scratch:write(name, bytes)
    end
    local linked = lists.extend({ "runtime.o", "packs.o" }, lists.keys(objects or {}))
    run_in(scratch, { "ar", "rcsD", "libhone.a" }, linked)
    run_in(
        scratch,
        { compiler, "-shared", "-o", SONAME, "-Wl,-soname," .. SONAME, "-Wl,--version-script=exports.map" },
        lists.words(native.runtime_link_flags .. " " .. (os.getenv("LDFLAGS") or "")),
        linked,
        { "-Wl,--as-needed", "-ldl", "-lpthread" }
    )
    return {
        version = version,
        shared = files.read(scratch.path .. "/" .. SONAME),
        static = files.read(scratch.path .. "/libhone.a"),
    }
end

---@param directory string
---@param linked Library
---@param manifest string
---@return string path of the shared library
function library.install(directory, linked, manifest)
    local tree = { ["lib/" .. SONAME] = linked.shared, ["lib/libhone.a"] = linked.static }
    tree["share/hone/manifest.json"] = manifest
    for path, source in pairs(COPIES) do
        tree[path] = native.embedded(source)
    end
    for _, path in ipairs(lists.keys(tree)) do
        files.make_directories(directory .. "/" .. path:match("(.*)/"))
    end
    for _, path in ipairs(lists.keys(tree)) do
        files.write(directory .. "/" .. path, tree[path])
    end
    local link = directory .. "/lib/libhone.so"
    os.remove(link)
    errors.check(native.make_link(SONAME, link))
    return link
end

return library
