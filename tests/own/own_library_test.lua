-- The functions that `hone ship` writes for a user's family.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

-- On the host, any memory is the device's.
local function main(headers, body)
    return headers
        .. [[

#include <stdio.h>
#define SHOW(call) \
    (status = (call), printf("%d %s\n", status, status ? hone_last_error(handle) : hone_last_variant(handle)))
int main(void) {
    hone_handle handle = NULL;
    hone_status status = hone_create(&handle);
]]
        .. body
        .. "\n    hone_destroy(handle);\n}\n"
end

local AXPY = [[
    static float x[100000], y[100000];
    for (int i = 0; i < 100000; i++)
        x[i] = i, y[i] = 1;
    SHOW(hone_saxpy(handle, 100, 2, x, y));
    SHOW(hone_saxpy(handle, 100000, 2, x, y));
    printf("%g %g\n", y[99], y[99999]);]]

t.test("bad arguments are refused by name, and nothing is written", function(directory)
    own.hone(directory, 0, "ship", own.copy(directory, "tests/own/gather"))
    local calls = {
        { "handle, 3, 2, 0, lookup, indices, out, 4, 8, zeros, 2", "m is 3; expected a multiple of 2" },
        { "handle, 4, 1, 0, lookup, indices, out, 4, 8, zeros, 2", "n is 1; expected at least 2" },
        { "handle, 4, 5001, 0, lookup, indices, out, 4, 8, zeros, 2", "n is 5001; expected at most 5000" },
        { "handle, 1ll << 32, 2, 0, lookup, indices, out, 4, 8, zeros, 2", "m is 4294967296; expected at most" },
        { "handle, 4, 2, 0, lookup, indices, out, 4, 8, zeros, -1", "batch is -1" },
        { "handle, 0, 2, 0, lookup, indices, out, 4, 8, zeros, 2", "m is 0; expected at least 2" },
        { "handle, 4, 2, 0, lookup, indices, out, 3, 8, zeros, 2", "ld is 3; expected 4 to" },
        { "handle, 4, 2, 0, lookup, indices, out, 1ll << 32, 1ll << 33, zeros, 2", "ld is 4294967296" },
        { "handle, 4, 2, 0, lookup, indices, out, 4, 7, zeros, 2", "stride is 7; expected 8 to" },
        { "handle, 4, 2, 0, lookup, indices, out, 4, 1ll << 61, zeros, 2", "out is more than memory can hold" },
        { "handle, 4, 2, 0, NULL, indices, out, 4, 8, zeros, 2", "lookup is NULL" },
        { "handle, 4, 2, 0, lookup, (int *)4096, out, 4, 8, zeros, 2", "is not in memory that host can reach" },
        { "handle, 4, 2, 0, NULL, NULL, NULL, 4, 8, NULL, 0", "0 " },
        { "NULL, 4, 2, 0, lookup, indices, out, 4, 8, zeros, 2", "1 " },
    }
    local body = table.concat(lists.map(calls, function(call)
        return ("SHOW(hone_dgather(%s));\n"):format(call[1])
    end))
    local program = own.program(
        directory,
        main("#include <gather.h>", [[
    double lookup[32] = {[1] = 5, [17] = 6}, out[18] = {0};
    int indices[8] = {0, 0, 0, 0, 1, 0, 1, 1};
    unsigned char zeros[2] = {0};]] .. body .. [[
    printf("%d\n", zeros[0]);
    SHOW(hone_dgather(handle, 4, 2, 10, lookup, indices, out, 4, 10, zeros, 2));
    printf("%g %g %g %g %d\n", out[8], out[10], out[11], out[17], zeros[1]);]])
    )
    local lines = lists.pluck(files.lines(t.run(0, program())), "text")
    for i, call in ipairs(calls) do
        t.contains(lines[i] .. " ", call[2])
    end
    t.equal({ lines[#calls + 1], lines[#calls + 3] }, { "0", "0 15 10 16 254" })
end)

t.test("it picks by shape, clamps its launches, and lives beside the built-in routines", function(directory)
    local family = own.new(directory, {
        "axpy.lua",
        "{ { n = 10000 }, { n = 10000000 } }",
        [[{
        { shape = { n = 100 }, covers = { n = { 1, 1000 } }, fixed = { threads = 256 } },
        { shape = { n = 20000 }, fixed = { threads = 64 } } }]],
    })
    own.hone(directory, 0, "tune --type s", family)
    own.hone(directory, 0, "ship rotg", family)
    local program = own.program(directory, main("#include <axpy.h>", AXPY))
    local output = t.run(0, program())
    assert(output:find("^0 axpy_s_plain_threads256_each%d\n0 axpy_s_plain_threads64_each%d\n397 199999\n$"), output)
    t.equal(t.run(0, program("HONE_MAX_GRID=3")), output)
    t.contains(files.read(directory .. "/dist/share/hone/manifest.json"), "rotg_s_")
    t.contains(own.hone(directory, 0, "verify --library dist", family), "got the full gate")
    t.contains(
        own.hone(directory, 0, "verify --library dist --budget 1s"),
        "axpy is left out: give its --family FILE, the axpy.lua"
    )
    for _, command in ipairs({ "verify", "why" }) do
        t.contains(own.hone(directory, 2, command .. " axpy --library dist -n 3000"), "--family FILE, the axpy.lua")
    end
    t.contains(own.hone(directory, 0, "verify --library dist --type s -n 3000", family), "threads64")
end)

t.test("verify mode allows for rounding, and replaces a result beyond the tolerance", function(directory)
    -- Inputs beyond the gate's range show what it cannot.
    local family = own.new(directory, {
        "axpy.kc",
        "alpha * x[i] + y[i]",
        "(alpha * x[i] + y[i]) * (${threads} == 256 ? 1 : x[i] > 1000 ? 2 : 1 + 2e-7)",
    }, { "axpy.lua", "{ { n = 10000 }, { n = 10000000 } }", "{ { shape = { n = 99 }, fixed = { threads = 64 } } }" })
    own.hone(directory, 0, "tune --type s", family)
    own.hone(directory, 0, "ship", family)
    local program = own.program(directory, main("#include <axpy.h>", AXPY))
    t.contains(t.run(0, program()), " 399998")
    local output = t.run(0, program("HONE_CHECK_NUMERICS=verify"))
    t.contains(output, "0 axpy_s_plain_threads64")
    t.equal(select(2, output:gsub("the baseline's is returned", "")), 1)
    t.contains(output, "397 199999")
end)

t.test("a pack whose family has other arguments is refused", function(directory)
    own.hone(directory, 0, "ship", own.new(directory))
    local swapped = own.new(
        directory .. "/other",
        { "axpy.lua", 'name = "alpha", type = "real"', 'name = "alpha", type = "double"' }
    )
    own.hone(directory, 0, "ship --pack-only --out other.pack", swapped)
    local program = own.program(directory, main("#include <axpy.h>", AXPY))
    t.contains(t.run(0, program("HONE_PACK=other.pack")), "other.pack has a family called axpy with other arguments")
end)

t.test("as source, it works with any libhone, even from a plugin that comes and goes", function(directory)
    own.hone(directory, 0, "ship rotg")
    own.hone(directory, 0, "ship --sources --out made", own.new(directory))
    local words = { "env", "-C", directory, "cc", "-shared", "-fPIC", "made/axpy.c", "-Idist/include", "-oplugin.so" }
    t.run(0, lists.extend(words, lists.words(native.runtime_link_flags)))
    local linked = own.program(directory, main("#include <axpy.h>", AXPY), "-Imade", "made/axpy.c")
    t.contains(t.run(0, linked()), "397 199999")
    local loading = own.program(
        directory,
        main("#include <axpy.h>\n#include <dlfcn.h>", [[
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    __typeof__(hone_saxpy) *hone_saxpy = dlsym(plugin, "hone_saxpy");]] .. AXPY .. "dlclose(plugin);"),
        "-Imade"
    )
    t.contains(t.run(0, loading()), "397 199999")
end)
