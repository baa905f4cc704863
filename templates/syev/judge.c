/* Judges eigenvalues against LAPACK's, and eigenvectors by their residuals and their orthogonality. It works
 * in double complex, on a copy that is scaled by a power of two. The triangle that is not given keeps its
 * poison. */
#include "syev/judge/inputs.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void zheev_(const char *jobz, const char *uplo, const blasint *n, double complex *a, const blasint *lda,
            double *w, double complex *work, const blasint *lwork, double *rwork, blasint *info, size_t,
            size_t);

enum { VECTORS, UPPER, N, A, LDA, W, INFO };

/* Its lower triangle is the one that the call gives. */
static struct matrix given_matrix(const struct item *item, const union argument *arguments) {
    return matrix_of(item, arguments[A], arguments[LDA], arguments[UPPER].scalar ? 2 : 0);
}

static bool fill(const struct item *item, const union argument *arguments) {
    const int64_t n = arguments[N].scalar;
    const struct matrix a = given_matrix(item, arguments);
    double complex *dense = calloc((size_t)(n * (n + 2)), sizeof *dense);
    const bool is_made = dense && syev_make_input(item, n, dense);
    for (int64_t j = 0; is_made && j < n; j++) {
        matrix_set(&a, j, j, element_from_parts(creal(dense[j + j * n]), NAN)); /* which must be ignored */
        for (int64_t i = j + 1; i < n; i++)
            matrix_set(&a, i, j, dense[i + j * n]);
    }
    free(dense);
    return is_made;
}

/* One item, with A and the values divided by 2^exponent. */
struct problem {
    blasint n;
    int exponent;
    double unit;                    /* N eps, in which the bounds are given */
    double norm;                    /* of A; a subnormal one counts as the smallest normal number */
    double complex *a, *z, *result; /* n x n, and the last has two more columns */
    double *values, *reference;     /* the last has room for 4 n */
};

/* False if the matrix is not finite. */
static bool read_input(struct problem *problem, const struct matrix *given) {
    const int64_t n = problem->n;
    double largest = given->type.smallest;
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = j; i < n; i++) {
            const double complex entry = i == j ? creal(matrix_get(given, i, j)) : matrix_get(given, i, j);
            if (!isfinite(creal(entry)) || !isfinite(cimag(entry)))
                return false;
            problem->a[i + j * n] = entry;
            largest = fmax(largest, fmax(fabs(creal(entry)), fabs(cimag(entry))));
        }
    problem->exponent = ilogb(largest);
    for (double complex *entry = problem->a; entry < problem->a + n * n; entry++)
        *entry = element_from_parts(ldexp(creal(*entry), -problem->exponent),
                                    ldexp(cimag(*entry), -problem->exponent));
    return true;
}

static void judge_values(struct problem *problem, struct element_type type, const void *w,
                         struct finding *finding) {
    const blasint n = problem->n, room = 2 * n;
    const size_t entries = (size_t)n * (size_t)n;
    blasint info;
    memcpy(problem->result, problem->a, entries * sizeof *problem->a);
    zheev_("N", "L", &n, problem->result, &n, problem->reference, problem->result + entries, &room,
           problem->reference + n, &info, 1, 1);
    if (info != 0)
        REJECT(finding, "skipped", "LAPACK did not converge");
    problem->norm = fmax(fmax(-problem->reference[0], problem->reference[n - 1]),
                         ldexp(type.smallest / type.epsilon, -problem->exponent));
    for (blasint j = 0; j < n; j++) {
        problem->values[j] = ldexp(creal(element_get(element_real_type(type), w, j)), -problem->exponent);
        if (j > 0 && problem->values[j] < problem->values[j - 1])
            REJECT(finding, "inaccurate", "value %d is below the one before it", (int)j + 1);
        finding_bound(finding, "a value's error",
                      fabs(problem->values[j] - problem->reference[j]) / problem->norm, 8 * problem->unit);
    }
}

static void bound_columns(const struct problem *problem, const char *measure, double scale, double units,
                          struct finding *finding) {
    for (int64_t j = 0; j < problem->n; j++) {
        double squares = 0;
        for (const double complex *entry = problem->result + j * problem->n;
             entry < problem->result + (j + 1) * problem->n; entry++)
            squares += creal(*entry) * creal(*entry) + cimag(*entry) * cimag(*entry);
        finding_bound(finding, measure, sqrt(squares) / scale, units * problem->unit);
    }
}

static void judge_vectors(const struct problem *problem, const struct matrix *vectors,
                          struct finding *finding) {
    const blasint n = problem->n;
    const double complex one = 1, minus_one = -1;
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < n; i++) {
            problem->z[i + j * n] = matrix_get(vectors, i, j);
            problem->result[i + j * n] = problem->z[i + j * n] * problem->values[j];
        }
    cblas_zhemm(CblasColMajor, CblasLeft, CblasLower, n, n, &one, problem->a, n, problem->z, n, &minus_one,
                problem->result, n);
    bound_columns(problem, "residual", problem->norm, 4, finding);
    for (int64_t at = 0; at < (int64_t)n * n; at++)
        problem->result[at] = at % n == at / n;
    cblas_zgemm(CblasColMajor, CblasConjTrans, CblasNoTrans, n, n, n, &one, problem->z, n, problem->z, n,
                &minus_one, problem->result, n);
    bound_columns(problem, "orthogonality", 1, 8, finding);
}

static bool is_unchanged(const struct matrix *before, const struct matrix *after, int64_t n) {
    const int64_t bytes = before->type.bytes;
    for (int64_t j = 0; j < n; j++)
        if (memcmp((const char *)before->start + j * before->leading * bytes,
                   (const char *)after->start + j * after->leading * bytes, (size_t)(n * bytes)) != 0)
            return false;
    return true;
}

static void judge_problem(const struct item *item, struct problem *problem, const union argument *before,
                          const union argument *after, struct finding *finding) {
    const struct matrix given = given_matrix(item, before), output = matrix_of(item, after[A], after[LDA], 0);
    const bool is_finite = read_input(problem, &given);
    const int info = *(const int *)after[INFO].pointer;
    if (info != !is_finite)
        REJECT(finding, "inaccurate", "info is %d for a matrix that is %sfinite", info,
               is_finite ? "" : "not ");
    if (!before[VECTORS].scalar && !is_unchanged(&given, &output, problem->n))
        REJECT(finding, "input_changed", "a call without vectors wrote A");
    if (!is_finite)
        return;
    judge_values(problem, given.type, after[W].pointer, finding);
    if (before[VECTORS].scalar)
        judge_vectors(problem, &output, finding);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const size_t n = (size_t)before[N].scalar;
    double complex *matrices = calloc(n * (3 * n + 2), sizeof *matrices);
    double *values = calloc(5 * n, sizeof *values);
    if (matrices && values) {
        struct problem problem = {.n = (blasint)n,
                                  .unit = fmax((double)n, 4) * element_type(item->type).epsilon,
                                  .a = matrices,
                                  .z = matrices + n * n,
                                  .result = matrices + 2 * n * n,
                                  .values = values,
                                  .reference = values + n};
        judge_problem(item, &problem, before, after, finding);
    } else {
        REJECT(finding, "skipped", "the host has no memory left for the reference");
    }
    free(matrices);
    free(values);
}

const struct judge JUDGE = {"vectors upper n a lda w info", .fill = fill, .judge = judge};
