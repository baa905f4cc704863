/* potrf against LAPACK, on diagonally dominant matrices. Every call also checks that the other triangle and
 * the padding are untouched. */
#include "potrf_batch.h"
#include "solver/judge/lapack.h"

#include <math.h>

enum { LARGEST_N = 100 };

/* Two sizes in each tuned class, and one that is left to the baseline. */
static const int64_t sizes[] = {5, 8, 19, 41, 56};

/* The diagonal gets an imaginary part, which must be ignored. */
static struct batch dominant_batch(struct call call) {
    struct batch batch = batch_create(call);
    for (int64_t item = 0; item < batch.call.count; item++)
        for (int64_t i = 0; i < call.n; i++)
            batch_set(&batch, item, i, i, 2 * (double)call.n + random_entry());
    return batch;
}

/* Factorises a matrix with LAPACK, into the n x n `factor`, and returns LAPACK's info. */
static int reference(const struct batch *batch, int64_t item, double complex *factor) {
    const blasint n = (blasint)batch->call.n;
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = j; i < n; i++)
            factor[i + j * n] = i == j ? creal(batch_get(batch, item, i, j)) : batch_get(batch, item, i, j);
    blasint info = 0;
    if (n > 0)
        zpotrf_("L", &n, factor, &n, &info, 1);
    return (int)info;
}

/* Relative, in the Frobenius norm, over the leading `order` rows and columns. */
static double forward_error(const struct batch *batch, int64_t item, const double complex *factor,
                            int64_t order) {
    double difference = 0, size = 0;
    for (int64_t j = 0; j < order; j++)
        for (int64_t i = j; i < order; i++) {
            const double complex expected = factor[i + j * batch->call.n];
            const double complex off = batch_get(batch, item, i, j) - expected;
            difference += creal(off * conj(off));
            size += creal(expected * conj(expected));
        }
    return order > 0 ? sqrt(difference / size) : 0;
}

/* Destroys the batch. */
static void expect_as_lapack(hone_handle handle, struct batch batch) {
    static double complex factor[LARGEST_N * LARGEST_N];
    const int64_t n = batch.call.n;
    const double bound = fmax((double)n, 16) * type_epsilon(batch.call.type);
    struct batch input = batch_create(batch.call);
    memcpy(input.elements, batch.elements, batch.bytes);
    batch_factorise(handle, &batch);
    for (int64_t item = 0; item < batch.call.count; item++) {
        const int info = reference(&input, item, factor);
        batch_expect_info(handle, &batch, item, info);
        const double error = forward_error(&batch, item, factor, info ? info - 1 : n);
        if (!(error <= bound))
            batch_fail(handle, &batch, item, "the error", error, bound);
    }
    batch_destroy(&input);
    batch_destroy(&batch);
}

static struct call padded(enum type type, enum form form, hone_fill uplo, int64_t n, int64_t count) {
    const int64_t lda = n + 1 + random_below(4);
    return (struct call){type, form, uplo, n, lda, lda * n + random_below(4), .count = count};
}

static void for_each_type_triangle_and_size(hone_handle handle, void (*check)(hone_handle, struct call)) {
    for (enum type type = 0; type < TYPES; type++)
        for (hone_fill uplo = HONE_UPPER; uplo <= HONE_LOWER; uplo++)
            for (size_t i = 0; i < COUNT(sizes); i++)
                check(handle, padded(type, STRIDED, uplo, sizes[i], 3));
}

static void check_every_form(hone_handle handle, struct call call) {
    for (call.form = 0; call.form < FORMS; call.form++)
        expect_as_lapack(handle, dominant_batch(call));
}

static void every_type_triangle_and_form_matches_lapack(void **state) {
    for_each_type_triangle_and_size(*state, check_every_form);
}

static void check_negative_stride(hone_handle handle, struct call call) {
    call.stride = -call.stride;
    expect_as_lapack(handle, dominant_batch(call));
    call.form = BATCHED;
    expect_as_lapack(handle, dominant_batch(call));
}

static void matrices_may_lie_in_descending_order(void **state) {
    for_each_type_triangle_and_size(*state, check_negative_stride);
}

static void check_interleaving(hone_handle handle, struct call call) {
    call.lda = call.n * call.count;
    call.stride = random_below(2) ? call.n : -call.n;
    expect_as_lapack(handle, dominant_batch(call));
}

static void matrices_may_interleave_their_columns(void **state) {
    for_each_type_triangle_and_size(*state, check_interleaving);
}

/* Sound matrices lie between the others, so that a failure which outlives its matrix shows. */
static void check_bad_pivots(hone_handle handle, struct call call) {
    const int64_t bad_pivots[] = {0, call.n - 1, random_below(call.n), random_below(call.n)};
    call.count = 2 * (int64_t)COUNT(bad_pivots);
    struct batch batch = dominant_batch(call);
    for (size_t i = 0; i < COUNT(bad_pivots); i++)
        batch_set(&batch, 2 * (int64_t)i, bad_pivots[i], bad_pivots[i], 0);
    batch_set(&batch, 4, call.n - 1, call.n - 1, -1);
    expect_as_lapack(handle, batch);
}

static void each_matrix_reports_its_first_bad_pivot_and_keeps_the_factor_before_it(void **state) {
    for_each_type_triangle_and_size(*state, check_bad_pivots);
}

static void every_size_from_zero_to_past_the_largest_class_matches_lapack(void **state) {
    for (int64_t n = 0; n <= LARGEST_N; n++) {
        const enum type type = (enum type)random_below(TYPES);
        const enum form form = (enum form)random_below(FORMS);
        const hone_fill uplo = random_below(2) ? HONE_UPPER : HONE_LOWER;
        const int64_t lda = n + random_below(3);
        expect_as_lapack(*state,
                         dominant_batch((struct call){type, form, uplo, n, lda, lda * n, .count = 2}));
    }
}

/* Both batches take a grid of 7 more than one turn, and leave its last block partly filled. */
static void a_batch_of_many_blocks_is_covered_to_its_end(void **state) {
    for (enum type type = 0; type < TYPES; type++) {
        const enum form form = type % 2 ? BATCHED : STRIDED;
        expect_as_lapack(*state, dominant_batch(padded(type, form, HONE_LOWER, 6, 7 * 128 + 3)));
        expect_as_lapack(*state, dominant_batch(padded(type, form, HONE_UPPER, 43, 7 * 4 + 3)));
    }
}

/* The shapes at which a race on the pivot was seen in the field, as an occasional error of 0.2%. */
static void repeated_single_precision_batches_stay_within_n_eps(void **state) {
    const enum type singles[] = {TYPE_S, TYPE_C};
    const int rounds = is_on_host(*state) ? 2 : 20;
    const int64_t count = is_on_host(*state) ? 4 : 100;
    for (int round = 0; round < rounds; round++)
        for (size_t i = 0; i < COUNT(singles); i++) {
            const struct call upper = {singles[i], BATCHED, HONE_UPPER, 70, 80, 5600, .count = count};
            const struct call lower = {singles[i], BATCHED, HONE_LOWER, 50, 50, 2500, .count = count};
            expect_as_lapack(*state, dominant_batch(upper));
            expect_as_lapack(*state, dominant_batch(lower));
        }
}

int main(void) {
    openblas_set_num_threads(1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_triangle_and_form_matches_lapack),
        cmocka_unit_test(matrices_may_lie_in_descending_order),
        cmocka_unit_test(matrices_may_interleave_their_columns),
        cmocka_unit_test(each_matrix_reports_its_first_bad_pivot_and_keeps_the_factor_before_it),
        cmocka_unit_test(every_size_from_zero_to_past_the_largest_class_matches_lapack),
        cmocka_unit_test(a_batch_of_many_blocks_is_covered_to_its_end),
        cmocka_unit_test(repeated_single_precision_batches_stay_within_n_eps),
    };
    return cmocka_run_group_tests(tests, create_handle, destroy_handle);
}
