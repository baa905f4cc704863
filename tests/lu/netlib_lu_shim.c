/* Sends LAPACK's getrf, getrs, gesv and getri to hone. */
#include "../unit/shim.h"

#include <ctype.h>

/* As in the test programs. */
enum { MOST_PIVOTS = 132 };

/* The operands of one call, on the device. Those that it lacks are empty. */
struct operands {
    struct on_device a, b, pivots, info;
    int pivot_count;
};

static size_t extent_of(int rows, int columns, int leading) {
    return rows > 0 && columns > 0 ? (size_t)(columns - 1) * (size_t)leading + (size_t)rows : 0;
}

/* `ipiv` is NULL if it is an output. */
static struct operands send(const void *a, size_t a_bytes, const void *b, size_t b_bytes, const int *ipiv,
                            int pivot_count) {
    int64_t wide[MOST_PIVOTS] = {0};
    require(pivot_count <= MOST_PIVOTS ? HONE_SUCCESS : HONE_INVALID_SIZE);
    for (int k = 0; ipiv && k < pivot_count; k++)
        wide[k] = ipiv[k];
    return (struct operands){upload_bytes(a, a_bytes), upload_bytes(b, b_bytes),
                             upload_bytes(wide, (size_t)pivot_count * sizeof *wide),
                             upload_bytes(&(int){-1}, sizeof(int)), pivot_count};
}

/* Each is NULL unless the call has written it. */
static void receive(struct operands sent, void *a, void *b, int *ipiv, int *info) {
    int64_t wide[MOST_PIVOTS];
    finish(sent.a, a);
    finish(sent.b, b);
    finish(sent.pivots, wide);
    finish(sent.info, info);
    for (int k = 0; ipiv && k < sent.pivot_count; k++)
        ipiv[k] = (int)wide[k];
}

static hone_operation operation_of(const char *trans) {
    const int letter = toupper(*trans);
    return letter == 'N' ? HONE_NO_TRANSPOSE : letter == 'T' ? HONE_TRANSPOSE : HONE_CONJUGATE_TRANSPOSE;
}

#define SIZED(matrix, rows, columns) matrix, extent_of(*(rows), *(columns), *ld##matrix) * sizeof *(matrix)

#define LU_ROUTINES(t)                                                                                       \
    void t##getrf_(const int *m, const int *n, element_##t *a, const int *lda, int *ipiv, int *info) {       \
        begin(#t "getrf");                                                                                   \
        const struct operands on = send(SIZED(a, m, n), NULL, 0, NULL, *m < *n ? *m : *n);                   \
        require(hone_##t##getrf(handle, *m, *n, on.a.device, *lda, on.pivots.device, on.info.device));       \
        receive(on, a, NULL, ipiv, info);                                                                    \
    }                                                                                                        \
    void t##getrs_(const char *trans, const int *n, const int *nrhs, const element_##t *a, const int *lda,   \
                   const int *ipiv, element_##t *b, const int *ldb, int *info) {                             \
        begin(#t "getrs");                                                                                   \
        const struct operands on = send(SIZED(a, n, n), SIZED(b, n, nrhs), ipiv, *n);                        \
        require(hone_##t##getrs(handle, operation_of(trans), *n, *nrhs, on.a.device, *lda, on.pivots.device, \
                                on.b.device, *ldb));                                                         \
        receive(on, NULL, b, NULL, NULL);                                                                    \
        *info = 0;                                                                                           \
    }                                                                                                        \
    void t##gesv_(const int *n, const int *nrhs, element_##t *a, const int *lda, int *ipiv, element_##t *b,  \
                  const int *ldb, int *info) {                                                               \
        const int spoils = begin(#t "gesv");                                                                 \
        const struct operands on = send(SIZED(a, n, n), SIZED(b, n, nrhs), NULL, *n);                        \
        require(hone_##t##gesv(handle, *n, *nrhs, on.a.device, *lda, on.pivots.device, on.b.device, *ldb,    \
                               on.info.device));                                                             \
        receive(on, a, b, ipiv, info);                                                                       \
        if (spoils && on.b.bytes > 0)                                                                        \
            *b *= 2;                                                                                         \
    }                                                                                                        \
    void t##getri_(const int *n, element_##t *a, const int *lda, const int *ipiv, element_##t *work,         \
                   const int *lwork, int *info) {                                                            \
        *work = 1;                                                                                           \
        *info = 0;                                                                                           \
        if (*lwork == -1)                                                                                    \
            return;                                                                                          \
        begin(#t "getri");                                                                                   \
        const struct operands on = send(SIZED(a, n, n), NULL, 0, ipiv, *n);                                  \
        require(hone_##t##getri(handle, *n, on.a.device, *lda, on.pivots.device, on.info.device));           \
        receive(on, a, NULL, NULL, info);                                                                    \
    }

LU_ROUTINES(s)
LU_ROUTINES(d)
LU_ROUTINES(c)
LU_ROUTINES(z)
