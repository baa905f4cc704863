-- What the shipped library offers to the dynamic linker, and what it asks of it.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("tuning_db.support.lists")

local shipped = os.getenv("HONE_SHIPPED")

local function readelf(option)
    return t.run(0, { "env", "LC_ALL=C", os.getenv("HONE_READELF"), "--wide", option, shipped .. "/lib/libhone.so" })
end

t.test("the library exports the functions of hone.h and nothing else", function()
    local declared, exported = {}, {}
    local header = files.read(shipped .. "/include/hone.h"):gsub("/%*.-%*/", "")
    for name in header:gmatch("\n%a[%w_ ]- %*?(hone_[%w_]+)%(") do
        declared[name] = true
    end
    for binding, section, name in readelf("--dyn-syms"):gmatch("%d+: %x+ +%w+ %u+ +(%u+) +%u+ +(%w+) ([^\n]*)") do
        exported[name] = binding ~= "LOCAL" and section ~= "UND" or nil
    end
    assert(declared.hone_create)
    t.equal(lists.keys(exported), lists.keys(declared))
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
