-- What was checked is what ships: the target's branches, the files that are read, and the cache.
local t = ...

local GATE_VERSION = require("tuning_db.gate.version")
local Builder = require("tuning_db.compile.builder")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)
local space = require("generator.space")
local targets = require("generator.targets")

local function with_factor(directory, before)
    return own.small(directory, lists.merge(own.DOUBLING, { before = before, kernel = own.EACH .. " y[i] *= FACTOR;" }))
end

local function branching(condition, if_true)
    return ("#if %s\n#define FACTOR %s\n#else\n#define FACTOR 2\n#endif\n"):format(condition, if_true)
end

t.test("the host takes each target's own branch", function(directory)
    local family = with_factor(directory, branching("defined __GFX11__", 3))
    t.contains(own.hone(directory, 1, "ship --targets gfx1152", family), "inaccurate")
    own.hone(directory, 0, "ship --targets gfx90a", family)
end)

t.test("and not the branch of its own compiler", function(directory)
    for _, condition in ipairs({ "defined __cplusplus", "!defined __STDC_VERSION__", "__clang_major__ >= 17" }) do
        local family = with_factor(directory, branching(condition, 3))
        t.contains(own.hone(directory, 1, "verify --target gfx90a", family), ": inaccurate: ")
    end
end)

t.test("also in a header", function(directory)
    files.make_directories(directory .. "/headers")
    files.write(directory .. "/headers/factor.h", branching("__AMDGCN__", 3))
    local family = with_factor(directory, ('#include "%s/headers/factor.h"\n'):format(directory))
    t.contains(own.hone(directory, 1, "verify --target gfx90a", family), ": inaccurate: ")
end)

t.test("a built-in template's Lua sees the real target", function(directory)
    local fault = { "asum/asum.h", "return sums[0];", 'return sums[0]${target.backend == "hip" and " + 1" or ""};' }
    local templates = { "--templates", t.templates(directory, fault) }
    t.contains(t.hone(1, "verify asum --type s --target gfx1152", templates), ": inaccurate: ")
    t.hone(0, "verify asum --type s --target sm_90", templates)
end)

for what, case in pairs({
    ["a rough built-in function"] = { "#define FACTOR (2 + 0 * __builtin_sinf(i))\n", "`__builtin_sinf` on k.kc:3" },
    ["a GPU's own built-in function"] = { branching("__AMDGCN__", "__builtin_amdgcn_rcpf(0.5f)"), "amdgcn_rcpf" },
    ["assembly"] = { '#define FACTOR ({ __asm__ volatile(""); 2; })\n', "`__asm__` on k.kc:3" },
    ["a question to the compiler"] = { branching("__has_builtin(__builtin_amdgcn_rcpf)", 2), "`__has_builtin`" },
}) do
    t.test(("a kernel with %s does not ship on the host's word"):format(what), function(directory)
        local family = with_factor(directory, case[1])
        local output = own.hone(directory, 1, "verify --target gfx1152", family)
        t.contains(output, ": needs_gpu: the host executor cannot model ")
        t.contains(output, case[2])
        t.contains(own.hone(directory, 1, "ship --targets gfx1152", family), "has not passed the gate on a gfx1152")
    end)
end

t.test("it ships once it has passed on that GPU, under this gate", function(directory)
    local family = with_factor(directory, branching("__AMDGCN__", "__builtin_amdgcn_rcpf(0.5f)"))
    local builder <close> = Builder.new({})
    local baseline = space.baseline(space.variants(t.read_family(family[2]), "s", targets.find("gfx1152")))
    local function ship_with(version, code)
        local device = { kind = "device", format = 1, name = "gfx1152-2cu", architecture = "gfx1152", backend = "hip" }
        local verdict = { kind = "verdict", name = baseline.name, variant = builder:identify(baseline) }
        files.make_directories(directory .. "/records")
        files.write(
            directory .. "/records/gfx1152-2cu.jsonl",
            table.concat({
                native.encode(lists.merge(device, { units = 2, wave = 32, shared_bytes = 65536 })),
                native.encode(lists.merge(verdict, { status = "passed", gate_version = version })),
            }, "\n")
        )
        return own.hone(directory, code, "ship --targets gfx1152 --records records", family)
    end
    ship_with(GATE_VERSION, 0)
    for _, other in ipairs({ 1, GATE_VERSION + 1 }) do
        t.contains(ship_with(other, 1), "has not passed the gate")
    end
end)

t.test("a branch that the target does not take may hold anything", function(directory)
    own.hone(
        directory,
        0,
        "verify --target gfx1152",
        with_factor(directory, branching("__CUDA_ARCH__", "__builtin_sinf(i)"))
    )
end)

t.test("an edited prelude of a GPU is more than the host can check", function(directory)
    local templates = t.templates(directory, { "prelude/amd.h", "    __builtin_amdgcn_s_barrier();\n", "" })
    t.contains(t.hone(1, "verify asum --type s --target gfx90a --templates", { templates }), ": needs_gpu: ")
end)

local PROGRAM = [[
#include <k.h>
#include <stdio.h>
int main(void) {
    float y[] = {1};
    hone_handle handle;
    if (hone_create(&handle) || hone_sk(handle, 1, y))
        puts(hone_last_error(handle));
    printf("%g\n", y[0]);
    return hone_destroy(handle);
}]]

t.test("a host kernel that calls libm works in a program that does not link it", function(directory)
    own.hone(
        directory,
        0,
        "ship --targets host",
        with_factor(directory, "#define FACTOR (1 + __builtin_expf(0.f * n))\n")
    )
    t.equal(t.run(0, own.program(directory, PROGRAM)()), "2\n")
end)

t.test("one that calls another library of the tuner's does not compile", function(directory)
    local family = with_factor(
        directory,
        "int sqlite3_libversion_number(void);\n#define FACTOR (1 + !!sqlite3_libversion_number())\n"
    )
    t.contains(own.hone(directory, 1, "ship --targets host", family), "sqlite3_libversion_number")
end)

for how, inclusion in pairs({
    ["by its path"] = '#include "@/factor.h"\n',
    ["through a macro"] = '#define HEADER "@/factor.h"\n#/**/include HEADER\n',
    ["through another"] = '#include "@/outer.h"\n',
}) do
    t.test(("a verdict does not outlive a header that a template includes %s"):format(how), function(directory)
        files.write(directory .. "/outer.h", '#include "factor.h"\n')
        files.write(directory .. "/factor.h", "#define FACTOR 2\n")
        local family = with_factor(directory, (inclusion:gsub("@", directory)))
        own.hone(directory, 0, "tune --quick", family)
        files.write(directory .. "/factor.h", "\u{FEFF}#define FACTOR 2 \r\n")
        t.contains(own.hone(directory, 0, "tune --quick", family), "compiled 0 variants")
        files.write(directory .. "/factor.h", "#define FACTOR 30\n")
        t.contains(own.hone(directory, 1, "ship --targets host", family), "inaccurate")
    end)
end

t.test("a header that changes during a run is not compiled under the old identity", function(directory)
    files.write(directory .. "/factor.h", "#define FACTOR 2\n")
    local family = with_factor(directory, ('#include "%s/factor.h"\n'):format(directory))
    local builder <close> = Builder.new({ cache = directory .. "/cache" })
    local baseline = space.baseline(space.variants(t.read_family(family[2]), "s", targets.host))
    builder:identify(baseline)
    files.write(directory .. "/factor.h", "#define FACTOR 3\n")
    local built, failure = pcall(require("tuning_db.support.tasks").run, 1, function()
        builder:object(baseline)
    end)
    t.equal(built, false)
    t.contains(failure.message, "factor.h has changed while hone was running")
end)

t.test("damaged entries of the cache are made again, and no variant is blamed", function(directory)
    local family, cache = own.small(directory, own.DOUBLING), directory .. "/cache"
    local function ship(out)
        own.hone(directory, 0, "ship --no-records --targets host --cache cache --out", out, family)
        return files.read(("%s/%s/lib/libhone.so"):format(directory, out))
    end
    local function damage(change)
        for _, name in ipairs(native.list_directory(cache)) do
            if name:find("%.so$") or name:find("%.json$") then
                files.write(cache .. "/" .. name, change(files.read(cache .. "/" .. name)))
            end
        end
    end
    local clean = ship("clean")
    damage(function(bytes)
        return bytes:find("^{") and bytes:gsub('"cases":%s*%d', '"cases":9999') or bytes:sub(1, 7000)
    end)
    assert(ship("again") == clean, "the damaged code has shipped")
    t.equal(
        files.read(directory .. "/again/share/hone/manifest.json"),
        files.read(directory .. "/clean/share/hone/manifest.json")
    )
    damage(function(bytes)
        return ("\0"):rep(#bytes)
    end)
    own.hone(directory, 0, "tune --quick --cache cache", family)
    t.equal(t.query(directory .. "/hone.db", "SELECT DISTINCT status FROM results"), { { status = "passed" } })
end)
