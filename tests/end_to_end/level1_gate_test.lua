-- Faults of reductions and rotations, planted in the real templates, must be rejected for the right reason.
local t = ...

local REDUCE, ROTATE, HOST = "blas1/reduce.kc", "blas1/rotate.kc", "prelude/host.h"

local rejects = t.rejects

t.test("every algorithm passes unchanged in waves of 64", function()
    local output = t.hone(0, "verify nrm2 iamin rot --target gfx90a --type c --variant defaults")
    for name in ("nrm2_c_split nrm2_c_block nrm2_c_wave iamin_c_wave rot_c_split rot_c_wave"):gmatch("%S+") do
        t.contains(output, name)
    end
end)

rejects(
    "a sum without compensation stops growing",
    "asum",
    { "blas1/sums.h", "hone_is_finite(excess) ? excess : 0", "0" },
    "edge_input",
    "absorbing"
)
rejects(
    "compensation that turns Inf into NaN is rejected",
    "dot",
    { "blas1/sums.h", "hone_is_finite(excess) ? excess : 0", "excess" },
    "edge_input",
    "infinit"
)
rejects(
    "an unscaled nrm2 is rejected",
    "nrm2",
    { "nrm2/nrm2.h", "(sum > BIG_ABOVE)", "0" },
    "inaccurate",
    "relative error"
)
rejects(
    "a later tie must not win",
    "iamax",
    { "blas1/extreme.kc", "b.position < a.position", "b.position > a.position" },
    "inaccurate",
    "the position is"
)
rejects("a later NaN must not win", "iamax", { "blas1/extreme.kc", " & (holder == holder)", "" }, "edge_input", "nan")
rejects(
    "a counter that is not left at zero is stale",
    "asum",
    { HOST, " % arrivals;\n    return *counter == 0;", ";\n    return *counter == arrivals;" },
    "stale_state",
    "not left at zero"
)
rejects(
    "counting on a clean workspace is an uninitialised read",
    "asum",
    { REDUCE, "of_parts[part] = total;", "of_parts[part].sums[0] = total.sums[0] + of_parts[part].sums[0];" },
    "uninitialised",
    "the workspace"
)
rejects(
    "a write past the workspace is out of bounds",
    "asum",
    { REDUCE, "of_parts[part] = total;", "of_parts[part] = of_parts[600 * parts + part] = total;" },
    "out_of_bounds",
    "after the workspace"
)
rejects(
    "taking the highest part to arrive last is a race",
    "asum",
    { REDUCE, "hone_arrive(&counters[item], (unsigned)parts)", "part == parts - 1" },
    "race",
    "two accesses to the workspace"
)
rejects(
    "a join that stops after one turn is rejected",
    "asum",
    { "blas1/tree.h", "first += AT_ONCE * threads", "first = parts" },
    "edge_input",
    "1283 parts"
)
rejects(
    "a missing barrier between turns is a race",
    "asum",
    { REDUCE, "hone_barrier(); /* of_waves has been read, which the next turn overwrites */", "" },
    "race",
    "grid of"
)
rejects(
    "a misaligned pack faults as it would on a GPU",
    "dot",
    { "blas1/vector.h", "v.start % 16 == 0", "v.start % 4 == 0" },
    "crash",
    "n="
)
rejects(
    "a write to a vector that is only read changes the input",
    "asum",
    { REDUCE, "        tally own", "        if (n == 7) xs.start[0] = 1;\n        tally own" },
    "input_changed",
    "writes `x`"
)
rejects("a write deep inside a folded vector is seen", "rot", {
    ROTATE,
    "            if (__builtin_expect(start < packed_below, 1)) {\n                store",
    "            x_tile[0] += start == 100352;\n            if (start < packed_below) {\n                store",
}, "inaccurate", "now differ")
rejects(
    "a negative increment must start at the far end",
    "rot",
    { "blas1/vector.h", "increment < 0 ? (1 - n) * increment : 0", "0" },
    "out_of_bounds",
    "incx=-1"
)
rejects("a zero increment in parallel is a race", "rot", { ROTATE, "incx == 0 || incy == 0", "0" }, "race", "incx=0")
rejects(
    "a rotation by value is checked too",
    "rot",
    { "rot/rot.h", "hone_real_from_bits(re_bits)", "hone_real_from_bits(im_bits)" },
    "edge_input",
    "by_value=1"
)
rejects(
    "an unscaled rotg is rejected",
    "rotg",
    { "rotg/rotg.h", "leader * length", "hone_sqrt(a * a + b * b) * (leader < 0 ? -1 : 1)" },
    "inaccurate",
    "error of r"
)
t.test_with_timeout("a rotmg that rescales Inf never returns", function(directory, timeout)
    local templates = t.templates(directory, { "rotmg/rotmg.h", " || !hone_is_finite(*weight)", "" })
    local output = t.hone(1, "verify rotmg --target host --type s", timeout, { "--templates", templates })
    t.contains(output, ": timeout: ")
    t.contains(output, "input special")
end)
rejects(
    "a real sine has no second part to read",
    "rot --type c",
    { "rot/rot.h", "if (!real_sine)", "if (1)" },
    "out_of_bounds",
    "`s`"
)
rejects(
    "a ragged turn over the parts must stop before their end",
    "asum",
    { "blas1/tree.h", "first + i * threads < parts", "first + i * threads <= parts" },
    "uninitialised",
    "the workspace"
)
