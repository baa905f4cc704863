-- What a `source` and its headers see of a variant's parameters. The text is put to the C++ compiler as it is.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local plans = require("generator.variants.plans")
local support = assert(loadfile(t.source .. "/tests/parameters/support.lua"))(t)
local with_macros = require("generator.variants.macros")

local function write_all(directory, texts)
    for name, text in pairs(texts) do
        files.make_directories((directory .. "/" .. name):match("(.*)/"))
        files.write(directory .. "/" .. name, text)
    end
end

-- Compiles the first variant's text, and what follows it. The folder `system` stands for a vendor's headers.
local function compile(directory, parts, after)
    local text = with_macros(support.variants(directory, parts)[1])
    write_all(directory, { ["unit/unit.cpp"] = text .. (after or "") })
    local command = "c++ -std=c++17 -fsyntax-only -Werror -I. -Iinclude -Isystem unit/unit.cpp"
    t.run(0, lists.extend({ "env", "-C", directory }, lists.words(command)))
    return text
end

local TILE = '{ name = "TILE", values = { 8 } }'
local LIBRARY = "#pragma once\ntemplate <int TILE> struct tiled {};\n"

t.test("each kind of value is a macro", function(directory)
    compile(directory, {
        parameters = [[{ name = "T", values = { "unsigned char" } }, { name = "ON", values = { true } },
            { name = "OFF", values = { false } }, { name = "STEP", values = { -1 } },
            { name = "ONE", values = { 1, 0.5 } }, { name = "THIRD", values = { 1 / 3 } }]],
        algorithm = "defines = { ALSO = true },",
        source = [[
#if !ON || OFF || !ALSO
#error
#endif
static_assert(sizeof(T) == 1 && 1-STEP == 2 && ONE / 2 == 0.5 && THIRD == 1.0 / 3);]],
    })
end)

t.test("a system's header sees no parameter, and all else does", function(directory)
    write_all(directory, {
        ["system/library.h"] = LIBRARY,
        ["system/quoted.h"] = "int f(int TILE);",
        ["own.h"] = "static_assert(TILE == 8);",
    })
    compile(directory, {
        parameters = TILE .. ', { name = "vector", values = { 4 } }',
        source = '#include <vector>\n # include /* x */ <library.h> // y\n#include "quoted.h"\n#include "own.h"',
    }, "tiled<TILE + vector> instance;")
end)

t.test("nor does one that the user's own headers include", function(directory)
    write_all(directory, {
        ["system/library.h"] = LIBRARY,
        ["parts/first.h"] = '\u{FEFF}#pragma once\r\n#include "second.h"\r\nint first[TILE];',
        ["parts/second.h"] = '#pragma once\n#include <library.h>\n#include "first.h"\nstatic_assert(__LINE__ == 4);',
        ["include/third.h"] = "#ifndef TILE\n#error\n#endif\nint third;",
    })
    compile(directory, {
        parameters = TILE,
        algorithm = 'includes = { "include" },',
        source = [[
#if 0
#include "parts/first.h"
#endif
#include "parts/first.h"
#include "parts/../parts/first.h"
#include <third.h>
static_assert(sizeof first == 8 * sizeof third && __LINE__ == 7 && __FILE__[0] == 'k');]],
    })
end)

t.test("lines keep their numbers, around groups that are skipped and comments too", function(directory)
    compile(directory, {
        parameters = TILE,
        source = [[
#ifdef NEVER
#include <missing.h>
#else
static_assert(__LINE__ == 4);
#endif
char quote = '"'; /*
#include <missing.h>
*/ const char *raw = R"x(
#include <missing.h>
)x", *opener = "/*";
static_assert(__LINE__ == 11);
#include \
  <stddef.h> /* two
lines */
static_assert(__LINE__ == 15 && 1'000 > TILE);]],
    })
end)

t.test("defines that configure a library reach it", function(directory)
    write_all(directory, {
        ["system/lib/all.h"] = "static_assert(NDEBUG + _SWITCH + LIB_FAST == 3); template <class T> T f();",
    })
    compile(directory, {
        algorithm = 'defines = { NDEBUG = 1, _SWITCH = 1, LIB_FAST = 1, T = "float" },',
        source = "#include <lib/all.h>\nT x;",
    })
end)

t.test("a header that a macro names is left to the compiler", function(directory)
    write_all(directory, { ["own.h"] = "#pragma once\n#include <stddef.h>\nint own[TILE];" })
    compile(directory, { parameters = TILE, source = '#define OWN "own.h"\n#include OWN\n#include "own.h"' })
end)

t.test("a file for Kernel Tuner finds its conventions", function(directory)
    local text = compile(directory, {
        parameters = TILE
            .. [[, { name = "loop_unroll_factor_a", values = { 0 } },
            { name = "loop_unroll_factor_ab", values = { 4 } }, { name = "loop_unroll_factor_c", values = { 2 } }]],
        source = [[
#ifndef kernel_tuner
#define TILE 16
#endif
#pragma unroll loop_unroll_factor_a
#pragma unroll loop_unroll_factor_ab
static_assert(TILE == 8 && *&loop_unroll_factor_ab == 4 && __LINE__ == 6);
#if loop_unroll_factor_c != 2
#error
#endif]],
    })
    t.contains(text, "#pragma unroll loop_unroll_factor_ab\n")
    assert(not text:find("#pragma unroll loop_unroll_factor_a\n", 1, true))
end)

t.test("an unrolling pragma has the values of parameters, since nvcc expands no macro there", function(directory)
    local source = "#pragma unroll (TILE / TILES)\nstatic_assert(__LINE__ == 2);"
    t.contains(compile(directory, { parameters = TILE, source = source }), "#pragma unroll (8 / TILES)\n")
end)

t.test("Kernel Tuner's block sizes give the block, and all three are macros", function(directory)
    local parts = {
        block = "nil",
        parameters = '{ name = "block_size_x", values = { 16 } }, { name = "block_size_y", values = { 2 } }',
        source = "static_assert(block_size_x * block_size_y * block_size_z == 32);",
    }
    compile(directory, parts)
    t.equal(plans.of(support.variants(directory, parts)[1]).kernels[1].block, { 16, 2, 1 })
end)

t.test("on the host each kind of value reaches the kernel, and a fault has its header's line", function(directory)
    write_all(directory, {
        ["step.h"] = [[
#pragma once
#include <algorithm>
#include <vector>
__device__ inline void step(float *y) {
    y[size - 2] *= (T)share * (-size * -2) * (is_on ? -first : 0);
}]],
    })
    local family = support.write(directory, {
        block = "nil",
        parameters = [[{ name = "block_size_x", values = { 32 } }, { name = "size", values = { 2, 3 } },
            { name = "T", values = { "long double" } }, { name = "share", values = { 0.5 } },
            { name = "is_on", values = { true } }, { name = "first", values = { -1 } }]],
        algorithm = 'flags = { cuda = { "--use_fast_math" } },',
        source = [[
#include "step.h"
__global__ void k(long long n, float *y) {
    const long long i = (long long)blockIdx.x * block_size_x + threadIdx.x * block_size_y;
    if (i < n) step(y + i);
}]],
    })
    local output = support.hone(directory, 1, "verify --variant all", family)
    assert(output:find("size2[%w_]*: passed"), output)
    t.contains(output, "step.h:5")
end)
