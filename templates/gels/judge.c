/* Judges each solution of M x = b, where M is op(A), by its residual in long double. If A is well
 * conditioned, the solution and the factor must also be those of LAPACK, which alone shows a least norm. */
#include "qr/judge/reflectors.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>

void zgels_(const char *trans, const blasint *m, const blasint *n, const blasint *nrhs, double complex *a,
            const blasint *lda, double complex *b, const blasint *ldb, double complex *work,
            const blasint *lwork, blasint *info, size_t);

enum { TRANS, M, N, NRHS, A, LDA, B, LDB, INFO };

enum { TRANSPOSED = 1, LAPACK_PANEL = 32 };

/* About the size of the largest entries of a well-conditioned A. */
static const double DIAGONAL = 2.5;

struct system {
    struct matrix a, op_a, b;
    int64_t m, n, rows, columns, longer, sides, operation;
};

static struct system system_of(const struct item *item, const union argument *arguments) {
    const int64_t m = arguments[M].scalar, n = arguments[N].scalar, operation = arguments[TRANS].scalar;
    return (struct system){.a = matrix_of(item, arguments[A], arguments[LDA], 0),
                           .op_a = matrix_of(item, arguments[A], arguments[LDA], operation),
                           .b = matrix_of(item, arguments[B], arguments[LDB], 0),
                           .m = m,
                           .n = n,
                           .rows = operation ? n : m,
                           .columns = operation ? m : n,
                           .longer = m > n ? m : n,
                           .sides = arguments[NRHS].scalar,
                           .operation = operation};
}

/* In every third of the mixed items one column of a tall A is zero, or one row of a wide A. */
static int64_t expected_info(const struct item *item, const struct system *system) {
    const int64_t order = system->m + system->n - system->longer;
    return input_is(item, "mixed") && item->kind % 3 == 1 ? order - (int64_t)item->kind / 3 % order : 0;
}

/* The diagonal keeps the condition number below about 5, unless the input is graded. The rows of B that hold
 * no right-hand side keep the gate's poison. */
static bool fill(const struct item *item, const union argument *arguments) {
    const struct system system = system_of(item, arguments);
    const double scale = input_is(item, "huge")   ? system.a.type.largest * 0x1p-12
                         : input_is(item, "tiny") ? system.a.type.smallest / system.a.type.epsilon * 0x1p30
                                                  : 1;
    for (int64_t j = 0; j < system.n; j++)
        for (int64_t i = 0; i < system.m; i++) {
            const double complex random = random_entry(item, 0, i, j);
            const double complex entry =
                input_is(item, "graded")
                    ? random * grade(system.m < system.n ? i : j, 6)
                    : random / sqrt((double)system.longer) + (i == j ? copysign(DIAGONAL, creal(random)) : 0);
            const bool is_zero = (system.m < system.n ? i : j) + 1 == expected_info(item, &system);
            matrix_set(&system.a, i, j, is_zero ? 0 : scale * entry);
        }
    for (int64_t j = 0; j < system.sides; j++)
        for (int64_t i = 0; i < system.rows; i++)
            matrix_set(&system.b, i, j, scale * random_entry(item, 1, i, j));
    if (qr_is_spoiled(item))
        matrix_set(&system.a, 0, 0, NAN);
    return qr_knows_input(item);
}

static long double norm_of_part(const struct matrix *matrix, int64_t column, int64_t top, int64_t past) {
    long double norm = 0;
    for (int64_t i = top; i < past; i++)
        norm = hypotl(norm, cabs(matrix_get(matrix, i, column)));
    return norm;
}

static void judge_residuals(const struct system *system, const struct matrix *x, wide *residual,
                            struct finding *finding) {
    const double bound = 4 * qr_unit(x->type, system->m, system->n);
    long double of_a = 0;
    for (int64_t j = 0; j < system->n; j++)
        of_a = hypotl(of_a, norm_of_part(&system->a, j, 0, system->m));
    for (int64_t side = 0; side < system->sides; side++) {
        for (int64_t i = 0; i < system->rows; i++) {
            residual[i] = matrix_get(&system->b, i, side);
            for (int64_t j = 0; j < system->columns; j++)
                residual[i] -= (wide)matrix_get(&system->op_a, i, j) * matrix_get(x, j, side);
        }
        const long double scale = of_a * norm_of_part(x, side, 0, system->columns) +
                                  norm_of_part(&system->b, side, 0, system->rows);
        const long double below = norm_of_part(x, side, system->columns, system->longer);
        finding_bound(finding, "backward error",
                      (double)(fabsl(qr_norm(residual, system->rows) - below) / scale), bound);
        for (int64_t j = 0; j < system->columns; j++) {
            wide sum = 0;
            for (int64_t i = 0; i < system->rows; i++)
                sum += conj(matrix_get(&system->op_a, i, j)) * residual[i];
            finding_bound(finding, "residual of the normal equations", (double)(cabsl(sum) / of_a / scale),
                          bound);
        }
    }
}

/* The largest distance of an entry, in units of the entries that `fill` writes. */
static double distance_from(const double complex *reference, int64_t leading, const struct matrix *matrix,
                            int64_t rows, int64_t columns) {
    double worst = matrix_is_finite(matrix, rows, columns) ? 0 : INFINITY;
    for (int64_t j = 0; j < columns; j++)
        for (int64_t i = 0; i < rows; i++)
            worst = fmax(worst, cabs(reference[i + j * leading] - matrix_get(matrix, i, j)));
    return worst;
}

/* LAPACK has no plain transpose in a complex type, so it gets the conjugate of that system. */
static void compare_with_lapack(struct system system, struct system result, struct finding *finding) {
    const blasint m = (blasint)system.m, n = (blasint)system.n, sides = (blasint)system.sides;
    const blasint longer = (blasint)system.longer, room = (longer + sides) * (LAPACK_PANEL + 1);
    double complex *a = calloc((size_t)(system.m * n + system.longer * sides + room), sizeof *a);
    if (!a) {
        REJECT(finding, "skipped", "the host has no memory left for the reference");
        return;
    }
    double complex *b = a + system.m * n;
    blasint info = 0;
    system.b.is_conjugated = result.b.is_conjugated = system.operation == TRANSPOSED;
    for (int64_t at = 0; at < system.m * n; at++)
        a[at] = matrix_get(&system.a, at % m, at / m);
    for (int64_t j = 0; j < sides; j++)
        for (int64_t i = 0; i < system.rows; i++)
            b[i + j * longer] = matrix_get(&system.b, i, j);
    zgels_(system.operation ? "C" : "N", &m, &n, &sides, a, &m, b, &longer, b + system.longer * sides, &room,
           &info, 1);
    const double bound = 4 * qr_unit(system.a.type, m, n);
    finding_bound(finding, "forward error", distance_from(b, longer, &result.b, system.columns, sides),
                  bound);
    finding_bound(finding, "distance from LAPACK's factor", distance_from(a, m, &result.a, m, n) / DIAGONAL,
                  bound);
    free(a);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct system system = system_of(item, before), result = system_of(item, after);
    const int info = *(const int *)after[INFO].pointer, expected = (int)expected_info(item, &system);
    if (info != expected)
        REJECT(finding, "inaccurate", "info is %d; it should be %d", info, expected);
    wide *residual = expected || qr_is_spoiled(item) ? NULL : qr_allocate(system.rows, finding);
    if (!residual)
        return;
    judge_residuals(&system, &result.b, residual, finding);
    free(residual);
    if (input_is(item, "uniform") || input_is(item, "mixed"))
        compare_with_lapack(system, result, finding);
}

const struct judge JUDGE = {"trans m n nrhs a lda b ldb info", .fill = fill, .judge = judge};
