/* The verify mode on right variants. tests/end_to_end/planted_test.lua gives it wrong ones. */
#include "conversion_job.h"
#include "level1_job.h"
#include "solver_job.h"

#include <math.h>

enum input { HILBERT, LOW_RANK, GRADED, KAHAN, ZERO_DIAGONAL, NEAR_OVERFLOW, NEAR_UNDERFLOW, INPUTS };
enum { MOST_N = 50, RANK = 3 };

static void verify(hone_handle handle, int more) {
    assert_done(handle, hone_set_check_numerics(handle, HONE_CHECK_VERIFY | more));
}

static double largest_of(enum type type) {
    return type_of_parts(type) == TYPE_S ? 0x1p127 : 0x1p1023;
}

/* i >= j. `rows` are random, and the same for a whole matrix. */
static double complex entry_of(enum input input, enum type type, double complex rows[][RANK], int64_t i,
                               int64_t j) {
    const double complex dominant = i == j ? 1 : random_entry() / MOST_N;
    double complex product = 0;
    for (int k = 0; k < RANK; k++)
        product += rows[i][k] * conj(rows[j][k]);
    switch (input) {
    case HILBERT:
        return 1 / (double)(i + j + 1);
    case LOW_RANK:
        return product + (i == j) * type_epsilon(type) * (double)random_below(8);
    case GRADED:
        return dominant * pow(largest_of(type), (creal(rows[i][0]) + creal(rows[j][0])) / 2.5);
    case KAHAN: /* L L^T, where L has 3 on its diagonal and -30 below it */
        return 900 * (double)j + (i == j ? 9 : -90);
    case ZERO_DIAGONAL:
        return i == j ? 0 : random_entry() * pow(10, -(double)random_below(12));
    case NEAR_OVERFLOW:
        return random_entry() * largest_of(type) / 4 + (i == j) * largest_of(type);
    default:
        return dominant / largest_of(type) / 16;
    }
}

static struct system system_of(enum input input, enum type type, int64_t n) {
    const hone_fill uplo = random_below(2) ? HONE_UPPER : HONE_LOWER;
    struct system system = system_create(
        (struct solver_call){POTRF, type, STRIDED, uplo, n, 1, 2, n, n, n * n, n, .stride_ipiv = n});
    for (int64_t item = 0; item < system.call.count; item++) {
        double complex rows[MOST_N][RANK];
        for (int64_t i = 0; i < n; i++) {
            for (int k = 0; k < RANK; k++)
                rows[i][k] = type_is_complex(type) ? random_entry() : creal(random_entry());
            for (int64_t j = 0; j <= i; j++)
                system_set(&system, MATRIX, item, uplo == HONE_LOWER ? i : j, uplo == HONE_LOWER ? j : i,
                           entry_of(input, type, rows, i, j));
        }
        /* The solution is then the first unit vector, if every rounding is exact. */
        for (int64_t i = 0; input == KAHAN && i < n; i++)
            system_set(&system, SIDES, item, i, 0, i == 0 ? 9 : -90);
    }
    return system;
}

static void expect_no_ban(hone_handle handle) {
    if (strstr(hone_last_warning(handle), "no longer used"))
        fail_msg("%s", hone_last_warning(handle));
}

static void an_ill_conditioned_input_never_bans_a_right_variant(void **state) {
    int tuned_calls = 0;
    for (int round = 0; round < 4 * INPUTS * TYPES; round++)
        for (enum solver first = POTRF; first <= SYTRF; first += 2) {
            const int64_t sizes[] = {8, 5, 8, MOST_N};
            const enum input input = round / TYPES % INPUTS;
            struct system system = system_of(input, round % TYPES, sizes[round / TYPES / INPUTS]);
            for (enum solver solver = first; solver <= first + 1; solver++) {
                verify(*state, 0);
                system_run(*state, &system, solver);
                expect_no_ban(*state);
                /* A factorisation's residual is small whatever the conditioning. */
                if (solver == first && input != NEAR_OVERFLOW)
                    assert_string_equal(hone_last_warning(*state), "");
                tuned_calls += strcmp(hone_last_provenance(*state), "measured") == 0;
            }
            system_destroy(&system);
        }
    assert_true(tuned_calls > 100);
}

static void use_extreme_values(hone_handle handle, const struct function *function, enum form form) {
    const double scales[] = {1, largest_of(function->type), sqrt(largest_of(function->type)),
                             1 / largest_of(function->type) / 64};
    for (size_t i = 0; form == STRIDED && i < COUNT(scales); i++) {
        struct job job = job_describe(function, form, 64, 2);
        job_allocate(&job);
        for (struct array *array = job.arrays; array < job.arrays + job.array_count; array++)
            for (size_t at = 0; array->role == VECTOR && at < array->bytes; at += type_bytes(array->type))
                type_store(array->type, array->elements + at,
                           random_entry() * scales[i] / (1 + (double)random_below(30)));
        verify(handle, 0);
        job_run(handle, &job);
        expect_no_ban(handle);
        if (scales[i] <= 1)
            assert_string_equal(hone_last_warning(handle), "");
        job_destroy(&job);
    }
}

static void cancellation_overflow_and_underflow_never_ban_a_right_variant(void **state) {
    for_every_function(*state, use_extreme_values);
}

static void a_result_that_no_variant_can_verify_stands_unless_the_handle_fails(void **state) {
    struct system system = system_of(HILBERT, TYPE_S, 8);
    system_set(&system, MATRIX, 1, 3, 3, 0);
    verify(*state, HONE_CHECK_FAIL);
    assert_int_equal(system_try(*state, &system, POTRS), HONE_CHECK_NUMERICS_FAIL);
    assert_contains(hone_last_error(*state), "fails its check at item 1; so does the baseline's");
    verify(*state, 0);
    system_run(*state, &system, POTRS);
    assert_contains(hone_last_warning(*state), "the result stands unverified");
    assert_string_equal(hone_last_provenance(*state), "measured");
    system_destroy(&system);
}

static void duplicate_entries_never_ban_a_right_variant(void **state) {
    float values[4];
    const hone_sparse_matrix sparse = {HONE_COO,
                                       HONE_F32,
                                       .rows = 2,
                                       .columns = 2,
                                       .nnz = 2,
                                       .row_indices = {(int32_t[]){1, 1}, 2},
                                       .indices = {(int32_t[]){0, 0}, 2},
                                       .values = {(float[]){5, 6}, 2}};
    verify(*state, 0);
    to_dense(*state, &sparse, &(hone_dense_matrix){HONE_F32, HONE_ROW_MAJOR, 2, 2, 2, values});
    assert_contains(hone_last_warning(*state), "the result stands unverified");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(an_ill_conditioned_input_never_bans_a_right_variant),
        test_with_handle(cancellation_overflow_and_underflow_never_ban_a_right_variant),
        test_with_handle(a_result_that_no_variant_can_verify_stands_unless_the_handle_fails),
        test_with_handle(duplicate_entries_never_ban_a_right_variant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
