/* Inputs with exact answers, on which other libraries' potrf has gone wrong. */
#include "potrf_batch.h"

#include <math.h>

static struct batch packed_batch(enum type type, hone_fill uplo, int64_t n, int64_t count) {
    return batch_create((struct call){type, STRIDED, uplo, n, n, n * n, .count = count});
}

static void expect_entry(hone_handle handle, const struct batch *batch, int64_t item, int64_t i, int64_t j,
                         double expected) {
    const double error = cabs(batch_get(batch, item, i, j) - expected);
    const double bound = 4 * type_epsilon(batch->call.type) * expected;
    if (!(error <= bound))
        batch_fail(handle, batch, item, "an entry's error", error, bound);
}

/* A(i, j) = 4 min(i, j), counting from 1, whose factor is all twos. Pivots of 1 would hide a thread that
 * reads the root in the pivot's place. */
static void check_factor_of_twos(hone_handle handle, struct batch batch) {
    const int64_t n = batch.call.n;
    for (int64_t item = 0; item < batch.call.count; item++)
        for (int64_t j = 0; j < n; j++)
            for (int64_t i = j; i < n; i++)
                batch_set(&batch, item, i, j, 4 * (double)(j + 1));
    batch_factorise(handle, &batch);
    for (int64_t item = 0; item < batch.call.count; item++) {
        batch_expect_info(handle, &batch, item, 0);
        for (int64_t j = 0; j < n; j++)
            for (int64_t i = j; i < n; i++)
                expect_entry(handle, &batch, item, i, j, 2);
    }
    batch_destroy(&batch);
}

/* The host runs its threads in the same order every time, so only a GPU gains from size and repetition. */
static void the_pivot_is_not_overwritten_before_every_wave_has_read_it(void **state) {
    const int64_t sizes[] = {34, 50, 70}, count = is_on_host(*state) ? 3 : 500;
    for (int round = 0; round < (is_on_host(*state) ? 1 : 3); round++)
        for (enum type type = 0; type < TYPES; type++)
            for (hone_fill uplo = HONE_UPPER; uplo <= HONE_LOWER; uplo++)
                for (size_t i = 0; i < COUNT(sizes); i++)
                    check_factor_of_twos(*state, packed_batch(type, uplo, sizes[i], count));
}

/* Diagonal matrices of fours, but for the second entry. */
static void check_bad_second_pivots(hone_handle handle, enum type type, hone_fill uplo, int64_t n) {
    const double pivots[] = {NAN, INFINITY, -INFINITY, 0, -1};
    struct batch batch = packed_batch(type, uplo, n, COUNT(pivots));
    for (int64_t item = 0; item < batch.call.count; item++)
        for (int64_t j = 0; j < n; j++)
            for (int64_t i = j; i < n; i++)
                batch_set(&batch, item, i, j, i != j ? 0 : i == 1 ? pivots[item] : 4);
    batch_factorise(handle, &batch);
    for (int64_t item = 0; item < batch.call.count; item++) {
        batch_expect_info(handle, &batch, item, 2);
        expect_entry(handle, &batch, item, 0, 0, 2);
    }
    batch_destroy(&batch);
}

static void a_pivot_that_is_nan_infinite_or_not_positive_is_reported(void **state) {
    const int64_t sizes[] = {2, 8, 50};
    for (enum type type = 0; type < TYPES; type++)
        for (hone_fill uplo = HONE_UPPER; uplo <= HONE_LOWER; uplo++)
            for (size_t i = 0; i < COUNT(sizes); i++)
                check_bad_second_pivots(*state, type, uplo, sizes[i]);
}

/* Copies of [4 2; 2 5], then one [1 2; 2 1]. */
static void check_two_by_twos(hone_handle handle, int64_t count) {
    struct batch batch = packed_batch(TYPE_S, HONE_LOWER, 2, count);
    const int64_t last = count - 1;
    for (int64_t item = 0; item < count; item++) {
        batch_set(&batch, item, 0, 0, item == last ? 1 : 4);
        batch_set(&batch, item, 1, 0, 2);
        batch_set(&batch, item, 1, 1, item == last ? 1 : 5);
    }
    batch_factorise(handle, &batch);
    for (int64_t item = 0; item < last; item++) {
        batch_expect_info(handle, &batch, item, 0);
        expect_entry(handle, &batch, item, 0, 0, 2);
        expect_entry(handle, &batch, item, 1, 0, 1);
        expect_entry(handle, &batch, item, 1, 1, 2);
    }
    batch_expect_info(handle, &batch, last, 2);
    batch_destroy(&batch);
}

static void a_batch_past_a_grid_limit_is_factorised_to_the_last_matrix(void **state) {
    check_two_by_twos(*state, 1025);
    /* With a block for each matrix, the host would take many seconds. */
    if (!is_on_host(*state) || strcmp(hone_last_provenance(*state), "baseline") != 0)
        check_two_by_twos(*state, 262145);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pivot_is_not_overwritten_before_every_wave_has_read_it),
        cmocka_unit_test(a_pivot_that_is_nan_infinite_or_not_positive_is_reported),
        cmocka_unit_test(a_batch_past_a_grid_limit_is_factorised_to_the_last_matrix),
    };
    return cmocka_run_group_tests(tests, create_handle, destroy_handle);
}
