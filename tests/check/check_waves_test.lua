-- What `hone check` makes of the two wave sizes.

local t = ...
local native = require("native")
local support = assert(loadfile(t.source .. "/tests/check/support.lua"))()(t)

local SUM = [[
__global__ void sum(const float *x, float *y) {
    float value = x[threadIdx.x];
    for (int step = WIDTH / 2; step > 0; step /= 2)
        value += __shfl_down(value, step);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(y, value);
}
]]

t.test("results that differ between the wave sizes lead to the line that writes them", function(directory)
    local check = support.kernel(directory, SUM, "k.hip")
    local output = check(1, "--grid 1 --block 128 -D WIDTH=32 in:128:1 inout:1:0")
    t.contains(output, "k.hip:6: wave_size: element 0 of `y` is 128 in waves of 32 (gfx1100), but 64 in waves of 64")
end)

t.test("rounding is no dependence on the wave size", function(directory)
    support.kernel(directory, SUM, "k.hip")(0, "--grid 8 --block 128 -D WIDTH=warpSize in:128:0..1 inout:1:0")
end)

t.test("a fault at one wave size is told from one at both", function(directory)
    local check = support.kernel(
        directory,
        [[
__global__ void k(float *y) {
    __shared__ float partial[2];
    if (threadIdx.x == 0)
        y[8] = 0;
    if (threadIdx.x % warpSize == 1)
        partial[threadIdx.x / warpSize] = 1;
}
]],
        "k.hip"
    )
    local output = check(1, "--grid 1 --block 128 out:8 --json")
    t.equal(support.findings(output), { "out_of_bounds 4", "wave_size 6" })
    local finding = native.decode(output).findings[2]
    t.equal({ finding.fault, finding.targets }, { "out_of_bounds", { "gfx1100" } })
    t.contains(check(0, "--grid 1 --block 128 out:9 --target gfx90a"), "the other wave size")
end)

t.test("a file that is only for one vendor is checked for that one, and the verdict says so", function(directory)
    local check = support.kernel(directory, 'static_assert(warpSize == 32, "for NVIDIA");\n__global__ void k() {}\n')
    t.contains(check(0, "--grid 1 --block 32"), "note: waves of 64 were not checked")
    t.contains(check(2, "--grid 1 --block 32 --target gfx90a"), "does not compile for gfx90a")
end)

t.test("lanes in lockstep need no barrier, but only as far as the wave is wide", function(directory)
    local check = support.kernel(
        directory,
        [[
__global__ void k(unsigned width, int *same) {
    __shared__ volatile int sums[64];
    const unsigned lane = threadIdx.x % width;
    sums[threadIdx.x] = 1;
    for (unsigned step = 1; step < width; step *= 2)
        if (lane >= step)
            sums[threadIdx.x] += sums[threadIdx.x - step];
    assert(width > warpSize || sums[threadIdx.x] == lane + 1);
    if (same)
        *same = threadIdx.x % 2;
}
]],
        "k.hip"
    )
    local launch = "--grid 2 --block 64 --json"
    t.contains(check(1, launch, "32 null"), '"kind": "race"')
    check(0, launch, "--lockstep 32 null")
    local finding = native.decode(check(1, launch, "--lockstep 64 null")).findings[1]
    t.equal({ finding.kind, finding.fault, finding.targets }, { "wave_size", "race", { "gfx1100" } })
    t.equal(support.findings(check(1, "--grid 1 --block 2 --json --lockstep 2 out:1")), { "race 10" })
end)
