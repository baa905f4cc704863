-- How `hone check` chooses a kernel and gives it its arguments. The kernels assert what they get.

local t = ...
local files = require("tuning_db.support.files")
local native = require("native")
local support = assert(loadfile(t.source .. "/tests/check/support.lua"))()(t)

local ONE_THREAD = "--target sm_80 --grid 1 --block 1"

local NUMBERS = [[
#include <cuda_fp16.h>
enum class Side : char { left = -3, right = 9 };
__global__ void k(signed char tiny, size_t huge, bool flag, Side side, __half narrow, double wide) {
    assert(tiny == -128 && huge == SIZE_MAX && flag && side == Side::left);
    assert(__half2float(narrow) == 1.5f && wide == -0.1);
}
]]

t.test("numbers arrive in the types of the signature, in order or by name", function(directory)
    local check = support.kernel(directory, NUMBERS)
    check(0, ONE_THREAD, "-128 18446744073709551615 true left 1.5f -0.1")
    check(0, ONE_THREAD, "wide=-0.1 side=Side::left -128 0xffffffffffffffff 1 1.5")
    t.contains(check(1, ONE_THREAD, "-128 18446744073709551615 true right 1.5 -0.1"), "fails the assertion")
end)

t.test("a wrong or missing argument is refused with the signature and an example", function(directory)
    local check = support.kernel(directory, NUMBERS)
    local output = check(2, ONE_THREAD, "1 2 true")
    t.contains(output, "no value for `Side side`")
    t.contains(output, "k(signed char tiny, size_t huge, bool flag, Side side, __half narrow, double wide)")
    t.contains(output, "tiny=32 huge=32 flag=true side=left narrow=0.5 wide=0.5")
    for words, complaint in pairs({
        ["128 2 true left 1 1"] = "`signed char tiny` is '128'; expected a whole number of 8 bits",
        ["1 18446744073709551616 true left 1 1"] = "expected an unsigned whole number of 64 bits",
        ["1 2 true up 1 1"] = "expected one of left, right",
        ["1 2 true left 1 1 7"] = "no parameter left for '7'",
        ["1 2 true left 1 wid=1"] = "no parameter 'wid'; did you mean wide?",
        ["--block 64,32"] = "--block has 2048 threads",
    }) do
        t.contains(check(2, ONE_THREAD, words), complaint)
    end
end)

t.test("arrays get their lengths and contents", function(directory)
    local check = support.kernel(
        directory,
        [[
__global__ void k(int n, const int *range, const short *list, const float2 *counted, const float *none, int *same) {
    bool has_least = false, has_most = false;
    for (int i = 0; i < 2 * n + 1; i++) {
        assert(range[i] >= -2 && range[i] <= 2);
        has_least |= range[i] == -2, has_most |= range[i] == 2;
    }
    assert(has_least && has_most && list[2] == 6 && list[3] == 4 && counted[3].y == 7 && !none && same == range);
}
]]
    )
    local others = "in:4:4,5,6 in:4:index null range"
    check(0, ONE_THREAD, "50 in:2*n+1:-2..2", others)
    t.contains(check(1, ONE_THREAD, "50 in:2*n:-2..2", others), "1 element after `range`")
    t.contains(check(2, ONE_THREAD, "50 101", others), "`const int *range` is '101'; expected in:LENGTH")
    t.contains(check(2, ONE_THREAD, "50 in:m", others), "expected a length in elements")
    t.contains(check(2, ONE_THREAD, "50 in:9:0.5", others), "where each is a whole number of 32 bits")
end)

local function write_npy(path, dtype, format, ...)
    local header = ("{'descr': '%s', 'fortran_order': False, 'shape': (%d,), }\n"):format(dtype, select("#", ...))
    files.write(path, "\x93NUMPY\1\0" .. ("<s2" .. format:rep(select("#", ...))):pack(header, ...))
end

t.test("a .npy file gives an array its length and its numbers", function(directory)
    local check = support.kernel(
        directory,
        [[
__global__ void k(const short *at, const float2 *x, int last) { assert(at[1] == -3 && x[last].y == 4.5f); }
]]
    )
    write_npy(directory .. "/at.npy", "<i8", "i8", 7, -3)
    write_npy(directory .. "/wide.npy", "<i8", "i8", 7, 40000)
    write_npy(directory .. "/x.npy", "<f8", "d", 1, 2, 3, 4.5)
    local output = check(1, ONE_THREAD, "in:at.npy in:x.npy 1..2 --json")
    t.equal(
        { support.findings(output), native.decode(output).findings[1].arguments },
        { { "out_of_bounds 1" }, "last=2" }
    )
    t.contains(check(2, ONE_THREAD, "in:x.npy in:x.npy 1"), "expected whole numbers, but x.npy has the dtype float64")
    t.contains(check(2, ONE_THREAD, "in:wide.npy in:x.npy 1"), "wide.npy has a number that does not fit `at`")
end)

t.test("structs, variables, functions and arrays of pointers can be given", function(directory)
    local check = support.kernel(
        directory,
        [[
struct Base { char tag; };
struct Window : Base { const float *x; short taps[3]; struct { double scale; } inner; };
namespace filter { static __constant__ float weights[4]; }
__device__ int twice(int x) { return 2 * x; }
__global__ void k(Window w, int (*f)(int), int **rows) {
    assert(w.tag == 5 && w.x[1] == 2 && w.taps[2] == 3 && w.inner.scale == 0.25);
    assert(filter::weights[3] == 3 && f(4) == 8);
    rows[1][2] = rows[0] != rows[1];
}
]]
    )
    local rest = "--constant filter::weights=index f=&twice rows=in:2"
    check(0, ONE_THREAD, "5 in:2:2 1,2,3 0.25", rest, "rows[]=out:3")
    local output = check(1, ONE_THREAD, "w=5 w.x=in:2:2 w.taps=3 w.inner.scale=0.25", rest, "rows[]=out:2")
    t.contains(output, "1 element after `rows[1]`")
    t.contains(check(2, ONE_THREAD, "w=0", rest), "no value for `int *rows[]`")
end)

t.test("a range of a number gives a launch for each value", function(directory)
    local check = support.kernel(
        directory,
        [[
__global__ void k(int n, float *y) {
    if (threadIdx.x < (n + 3) / 4 * 4)
        y[threadIdx.x] = 0;
}
]]
    )
    t.contains(check(1, "--target sm_80 --grid 1 --block 32 8..12 out:n"), "k.cu:3: out_of_bounds: with n=9, thread 9")
    t.contains(check(0, "--target sm_80 --grid 1 --block 32 8..12 out:n+3"), "on 5 inputs")
end)

t.test("one of several kernels must be named, and a template needs its arguments", function(directory)
    local check = support.kernel(
        directory,
        [[
extern "C" __global__ void __launch_bounds__(64) plain() {}
namespace image { template <typename T, int N> __global__ void blur(const T *pixels, T gain) {} }
]]
    )
    t.contains(check(2, ONE_THREAD), "choose one with --kernel: plain, image::blur")
    t.contains(check(2, ONE_THREAD, "--kernel plane"), "did you mean plain?")
    t.contains(check(2, ONE_THREAD, "--kernel image::blur"), "image::blur is a template")
    local read = native.decode(check(0, "--signature --json -DSIZE=4 --kernel", { "image::blur<double, SIZE>" }))
    t.equal({ read.arguments[1].type, read.arguments[2].name }, { "const double *", "gain" })
end)
