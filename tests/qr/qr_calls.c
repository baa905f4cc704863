#include "qr_calls.h"

#include <math.h>
#include <stdlib.h>

enum { ITEMS = 3, PADDING = 1 };

/* A matrix's copies on the device. `pointer` is what the caller's form takes. */
struct placed {
    struct dense host;
    int64_t leading, stride;
    char *start;
    void *pointer;
};

static size_t bytes_of(struct caller caller, const struct placed *placed) {
    return (size_t)(ITEMS * placed->stride) * type_bytes(caller.type);
}

static size_t offset_of(struct caller caller, const struct placed *placed, int64_t item, int64_t at) {
    const int64_t row = at % placed->host.rows, column = at / placed->host.rows;
    return (size_t)(item * placed->stride + row + column * placed->leading) * type_bytes(caller.type);
}

static struct placed place(struct caller caller, struct dense host) {
    struct placed placed = {host, host.rows + PADDING, (host.rows + PADDING) * host.columns + PADDING, NULL,
                            NULL};
    char *staged = calloc(1, bytes_of(caller, &placed)), *items[ITEMS];
    assert_non_null(staged);
    for (int64_t item = 0; item < ITEMS; item++)
        for (int64_t at = 0; at < host.rows * host.columns; at++)
            type_store(caller.type, staged + offset_of(caller, &placed, item, at), host.entries[at]);
    placed.start = copy_to_device(caller.handle, staged, bytes_of(caller, &placed));
    free(staged);
    for (size_t item = 0; item < ITEMS; item++)
        items[item] = placed.start + item * bytes_of(caller, &placed) / ITEMS;
    placed.pointer =
        caller.form == BATCHED ? copy_to_device(caller.handle, items, sizeof items) : placed.start;
    return placed;
}

static void fetch(struct caller caller, struct placed placed) {
    const size_t bytes = bytes_of(caller, &placed);
    char *staged = malloc(bytes);
    assert_non_null(staged);
    move_to_host(caller.handle, staged, placed.start, bytes);
    for (int64_t at = 0; at < placed.host.rows * placed.host.columns; at++)
        placed.host.entries[at] = type_load(caller.type, staged + offset_of(caller, &placed, 0, at));
    for (size_t item = 1; caller.form != PLAIN && item < ITEMS; item++)
        assert_memory_equal(staged, staged + item * bytes / ITEMS, bytes / ITEMS);
    free(staged);
    if (caller.form == BATCHED)
        assert_int_equal(hone_free(caller.handle, placed.pointer), HONE_SUCCESS);
}

/* Calls the function of the caller's type. `real` and `complex` are its names without the type. */
#define IN_TYPE(real, complex, ...)                                                                          \
    (caller.type == TYPE_S   ? hone_s##real(caller.handle, __VA_ARGS__)                                      \
     : caller.type == TYPE_D ? hone_d##real(caller.handle, __VA_ARGS__)                                      \
     : caller.type == TYPE_C ? hone_c##complex(caller.handle, __VA_ARGS__)                                   \
                             : hone_z##complex(caller.handle, __VA_ARGS__))

#define MATRIX(placed) (placed).pointer, (placed).leading
#define MATRICES(placed) MATRIX(placed), (placed).stride
#define TAU(placed) (void *)(placed).start
#define TAUS(placed) TAU(placed), (placed).stride

static void expect_success(struct caller caller, hone_status status) {
    if (status != HONE_SUCCESS)
        fail_msg("%s", hone_last_error(caller.handle));
}

void call_geqrf(struct caller caller, struct dense a, struct dense tau) {
    const struct placed as = place(caller, a), taus = place(caller, tau);
    const int64_t m = a.rows, n = a.columns;
    if (caller.form == PLAIN)
        expect_success(caller, IN_TYPE(geqrf, geqrf, m, n, MATRIX(as), TAU(taus)));
    else if (caller.form == BATCHED)
        expect_success(caller, IN_TYPE(geqrf_batched, geqrf_batched, m, n, MATRIX(as), TAUS(taus), ITEMS));
    else
        expect_success(caller, IN_TYPE(geqrf_strided_batched, geqrf_strided_batched, m, n, MATRICES(as),
                                       TAUS(taus), ITEMS));
    fetch(caller, as);
    fetch(caller, taus);
}

void call_orgqr(struct caller caller, struct dense a, struct dense tau) {
    const struct placed as = place(caller, a), taus = place(caller, tau);
    const int64_t m = a.rows, n = a.columns, k = tau.rows;
    if (caller.form == PLAIN)
        expect_success(caller, IN_TYPE(orgqr, ungqr, m, n, k, MATRIX(as), TAU(taus)));
    else if (caller.form == BATCHED)
        expect_success(caller, IN_TYPE(orgqr_batched, ungqr_batched, m, n, k, MATRIX(as), TAUS(taus), ITEMS));
    else
        expect_success(caller, IN_TYPE(orgqr_strided_batched, ungqr_strided_batched, m, n, k, MATRICES(as),
                                       TAUS(taus), ITEMS));
    fetch(caller, as);
    fetch(caller, taus);
}

void call_ormqr(struct caller caller, hone_side side, hone_operation operation, struct dense a,
                struct dense tau, struct dense c) {
    const struct placed as = place(caller, a), taus = place(caller, tau), cs = place(caller, c);
#define SIZES side, operation, c.rows, c.columns, tau.rows
    if (caller.form == PLAIN)
        expect_success(caller, IN_TYPE(ormqr, unmqr, SIZES, MATRIX(as), TAU(taus), MATRIX(cs)));
    else if (caller.form == BATCHED)
        expect_success(
            caller, IN_TYPE(ormqr_batched, unmqr_batched, SIZES, MATRIX(as), TAUS(taus), MATRIX(cs), ITEMS));
    else
        expect_success(caller, IN_TYPE(ormqr_strided_batched, unmqr_strided_batched, SIZES, MATRICES(as),
                                       TAUS(taus), MATRICES(cs), ITEMS));
#undef SIZES
    fetch(caller, as);
    fetch(caller, taus);
    fetch(caller, cs);
}

int call_gels(struct caller caller, hone_operation operation, struct dense a, struct dense b) {
    const struct placed as = place(caller, a), bs = place(caller, b);
    int infos[ITEMS] = {-1, -1, -1}, *info = copy_to_device(caller.handle, infos, sizeof infos);
#define SIZES operation, a.rows, a.columns, b.columns
    if (caller.form == PLAIN)
        expect_success(caller, IN_TYPE(gels, gels, SIZES, MATRIX(as), MATRIX(bs), info));
    else if (caller.form == BATCHED)
        expect_success(caller,
                       IN_TYPE(gels_batched, gels_batched, SIZES, MATRIX(as), MATRIX(bs), info, ITEMS));
    else
        expect_success(caller, IN_TYPE(gels_strided_batched, gels_strided_batched, SIZES, MATRICES(as),
                                       MATRICES(bs), info, ITEMS));
#undef SIZES
    fetch(caller, as);
    fetch(caller, bs);
    move_to_host(caller.handle, infos, info, sizeof infos);
    assert_int_equal(infos[ITEMS - 1], caller.form == PLAIN ? -1 : infos[0]);
    return infos[0];
}

void assert_close(struct dense actual, const double complex *expected, double bound) {
    for (int64_t at = 0; at < actual.rows * actual.columns; at++)
        if (!(cabs(actual.entries[at] - expected[at]) <= bound))
            fail_msg("entry %d of %d x %d is %g%+gi; expected %g%+gi", (int)at, (int)actual.rows,
                     (int)actual.columns, creal(actual.entries[at]), cimag(actual.entries[at]),
                     creal(expected[at]), cimag(expected[at]));
}
