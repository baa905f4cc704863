-- Every algorithm of gemm and trsm passes the gate, and bugs that plain cases would hide do not.
local t = ...

local families = require("tuning_db.families")
local gating = assert(loadfile(t.source .. "/tests/support/gating.lua"))(t)
local lists = require("generator.lists")
local space = require("generator.space")
local targets = require("generator.targets")

-- The names of a seeded variant of each algorithm.
local function one_of_each(routine, type_name, target)
    local by_algorithm = {}
    local family = lists.find(families, "routine", routine)
    for _, variant in ipairs(space.variants(family, type_name, targets.find(target))) do
        local name = variant.algorithm.name
        by_algorithm[name] = lists.extend(by_algorithm[name] or {}, { variant.name })
    end
    return lists.map(lists.values(by_algorithm), function(names)
        return names[math.random(#names)]
    end)
end

math.randomseed(1)
for _, case in ipairs({
    { "gemm", "h", "sm_90", 5 },
    { "gemm", "z", "sm_90", 4 },
    { "gemm", "s", "gfx906", 3 },
    { "trsm", "s", "gfx90a", 5 },
    { "trsm", "z", "gfx1152", 5 },
}) do
    local routine, type_name, target, count = table.unpack(case)
    local names = table.concat(one_of_each(routine, type_name, target), ",")
    t.test(("each algorithm of %s%s passes for %s"):format(type_name, routine, target), function()
        local output = t.hone(0, "verify --target", target, "--variant", names)
        t.contains(output, ("%d of %d variants"):format(count, count))
        assert(not output:find("no case reached"), output)
    end)
end

gating.passes({
    sm_90 = {
        "gemm_s_fetched_rows32_columns64_depth16_own_rows4_own_columns4_stages2_tight0",
        -- Its stages are longest when A lies along its depth and B does not.
        "gemm_d_tiles_rows64_columns16_depth32_wave_rows32_wave_columns16_stages2_tight0",
    },
})

t.test("on every target each shape has the baseline and a rival", function()
    for _, target in ipairs(targets.listed) do
        for routine, type_name in pairs({ gemm = "z", trsm = "z" }) do
            local family = lists.find(families, "routine", routine)
            local variants = space.variants(family, type_name, target)
            for _, tuning in ipairs(family.shapes({ backend = target.backend, units = 60 })) do
                local defaults = space.defaults(space.candidates(variants, tuning), tuning.shape)
                assert(defaults[1].is_baseline and defaults[2], target.name .. lists.assignments(tuning.shape))
            end
        end
    end
end)

local FETCHES, COPIES = "level3/by_fetches.kc", "level3/by_copies.kc"

-- `subject` names a routine and a type, or a variant.
local function rejects(name, subject, fault, reason, detail)
    t.test(name, function(directory)
        local target = fault[1] == FETCHES and "gfx1152" or "sm_90"
        local output = t.hone(1, "verify --target", target, subject, { "--templates", t.templates(directory, fault) })
        t.contains(output, ": " .. reason .. ": ")
        t.contains(output, detail)
    end)
end

local SGEMM, CGEMM, STRSM, CTRSM = "gemm --type s", "gemm --type c", "trsm --type s", "trsm --type c"
local FACTORS, SYSTEM = "level3/factors.h", "trsm/system.h"
local RING = "--variant gemm_s_registers_rows32_columns32_depth16_own_rows4_own_columns4_stages3_tight0"
local STRIPS = "--variant trsm_s_strips_panel64_sides2_workers128_at_once2"

rejects(
    "a beta of 0 that still reads C",
    SGEMM,
    { FETCHES, "if (is_zero(s.beta)) {", "if (0) {" },
    "inaccurate",
    "product"
)
rejects("an alpha of 0 that still reads A", SGEMM, { FACTORS, " && !is_zero(alpha)", "" }, "edge_input", "alpha_zero")
rejects(
    "an alpha that is taken for 0 by its real part",
    CGEMM,
    { "level3/scalars.h", "hone_magnitude(z) == 0", "hone_real_part(z) == 0" },
    "edge_input",
    "imaginary"
)
rejects("a conjugate that is left out", CGEMM, { "gemm/operands.h", "operation == 2", "0" }, "inaccurate", "trans_")
rejects(
    "a scalar by value that loses its imaginary part",
    CGEMM,
    { "level3/scalars.h", "FROM_BITS(re_bits, im_bits)", "FROM_BITS(re_bits, 0)" },
    "edge_input",
    "alpha_by_value=1"
)
rejects(
    "sums in 16 bits",
    "gemm --type h",
    {
        "level3/with_registers.kc",
        "= hone_plus_product(sums[r + c * ${own_rows}], left[r], right);",
        "= hone_widen(hone_narrow(hone_plus_product(sums[r + c * ${own_rows}], left[r], right)));",
    },
    "inaccurate",
    "error of an entry"
)
rejects(
    "a step between loads in 32 bits",
    SGEMM,
    { FETCHES, "from += step * leading", "from += (int)(step * leading)" },
    "out_of_bounds",
    "lda=42949"
)
rejects(
    "a last band that is taken to be whole",
    SGEMM,
    { "gemm/blocks.kc", "at_most(down - band, band_height)", "at_most(down, band_height)" },
    "edge_input",
    "m=289"
)
rejects(
    "a block's row in 32 bits",
    SGEMM,
    {
        "gemm/blocks.kc",
        "top = (band + in_band % height) * ${rows};",
        "top = (unsigned)((band + in_band % height) * ${rows});",
    },
    "skips_items",
    "m=10737418243"
)
rejects(
    "a stage that is overwritten while it is read",
    SGEMM,
    { FETCHES, "hone_barrier(); /* the stage is read */", "" },
    "race",
    "shared"
)
rejects(
    "a pool that is smaller than its stages",
    RING,
    { "level3/with_registers.kc", "and per_read or 0", "and 2 * per_read or 0" },
    "out_of_bounds",
    "shared"
)
rejects(
    "packs that are read from any address",
    "--variant gemm_h_skinny_tiles_rows16_waves4_turns1",
    { "gemm/skinny_tiles.kc", " && lies_in_packs(of_b.start, ldb)", "" },
    "crash",
    "aligned"
)
rejects(
    "a unit diagonal that is read",
    STRSM,
    { "trsm/panels.kc", "k < i + !t.is_unit", "k <= i" },
    "inaccurate",
    "diag=1"
)
rejects(
    "a reciprocal that overflows",
    STRSM,
    { SYSTEM, "size < 1 / large ? (real)0x1p64 : ", "" },
    "edge_input",
    "input tiny"
)
rejects(
    "a right side that is not conjugated",
    CTRSM,
    { SYSTEM, "trans == 2", "trans == 2 && !is_right" },
    "inaccurate",
    "side=1"
)
rejects("an alpha that is applied again", STRSM, { "trsm/panels.kc", "step < 2", "step != 2" }, "edge_input", "uniform")
rejects(
    "a side's number in 32 bits",
    STRSM,
    { "trsm/panels.kc", "entry_of_x(t, 0, first_side)", "entry_of_x(t, 0, (unsigned)first_side)" },
    "skips_items",
    "n=10737418243"
)
rejects(
    "a solve that lets NaN outlive an alpha of 0",
    "--variant trsm_s_halves_right0_threads128",
    { "trsm/scale.kc", "either(is_zero(factor), hone_from_real(0), times(factor, *entry))", "times(factor, *entry)" },
    "edge_input",
    "alpha_zero"
)
rejects(
    "a beta of 0 that still reads C in packs",
    SGEMM,
    { "level3/storing.kc", "!is_zero(s.beta) && ", "" },
    "inaccurate",
    "product"
)
rejects(
    "a pack that is stored past the last row",
    SGEMM,
    { "level3/storing.kc", " && rows % ${per_pack} == 0", "" },
    "out_of_bounds",
    "`c`"
)
rejects("a ring that awaits too little", RING, { COPIES, "${stages - 2}", "${stages - 1}" }, "inaccurate", "k=17")
rejects(
    "a ragged pack that is copied whole once the ring has come round",
    RING,
    { COPIES, " && (along_depth || f.lines % run == 0)", "" },
    "out_of_bounds",
    "padding of `a` at row 35"
)
rejects(
    "a ragged last stage that is copied whole",
    RING,
    { COPIES, "done + ${stages * depth} <= depths", "done + ${(stages - 1) * depth} < depths" },
    "out_of_bounds",
    "k=67"
)
rejects(
    "a triangle that is written while the one before is solved",
    STRIPS,
    { "trsm/strips.kc", " + (done & ${strip}) * ${strip + 1}", "" },
    "race",
    "`triangles`"
)
rejects(
    "a scaled diagonal that is taken for a plain one",
    STRIPS,
    { "trsm/strips.kc", "divisors[i].scale != 1", "0" },
    "edge_input",
    "input tiny"
)
rejects(
    "a stretch of rows whose second strip is taken for one of the panel",
    "--variant trsm_s_strips_panel192_sides1_workers256_at_once2",
    { "trsm/strips.kc", "r.solves * (done)", "(done)" },
    "edge_input",
    "m=613"
)
