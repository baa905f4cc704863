-- The run-time checks of the QR routines, on winners that pass the gate and are wrong where they are used.
local t = ...

local lists = require("generator.lists")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

local TILE = "_s_tile_height8_width8_rows2_columns4"
local WINNERS = { "geqrf" .. TILE, "orgqr" .. TILE, "ormqr" .. TILE .. "_depth4", "gels_s_by_qr_panel16" }

-- gels comes first, while the winners that it calls are not yet banned.
local PROGRAM = [[
#include <hone.h>
#include <stdio.h>
int main(void) {
    hone_handle handle;
    hone_create(&handle);
    float line[] = {1, 1, 1, 0, 1, 2}, heights[] = {6, 0, 0};
    int info;
    hone_sgels(handle, HONE_NO_TRANSPOSE, 3, 2, 1, line, 3, heights, 3, &info);
    float a[] = {3, 4, 5, 10}, tau[2], c[] = {5, 0};
    hone_sgeqrf(handle, 2, 2, a, 2, tau);
    const float r = a[2];
    hone_sormqr(handle, HONE_LEFT, HONE_NO_TRANSPOSE, 2, 1, 2, a, 2, tau, c, 2);
    hone_sorgqr(handle, 2, 2, 2, a, 2, tau);
    printf("gave %.3f, %.3f, %.3f and %.3f\n", heights[0], r, c[1], a[1]);
}
]]

local RIGHT = "gave 5.000, -11.000, -4.000 and -0.800\n"

t.test("reflections that are 0.2% off are replaced by the baseline's", function(directory)
    local templates = t.templates(
        directory,
        { "qr/reflectors.kc", "#define SCALE_UP", "char *getenv(const char *name);\n#define SCALE_UP" },
        { "qr/tile.kc", "factor = ${tau};", 'factor = hone_scale(${tau}, getenv("PLANTED") ? 1.002f : 1);' }
    )
    local records = shipping.record(directory, "host", lists.map(WINNERS, function(name)
        return { { m = { 1, 4 }, n = { 1, 4 }, side = name:find("^ormqr") and { 0, 0 } or nil }, name, stale = true }
    end))
    own.hone(directory, 0, "ship geqrf orgqr ormqr gels", records, { "--templates", templates })
    local program = own.program(directory, PROGRAM)
    t.equal(t.run(0, program("HONE_CHECK_NUMERICS=verify")), RIGHT)
    local wrong = t.run(0, program("PLANTED=1"))
    for number in RIGHT:gmatch(" %-?%d%S*%d") do
        assert(not wrong:find(number, 1, true), wrong)
    end
    local output = t.run(0, program("PLANTED=1", "HONE_CHECK_NUMERICS=verify"))
    for _, part in ipairs(lists.extend({ RIGHT }, WINNERS)) do
        t.contains(output, part)
    end
end)
