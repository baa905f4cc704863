-- The gate wants equal elements of a long vector to be rotated to equal bits. The host executor fuses nothing, so
-- it cannot see a compiler that fuses each unrolled copy differently. Here the compiler must have no such choice.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local files = require("tuning_db.support.files")

-- The names of the baselines whose machine code changes when the compiler may not fuse.
local function left_to_the_compiler(directory, ...)
    local unfusing = directory .. "/unfusing-clang"
    files.write(unfusing, ("#!/bin/sh\nexec '%s' \"$@\" -ffp-contract=off\n"):format(amd.clang))
    t.run(0, { "chmod", "+x", unfusing })
    local build = "build rot rotm --variant baseline --targets gfx90a"
    t.hone(0, build, { "--out", directory .. "/usual" }, ...)
    -- A shared cache would take the two compilers for one, since they report one version.
    local options = { "--hip-compiler", unfusing, "--cache", directory .. "/cache", "--out", directory .. "/unfused" }
    t.hone(0, build, options, ...)

    local compared, changed = 0, {}
    for object in t.run(0, { "ls", directory .. "/usual/gfx90a" }):gmatch("(%S+%.hsaco)\n") do
        local function code(tree)
            return amd.llvm("llvm-readelf", "--hex-dump=.text", ("%s/%s/gfx90a/%s"):format(directory, tree, object))
        end
        compared = compared + 1
        if code("usual") ~= code("unfused") then
            changed[#changed + 1] = object:match("^%a+_%a")
        end
    end
    t.equal(compared, 6)
    table.sort(changed)
    return changed
end

t.test("the source of the rotations decides every rounding", function(directory)
    t.equal(left_to_the_compiler(directory), {})
end)

t.test("the check fails on a plain sum of products", function(directory)
    local plain = { "prelude/scalar.h", "hone_multiply_add(a, x, hone_unfused_product(b, y))", "a * x + b * y" }
    t.equal(
        left_to_the_compiler(directory, { "--templates", t.templates(directory, plain) }),
        { "rot_c", "rot_d", "rot_s", "rot_z", "rotm_d", "rotm_s" }
    )
end)
