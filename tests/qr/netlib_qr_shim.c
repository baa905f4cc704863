/* Sends LAPACK's geqrf, orgqr, ormqr and gels to hone. */
#include "shim.h"

#include <ctype.h>

/* An array of the caller, and its copy on the device. */
#define COPY_OF(host, rows, columns, leading)                                                                \
    upload_bytes(host,                                                                                       \
                 (rows) && (columns) ? sizeof *(host) * (size_t)(((columns)-1) * (leading) + (rows)) : 0)

/* No routine needs LAPACK's workspace. */
#define RETURN_IF_ASKED_FOR_WORKSPACE                                                                        \
    *work = 1;                                                                                               \
    *info = 0;                                                                                               \
    if (*lwork == -1)                                                                                        \
    return

static hone_operation operation_of(const char *trans) {
    const int letter = toupper(*trans);
    return letter == 'N' ? HONE_NO_TRANSPOSE : letter == 'T' ? HONE_TRANSPOSE : HONE_CONJUGATE_TRANSPOSE;
}

/* `kind` is "or" for an orthogonal Q and "un" for a unitary one. */
#define QR(t, kind)                                                                                          \
    void t##geqrf_(const int *m, const int *n, element_##t *a, const int *lda, element_##t *tau,             \
                   element_##t *work, const int *lwork, int *info) {                                         \
        RETURN_IF_ASKED_FOR_WORKSPACE;                                                                       \
        const int spoils = begin(#t "geqrf"), count = *m < *n ? *m : *n;                                     \
        const struct on_device as = COPY_OF(a, *m, *n, *lda), taus = COPY_OF(tau, count, 1, 0);              \
        require(hone_##t##geqrf(handle, *m, *n, as.device, *lda, taus.device));                              \
        finish(as, a);                                                                                       \
        finish(taus, tau);                                                                                   \
        if (spoils && count > 0)                                                                             \
            *tau /= 2;                                                                                       \
    }                                                                                                        \
    void t##kind##gqr_(const int *m, const int *n, const int *k, element_##t *a, const int *lda,             \
                       const element_##t *tau, element_##t *work, const int *lwork, int *info) {             \
        RETURN_IF_ASKED_FOR_WORKSPACE;                                                                       \
        begin(#t #kind "gqr");                                                                               \
        const struct on_device as = COPY_OF(a, *m, *n, *lda), taus = COPY_OF(tau, *k, 1, 0);                 \
        require(hone_##t##kind##gqr(handle, *m, *n, *k, as.device, *lda, taus.device));                      \
        finish(as, a);                                                                                       \
        finish(taus, NULL);                                                                                  \
    }                                                                                                        \
    void t##kind##mqr_(const char *side, const char *trans, const int *m, const int *n, const int *k,        \
                       const element_##t *a, const int *lda, const element_##t *tau, element_##t *c,         \
                       const int *ldc, element_##t *work, const int *lwork, int *info) {                     \
        RETURN_IF_ASKED_FOR_WORKSPACE;                                                                       \
        begin(#t #kind "mqr");                                                                               \
        const int is_left = toupper(*side) == 'L', order = is_left ? *m : *n;                                \
        const struct on_device as = COPY_OF(a, order, *k, *lda), taus = COPY_OF(tau, *k, 1, 0);              \
        const struct on_device cs = COPY_OF(c, *m, *n, *ldc);                                                \
        require(hone_##t##kind##mqr(handle, is_left ? HONE_LEFT : HONE_RIGHT, operation_of(trans), *m, *n,   \
                                    *k, as.device, *lda, taus.device, cs.device, *ldc));                     \
        finish(as, NULL);                                                                                    \
        finish(taus, NULL);                                                                                  \
        finish(cs, c);                                                                                       \
    }                                                                                                        \
    void t##gels_(const char *trans, const int *m, const int *n, const int *nrhs, element_##t *a,            \
                  const int *lda, element_##t *b, const int *ldb, element_##t *work, const int *lwork,       \
                  int *info) {                                                                               \
        RETURN_IF_ASKED_FOR_WORKSPACE;                                                                       \
        const int spoils = begin(#t "gels"), longer = *m > *n ? *m : *n;                                     \
        const struct on_device as = COPY_OF(a, *m, *n, *lda), bs = COPY_OF(b, longer, *nrhs, *ldb);          \
        const struct on_device infos = upload_bytes(info, sizeof *info);                                     \
        require(hone_##t##gels(handle, operation_of(trans), *m, *n, *nrhs, as.device, *lda, bs.device, *ldb, \
                               infos.device));                                                               \
        finish(as, a);                                                                                       \
        finish(bs, b);                                                                                       \
        finish(infos, info);                                                                                 \
        if (spoils && bs.bytes > 0)                                                                          \
            *b *= 2;                                                                                         \
    }

QR(s, or)
QR(d, or)
QR(c, un)
QR(z, un)
