#include "svd_batch.h"

#include <math.h>
#include <stdlib.h>

static double complex *numbers(int64_t count) {
    double complex *room = calloc((size_t)count + 1, sizeof *room);
    assert_non_null(room);
    return room;
}

struct svd_batch svd_batch_new(hone_handle handle, enum type type, enum form form, int64_t m, int64_t n,
                               int64_t items) {
    const int64_t order = m < n ? m : n;
    struct svd_batch batch = {handle, type, form, m, n, order, items, .a = numbers(items * m * n)};
    batch.s = numbers(items * order);
    batch.u = numbers(items * m * order);
    batch.vh = numbers(items * order * n);
    for (int64_t at = 0; at < items * m * n; at++) {
        double complex stored;
        type_store(type, &stored, random_entry());
        batch.a[at] = type_load(type, &stored);
    }
    return batch;
}

void svd_batch_free(struct svd_batch *batch) {
    free(batch->a);
    free(batch->s);
    free(batch->u);
    free(batch->vh);
}

double complex *svd_entry(const struct svd_batch *batch, int64_t item, int64_t i, int64_t j) {
    return batch->a + i + (j + item * batch->n) * batch->m;
}

double svd_value(const struct svd_batch *batch, int64_t item, int64_t j) {
    return creal(batch->s[j + item * batch->order]);
}

double svd_unit(const struct svd_batch *batch) {
    return fmax(fmax((double)batch->m, (double)batch->n), 4) * type_epsilon(batch->type);
}

/* An operand on the device. */
struct placed {
    double complex *on_host;
    enum type type;
    int64_t stride;
    char *start;
    void *pointers;
};

static size_t offset_of(const struct placed *placed, int64_t item) {
    return (size_t)(item * placed->stride) * type_bytes(placed->type);
}

static void *item_of(const struct placed *placed, int64_t item) {
    return placed->start ? placed->start + offset_of(placed, item) : NULL;
}

static struct placed place(const struct svd_batch *batch, double complex *on_host, enum type type,
                           int64_t stride) {
    struct placed placed = {on_host, type, stride, NULL, NULL};
    if (stride == 0)
        return placed;
    char *staged = (char *)numbers(batch->items * stride);
    for (int64_t at = 0; at < batch->items * stride; at++)
        type_store(type, staged + (size_t)at * type_bytes(type), on_host[at]);
    placed.start = copy_to_device(batch->handle, staged, offset_of(&placed, batch->items));
    free(staged);
    void *items[MOST_ITEMS] = {0};
    for (int64_t item = 0; item < batch->items; item++)
        items[item] = item_of(&placed, item);
    placed.pointers = copy_to_device(batch->handle, items, sizeof items);
    return placed;
}

static void fetch(const struct svd_batch *batch, const struct placed *placed) {
    if (!placed->start)
        return;
    char *staged = (char *)numbers(batch->items * placed->stride);
    move_to_host(batch->handle, staged, placed->start, offset_of(placed, batch->items));
    for (int64_t at = 0; at < batch->items * placed->stride; at++)
        placed->on_host[at] = type_load(placed->type, staged + (size_t)at * type_bytes(placed->type));
    free(staged);
    assert_int_equal(hone_free(batch->handle, placed->pointers), HONE_SUCCESS);
}

#define CALL(form, ...)                                                                                      \
    assert_int_equal(batch->type == TYPE_S   ? hone_sgesvd##form(batch->handle, vectors, m, n, __VA_ARGS__)  \
                     : batch->type == TYPE_D ? hone_dgesvd##form(batch->handle, vectors, m, n, __VA_ARGS__)  \
                     : batch->type == TYPE_C ? hone_cgesvd##form(batch->handle, vectors, m, n, __VA_ARGS__)  \
                                             : hone_zgesvd##form(batch->handle, vectors, m, n, __VA_ARGS__), \
                     HONE_SUCCESS)

void svd_decompose(struct svd_batch *batch, int vectors) {
    const int64_t m = batch->m, n = batch->n, order = batch->order;
    const int64_t ldu = vectors ? m : 1, ldvh = vectors ? order : 1;
    const struct placed a = place(batch, batch->a, batch->type, m * n),
                        s = place(batch, batch->s, type_of_parts(batch->type), order),
                        u = place(batch, batch->u, batch->type, vectors * m * order),
                        vh = place(batch, batch->vh, batch->type, vectors * order * n);
    memset(batch->info, -1, sizeof batch->info);
    int *info = copy_to_device(batch->handle, batch->info, sizeof batch->info);
    for (int64_t item = 0; batch->form == PLAIN && item < batch->items; item++)
        CALL(, item_of(&a, item), m, item_of(&s, item), item_of(&u, item), ldu, item_of(&vh, item), ldvh,
             info + item);
    if (batch->form == BATCHED)
        CALL(_batched, a.pointers, m, item_of(&s, 0), order, u.pointers, ldu, vh.pointers, ldvh, info,
             batch->items);
    if (batch->form == STRIDED)
        CALL(_strided_batched, item_of(&a, 0), m, a.stride, item_of(&s, 0), order, item_of(&u, 0), ldu,
             u.stride, item_of(&vh, 0), ldvh, vh.stride, info, batch->items);
    fetch(batch, &a);
    fetch(batch, &s);
    fetch(batch, &u);
    fetch(batch, &vh);
    move_to_host(batch->handle, batch->info, info, sizeof batch->info);
}

/* |X^H X - I| of `count` vectors, whose entries are `along` apart, and which are `across` apart. */
static double skew_of(const double complex *x, int64_t length, int64_t along, int64_t count, int64_t across) {
    double norm = 0;
    for (int64_t j = 0; j < count; j++)
        for (int64_t k = 0; k < count; k++) {
            long double complex excess = j == k ? -1 : 0;
            for (int64_t i = 0; i < length; i++)
                excess += (long double complex)conj(x[i * along + j * across]) * x[i * along + k * across];
            norm = hypot(norm, (double)cabsl(excess));
        }
    return norm;
}

void svd_assert_decomposed(const struct svd_batch *batch, int64_t item) {
    const int64_t m = batch->m, n = batch->n, order = batch->order;
    const double complex *u = batch->u + item * m * order, *vh = batch->vh + item * order * n;
    assert_int_equal(batch->info[item], 0);
    for (int64_t k = 0; k < order; k++)
        assert_true(svd_value(batch, item, k) >= (k + 1 < order ? svd_value(batch, item, k + 1) : 0));
    assert_true(skew_of(u, m, 1, order, m) <= 8 * svd_unit(batch));
    assert_true(skew_of(vh, n, order, order, 1) <= 8 * svd_unit(batch));
    double of_a = 0, of_residual = 0;
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < m; i++) {
            long double complex residual = *svd_entry(batch, item, i, j);
            of_a = hypot(of_a, (double)cabsl(residual));
            for (int64_t k = 0; k < order; k++)
                residual -= (long double)svd_value(batch, item, k) * u[i + k * m] * vh[k + j * order];
            of_residual = hypot(of_residual, (double)cabsl(residual));
        }
    assert_true(of_residual <= 4 * svd_unit(batch) * of_a);
}
