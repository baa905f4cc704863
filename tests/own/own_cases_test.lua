-- The cases that a user's family gets beyond its declared values: numbers, special inputs, layouts and large sizes.
local t = ...

local lists = require("generator.lists")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

local EACH, expect = own.EACH, own.expect

-- y = x + beta y, where a beta of 0 means that y is not read.
local function update(statement, more)
    return lists.merge({
        arguments = '{ name = "beta", value = 0.5 }, { name = "x", direction = "in", rows = "n" }, '
            .. own.DOUBLING.arguments,
        kernel = EACH .. statement,
        reference = [[void k_reference(int64_t n, real beta, const real *x, real *y) {
            while (n--) y[n] = beta == 0 ? x[n] : x[n] + beta * y[n];
        }]],
    }, more or {})
end

local IGNORES_BETA, READS_Y = " y[i] = x[i] + 0.5f * y[i];", " y[i] = x[i] + beta * y[i];"

expect("a right kernel passes them all", update(" y[i] = beta == 0 ? x[i] : x[i] + beta * y[i];"), "passed")
expect("a number that is ignored", update(IGNORES_BETA), "edge_input", "beta=0", 'skips = { "values" }')
expect(
    "a number whose sign is ignored",
    update(" y[i] = beta ? x[i] + hone_abs(beta) * y[i] : x[i];"),
    "edge_input",
    "beta=-0.25"
)
expect("NaN that a factor of 0 should hide", update(READS_Y), "edge_input", "beta=0", "input most_nan")
expect(
    "a family can skip other values, and its verdict says so",
    update(IGNORES_BETA, { more = 'skips = { "values" }' }),
    "passed",
    "the family skips other values of its numbers"
)
expect(
    "likewise NaN and Inf",
    update(READS_Y, { more = 'skips = { "nonfinite" }' }),
    "passed",
    "the family skips NaN, Inf and zeros in its inputs"
)

local function with_values(statement, values)
    local parts = update(statement)
    return lists.merge(parts, { arguments = parts.arguments:gsub("value = 0.5", "value = 0.5, values = " .. values) })
end

expect("a number may list its values", with_values(READS_Y, "{ 2, 3 }"), "passed", "the family skips `beta` at 0")
expect("and those are tried", with_values(IGNORES_BETA, "{ 0.5, 7 }"), "edge_input", "beta=7")

t.test("a mistake in `skips` or `values` is told with its line", function(directory)
    local family = own.small(directory, update(READS_Y, { more = 'skips = { "nonfinit" }' }))
    t.contains(own.hone(directory, 1, "verify", family), "k.lua:8: ")
    family = own.small(directory, with_values(READS_Y, '{ "none" }'))
    t.contains(own.hone(directory, 1, "verify", family), "k.lua:3: ")
end)

expect("NaN in single elements that the reference does not use", {
    arguments = '{ name = "x", direction = "in", rows = "n" }, { name = "y", direction = "out", rows = "n" }',
    kernel = EACH .. " y[i] = x[i] * (i % 3 > 0);",
    reference = "void k_reference(int64_t n, const real *x, real *y) { while (n--) y[n] = n % 3 ? x[n] : 0; }",
    n = "least = 2",
}, "edge_input", "nan")

expect("a value on which the reference crashes or hangs is left out", {
    arguments = '{ name = "parts", type = "int", value = 4 }, '
        .. '{ name = "y", direction = "out", type = "int", rows = "n" }',
    kernel = EACH .. " y[i] = i % parts;",
    reference = [[void k_reference(int64_t n, int parts, int *y) {
        for (volatile int is_stuck = parts == 1; is_stuck;) {}
        while (n--) y[n] = n % parts;
    }]],
    more = 'skips = { "nonfinite" }',
}, "passed")

-- One small number from large ones, of which the tolerance is a share.
local function inverse_norm(result)
    return {
        arguments = '{ name = "x", direction = "in", rows = "n", range = { 100, 1000 } }, '
            .. '{ name = "y", direction = "out" }',
        grid = 1,
        tolerance = 1e-5,
        kernel = [[if (hone_thread() > 0) return;
            double sum = 0;
            for (i64 i = 0; i < n; i++) sum += (double)x[i] * x[i];
            *y = ]] .. result .. ";",
        reference = [[void k_reference(int64_t n, const real *x, real *y) {
            double sum = 0;
            while (n--) sum += (double)x[n] * x[n];
            *y = 1 / sum;
        }]],
    }
end

expect("a tolerance that zeros would pass is told", inverse_norm("1 / sum"), "passed", "would let zeros in `y` pass")
expect("and a kernel that gives them is rejected", inverse_norm("0"), "inaccurate", "would let zeros in `y` pass")

local function small_step(statement)
    return lists.merge(own.DOUBLING, {
        kernel = EACH .. statement,
        reference = "void k_reference(int64_t n, real *y) { while (n--) y[n] += 1e-4f; }",
        tolerance = 1e-2,
        more = 'skips = { "nonfinite" }',
    })
end

expect("likewise one that leaves an output as it was", small_step(" (void)y;"), "unwritten", "an unwritten `y`")

t.test("hone tune and hone ship tell of such a tolerance", function(directory)
    local family = own.small(directory, small_step(" y[i] += 1e-4f;"))
    t.contains(own.hone(directory, 0, "ship --targets host", family), "would let an unwritten `y` pass")
    t.contains(own.hone(directory, 0, "tune --quick", family), "would let an unwritten `y` pass")
end)

-- Copies a batch of matrices of n x 3.
local function copy(from, to, more)
    local matrix = '{ name = "@", direction = "%s", rows = "n", columns = 3, leading = "ld@", stride = "stride_@", '
        .. 'count = "batch" }, { name = "ld@" }, { name = "stride_@" }, '
    return lists.merge({
        arguments = matrix:format("in"):gsub("@", "a") .. matrix:format("out"):gsub("@", "b") .. '{ name = "batch" }',
        shape = "{ n = 100, batch = 4 }",
        kernel = ("for (i64 k = 0; k < batch; k++) for (i64 j = 0; j < 3; j++) %s b[%s] = a[%s];"):format(
            EACH,
            to,
            from
        ),
        reference = [[void k_reference(int64_t n, const real *a, int64_t lda, int64_t stride_a, real *b, int64_t ldb,
                                       int64_t stride_b, int64_t batch) {
            for (int64_t k = 0; k < batch; k++) for (int64_t j = 0; j < 3; j++) for (int64_t i = 0; i < n; i++)
                b[k * stride_b + j * ldb + i] = a[k * stride_a + j * lda + i];
        }]],
    }, more or {})
end

local IN_A, IN_B = "k * stride_a + j * lda + i", "k * stride_b + j * ldb + i"

expect("a right copy passes in every layout", copy(IN_A, IN_B), "passed")
expect(
    "one leading dimension for two operands",
    copy(IN_A, "k * stride_b + j * lda + i"),
    "out_of_bounds",
    "padding of `b`"
)
expect("one stride for two operands", copy(IN_A, "k * stride_a + j * ldb + i"), "out_of_bounds", "`b`")
expect("a stride of 0", copy("k * (stride_a ? stride_a : 3 * lda) + j * lda + i", IN_B), "out_of_bounds", "stride_a=0")
expect(
    "one operand's alignment taken for another's",
    copy(IN_A .. " + ((i64)a % 16 == 0 && (i64)b % 16 != 0)", IN_B),
    "out_of_bounds",
    "`b` misaligned"
)
expect(
    "an offset in 32 bits",
    copy("k * stride_a + (unsigned)(j * lda) + i", IN_B),
    "out_of_bounds",
    'skips = { "large" }'
)
expect("a stride in 32 bits", copy(IN_A, "k * (int)stride_b + j * ldb + i"), "out_of_bounds", "`b`")

local function indexed_by(c_type, more)
    return lists.merge(own.DOUBLING, { kernel = own.DOUBLING.kernel:gsub("i64", c_type) }, more or {})
end

expect(
    "an index of 16 bits",
    lists.merge(own.DOUBLING, { kernel = EACH .. " y[(unsigned short)i] *= 2;" }),
    "race",
    "n=65539"
)
expect("an index that is an int", indexed_by("int"), "out_of_bounds", "before `y`", "only chosen blocks")
expect("is right for a size with a `most`", indexed_by("int", { n = "most = 1 << 29" }), "passed")
expect(
    "and for a size that is an int",
    indexed_by("int", { n = 'type = "int"', reference = own.DOUBLING.reference:gsub("int64_t", "int") }),
    "passed"
)
expect(
    "or where the family skips large sizes",
    indexed_by("int", { more = 'skips = { "large" }' }),
    "passed",
    "skips large sizes"
)
expect(
    "a count that wraps round, in bounds",
    lists.merge(own.DOUBLING, { kernel = own.DOUBLING.kernel:gsub("< n", "< (unsigned)n") }),
    "skips_items",
    "none past"
)

local function search(position_type)
    return {
        arguments = '{ name = "x", direction = "in", rows = "n" }, { name = "at", direction = "out", type = "index" }',
        grid = 1,
        kernel = ([[if (hone_thread() > 0) return;
            i64 best = 0;
            for (i64 i = 0; i < n; i++) best = x[i] > x[best] ? i : best;
            *at = (i64)(%s)(best + 1);]]):format(position_type),
        reference = [[void k_reference(int64_t n, const real *x, int64_t *at) {
            int64_t best = 0;
            for (int64_t i = 0; i < n; i++) best = x[i] > x[best] ? i : best;
            *at = best + 1;
        }]],
    }
end

expect("a position that passes through a float", search("float"), "inaccurate", "n=16777219")
expect(
    "a size that was tuned and is too large to check",
    lists.merge(own.DOUBLING, { shape = "{ n = 50000000 }" }),
    "passed",
    "only run scaled down: n=50000000"
)
