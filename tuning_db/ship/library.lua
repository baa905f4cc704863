-- Links a pack with the runtime that is built into this program, and lays out the shipped tree.

local Process = require("tuning_db.support.process")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("tuning_db.support.lists")
local native = require("native")

local SONAME = "libhone.so.0"

local library = {}

---@param compiler string
---@param pack string
---@return string bytes
function library.link(compiler, pack)
    local scratch <close> = files.scratch()
    local function place(name, embedded_path)
        scratch:write(name, native.embedded(embedded_path))
        return scratch.path .. "/" .. name
    end
    scratch:write("linked.pack", pack)
    local words = { compiler, "-shared", "-o", scratch.path .. "/" .. SONAME, "-Wl,-soname," .. SONAME }
    lists.extend(words, { ("-DPACK_FILE=%q"):format(scratch.path .. "/linked.pack") })
    lists.extend(words, { place("linked_pack.S", "tuning_db/ship/linked_pack.S") })
    lists.extend(words, { "-Xlinker", "--version-script=" .. place("exports.map", "runtime/exports.map") })
    lists.extend(words, { "-Wl,--whole-archive", place("runtime.a", "runtime.a"), "-Wl,--no-whole-archive" })
    -- Without symbols the scratch directory's name leaves no trace, so the same inputs give the same bytes.
    lists.extend(words, { "-s", "-Wl,--as-needed", "-ldl", "-lpthread" })
    lists.extend(words, lists.words(native.runtime_link_flags))
    local linked, output = Process.run(words)
    errors.check(linked, "linking the library failed:\n" .. output)
    return files.read(scratch.path .. "/" .. SONAME)
end

---@param directory string
---@param bytes string
---@return string path of the library
function library.install(directory, bytes)
    local link = directory .. "/lib/libhone.so"
    files.make_directories(directory .. "/lib")
    files.make_directories(directory .. "/include")
    files.write(directory .. "/include/hone.h", native.embedded("runtime/include/hone.h"))
    files.write(directory .. "/lib/" .. SONAME, bytes)
    os.remove(link)
    errors.check(native.make_link(SONAME, link))
    return link
end

return library
