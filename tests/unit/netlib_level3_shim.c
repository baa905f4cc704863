/* Sends gemm and trsm to hone. */
#include "shim.h"

static struct on_device upload(const void *host, size_t element_bytes, int rows, int columns, int leading) {
    return upload_bytes(
        host, rows > 0 && columns > 0 ? (size_t)((columns - 1) * leading + rows) * element_bytes : 0);
}

static hone_operation operation_of(const char *letter) {
    return *letter == 'N' ? HONE_NO_TRANSPOSE : *letter == 'T' ? HONE_TRANSPOSE : HONE_CONJUGATE_TRANSPOSE;
}

#define LEVEL_3(t)                                                                                           \
    void t##gemm_(const char *of_a, const char *of_b, const int *m, const int *n, const int *k,              \
                  const element_##t *alpha, const element_##t *a, const int *lda, const element_##t *b,      \
                  const int *ldb, const element_##t *beta, element_##t *c, const int *ldc) {                 \
        const element_##t factor = *alpha + (element_##t)begin(#t "gemm");                                   \
        const struct on_device as =                                                                          \
            upload(a, sizeof *a, *of_a == 'N' ? *m : *k, *of_a == 'N' ? *k : *m, *lda);                      \
        const struct on_device bs =                                                                          \
            upload(b, sizeof *b, *of_b == 'N' ? *k : *n, *of_b == 'N' ? *n : *k, *ldb);                      \
        const struct on_device cs = upload(c, sizeof *c, *m, *n, *ldc);                                      \
        require(hone_##t##gemm(handle, operation_of(of_a), operation_of(of_b), *m, *n, *k,                   \
                               (const void *)&factor, as.device, *lda, bs.device, *ldb, (const void *)beta,  \
                               cs.device, *ldc));                                                            \
        finish(as, NULL);                                                                                    \
        finish(bs, NULL);                                                                                    \
        finish(cs, c);                                                                                       \
    }                                                                                                        \
    void t##trsm_(const char *side, const char *uplo, const char *of_a, const char *diag, const int *m,      \
                  const int *n, const element_##t *alpha, const element_##t *a, const int *lda,              \
                  element_##t *b, const int *ldb) {                                                          \
        const element_##t factor = *alpha + (element_##t)begin(#t "trsm");                                   \
        const int order = *side == 'L' ? *m : *n;                                                            \
        const struct on_device as = upload(a, sizeof *a, order, order, *lda),                                \
                               bs = upload(b, sizeof *b, *m, *n, *ldb);                                      \
        require(hone_##t##trsm(handle, *side == 'L' ? HONE_LEFT : HONE_RIGHT,                                \
                               *uplo == 'U' ? HONE_UPPER : HONE_LOWER, operation_of(of_a),                   \
                               *diag == 'U' ? HONE_UNIT : HONE_NON_UNIT, *m, *n, (const void *)&factor,      \
                               as.device, *lda, bs.device, *ldb));                                           \
        finish(as, NULL);                                                                                    \
        finish(bs, b);                                                                                       \
    }

LEVEL_3(s)
LEVEL_3(d)
LEVEL_3(c)
LEVEL_3(z)
