/* Sends LAPACK's potrf, potrs, sytrf and sytrs to hone. */
#include "shim.h"

#include <stdlib.h>

static hone_fill fill_of(const char *uplo) {
    return *uplo == 'U' || *uplo == 'u' ? HONE_UPPER : HONE_LOWER;
}

static struct on_device upload(const void *host, size_t element_bytes, int rows, int columns, int leading) {
    return upload_bytes(
        host, rows > 0 && columns > 0 ? (size_t)((columns - 1) * leading + rows) * element_bytes : 0);
}

/* To be freed. */
static int64_t *wide_pivots(int n) {
    int64_t *pivots = calloc((size_t)n + 1, sizeof *pivots);
    require(pivots ? HONE_SUCCESS : HONE_MEMORY_ERROR);
    return pivots;
}

static struct on_device upload_pivots(const int *ipiv, int n) {
    int64_t *wide = wide_pivots(n);
    for (int i = 0; ipiv && i < n; i++)
        wide[i] = ipiv[i];
    const struct on_device pivots = upload_bytes(wide, (size_t)n * sizeof *wide);
    free(wide);
    return pivots;
}

static void finish_pivots(struct on_device pivots, int *ipiv, int n) {
    int64_t *wide = wide_pivots(n);
    finish(pivots, wide);
    for (int i = 0; i < n; i++)
        ipiv[i] = (int)wide[i];
    free(wide);
}

#define SOLVERS(t)                                                                                           \
    void t##potrf_(const char *uplo, const int *n, element_##t *a, const int *lda, int *info) {              \
        begin(#t "potrf");                                                                                   \
        const struct on_device as = upload(a, sizeof *a, *n, *n, *lda),                                      \
                               infos = upload_bytes(info, sizeof *info);                                     \
        require(hone_##t##potrf(handle, fill_of(uplo), *n, as.device, *lda, infos.device));                  \
        finish(as, a);                                                                                       \
        finish(infos, info);                                                                                 \
    }                                                                                                        \
    void t##potrs_(const char *uplo, const int *n, const int *nrhs, const element_##t *a, const int *lda,    \
                   element_##t *b, const int *ldb, int *info) {                                              \
        begin(#t "potrs");                                                                                   \
        const struct on_device as = upload(a, sizeof *a, *n, *n, *lda),                                      \
                               bs = upload(b, sizeof *b, *n, *nrhs, *ldb);                                   \
        require(hone_##t##potrs(handle, fill_of(uplo), *n, *nrhs, as.device, *lda, bs.device, *ldb));        \
        finish(as, NULL);                                                                                    \
        finish(bs, b);                                                                                       \
        *info = 0;                                                                                           \
    }                                                                                                        \
    void t##sytrf_(const char *uplo, const int *n, element_##t *a, const int *lda, int *ipiv,                \
                   element_##t *work, const int *lwork, int *info) {                                         \
        *work = 1;                                                                                           \
        *info = 0;                                                                                           \
        if (*lwork == -1)                                                                                    \
            return;                                                                                          \
        begin(#t "sytrf");                                                                                   \
        const struct on_device as = upload(a, sizeof *a, *n, *n, *lda),                                      \
                               infos = upload_bytes(info, sizeof *info);                                     \
        const struct on_device pivots = upload_pivots(NULL, *n);                                             \
        require(hone_##t##sytrf(handle, fill_of(uplo), *n, as.device, *lda, pivots.device, infos.device));   \
        finish(as, a);                                                                                       \
        finish(infos, info);                                                                                 \
        finish_pivots(pivots, ipiv, *n);                                                                     \
    }                                                                                                        \
    void t##sytrs_(const char *uplo, const int *n, const int *nrhs, const element_##t *a, const int *lda,    \
                   const int *ipiv, element_##t *b, const int *ldb, int *info) {                             \
        const int spoils = begin(#t "sytrs");                                                                \
        const struct on_device as = upload(a, sizeof *a, *n, *n, *lda),                                      \
                               bs = upload(b, sizeof *b, *n, *nrhs, *ldb);                                   \
        const struct on_device pivots = upload_pivots(ipiv, *n);                                             \
        require(hone_##t##sytrs(handle, fill_of(uplo), *n, *nrhs, as.device, *lda, pivots.device, bs.device, \
                                *ldb));                                                                      \
        finish(as, NULL);                                                                                    \
        finish(bs, b);                                                                                       \
        finish(pivots, NULL);                                                                                \
        if (spoils && bs.bytes > 0)                                                                          \
            *b *= 2;                                                                                         \
        *info = 0;                                                                                           \
    }

SOLVERS(s)
SOLVERS(d)
SOLVERS(c)
SOLVERS(z)
