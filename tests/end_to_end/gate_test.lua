-- Each fault is planted in the real templates and must be rejected for the right reason.
local t = ...
local faults = dofile(t.source .. "/tests/support/faults.lua")

local BASELINE, SHARED = "potrf_s_global_threads128", "potrf_s_shared_size72_threads128"

local function verify(code, templates, words)
    return t.hone(code, "verify potrf --templates", { templates }, words)
end

-- Tunes one shape, and checks the stored reason, that no time counts, and that the stored command shows it again.
local function tuner_rejects(directory, fault, variant, reason, code, options)
    local database, templates = directory .. "/hone.db", t.templates(directory, fault)
    t.hone(
        code,
        "tune potrf --quick --device host --type s --shape n=70,upper=0 --db",
        { database, "--templates", templates },
        options
    )
    local row = t.query(database, "SELECT * FROM results WHERE name = :name", { name = variant })[1]
    t.equal({ row.status, row.time_us == nil }, { reason, true })
    t.equal(t.query(database, "SELECT * FROM winners WHERE name = :name", { name = variant }), {})
    t.contains(t.run(1, { "sh", "-c", row.reproduce }), variant .. ": " .. reason .. ": ")
    return row
end

local function gate_rejects(directory, fault, reason, detail)
    local output = verify(1, t.templates(directory, fault), "--target host --variant potrf_s_shared_size24_threads32")
    t.contains(output, ": " .. reason .. ": ")
    t.contains(output, detail)
end

t.test("every algorithm passes unchanged, in waves of 32 and of 64", function()
    for _, words in ipairs({ "--target gfx1152 --type s --shape n=13", "--target gfx90a --type z --shape n=3" }) do
        local output = t.hone(0, "verify potrf --variant defaults", words)
        for _, algorithm in ipairs({ "global", "shared", "thread", "wave", "tile" }) do
            t.contains(output, "_" .. algorithm .. "_")
        end
    end
end)

t.test("the pivot race is rejected at n = 32, 50 and 70", function(directory)
    local templates = t.templates(directory, faults.pivot_race)
    for _, n in ipairs({ 32, 50, 70 }) do
        local output =
            verify(1, templates, ("--target gfx1152 --variant %s,%s --shape n=%d"):format(BASELINE, SHARED, n))
        t.contains(output, BASELINE .. ": race: ")
        t.contains(output, SHARED .. ": race: ")
    end
end)

t.test("with waves forward and lanes reversed the pivot race is right at 32 and wrong at 50 and 70", function(directory)
    local templates = t.templates(directory, faults.pivot_race)
    local words = "--target gfx1152 --schedule waves=forward,lanes=reverse --variant " .. SHARED .. " --shape n="
    t.contains(verify(0, templates, words .. 32), SHARED .. ": passed")
    t.contains(verify(1, templates, words .. 50), SHARED .. ": inaccurate")
    t.contains(verify(1, templates, words .. 70), SHARED .. ": inaccurate")
end)

t.test("the tuner stores the pivot race", function(directory)
    tuner_rejects(directory, faults.pivot_race, SHARED, "race", 1)
end)

t.test("a race within one wave is rejected", function(directory)
    tuner_rejects(directory, faults.tile_race, "potrf_s_tile_size72_upper0_rows8_columns4_threads64", "race", 0)
end)

t.test("a square root that errs by 2^-12 is inaccurate, with its error and bound stored", function(directory)
    local row = tuner_rejects(directory, faults.rough_root, SHARED, "inaccurate", 1)
    assert(row.error > 2 ^ -12 and row.error < 2 ^ -10, row.error)
    t.equal(row.bound, 4 * 70 * 2 ^ -23)
end)

t.test("a missing grid-stride loop skips items", function(directory)
    t.contains(tuner_rejects(directory, faults.no_grid_stride, BASELINE, "skips_items", 1).detail, "grid of 1")
end)

t.test("shared state that is not reset between turns is rejected", function(directory)
    t.contains(tuner_rejects(directory, faults.stale_flag, BASELINE, "race", 1).detail, "`flag`")
end)

t.test("a wave size assumed to be 32 passes for gfx1152 and is rejected for gfx90a", function(directory)
    local templates, words = t.templates(directory, faults.waves_of_32), " --variant potrf_s_wave_size16_threads64"
    verify(0, templates, "--target gfx1152" .. words)
    t.contains(verify(1, templates, "--target gfx90a" .. words), ": wave_size: right in waves of 32")
end)

t.test("a write past the end is out of bounds", function(directory)
    t.contains(tuner_rejects(directory, faults.write_past_end, SHARED, "out_of_bounds", 0).detail, "after `info`")
end)

t.test_with_timeout("an endless loop times out", function(directory, timeout)
    tuner_rejects(directory, faults.endless_loop, SHARED, "timeout", 0, timeout)
end)

t.test("a syntax error names the template and its line", function(directory)
    local detail = tuner_rejects(directory, faults.syntax_error, SHARED, "compile_error", 0).detail
    local line = detail:match("potrf/block.kc:(%d+)")
    t.contains(t.run(0, { "sed", "-n", line .. "p", directory .. "/templates/potrf/block.kc" }), "this is not C")
end)

t.test("a mistake in a template's Lua costs only the variants that meet it", function(directory)
    local row = tuner_rejects(directory, faults.before_info("${no_such_parameter}"), SHARED, "compile_error", 0)
    t.contains(row.detail, "potrf/block.kc:")
end)

t.test("the fastest variant loses its place for a mistake at a size that is not timed", function(directory)
    local variant = "potrf_s_tile_size72_upper0_rows8_columns4_threads64"
    local fault = { "potrf/tile.kc", "seat] = failed;", "seat] = failed ? failed : n == 65;" }
    t.contains(tuner_rejects(directory, fault, variant, "inaccurate", 0).detail, "n=65")
    t.equal(#t.query(directory .. "/hone.db", "SELECT * FROM winners"), 1)
end)

t.test("a barrier that not every thread reaches is reported", function(directory)
    gate_rejects(directory, faults.before_info("if (thread < 5) hone_barrier();"), "divergent_barrier", "thread 5")
end)

t.test("a write outside a shared array is out of bounds", function(directory)
    gate_rejects(directory, faults.before_info("triangle[24 * 25 / 2] = 1;"), "out_of_bounds", "shared array")
end)

t.test("a write into the padding is out of bounds", function(directory)
    gate_rejects(directory, faults.before_info("if (lda > n && n > 1) matrix[n] += 1;"), "out_of_bounds", "padding")
end)

t.test("a write to the other triangle changes the input", function(directory)
    local fault = faults.before_info("if (n > 1) matrix[column_step] = 0;")
    gate_rejects(directory, fault, "input_changed", "other triangle")
end)

t.test("a read past the end is out of bounds", function(directory)
    local fault = faults.before_info("(void)*(volatile int *)&info[batch];")
    gate_rejects(directory, fault, "out_of_bounds", "after `info`")
end)

t.test("assuming aligned pointers is rejected", function(directory)
    local fault = faults.before_info("if ((i64)a % 16 == 4 && lda == n + 3) failed = 1;")
    gate_rejects(directory, fault, "inaccurate", "misaligned")
end)

t.test("bits that change from run to run are rejected, however small the change", function(directory)
    local fault = faults.before_info(
        "static int runs; if (thread == 0 && n == 24 && item == 0) matrix[0] *= 1 + runs++ % 2 * 0x1p-23f;"
    )
    gate_rejects(directory, fault, "nondeterministic", "other bits")
end)

t.test("a pivot test that lets NaN through fails an edge input", function(directory)
    local fault = { "potrf/block.kc", "!hone_is_positive_finite(pivot)", "pivot <= 0" }
    gate_rejects(directory, fault, "edge_input", "nan_pivot")
end)
