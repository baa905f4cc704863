/* gemm and trsm through their public functions. The entries are small whole numbers, so every answer is
 * exact, in the 16-bit types too. */
#include "on_device.h"

#include "prelude/halves.h"

#include <math.h>
#include <stdlib.h>

enum { TYPE_H = TYPES, TYPE_B, ALL_TYPES, ITEMS = 3, PADDING = 2 };

/* A batch on the host, in double complex. What no call may use is NaN. */
struct batch {
    int64_t rows, columns, leading, stride;
    double complex *entries;
    char *on_device, **pointers;
};

struct call {
    hone_handle handle;
    int type;
    enum form form;
    hone_pointer_mode mode;
    hone_operation of_a, of_b;
    hone_side side;
    hone_fill uplo;
    hone_diagonal diag;
    int64_t m, n, k;
    double complex alpha, beta;
};

static size_t bytes_of(int type) {
    return type >= TYPE_H ? 2 : type_bytes((enum type)type);
}

static bool is_complex(int type) {
    return type < TYPE_H && type_is_complex((enum type)type);
}

static double complex in_type(int type, double complex value) {
    return is_complex(type) ? value : creal(value);
}

static void store(int type, void *element, double complex value) {
    if (type == TYPE_H)
        *(hone_half *)element = hone_float_to_half((float)creal(value));
    else if (type == TYPE_B)
        *(hone_bfloat16 *)element = hone_float_to_bfloat16((float)creal(value));
    else
        type_store((enum type)type, element, value);
}

static double complex load(int type, const void *element) {
    return type == TYPE_H   ? hone_half_to_float(*(const hone_half *)element)
           : type == TYPE_B ? hone_bfloat16_to_float(*(const hone_bfloat16 *)element)
                            : type_load((enum type)type, element);
}

static double complex *entry(const struct batch *batch, int64_t item, int64_t i, int64_t j) {
    return &batch->entries[item * batch->stride + i + j * batch->leading];
}

static double complex operated(const struct batch *batch, hone_operation operation, int64_t item, int64_t i,
                               int64_t j) {
    const double complex value =
        operation == HONE_NO_TRANSPOSE ? *entry(batch, item, i, j) : *entry(batch, item, j, i);
    return operation == HONE_CONJUGATE_TRANSPOSE ? conj(value) : value;
}

#define FOR_EACH_ENTRY(batch, item, i, j)                                                                    \
    for (int64_t item = 0; (item) < ITEMS; (item)++)                                                         \
        for (int64_t j = 0; (j) < (batch).columns; (j)++)                                                    \
            for (int64_t i = 0; (i) < (batch).rows; (i)++)

/* Each part of an entry is -1, 0 or 1; all are NaN unless it `is_set`. */
static struct batch batch_of(int type, bool is_transposed, int64_t rows, int64_t columns, bool is_set) {
    struct batch batch = {.rows = is_transposed ? columns : rows, .columns = is_transposed ? rows : columns};
    batch.leading = batch.rows + PADDING;
    batch.stride = batch.leading * batch.columns + PADDING;
    batch.entries = malloc((size_t)(ITEMS * batch.stride) * sizeof *batch.entries);
    assert_non_null(batch.entries);
    for (int64_t at = 0; at < ITEMS * batch.stride; at++)
        batch.entries[at] = NAN;
    FOR_EACH_ENTRY (batch, item, i, j)
        *entry(&batch, item, i, j) =
            is_set ? in_type(type, (double)(random_below(3) - 1) + I * (double)(random_below(3) - 1)) : NAN;
    return batch;
}

/* Returns what a function of the call's form takes. */
static void *send(const struct call *call, struct batch *batch) {
    const size_t element = bytes_of(call->type), bytes = (size_t)(ITEMS * batch->stride) * element;
    char *packed = malloc(bytes), *pointers[ITEMS];
    assert_non_null(packed);
    for (size_t at = 0; at < bytes / element; at++)
        store(call->type, packed + at * element, batch->entries[at]);
    batch->on_device = copy_to_device(call->handle, packed, bytes);
    free(packed);
    for (size_t item = 0; item < ITEMS; item++)
        pointers[item] = batch->on_device + item * (size_t)batch->stride * element;
    batch->pointers = copy_to_device(call->handle, (void *)pointers, sizeof pointers);
    return call->form == BATCHED ? (void *)batch->pointers : batch->on_device;
}

/* The device must now hold what the host does, padding included. A plain call has only the first item. */
static void expect_and_free(const struct call *call, struct batch *batch) {
    const size_t element = bytes_of(call->type),
                 count = (size_t)((call->form == PLAIN ? 1 : ITEMS) * batch->stride);
    char *packed = malloc(count * element);
    assert_non_null(packed);
    move_to_host(call->handle, packed, batch->on_device, count * element);
    for (size_t at = 0; at < count; at++) {
        const double complex actual = load(call->type, packed + at * element), expected = batch->entries[at];
        if (isnan(creal(expected)) ? !isnan(creal(actual)) : actual != expected)
            fail_msg("%s, in form %d: element %zu is %g%+gi, not %g%+gi", hone_last_variant(call->handle),
                     call->form, at, creal(actual), cimag(actual), creal(expected), cimag(expected));
    }
    assert_int_equal(hone_free(call->handle, (void *)batch->pointers), HONE_SUCCESS);
    free(packed);
    free(batch->entries);
}

/* alpha, and then beta, where the call's pointer mode has them. */
struct scalars {
    double complex on_host[2];
    void *alpha, *beta, *on_device;
};

static void place_scalars(const struct call *call, struct scalars *scalars) {
    const int type = call->type >= TYPE_H ? TYPE_S : call->type;
    store(type, &scalars->on_host[0], call->alpha);
    store(type, &scalars->on_host[1], call->beta);
    scalars->on_device = copy_to_device(call->handle, scalars->on_host, sizeof scalars->on_host);
    scalars->alpha = call->mode == HONE_POINTER_HOST ? scalars->on_host : scalars->on_device;
    scalars->beta = (double complex *)scalars->alpha + 1;
    assert_int_equal(hone_set_pointer_mode(call->handle, call->mode), HONE_SUCCESS);
}

static void expect_success(const struct call *call, hone_status status, const struct scalars *scalars) {
    if (status != HONE_SUCCESS)
        fail_msg("%s", hone_last_error(call->handle));
    assert_int_equal(hone_free(call->handle, scalars->on_device), HONE_SUCCESS);
}

#define GEMM_START call.handle, call.of_a, call.of_b, call.m, call.n, call.k, scalars.alpha
#define GEMM(t)                                                                                              \
    (call.form == PLAIN                                                                                      \
         ? hone_##t##gemm(GEMM_START, of_a, a.leading, of_b, b.leading, scalars.beta, of_c, c.leading)       \
     : call.form == BATCHED                                                                                  \
         ? hone_##t##gemm_batched(GEMM_START, of_a, a.leading, of_b, b.leading, scalars.beta, of_c,          \
                                  c.leading, ITEMS)                                                          \
         : hone_##t##gemm_strided_batched(GEMM_START, of_a, a.leading, a.stride, of_b, b.leading, b.stride,  \
                                          scalars.beta, of_c, c.leading, c.stride, ITEMS))

/* What a factor of 0 scales is all NaN, and an empty factor is NULL. */
static void check_product(struct call call) {
    call.alpha = in_type(call.type, call.alpha), call.beta = in_type(call.type, call.beta);
    struct batch a = batch_of(call.type, call.of_a != HONE_NO_TRANSPOSE, call.m, call.k, call.alpha != 0);
    struct batch b = batch_of(call.type, call.of_b != HONE_NO_TRANSPOSE, call.k, call.n, call.alpha != 0);
    struct batch c = batch_of(call.type, false, call.m, call.n, call.beta != 0);
    void *of_a = send(&call, &a), *of_b = send(&call, &b), *of_c = send(&call, &c);
    if (call.k == 0)
        of_a = of_b = NULL;
    struct scalars scalars = {0};
    place_scalars(&call, &scalars);
    expect_success(&call,
                   call.type == TYPE_S   ? GEMM(s)
                   : call.type == TYPE_D ? GEMM(d)
                   : call.type == TYPE_C ? GEMM(c)
                   : call.type == TYPE_Z ? GEMM(z)
                   : call.type == TYPE_H ? GEMM(h)
                                         : GEMM(b),
                   &scalars);
    FOR_EACH_ENTRY (c, item, i, j) {
        double complex sum = 0, *result = entry(&c, item, i, j);
        for (int64_t depth = 0; call.alpha != 0 && depth < call.k; depth++)
            sum += operated(&a, call.of_a, item, i, depth) * operated(&b, call.of_b, item, depth, j);
        *result = call.alpha * sum + (call.beta == 0 ? 0 : call.beta * *result);
    }
    expect_and_free(&call, &a);
    expect_and_free(&call, &b);
    expect_and_free(&call, &c);
}

#define TRSM_START call.handle, call.side, call.uplo, call.of_a, call.diag, call.m, call.n, scalars.alpha
#define TRSM(t)                                                                                              \
    (call.form == PLAIN     ? hone_##t##trsm(TRSM_START, of_a, a.leading, of_b, b.leading)                   \
     : call.form == BATCHED ? hone_##t##trsm_batched(TRSM_START, of_a, a.leading, of_b, b.leading, ITEMS)    \
                            : hone_##t##trsm_strided_batched(TRSM_START, of_a, a.leading, a.stride, of_b,    \
                                                             b.leading, b.stride, ITEMS))

/* B is made from a known X. The other triangle is NaN, and so is a unit diagonal. */
static void check_solve(struct call call) {
    const bool is_left = call.side == HONE_LEFT;
    const int64_t order = is_left ? call.m : call.n;
    call.alpha = in_type(call.type, call.alpha);
    struct batch a = batch_of(call.type, false, order, order, call.alpha != 0);
    struct batch x = batch_of(call.type, false, call.m, call.n, true),
                 b = batch_of(call.type, false, call.m, call.n, false);
    FOR_EACH_ENTRY (a, item, i, j)
        if (i == j || (i < j) != (call.uplo == HONE_UPPER))
            *entry(&a, item, i, j) = i != j                           ? 0
                                     : call.diag == HONE_UNIT         ? 1
                                     : is_complex(call.type) && i % 2 ? 2 * I
                                                                      : -2;
    FOR_EACH_ENTRY (b, item, i, j) {
        double complex sum = call.alpha == 0 ? NAN : 0;
        for (int64_t k = 0; k < order; k++)
            sum += is_left ? operated(&a, call.of_a, item, i, k) * *entry(&x, item, k, j)
                           : *entry(&x, item, i, k) * operated(&a, call.of_a, item, k, j);
        *entry(&b, item, i, j) = sum;
    }
    FOR_EACH_ENTRY (a, item, i, j)
        if (i == j ? call.diag == HONE_UNIT : (i < j) != (call.uplo == HONE_UPPER))
            *entry(&a, item, i, j) = NAN;
    void *of_a = send(&call, &a), *of_b = send(&call, &b);
    struct scalars scalars = {0};
    place_scalars(&call, &scalars);
    expect_success(&call,
                   call.type == TYPE_S   ? TRSM(s)
                   : call.type == TYPE_D ? TRSM(d)
                   : call.type == TYPE_C ? TRSM(c)
                                         : TRSM(z),
                   &scalars);
    FOR_EACH_ENTRY (b, item, i, j)
        *entry(&b, item, i, j) = call.alpha * *entry(&x, item, i, j);
    expect_and_free(&call, &a);
    expect_and_free(&call, &b);
    free(x.entries);
}

static hone_operation operation_at(int64_t position) {
    return (hone_operation)(HONE_NO_TRANSPOSE + position % 3);
}

/* Each type in each form and pointer mode, with seeded sizes up to `most`. */
static void for_every_function(struct call call, int types, int64_t most, void (*check)(struct call)) {
    for (int at = 0; at < types * FORMS * 2; at++) {
        call.type = at % types, call.form = (enum form)(at / types % FORMS);
        call.mode = at < types * FORMS ? HONE_POINTER_HOST : HONE_POINTER_DEVICE;
        call.m = 1 + random_below(most), call.n = 1 + random_below(most);
        check(call);
    }
}

static void products_are_exact_with_every_operation(void **state) {
    for (int pair = 0; pair < 9; pair++)
        for_every_function((struct call){*state, .of_a = operation_at(pair), .of_b = operation_at(pair / 3),
                                         .k = 1 + 5 * pair, .alpha = 2 - I, .beta = -3 + 2 * I},
                           ALL_TYPES, pair % 2 ? 8 : 40, check_product);
}

static void solutions_are_exact_with_every_side_triangle_and_diagonal(void **state) {
    for (int kind = 0; kind < 24; kind++)
        for_every_function((struct call){*state, .of_a = operation_at(kind),
                                         .side = kind / 3 % 2 ? HONE_RIGHT : HONE_LEFT,
                                         .uplo = kind / 6 % 2 ? HONE_UPPER : HONE_LOWER,
                                         .diag = kind / 12 ? HONE_UNIT : HONE_NON_UNIT, .alpha = 2 - I},
                           TYPES, kind % 5 ? 8 : 40, check_solve);
}

static void try_unread_operands(hone_handle handle) {
    const struct call plain = {handle,
                               .of_a = HONE_NO_TRANSPOSE,
                               .of_b = HONE_TRANSPOSE,
                               .side = HONE_LEFT,
                               .uplo = HONE_LOWER,
                               .diag = HONE_UNIT,
                               .k = 5};
    for (int zeros = 0; zeros < 4; zeros++) {
        struct call call = plain;
        call.alpha = zeros & 1 ? 0 : 2, call.beta = zeros & 2 ? 0 : -3;
        for_every_function(call, ALL_TYPES, 9, check_product);
        call.uplo = zeros & 2 ? HONE_UPPER : HONE_LOWER;
        for_every_function(call, TYPES, 9, check_solve);
    }
}

static void what_a_zero_scales_is_not_read(void **state) {
    try_unread_operands(*state);
}

static void the_numerics_checks_do_not_object_to_what_is_not_read(void **state) {
    assert_int_equal(hone_set_check_numerics(*state, HONE_CHECK_FAIL | HONE_CHECK_VERIFY), HONE_SUCCESS);
    try_unread_operands(*state);
}

static void without_depths_c_is_only_scaled(void **state) {
    for_every_function(
        (struct call){*state, .of_a = HONE_TRANSPOSE, .of_b = HONE_NO_TRANSPOSE, .alpha = 2, .beta = -3},
        ALL_TYPES, 9, check_product);
}

static void the_numerics_checks_name_nan_that_is_read(void **state) {
    const float one = 1, entries[] = {1, NAN, 0, 1, 1, 1};
    float *a = copy_to_device(*state, entries, sizeof entries), *b = a + 4;
    assert_int_equal(hone_set_check_numerics(*state, HONE_CHECK_FAIL), HONE_SUCCESS);
    assert_int_equal(
        hone_strsm(*state, HONE_LEFT, HONE_LOWER, HONE_NO_TRANSPOSE, HONE_UNIT, 2, 1, &one, a, 2, b, 2),
        HONE_CHECK_NUMERICS_FAIL);
    assert_contains(hone_last_error(*state), "input A has NaN at row 1, column 0");
    assert_int_equal(
        hone_sgemm(*state, HONE_NO_TRANSPOSE, HONE_NO_TRANSPOSE, 2, 1, 1, &one, b, 2, b, 1, &one, a, 2),
        HONE_CHECK_NUMERICS_FAIL);
    assert_contains(hone_last_error(*state), "input C has NaN at row 1, column 0");
    assert_int_equal(hone_free(*state, a), HONE_SUCCESS);
}

static void a_leading_dimension_follows_its_operation(void **state) {
    const double one = 1;
    double *any = copy_to_device(*state, (double[12]){0}, 12 * sizeof *any);
    assert_int_equal(hone_dgemm(*state, HONE_TRANSPOSE, HONE_NO_TRANSPOSE, 2, 1, 3, &one, any, 2, any, 3,
                                &one, any + 9, 2),
                     HONE_INVALID_SIZE);
    assert_contains(hone_last_error(*state), "hone_dgemm: lda is 2; it must be at least the 3 rows of A");
    assert_int_equal(hone_dtrsm(*state, HONE_RIGHT, HONE_LOWER, HONE_NO_TRANSPOSE, HONE_UNIT, 1, 3, &one, any,
                                2, any + 9, 1),
                     HONE_INVALID_SIZE);
    assert_contains(hone_last_error(*state), "hone_dtrsm: lda is 2; it must be at least the 3 rows of A");
    assert_int_equal(hone_free(*state, any), HONE_SUCCESS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(products_are_exact_with_every_operation),
        test_with_handle(solutions_are_exact_with_every_side_triangle_and_diagonal),
        test_with_handle(what_a_zero_scales_is_not_read),
        test_with_handle(the_numerics_checks_do_not_object_to_what_is_not_read),
        test_with_handle(without_depths_c_is_only_scaled),
        test_with_handle(the_numerics_checks_name_nan_that_is_read),
        test_with_handle(a_leading_dimension_follows_its_operation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
