/* gesvd on inputs that have broken other libraries, on empty and refused calls, and its workspace. */
#include "svd_batch.h"

#include <math.h>

/* Among the winners, each algorithm serves one of these. */
static const struct { int64_t m, n; } shapes[] = {{3, 3}, {2, 3}, {13, 13}, {9, 14}, {200, 5}, {5, 20}};

/* Every type meets every shape, and the forms take turns. */
static void for_each_batch(hone_handle handle, int64_t items, void (*check)(struct svd_batch *)) {
    for (enum type type = TYPE_S; type < TYPES; type++)
        for (size_t i = 0; i < COUNT(shapes); i++) {
            struct svd_batch batch =
                svd_batch_new(handle, type, (type + i) % FORMS, shapes[i].m, shapes[i].n, items);
            check(&batch);
            svd_batch_free(&batch);
        }
}

#define FOR_EACH_ENTRY(batch, i, j)                                                                          \
    for (int64_t j = 0; (j) < (batch)->n; (j)++)                                                             \
        for (int64_t i = 0; (i) < (batch)->m; (i)++)

static void a_value_that_the_gram_matrix_would_lose_is_kept(void **state) {
    for (enum type type = TYPE_S; type < TYPES; type++) {
        struct svd_batch batch = svd_batch_new(*state, type, PLAIN, 2, 2, 1);
        const double small = type_of_parts(type) == TYPE_S ? 1e-6 : 1e-15;
        memcpy(batch.a, (double complex[]){1, 0, 1, small}, 4 * sizeof *batch.a);
        svd_decompose(&batch, 1);
        svd_assert_decomposed(&batch, 0);
        assert_true(fabs(svd_value(&batch, 0, 0) / sqrt(2) - 1) <= 4 * type_epsilon(type));
        assert_true(fabs(svd_value(&batch, 0, 1) * sqrt(2) / small - 1) <= 4 * type_epsilon(type));
        svd_batch_free(&batch);
    }
}

static void check_null_spaces(struct svd_batch *batch) {
    FOR_EACH_ENTRY (batch, i, j) {
        *svd_entry(batch, 0, i, j) = 0;
        *svd_entry(batch, 1, i, j) = 1;
        *svd_entry(batch, 2, i, j) = (double)((i % 3 - 1) * (j + 1));
    }
    svd_decompose(batch, 1);
    assert_true(svd_value(batch, 0, 0) == 0);
    for (int64_t item = 0; item < batch->items; item++) {
        svd_assert_decomposed(batch, item);
        assert_true(svd_value(batch, item, 1) <= 8 * svd_unit(batch) * svd_value(batch, item, 0));
    }
}

static void the_vectors_of_a_null_space_are_orthonormal(void **state) {
    for_each_batch(*state, 3, check_null_spaces);
}

static void check_spoiled_items(struct svd_batch *batch) {
    *svd_entry(batch, 1, batch->m - 1, 1) = NAN;
    *svd_entry(batch, 3, 1, batch->n - 1) = INFINITY;
    svd_decompose(batch, 1);
    for (int64_t item = 0; item < batch->items; item += 2)
        svd_assert_decomposed(batch, item);
    for (int64_t item = 1; item < batch->items; item += 2) {
        assert_int_equal(batch->info[item], 1);
        assert_true(isnan(svd_value(batch, item, 0)));
    }
}

static void a_nan_or_an_infinity_spoils_only_its_own_item(void **state) {
    for_each_batch(*state, 5, check_spoiled_items);
}

/* Item 1 is nearly diagonal, with equal values and zeros of both signs. Its neighbours' graded rows take
 * several times its sweeps. */
static void check_slow_neighbours(struct svd_batch *batch) {
    struct svd_batch alone = svd_batch_new(batch->handle, batch->type, PLAIN, batch->m, batch->n, 1);
    FOR_EACH_ENTRY (batch, i, j) {
        *svd_entry(batch, 0, i, j) *= ldexp(1, (int)(-3 * (i % 16)));
        *svd_entry(batch, 2, i, j) *= ldexp(1, (int)(-3 * (j % 16)));
        *svd_entry(batch, 1, i, j) = *svd_entry(&alone, 0, i, j) = i == j ? -1 : i + j == 1 ? 0.25 : -0.0;
    }
    svd_decompose(batch, 1);
    svd_decompose(&alone, 1);
    svd_assert_decomposed(&alone, 0);
    const int64_t of_u = batch->m * batch->order, of_vh = batch->order * batch->n;
    assert_memory_equal(batch->s + batch->order, alone.s, (size_t)batch->order * sizeof *alone.s);
    assert_memory_equal(batch->u + of_u, alone.u, (size_t)of_u * sizeof *alone.u);
    assert_memory_equal(batch->vh + of_vh, alone.vh, (size_t)of_vh * sizeof *alone.vh);
    svd_batch_free(&alone);
}

static void slow_neighbours_do_not_change_an_items_bits(void **state) {
    for_each_batch(*state, 3, check_slow_neighbours);
}

static void check_extreme_scales(struct svd_batch *batch) {
    const int shift = type_of_parts(batch->type) == TYPE_S ? 120 : 1016;
    FOR_EACH_ENTRY (batch, i, j) {
        const double entry = (double)(random_below(9) - 4);
        *svd_entry(batch, 0, i, j) = entry;
        *svd_entry(batch, 1, i, j) = ldexp(entry, shift);
        *svd_entry(batch, 2, i, j) = ldexp(entry, -shift);
    }
    svd_decompose(batch, 1);
    for (int64_t item = 0; item < batch->items; item++)
        svd_assert_decomposed(batch, item);
    assert_true(svd_value(batch, 1, 0) == ldexp(svd_value(batch, 0, 0), shift));
    assert_true(svd_value(batch, 2, 0) == ldexp(svd_value(batch, 0, 0), -shift));
}

static void entries_may_lie_near_overflow_and_underflow(void **state) {
    for_each_batch(*state, 3, check_extreme_scales);
}

static void check_values_alone(struct svd_batch *batch) {
    svd_decompose(batch, 1);
    svd_assert_decomposed(batch, 1);
    const double smallest = svd_value(batch, 1, batch->order - 1);
    memset(batch->s, 0, (size_t)(batch->items * batch->order) * sizeof *batch->s);
    svd_decompose(batch, 0);
    assert_int_equal(batch->info[1], 0);
    assert_true(svd_value(batch, 1, batch->order - 1) == smallest);
}

static void without_vectors_the_factors_may_be_null(void **state) {
    for_each_batch(*state, 2, check_values_alone);
}

static void an_empty_matrix_gets_an_info_of_0(void **state) {
    for (enum form form = PLAIN; form < FORMS; form++)
        for (int64_t m = 0; m <= 2; m += 2) {
            struct svd_batch batch = svd_batch_new(*state, TYPE_D, form, m, 2 - m, 2);
            svd_decompose(&batch, 1);
            assert_int_equal(batch.info[1], 0);
            svd_batch_free(&batch);
        }
}

static void vectors_need_room(void **state) {
    hone_handle handle = *state;
    double zeros[32] = {0}, *a = copy_to_device(handle, zeros, sizeof zeros);
    double *s = a + 6, *u = a + 8, *vh = a + 14;
    int *info = (int *)(a + 18);
    assert_int_equal(hone_dgesvd(handle, 1, 3, 2, a, 3, s, NULL, 3, vh, 2, info), HONE_INVALID_POINTER);
    assert_int_equal(hone_dgesvd(handle, 1, 3, 2, a, 3, s, u, 3, NULL, 2, info), HONE_INVALID_POINTER);
    assert_int_equal(hone_dgesvd(handle, 1, 3, 2, a, 3, s, u, 2, vh, 2, info), HONE_INVALID_SIZE);
    assert_contains(hone_last_error(handle), "ldu is 2");
    assert_int_equal(hone_dgesvd(handle, 1, 3, 2, a, 3, s, u, 3, vh, 1, info), HONE_INVALID_SIZE);
    assert_contains(hone_last_error(handle), "ldvh is 1");
    assert_int_equal(hone_dgesvd(handle, 1, 3, 2, a, 3, s, u, 3, vh, 2, info), HONE_SUCCESS);
    move_to_host(handle, zeros, a, sizeof zeros);
}

static void the_workspace_is_at_most_three_times_the_input(void **state) {
    enum { ITEMS = 1024 };
    const int64_t sizes[] = {1, 2, 3, 5, 16, 33, 100, 128, 129, 200, 1000, 5000};
    for (size_t i = 0; i < COUNT(sizes); i++)
        for (size_t j = 0; j < COUNT(sizes); j++) {
            size_t bytes;
            assert_int_equal(hone_sgesvd_workspace(*state, 1, sizes[i], sizes[j], ITEMS, &bytes),
                             HONE_SUCCESS);
            if (bytes > 3 * sizeof(float) * (size_t)(sizes[i] * sizes[j] * ITEMS))
                fail_msg("%d x %d needs %zu bytes", (int)sizes[i], (int)sizes[j], bytes);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(a_value_that_the_gram_matrix_would_lose_is_kept),
        test_with_handle(the_vectors_of_a_null_space_are_orthonormal),
        test_with_handle(a_nan_or_an_infinity_spoils_only_its_own_item),
        test_with_handle(slow_neighbours_do_not_change_an_items_bits),
        test_with_handle(entries_may_lie_near_overflow_and_underflow),
        test_with_handle(without_vectors_the_factors_may_be_null),
        test_with_handle(an_empty_matrix_gets_an_info_of_0),
        test_with_handle(vectors_need_room),
        test_with_handle(the_workspace_is_at_most_three_times_the_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
