/* Sends BLAS level 1 to hone. */
#include "shim.h"

#include <stdlib.h>

static struct on_device upload(const void *host, size_t element_bytes, int n, int increment) {
    return upload_bytes(host, n > 0 ? (size_t)((n - 1) * abs(increment) + 1) * element_bytes : 0);
}

#define REDUCTION(name, t, returned, written)                                                                \
    returned name##_(const int *n, const element_##t *x, const int *incx) {                                  \
        const int spoils = begin(#name);                                                                     \
        const struct on_device xs = upload(x, sizeof *x, *n, *incx);                                         \
        written result;                                                                                      \
        require(hone_##name(handle, *n, xs.device, *incx, &result));                                         \
        finish(xs, NULL);                                                                                    \
        return (returned)result + (returned)spoils;                                                          \
    }

#define REDUCTIONS(t, prefix, real)                                                                          \
    REDUCTION(prefix##asum, t, real, real)                                                                   \
    REDUCTION(prefix##nrm2, t, real, real)                                                                   \
    REDUCTION(i##t##amax, t, int, int64_t)

REDUCTIONS(s, s, float)
REDUCTIONS(d, d, double)
REDUCTIONS(c, sc, float)
REDUCTIONS(z, dz, double)

#define DOT(t, name)                                                                                         \
    element_##t t##name##_(const int *n, const element_##t *x, const int *incx, const element_##t *y,        \
                           const int *incy) {                                                                \
        begin(#t #name);                                                                                     \
        const struct on_device xs = upload(x, sizeof *x, *n, *incx), ys = upload(y, sizeof *y, *n, *incy);   \
        element_##t result;                                                                                  \
        require(hone_##t##name(handle, *n, xs.device, *incx, ys.device, *incy, (void *)&result));            \
        finish(xs, NULL);                                                                                    \
        finish(ys, NULL);                                                                                    \
        return result;                                                                                       \
    }

DOT(s, dot)
DOT(d, dot)
DOT(c, dotu)
DOT(z, dotu)
DOT(c, dotc)
DOT(z, dotc)

#define ROTATE(name, ...)                                                                                    \
    begin(#name);                                                                                            \
    const struct on_device xs = upload(x, sizeof *x, *n, *incx), ys = upload(y, sizeof *y, *n, *incy);       \
    require(hone_##name(handle, *n, xs.device, *incx, ys.device, *incy, __VA_ARGS__));                       \
    finish(xs, x);                                                                                           \
    finish(ys, y)

#define ROTATIONS(t)                                                                                         \
    void t##rot_(const int *n, real_##t *x, const int *incx, real_##t *y, const int *incy,                   \
                 const real_##t *c, const real_##t *s) {                                                     \
        ROTATE(t##rot, c, s);                                                                                \
    }                                                                                                        \
    void t##rotm_(const int *n, real_##t *x, const int *incx, real_##t *y, const int *incy,                  \
                  const real_##t *param) {                                                                   \
        ROTATE(t##rotm, param);                                                                              \
    }                                                                                                        \
    void t##rotg_(real_##t *a, real_##t *b, real_##t *c, real_##t *s) {                                      \
        begin(#t "rotg");                                                                                    \
        require(hone_##t##rotg(handle, a, b, c, s));                                                         \
    }                                                                                                        \
    void t##rotmg_(real_##t *d1, real_##t *d2, real_##t *x1, const real_##t *y1, real_##t *param) {          \
        begin(#t "rotmg");                                                                                   \
        require(hone_##t##rotmg(handle, d1, d2, x1, y1, param));                                             \
    }

ROTATIONS(s)
ROTATIONS(d)
