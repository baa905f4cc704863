-- What the shipped library offers to the dynamic linker, and what it asks of it.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")

local shipped = os.getenv("HONE_SHIPPED")

local function readelf(option, name)
    local path = shipped .. "/lib/" .. (name or "libhone.so")
    return t.run(0, { "env", "LC_ALL=C", os.getenv("HONE_READELF"), "--wide", option, path })
end

local function defined_in(symbols)
    local defined = {}
    for binding, section, name in symbols:gmatch("%d+: %x+ +%w+ %u+ +(%u+) +%u+ +(%w+) ([^\n]*)") do
        defined[name] = binding ~= "LOCAL" and section ~= "UND" or defined[name]
    end
    return lists.keys(defined)
end

t.test("the library exports the functions of hone.h and nothing else", function()
    local declared = {}
    local header = files.read(shipped .. "/include/hone.h"):gsub("/%*.-%*/", "")
    for name in header:gmatch("\n%a[%w_ ]- %*?(hone_[%w_]+)%(") do
        declared[name] = true
    end
    assert(declared.hone_create)
    t.equal(defined_in(readelf("--dyn-syms")), lists.keys(declared))
end)

t.test("the public symbols are those that have been released, under the same soname", function()
    local listed = lists.words(files.read(t.source .. "/tests/unit/public_symbols.txt"))
    t.equal(defined_in(readelf("--dyn-syms")), listed)
    t.contains(readelf("--dynamic"), "soname: [libhone.so.0]")
end)

t.test("the static library defines no other global name than those and its packs", function()
    local listed = lists.words(files.read(t.source .. "/tests/unit/public_symbols.txt") .. " hone_linked_packs")
    table.sort(listed)
    t.equal(defined_in(readelf("--syms", "libhone.a")), listed)
end)

t.test("the library needs only the C library", function()
    -- Before glibc 2.34, libdl and libpthread were separate parts of it.
    local allowed = { libc = true, libm = true, libdl = true, libpthread = true }
    local is_sanitized = files.environment("HONE_HOST_FLAGS")
    local dynamic = readelf("--dynamic")
    t.contains(dynamic, "[libc.so")
    for name in dynamic:gmatch("NEEDED[^\n]*%[(.-)%.so") do
        assert(allowed[name] or name:find("^ld") or is_sanitized and name:find("san$"), "it needs " .. name)
    end
end)
