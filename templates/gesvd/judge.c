/* Judges a singular value decomposition: its values against LAPACK's, and its factors by their residual and
 * their orthogonality, in the Frobenius norm. Sums are in long double, whose range holds any square. */
#include "gesvd/judge/inputs.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>

enum { VECTORS, M, N, A, LDA, S, U, LDU, VH, LDVH, INFO };
enum { AS_IT_IS, ADJOINT = 2 };
enum { NOT_FINITE = 1 };

/* OpenBLAS installs no header for these. The last arguments are the lengths of the letters. */
void zgesvd_(const char *jobu, const char *jobvt, const blasint *m, const blasint *n, double complex *a,
             const blasint *lda, double *s, double complex *u, const blasint *ldu, double complex *vt,
             const blasint *ldvt, double complex *work, const blasint *lwork, double *rwork, blasint *info,
             size_t, size_t);
void zgesvj_(const char *joba, const char *jobu, const char *jobv, const blasint *m, const blasint *n,
             double complex *a, const blasint *lda, double *sva, const blasint *mv, double complex *v,
             const blasint *ldv, double complex *work, const blasint *lwork, double *rwork,
             const blasint *lrwork, blasint *info, size_t, size_t, size_t);

/* W = X diag(values) Y^H, where W is A, or A^H if A is wide. */
struct decomposition {
    struct matrix w, x, y, values;
    int64_t length, order;
    double unit; /* N eps */
};

static bool fill(const struct item *item, const union argument *arguments) {
    const struct matrix a = matrix_of(item, arguments[A], arguments[LDA], AS_IT_IS);
    return svd_fill(item, &a, arguments[M].scalar, arguments[N].scalar);
}

static long double square_of(long double complex z) {
    return creall(z) * creall(z) + cimagl(z) * cimagl(z);
}

static double value_of(const struct decomposition *svd, int64_t j) {
    return creal(matrix_get(&svd->values, j, 0));
}

/* Subnormal values have fewer digits, and count as this. */
static double smallest_normal(const struct decomposition *svd) {
    return svd->w.type.smallest / svd->w.type.epsilon;
}

static void pack(const struct matrix *matrix, int64_t rows, int64_t columns, double complex *packed) {
    for (int64_t j = 0; j < columns; j++)
        for (int64_t i = 0; i < rows; i++)
            packed[i + j * rows] = matrix_get(matrix, i, j);
}

/* `room` has 3 length + 2 order numbers beyond W, and `values` 5 order + 6 beyond them. */
static bool call_lapack(const struct decomposition *svd, bool by_jacobi, double complex *room,
                        double *values) {
    const blasint m = (blasint)svd->length, n = (blasint)svd->order, one = 1;
    const blasint work = 3 * m + 2 * n, real_work = 5 * n + 6;
    double complex unused = 0;
    blasint info = 0;
    pack(&svd->w, m, n, room + work);
    if (!by_jacobi) {
        zgesvd_("N", "N", &m, &n, room + work, &m, values, &unused, &one, &unused, &one, room, &work,
                values + n, &info, 1, 1);
        return info == 0;
    }
    zgesvj_("G", "U", "N", &m, &n, room + work, &m, values, &one, &unused, &one, room, &work, values + n,
            &real_work, &info, 1, 1, 1);
    for (blasint j = 0; j < n; j++)
        values[j] *= values[n]; /* their common factor */
    return info == 0;
}

/* Only LAPACK's QR iteration takes any rank. But it loses the small values of scaled columns, and may be off
 * by 50 eps in a tight cluster, so LAPACK's Jacobi has the last word on those and on well-conditioned
 * matrices. */
static bool find_values(const struct decomposition *svd, bool is_relative, double complex *room,
                        double *values) {
    if (!call_lapack(svd, false, room, values))
        return false;
    const bool is_well_conditioned = values[svd->order - 1] > fmax(values[0] / 8, smallest_normal(svd));
    return !(is_relative || is_well_conditioned) || call_lapack(svd, true, room, values);
}

static void judge_values(const struct decomposition *svd, const double *wanted, bool is_relative,
                         struct finding *finding) {
    for (int64_t j = 0; j < svd->order; j++) {
        const double value = value_of(svd, j), error = fabs(value - wanted[j]);
        if (!(value >= (j + 1 < svd->order ? value_of(svd, j + 1) : 0)))
            REJECT(finding, "inaccurate", "singular value %d is negative or out of order", (int)j + 1);
        finding_bound(finding, "a singular value, over the largest",
                      error / (wanted[0] + smallest_normal(svd)), 8 * svd->unit);
        if (is_relative)
            finding_bound(finding, "a singular value, over itself", error / wanted[j], 32 * svd->unit);
        if (wanted[0] == 0 && value != 0)
            REJECT(finding, "inaccurate", "a matrix of zeros has the singular value %g", value);
    }
}

/* |X^H X - I| */
static double skew_of(const double complex *x, int64_t rows, int64_t columns) {
    long double squares = 0;
    for (int64_t j = 0; j < columns; j++)
        for (int64_t other = 0; other <= j; other++) {
            long double complex excess = other == j ? -1 : 0;
            for (int64_t i = 0; i < rows; i++)
                excess += (long double complex)conj(x[i + other * rows]) * x[i + j * rows];
            squares += (other == j ? 1 : 2) * square_of(excess);
        }
    return (double)sqrtl(squares);
}

static void judge_factors(const struct decomposition *svd, double complex *room, struct finding *finding) {
    const int64_t length = svd->length, order = svd->order;
    double complex *const x = room, *const y = room + length * order;
    pack(&svd->x, length, order, x);
    pack(&svd->y, order, order, y);
    finding_bound(finding, "the long vectors' orthogonality", skew_of(x, length, order), 8 * svd->unit);
    finding_bound(finding, "the short vectors' orthogonality", skew_of(y, order, order), 8 * svd->unit);
    long double of_residual = 0, of_w = order * square_of(smallest_normal(svd));
    for (int64_t j = 0; j < order; j++)
        for (int64_t i = 0; i < length; i++) {
            long double complex residual = matrix_get(&svd->w, i, j);
            of_w += square_of(residual);
            for (int64_t k = 0; k < order; k++)
                residual -= (long double)value_of(svd, k) * x[i + k * length] * conj(y[j + k * order]);
            of_residual += square_of(residual);
        }
    finding_bound(finding, "residual", (double)sqrtl(of_residual / of_w), 4 * svd->unit);
}

static struct decomposition decomposition_of(const struct item *item, const union argument *before,
                                             const union argument *after) {
    const int64_t m = before[M].scalar, n = before[N].scalar;
    const bool is_wide = m < n;
    const struct matrix u = matrix_of(item, after[U], after[LDU], AS_IT_IS),
                        v = matrix_of(item, after[VH], after[LDVH], ADJOINT);
    const struct element_type real_type = element_type(u.type.epsilon > 1e-10 ? "s" : "d");
    return (struct decomposition){.w = matrix_of(item, before[A], before[LDA], is_wide ? ADJOINT : AS_IT_IS),
                                  .x = is_wide ? v : u,
                                  .y = is_wide ? u : v,
                                  .values = {.type = real_type, .start = after[S].pointer},
                                  .length = is_wide ? n : m,
                                  .order = is_wide ? m : n,
                                  .unit = fmax(fmax((double)m, (double)n), 4) * u.type.epsilon};
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct decomposition svd = decomposition_of(item, before, after);
    const int info = *(const int *)after[INFO].pointer;
    const int wanted_info = matrix_is_finite(&svd.w, svd.length, svd.order) ? 0 : NOT_FINITE;
    if (info != wanted_info)
        REJECT(finding, "inaccurate", "info is %d, not %d", info, wanted_info);
    if (info == NOT_FINITE && !isnan(value_of(&svd, 0)))
        REJECT(finding, "inaccurate", "a matrix that is not finite has a singular value");
    if (info != 0 || wanted_info != 0)
        return;
    const bool is_relative = svd_has_scaled_columns(item, before[M].scalar, before[N].scalar);
    double complex *room = calloc((size_t)((svd.length + svd.order) * (svd.order + 3)), sizeof *room);
    double *wanted = calloc((size_t)(6 * svd.order + 6), sizeof *wanted);
    if (!room || !wanted || !find_values(&svd, is_relative, room, wanted)) {
        REJECT(finding, "skipped", "the host has no memory left for the reference, or LAPACK failed");
    } else {
        judge_values(&svd, wanted, is_relative, finding);
        if (before[VECTORS].scalar)
            judge_factors(&svd, room, finding);
    }
    free(room);
    free(wanted);
}

const struct judge JUDGE = {"vectors m n a lda s u ldu vh ldvh info", .fill = fill, .judge = judge};
