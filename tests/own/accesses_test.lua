-- The observer, on small kernels whose results are right in every serial order.
local t = ...

local lists = require("generator.lists")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

local EACH, expect = own.EACH, own.expect

local function doubling(kernel, more)
    return lists.merge(own.DOUBLING, { kernel = kernel }, more or {})
end

local function histogram(update)
    return {
        arguments = '{ name = "v", direction = "in", type = "byte", rows = "n" }, '
            .. '{ name = "h", direction = "inout", type = "int", rows = 256 }',
        n = "most = 1 << 20",
        kernel = EACH .. "\n" .. update,
        reference = "void k_reference(int64_t n, const unsigned char *v, int *h) { while (n--) h[v[n]] += 1; }",
    }
end

expect("a histogram without atomics loses updates", histogram("h[v[i]] += 1;"), "race", "`h` at element", "k.kc:3")
expect("one with atomics passes", histogram("__atomic_fetch_add(&h[v[i]], 1, __ATOMIC_RELAXED);"), "passed")
expect(
    "so does one that compares and swaps",
    histogram("for (int seen = 0; !__atomic_compare_exchange_n(&h[v[i]], &seen, seen + 1, 0, 0, 0);) {}"),
    "passed"
)
expect(
    "a plain read races with an atomic update",
    histogram("if (*(volatile int *)&h[v[i]] < 1 << 30) __atomic_fetch_add(&h[v[i]], 1, __ATOMIC_RELAXED);"),
    "race",
    "atomically updates"
)

-- Each thread doubles its element, after reading another's slot for nothing.
local function exchange(between, partner)
    return doubling(
        ([[
    HONE_SHARED(real, slots, 64);
    slots[hone_thread()] = 1;
    %s
    (void)*(volatile real *)&slots[hone_thread() ^ %d];
    for (i64 i = hone_block() * 64 + hone_thread(); i < n; i += hone_blocks() * 64) y[i] *= 2;]]):format(
            between,
            partner
        ),
        { threads = 64 }
    )
end

expect("a barrier orders the waves of a block", exchange("hone_barrier();", 32), "passed")
expect("a wave's barrier orders its lanes", exchange("hone_wave_barrier();", 1), "passed")
expect(
    "but not two waves, and the report has the array, both threads and both lines",
    exchange("hone_barrier(); slots[hone_thread()] = 2; hone_wave_barrier();", 32),
    "race",
    "the shared array `slots` at byte 128: thread 0 of block 0 reads it on k.kc:5, "
        .. "and thread 32 of block 0 writes it on k.kc:4"
)
expect(
    "lanes do not run in lockstep",
    exchange("hone_barrier(); slots[hone_thread()] = 2;", 1),
    "race",
    "thread 1 of block 0"
)
expect("a barrier does not order blocks, even if both write the same", {
    arguments = own.DOUBLING.arguments .. ', { name = "done", direction = "out", type = "int" }',
    kernel = own.DOUBLING.kernel .. "\nhone_barrier();\nif (hone_thread() == 0) *done = 1;",
    reference = "void k_reference(int64_t n, real *y, int *done) { while (n--) y[n] *= 2; *done = 1; }",
}, "race", "thread 0 of block 0 writes it on k.kc:4, and thread 0 of block 1 writes")

expect(
    "a thread's own array has bounds too",
    doubling("real held[4];\nfor (int j = 0; j <= 4; j++) held[j] = 2;\n" .. EACH .. " y[i] *= held[i % 4];"),
    "out_of_bounds",
    "index 4 of an array",
    "k.kc:3"
)

-- The last block to arrive copies the first element that the blocks have doubled.
local function handover(before_arrival, arrival)
    return {
        arguments = own.DOUBLING.arguments
            .. ', { name = "count", direction = "inout", type = "int", range = { 0, 0 } }'
            .. ', { name = "second", direction = "out" }',
        n = "least = 2, most = 1 << 20",
        kernel = ("%s\n%s\nif (hone_thread() == 0 && %s) *second = y[1], *count = 0;"):format(
            own.DOUBLING.kernel,
            before_arrival,
            arrival
        ),
        reference = [[void k_reference(int64_t n, real *y, int *count, real *second) {
            while (n--) y[n] *= 2;
            *second = y[1];
        }]],
    }
end

local ARRIVES, COUNTS =
    "hone_arrive((unsigned *)count, hone_blocks())", "__atomic_add_fetch(count, 1, %s) == hone_blocks()"
expect("the last block to arrive sees what the others have written", handover("hone_barrier();", ARRIVES), "passed")
expect("but not what their other threads have, without a barrier", handover("", ARRIVES), "race", "`y` at element 1")
expect(
    "a release and an acquire hand over too",
    handover("hone_barrier();", COUNTS:format("__ATOMIC_ACQ_REL")),
    "passed"
)
expect("a relaxed count does not", handover("hone_barrier();", COUNTS:format("__ATOMIC_RELAXED")), "race", "`y`")

local function peeking(at)
    return doubling(("%s {\n(void)*(volatile real *)&%s;\ny[i] *= 2; }"):format(EACH, at))
end

expect("a read before an array", peeking("y[i - (i == 0)]"), "out_of_bounds", "reads 1 element before `y`, on k.kc:3")
expect("a read far past an array", peeking("y[i + 100000 * (n == 65)]"), "out_of_bounds", "n=65")
expect(
    "a read that only a compiler could leave out",
    doubling(
        "for (i64 i = hone_block() * 32 + hone_thread(); i < n + 1; i += hone_blocks() * 32) {\n"
            .. "const real old = y[i];\nif (i < n) y[i] = 2 * old; }"
    ),
    "out_of_bounds",
    "after `y`, on k.kc:3"
)
expect(
    "a read from one shared array that would land in the next",
    doubling([[HONE_SHARED(real, a, 32); HONE_SHARED(real, b, 128);
        for (int k = 0; k < 4; k++) a[hone_thread()] = b[k * 32 + hone_thread()] = 0;
        hone_barrier(); (void)*(volatile real *)&a[hone_thread() + 100];]] .. own.DOUBLING.kernel),
    "out_of_bounds",
    "after the shared array `a`"
)
expect(
    "a shared array that only an earlier block has written",
    doubling([[HONE_SHARED(real, a, 32);
        if (hone_block() == 0) a[hone_thread()] = 0;
        (void)*(volatile real *)&a[hone_thread()];]] .. own.DOUBLING.kernel),
    "uninitialised",
    "thread 0 of block 1 reads the shared array `a` at byte 0, on k.kc:4"
)

local function copy(type_name, c_type, kernel)
    local array = '{ name = "%s", direction = "%s", type = "%s", rows = "n" }'
    return {
        arguments = array:format("x", "in", type_name) .. ", " .. array:format("y", "out", type_name),
        kernel = EACH .. kernel,
        reference = ("void k_reference(int64_t n, const %s *x, %s *y) { while (n--) y[n] = x[n]; }"):format(
            c_type,
            c_type
        ),
    }
end

expect(
    "an output that is read first",
    copy("int", "int", " y[i] = (*(volatile int *)&y[i] & 0) + x[i];"),
    "uninitialised",
    "`y`"
)
expect("neighbouring bytes are no race", copy("byte", "unsigned char", " y[i] = x[i];"), "passed")
expect(
    "a copy with memcpy is seen",
    copy("int", "int", " { int two[2]; __builtin_memcpy(two, x + i, 8); y[i] = two[0]; }"),
    "out_of_bounds",
    "k.kc:2"
)
expect(
    "writing an input back as it was",
    copy("int", "int", " *(volatile int *)&x[i] = y[i] = x[i];"),
    "input_changed",
    "writes `x` at element 0"
)
expect(
    "a structure's padding need not be written",
    doubling("HONE_SHARED(pair, pairs, 32);\n" .. EACH .. [[ {
            pairs[hone_thread()].small = 2, pairs[hone_thread()].large = y[i];
            const pair p = pairs[hone_thread()];
            y[i] = p.small * p.large;
        }]], { before = "typedef struct { char small; double large; } pair;\n" }),
    "passed"
)
expect(
    "a line in a function is given with the kernel's",
    doubling(
        EACH .. "\ny[i] = twice(y + i + 1);",
        { before = "HONE_FUNCTION real twice(real *at) {\nreturn 2 * *at;\n}\n" }
    ),
    "race",
    "k.kc:2 (from k.kc:6)"
)

local TWO_ARRAYS = [[
% for b = 1, 2 do
    HONE_SHARED(real, buffer${b}, 32);
% end
]] .. EACH .. [[ {
    buffer1[hone_thread()] = 3 * y[i], buffer2[hone_thread()] = -y[i];
    y[i] = buffer1[hone_thread()] + buffer2[hone_thread()];
}]]
t.test("two shared arrays from one line are two, in the host's own code too", function(directory)
    own.hone(directory, 0, "verify --target host", own.small(directory, doubling(TWO_ARRAYS)))
end)
expect(
    "two barriers from one line are two",
    doubling("% for h = 0, 1 do\nif (hone_thread() / 16 == ${h}) hone_barrier();\n% end\n" .. own.DOUBLING.kernel),
    "divergent_barrier"
)

expect("a read far past an array does not land in the next", {
    arguments = '{ name = "x", direction = "in", rows = 1 }, { name = "z", direction = "in", rows = 100000 },'
        .. own.DOUBLING.arguments,
    kernel = EACH .. " y[i] = 2 * y[i] + 0 * x[50000];",
    reference = own.DOUBLING.reference:gsub("real %*y", "const real *x, const real *z, real *y") .. "",
    more = 'skips = { "nonfinite" },',
}, "out_of_bounds", "`x`")

expect(
    "a verdict names the lines that no case reached",
    doubling(EACH .. [[ {
            y[i] *= 2;
            if (y[i] == 12345) {
                y[i] = hone_abs(y[i]);
                hone_atomic_or((unsigned *)y + i, 0);
            }
        }]]),
    "passed",
    "no case reached k.kc:5-6"
)
t.test("and none if all were", function(directory)
    local output = own.hone(directory, 0, "verify --target gfx90a", own.small(directory, own.DOUBLING))
    assert(not output:find("no case reached") and not output:find("traced"), output)
end)
