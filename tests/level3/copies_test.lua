-- Copies into shared memory that a thread does not wait for, in a user's family; and the frames that nvcc may keep.
local t = ...

local Bench = require("tuning_db.gate.bench")
local Builder = require("tuning_db.compile.builder")
local families = require("tuning_db.families")
local lists = require("generator.lists")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)
local space = require("generator.space")
local targets = require("generator.targets")

-- y is x, reversed in stretches of 32, plus the same stretch's even entries as they are. Those are a second group.
local REVERSAL = {
    arguments = '{ name = "x", direction = "in", rows = "n" }, { name = "y", direction = "out", rows = "n" }',
    n = "multiple = 32",
    grid = "size.n // 32",
    kernel = [[
    HONE_SHARED(real, stages, 64);
    HONE_COPIES(copies, 2);
    const int thread = hone_thread();
    ]] .. own.EACH .. [[ {
        hone_copy(copies, stages + thread, x + i, 4, 4);
        hone_close_copies(copies);
        hone_copy(copies, stages + 32 + thread, x + i, 4, thread % 2 ? 0 : 4);
        hone_close_copies(copies);
        hone_await_copies(copies, 1);
        hone_barrier(); /* the first is copied */
        const real reversed = stages[31 - thread];
        hone_await_copies(copies, 0);
        y[i] = reversed + stages[32 + thread];
        hone_barrier();
    }]],
    reference = [[
void k_reference(int64_t n, const real *x, real *y) {
    for (int64_t i = 0; i < n; i++)
        y[i] = x[i ^ 31] + (i % 2 ? 0 : x[i]);
}]],
}

t.test("one template copies on targets with an instruction for it and without", function(directory)
    local family = own.small(directory, REVERSAL)
    for _, target in ipairs({ "host", "gfx90a", "sm_75", "sm_90" }) do
        t.contains(own.hone(directory, 0, "verify --target", target, family), "1 of 1 variants")
    end
end)

for name, fault in pairs({
    ["a copy that is read before it is awaited"] = { "hone_await_copies(copies, 0);", "", "inaccurate" },
    ["a wait that leaves one group too many"] = { "copies(copies, 1)", "copies(copies, 2)", "race" },
    ["another thread's copy that is read without a barrier"] = { "hone_barrier(); /*", "/*", "uninitialised" },
    ["a copy that is not aligned"] = { "stages + thread, x + i, 4, 4", "stages + thread, x + i, 8, 4", "crash" },
}) do
    t.test(name .. " is rejected", function(directory)
        local family = own.small(directory, REVERSAL)
        t.edit(directory .. "/k.kc", fault[1], fault[2])
        t.contains(own.hone(directory, 1, "verify --target sm_90", family), ": " .. fault[3] .. ": ")
    end)
end

t.test("only an algorithm that says so may spill, only on NVIDIA, and only a little", function()
    local gemm = lists.find(families, "routine", "gemm")
    local function is_rejected(target_name, algorithm, scratch_bytes)
        local target = targets.find(target_name)
        local variant = lists.filter(space.variants(gemm, "s", target), function(candidate)
            return candidate.algorithm.name == algorithm and not candidate.is_baseline
        end)[1]
        local bench = { kernel = Builder.describing({}, target):describe(variant, ""), kernels = {} }
        function bench.load()
            return nil, scratch_bytes
        end
        return Bench.pin(bench, 1) ~= nil
    end
    t.equal({ is_rejected("sm_90", "registers", 128), is_rejected("sm_90", "registers", 136) }, { false, true })
    t.equal({ is_rejected("sm_90", "small", 8), is_rejected("gfx90a", "registers", 8) }, { true, true })
end)
