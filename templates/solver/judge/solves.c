/* Gives potrs and sytrs the factors of LAPACK, and judges their solutions in double complex. */
#include "lapack.h"
#include "square.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UPPER, N, NRHS, A, LDA, STRIDE_A, B, LDB, IPIV, STRIDE_IPIV };

/* The matrices have no padding. */
struct system {
    struct item of_matrix; /* with a stride of 0, every item has the first kind's */
    struct square square;
    const struct square_input *input;
    bool has_pivots, are_pivots_wild;
    const char *uplo;
    blasint n, nrhs;
    struct triangle triangle;
    double complex *matrix, *factor, *b, *x;
    blasint *pivots;
};

/* Expands the input. Returns false if there is no such input or no memory; otherwise `matrix` is to be freed.
 */
static bool open_system(struct system *system, const struct item *item, const union argument *arguments,
                        struct finding *finding) {
    const int64_t n = arguments[N].scalar, nrhs = arguments[NRHS].scalar;
    *system = (struct system){
        .of_matrix = *item,
        .square = {&system->of_matrix, element_type(item->type), n},
        .has_pivots = strcmp(item->routine, "sytrs") == 0,
        .are_pivots_wild = strcmp(item->input, "wild_pivots") == 0,
        .uplo = arguments[UPPER].scalar ? "U" : "L",
        .n = (blasint)n,
        .nrhs = (blasint)nrhs,
        .triangle = {arguments[A].pointer, arguments[LDA].scalar, arguments[UPPER].scalar},
    };
    if (arguments[STRIDE_A].scalar == 0 || (system->has_pivots && arguments[STRIDE_IPIV].scalar == 0))
        system->of_matrix.kind = 0;
    system->input = system->has_pivots && !system->are_pivots_wild
                        ? symmetric_input_find(item->input)
                        : hermitian_input_find(system->are_pivots_wild ? "dominant" : item->input);
    system->matrix = system->input ? square_allocate(n * (2 * n + 2 * nrhs + 1), finding) : NULL;
    if (!system->matrix)
        return false;
    system->factor = system->matrix + n * n;
    system->b = system->factor + n * n;
    system->x = system->b + n * nrhs;
    system->pivots = (blasint *)(system->x + n * nrhs);
    square_expand(&system->square, system->input, !system->has_pivots, system->matrix);
    return true;
}

static double infinity_norm(const double complex *matrix, int64_t rows, int64_t columns) {
    long double norm = 0;
    for (int64_t i = 0; i < rows; i++) {
        long double sum = 0;
        for (int64_t j = 0; j < columns; j++)
            sum += sqrtl(squared(matrix[i + j * rows]));
        norm = larger_or_nan(norm, sum);
    }
    return (double)norm;
}

/* Out of range on either side, unpaired, or pointing the wrong way. */
static int64_t wild_pivot(const struct square *matrix, int64_t k) {
    const int64_t n = matrix->n, any = (int64_t)(square_random(matrix, k, 0, 3) * (double)(n + 1));
    const int64_t choices[] = {0,  n + 1, -n - 1, INT64_MIN, INT64_MAX, (INT64_C(1) << 32) + 1,
                               -1, -n,    any,    any,       any};
    const size_t count = sizeof choices / sizeof *choices;
    return choices[(size_t)(fabs(square_random(matrix, k, 1, 3)) * (double)count) % count];
}

static bool fill(const struct item *item, const union argument *arguments) {
    struct system system;
    if (!open_system(&system, item, arguments, &(struct finding){0}))
        return false;
    const blasint n = system.n, room = n * n;
    const double scale = infinity_norm(system.matrix, n, n);
    blasint info;
    if (system.has_pivots)
        zsytrf_(system.uplo, &n, system.matrix, &n, system.pivots, system.factor, &room, &info, 1);
    else
        zpotrf_(system.uplo, &n, system.matrix, &n, &info, 1);
    triangle_write(&system.square, system.triangle, system.matrix);
    for (int64_t k = 0; system.has_pivots && k < n; k++)
        ((int64_t *)arguments[IPIV].pointer)[k] =
            system.are_pivots_wild ? wild_pivot(&system.square, k) : system.pivots[k];
    for (int64_t j = 0; j < system.nrhs; j++)
        for (int64_t i = 0; i < n; i++)
            element_set(system.square.type, arguments[B].pointer, i + j * arguments[LDB].scalar,
                        scale * square_random_entry(&(struct square){item, system.square.type, n}, i, n + j));
    free(system.matrix);
    return true;
}

static void read_sides(const struct system *system, const union argument *arguments, double complex *to) {
    for (int64_t j = 0; j < system->nrhs; j++)
        for (int64_t i = 0; i < system->n; i++)
            to[i + j * system->n] =
                element_get(system->square.type, arguments[B].pointer, i + j * arguments[LDB].scalar);
}

/* The worst column's |b - A x| / (|A| |x| + |b|). It replaces b. */
static double backward_error(const struct system *system) {
    const blasint n = system->n;
    const long double norm = infinity_norm(system->matrix, n, n);
    long double worst = 0;
    for (int64_t j = 0; j < system->nrhs; j++) {
        double complex *b = system->b + j * n, *x = system->x + j * n;
        const long double scale = norm * infinity_norm(x, n, 1) + infinity_norm(b, n, 1);
        cblas_zgemv(CblasColMajor, CblasNoTrans, n, n, &(double complex){-1}, system->matrix, n, x, 1,
                    &(double complex){1}, b, 1);
        worst = larger_or_nan(worst, infinity_norm(b, n, 1) / scale);
    }
    return (double)worst;
}

/* The worst column's relative distance from what LAPACK makes of the same factor. It replaces b and x. */
static double forward_error(const struct system *system, const union argument *before) {
    const blasint n = system->n;
    blasint info;
    triangle_read(&system->square, system->triangle, system->factor);
    for (int64_t k = 0; system->has_pivots && k < n; k++)
        system->pivots[k] = (blasint)((const int64_t *)before[IPIV].pointer)[k];
    if (system->has_pivots)
        zsytrs_(system->uplo, &n, &system->nrhs, system->factor, &n, system->pivots, system->b, &n, &info, 1);
    else
        zpotrs_(system->uplo, &n, &system->nrhs, system->factor, &n, system->b, &n, &info, 1);
    long double worst = 0;
    for (int64_t j = 0; j < system->nrhs; j++) {
        double complex *reference = system->b + j * n, *x = system->x + j * n;
        for (int64_t i = 0; i < n; i++)
            x[i] -= reference[i];
        worst = larger_or_nan(worst, infinity_norm(x, n, 1) / infinity_norm(reference, n, 1));
    }
    return (double)worst;
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    struct system system;
    if (!open_system(&system, item, before, finding))
        return;
    const double n = system.n, epsilon = system.square.type.epsilon;
    read_sides(&system, after, system.x);
    read_sides(&system, before, system.b);
    if (!system.are_pivots_wild)
        finding_bound(finding, "backward error", backward_error(&system), 4 * fmax(n, 4) * epsilon);
    else if (isnan(infinity_norm(system.x, system.n, system.nrhs)))
        REJECT(finding, "out_of_bounds", "a pivot led to a read of the padding or the other triangle");
    if (!system.are_pivots_wild && system.input->is_dominant && n >= 16) {
        read_sides(&system, before, system.b);
        finding_bound(finding, "forward error", forward_error(&system, before), n * epsilon);
    }
    free(system.matrix);
}

const struct judge JUDGE = {"upper n nrhs a lda stride_a b ldb ipiv? stride_ipiv?", .fill = fill,
                            .judge = judge};
