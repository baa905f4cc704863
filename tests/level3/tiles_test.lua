-- The matrix tile of templates and the pool of shared memory, in a user's family.
local t = ...

local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

-- y += a b, where a is 16 x 16 n, and b is 16 n x 16. Every wave but the first idles.
local PRODUCT = {
    threads = 64,
    grid = "1",
    shape = "{ n = 3 }",
    tolerance = 1e-5,
    more = 'types = { "s", "d" }, skips = { "large", "nonfinite" }',
    arguments = [[
        { name = "a", direction = "in", rows = 16, columns = function(size) return 16 * size.n end },
        { name = "b", direction = "in", rows = function(size) return 16 * size.n end, columns = 16 },
        { name = "y", direction = "inout", rows = 256 }]],
    n = "most = 9",
    kernel = [[
    const int lane = hone_thread();
    if (lane >= HONE_WAVE || hone_block() > 0)
        return;
    scalar sums[HONE_TILE_SUMS] = {0};
    for (int k = hone_tile_depth(lane); k < 16 * n; k += HONE_TILE_DEPTH) {
        hone_element left[HONE_TILE_ROWS * HONE_TILE_RUN], right[HONE_TILE_COLUMNS * HONE_TILE_RUN];
        for (int e = 0; e < HONE_TILE_ROWS * HONE_TILE_RUN; e++)
            left[e] = a[hone_tile_a_row(lane, e / HONE_TILE_RUN) + 16 * (k + e % HONE_TILE_RUN)];
        for (int e = 0; e < HONE_TILE_COLUMNS * HONE_TILE_RUN; e++)
            right[e] = b[k + e % HONE_TILE_RUN + 16 * n * hone_tile_b_column(lane, e / HONE_TILE_RUN)];
        hone_tile_multiply(sums, left, right);
    }
    for (int e = 0; e < HONE_TILE_SUMS; e++)
        y[hone_tile_row(lane, e) + 16 * hone_tile_column(lane, e)] += sums[e];]],
    reference = [[
void k_reference(int64_t n, const real *a, const real *b, real *y) {
    for (int at = 0; at < 256; at++) {
        double sum = 0;
        for (int k = 0; k < 16 * n; k++)
            sum += (double)a[at % 16 + 16 * k] * b[k + 16 * n * (at / 16)];
        y[at] += sum;
    }
}]],
}

t.test("one template multiplies tiles on every kind of target", function(directory)
    local family = own.small(directory, PRODUCT)
    for _, target in ipairs({ "host", "gfx906", "gfx1152", "sm_75", "sm_80", "sm_90" }) do
        t.contains(own.hone(directory, 0, "verify --target", target, family), "2 of 2 variants")
    end
end)

t.test("a kernel that uses an instruction of AMD's is checked on the host, but needs its GPU", function(directory)
    local family = own.small(directory, PRODUCT)
    local output = own.hone(directory, 1, "verify --target gfx908", family)
    t.contains(output, "k_s_a_threads64: needs_gpu: the host executor cannot model more than the layout of `__builtin")
    t.contains(output, "k_d_a_threads64: passed")
end)

t.test("the host has each target's own layout, so one that is assumed is rejected", function(directory)
    local family = own.small(directory, PRODUCT)
    t.edit(directory .. "/k.kc", "hone_tile_column(lane, e)", "(lane / 16 * 4 + e)")
    local output = own.hone(directory, 1, "verify --target gfx90a", family)
    t.contains(output, "k_s_a_threads64: needs_gpu")
    t.contains(output, "k_d_a_threads64: inaccurate")
end)

t.test("each 16-bit instruction's model multiplies rightly", function()
    local variant = "--variant gemm_h_tiles_rows16_columns16_depth16_wave_rows16_wave_columns16_stages1_tight0"
    local verdicts = { sm_75 = "passed", gfx90a = "needs_gpu", gfx1100 = "needs_gpu", gfx1201 = "needs_gpu" }
    for target, verdict in pairs(verdicts) do
        t.contains(t.hone(verdict == "passed" and 0 or 1, "verify --target", target, variant), ": " .. verdict .. ": ")
    end
end)

-- y is reversed in stretches of 32, through the last floats of a pool.
local function with_pool(directory, bytes, place)
    local family = own.small(directory, {
        arguments = '{ name = "y", direction = "inout", rows = "n" }',
        n = "multiple = 32",
        grid = "size.n // 32",
        kernel = ([[
    HONE_SHARED_POOL(real, pool);
    %s {
        pool[%d - hone_thread()] = y[i];
        hone_barrier();
        y[i] = pool[%d + hone_thread()];
        hone_barrier();
    }]]):format(own.EACH, place, place - 31),
        reference = [[
void k_reference(int64_t n, real *y) {
    for (int64_t i = 0; i < n; i++)
        if (i % 32 < 16) {
            const real held = y[i];
            y[i] = y[i ^ 31], y[i ^ 31] = held;
        }
}]],
    })
    local plan = "plan = function(plan, p, size) plan.launch({ grid = size.n // 32, shared_bytes = %d }) end"
    t.edit(family[2], "grid = function(p, size) return size.n // 32 end", plan:format(bytes))
    return family
end

t.test("a pool may take all of a target's shared memory, and no more", function(directory)
    local family = with_pool(directory, 227 << 10, (227 << 8) - 1)
    t.contains(own.hone(directory, 0, "verify --target sm_90", family), ": passed: ")
    t.contains(own.hone(directory, 1, "verify --target sm_86", family), "must be 1 to 101376 on this target")
    t.contains(own.hone(directory, 1, "verify --target sm_90", with_pool(directory, 4096, 1024)), ": out_of_bounds: ")
end)
