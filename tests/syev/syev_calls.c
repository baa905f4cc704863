#include "syev_calls.h"

#include <math.h>
#include <stdlib.h>

enum { PADDING = 1 };

/* A batch on the device. The distances are in elements. */
struct placed {
    char *a, *w;
    int *info;
    int64_t leading, stride_a, stride_w;
};

/* Calls the function of the caller's type. */
#define IN_TYPE(suffix, ...)                                                                                 \
    (caller.type == TYPE_S   ? hone_ssyev##suffix(caller.handle, vectors, caller.uplo, n, __VA_ARGS__)       \
     : caller.type == TYPE_D ? hone_dsyev##suffix(caller.handle, vectors, caller.uplo, n, __VA_ARGS__)       \
     : caller.type == TYPE_C ? hone_cheev##suffix(caller.handle, vectors, caller.uplo, n, __VA_ARGS__)       \
                             : hone_zheev##suffix(caller.handle, vectors, caller.uplo, n, __VA_ARGS__))

static void expect_success(struct caller caller, hone_status status) {
    if (status != HONE_SUCCESS)
        fail_msg("%s", hone_last_error(caller.handle));
}

static void call_in_form(struct caller caller, int vectors, int64_t n, struct placed at, int64_t count) {
    void **items = calloc((size_t)count, sizeof *items), *a = at.a, *w = at.w;
    assert_non_null(items);
    for (int64_t item = 0; item < count; item++)
        items[item] = at.a + (size_t)(item * at.stride_a) * type_bytes(caller.type);
    void *pointers = copy_to_device(caller.handle, items, (size_t)count * sizeof *items);
    if (caller.form == BATCHED)
        expect_success(caller, IN_TYPE(_batched, pointers, at.leading, w, at.stride_w, at.info, count));
    if (caller.form == STRIDED)
        expect_success(caller,
                       IN_TYPE(_strided_batched, a, at.leading, at.stride_a, w, at.stride_w, at.info, count));
    for (int64_t item = 0; caller.form == PLAIN && item < count; item++) {
        w = at.w + (size_t)(item * at.stride_w) * type_bytes(type_of_parts(caller.type));
        expect_success(caller, IN_TYPE(, items[item], at.leading, w, at.info + item));
    }
    move_to_host(caller.handle, items, pointers, (size_t)count * sizeof *items);
    free(items);
}

static size_t offset_of(struct caller caller, struct placed at, int64_t item, int64_t i, int64_t j) {
    return (size_t)(item * at.stride_a + i + j * at.leading) * type_bytes(caller.type);
}

void call_syev(struct caller caller, int vectors, int64_t n, struct problem *problems, int64_t count) {
    struct placed at = {NULL, NULL, NULL, n + PADDING, (n + PADDING) * n + PADDING, n + PADDING};
    const enum type real = type_of_parts(caller.type);
    const size_t a_bytes = offset_of(caller, at, count, 0, 0), info_bytes = (size_t)count * sizeof(int);
    const size_t w_bytes = (size_t)(count * at.stride_w) * type_bytes(real);
    char *a = calloc(1, a_bytes), *w = calloc(1, w_bytes);
    int *info = malloc(info_bytes);
    assert_true(a && w && info);
    memset(info, -1, info_bytes);
    for (int64_t item = 0; item < count; item++)
        for (int64_t j = 0; j < n; j++)
            for (int64_t i = 0; i < n; i++)
                type_store(caller.type, a + offset_of(caller, at, item, i, j),
                           (caller.uplo == HONE_UPPER ? i <= j : i >= j) ? problems[item].a[i + j * n] : NAN);
    at.a = copy_to_device(caller.handle, a, a_bytes);
    at.w = copy_to_device(caller.handle, w, w_bytes);
    at.info = copy_to_device(caller.handle, info, info_bytes);
    call_in_form(caller, vectors, n, at, count);
    move_to_host(caller.handle, a, at.a, a_bytes);
    move_to_host(caller.handle, w, at.w, w_bytes);
    move_to_host(caller.handle, info, at.info, info_bytes);
    for (int64_t item = 0; item < count; item++) {
        problems[item].info = info[item];
        for (int64_t j = 0; j < n; j++) {
            problems[item].w[j] =
                creal(type_load(real, w + (size_t)(item * at.stride_w + j) * type_bytes(real)));
            for (int64_t i = 0; i < n; i++)
                problems[item].z[i + j * n] = type_load(caller.type, a + offset_of(caller, at, item, i, j));
        }
    }
    free(a);
    free(w);
    free(info);
}

void fill_randomly(enum type type, int64_t n, struct problem *problem) {
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = j; i < n; i++) {
            double complex rounded;
            type_store(type, &rounded, i == j ? creal(random_entry()) : random_entry());
            problem->a[i + j * n] = type_load(type, &rounded);
            problem->a[j + i * n] = conj(problem->a[i + j * n]);
        }
}

double bound_unit(enum type type, int64_t n) {
    return fmax((double)n, 4) * type_epsilon(type);
}

void assert_solved(enum type type, int64_t n, const struct problem *problem) {
    const double norm = fmax(-problem->w[0], problem->w[n - 1]), unit = bound_unit(type, n);
    assert_int_equal(problem->info, 0);
    for (int64_t j = 0; j < n; j++) {
        const double complex *vector = problem->z + j * n;
        double residual = 0, loss = 0;
        for (int64_t i = 0; i < n; i++) {
            double complex product = -problem->w[j] * vector[i], dot = -(i == j);
            for (int64_t k = 0; k < n; k++) {
                product += problem->a[i + k * n] * vector[k];
                dot += conj(problem->z[k + i * n]) * vector[k];
            }
            residual = hypot(residual, cabs(product));
            loss = hypot(loss, cabs(dot));
        }
        assert_true(j == 0 || problem->w[j - 1] <= problem->w[j]);
        if (!(residual <= 4 * unit * norm && loss <= 8 * unit))
            fail_msg("vector %d of %d has the residual %g of %g, and is %g from orthonormal", (int)j + 1,
                     (int)n, residual, norm, loss);
    }
}
