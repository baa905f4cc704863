-- Sums that have no fixed order.
local t = ...

local judging = assert(loadfile(t.source .. "/tests/judging/support.lua"))(t)
local lists = require("generator.lists")

local SUM = {
    sizes = '{ name = "n", type = "int", most = 5000 }',
    arguments = [[{ name = "x", direction = "in", rows = "n", range = { 0, 1 } },
        { name = "sum", direction = "inout" }]],
    source = [[
__global__ void k(int n, const float *x, float *sum) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n - (version && n == 33))
        atomicAdd(sum, x[i]);
}]],
    reference = [[void k_reference(int n, const float *x, float *sum) {
        double total = *sum;
        for (int i = 0; i < n; i++) total += x[i];
        *sum = total; }]],
}

judging.expect("atomic sums are refused, with advice", SUM, 1, "version0: race: ", "`unordered = true`")

judging.expect(
    "unless the family is unordered, which still holds them to its tolerance",
    lists.merge(SUM, { more = "unordered = true" }),
    1,
    "version0: passed",
    "version1: inaccurate: n=33"
)

judging.expect(
    "a lost update is still a race",
    lists.merge(SUM, { more = "unordered = true", source = SUM.source:gsub("atomicAdd%b()", "*sum += x[i]") }),
    1,
    "version0: race: ",
    "nothing orders two accesses to `sum`"
)

judging.refuses(
    "an unordered family needs a tolerance",
    lists.merge(SUM, { more = "unordered = true, tolerance = 0" }),
    11,
    "cannot be 0"
)

t.test("the shipped function clears its sum, and is verified within the tolerance", function(directory)
    local parts = lists.merge(SUM, {
        arguments = SUM.arguments:gsub("inout", "out"),
        reference = false,
        more = "unordered = true",
        launching = [[plan = function(plan, p, size)
            plan.clear(plan.arguments.sum, 4)
            plan.launch({ grid = math.ceil(size.n / 32) })
        end]],
    })
    local output = judging.call(
        directory,
        parts,
        [[
    float x[100], sum = 7;
    for (int i = 0; i < 100; i++)
        x[i] = i;
    SHOW(hone_sk(handle, 100, x, &sum));
    printf("%g\n", sum);]],
        "HONE_CHECK_NUMERICS=fail,verify"
    )
    t.equal(output, "0 done\n4950\n")
end)
