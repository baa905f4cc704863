/* Judges a Bunch-Kaufman factorisation by multiplying it out, and its pivots against LAPACK's. */
#include "solver/judge/lapack.h"
#include "solver/judge/square.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UPPER, N, A, LDA, IPIV, INFO };

static struct triangle triangle_of(const union argument *arguments) {
    return (struct triangle){arguments[A].pointer, arguments[LDA].scalar, arguments[UPPER].scalar};
}

static bool fill(const struct item *item, const union argument *arguments) {
    const struct square_input *input = symmetric_input_find(item->input);
    const struct square matrix = {item, element_type(item->type), arguments[N].scalar};
    const struct triangle to = triangle_of(arguments);
    for (int64_t j = 0; input && j < matrix.n; j++)
        for (int64_t i = j; i < matrix.n; i++)
            element_set(matrix.type, to.a, to.upper ? j + i * to.lda : i + j * to.lda,
                        input->entry(&matrix, i, j));
    return input != NULL;
}

/* n x n matrices. With rows and columns counted from the last, an upper factor is a lower one. */
struct factorisation {
    int64_t n;
    bool upper;
    const int64_t *ipiv;
    double complex *input, *factor, *l, *ld;
};

static int64_t as_stored(const struct factorisation *work, int64_t i) {
    return work->upper ? work->n - 1 - i : i;
}

static double complex *at(const struct factorisation *work, double complex *matrix, int64_t i, int64_t j) {
    return &matrix[as_stored(work, i) + as_stored(work, j) * work->n];
}

static void swap_rows(const struct factorisation *work, double complex *matrix, int64_t i, int64_t other) {
    const blasint n = (blasint)work->n;
    cblas_zswap(n, &matrix[as_stored(work, i)], n, &matrix[as_stored(work, other)], n);
}

/* Applies a pivot's interchange to the input and to the columns before it, then adds its own to L and L D. */
static void take_pivot(const struct factorisation *work, int64_t k, int64_t last, int64_t partner) {
    const int64_t n = work->n;
    swap_rows(work, work->l, last, partner);
    swap_rows(work, work->ld, last, partner);
    swap_rows(work, work->input, last, partner);
    cblas_zswap((blasint)n, &work->input[as_stored(work, last) * n], 1,
                &work->input[as_stored(work, partner) * n], 1);
    for (int64_t i = k; i < n; i++)
        for (int64_t c = k; c <= last; c++) {
            const double complex entry = i > last ? *at(work, work->factor, i, c) : i == c;
            *at(work, work->l, i, c) = entry;
            for (int64_t j = k; j <= last; j++)
                *at(work, work->ld, i, j) += entry * *at(work, work->factor, c > j ? c : j, c > j ? j : c);
        }
}

/* Returns the info that goes with this factor. */
static int64_t unpack(const struct factorisation *work, struct finding *finding) {
    int64_t info = 0;
    for (int64_t k = 0, last; k < work->n; k = last + 1) {
        const int64_t pivot = work->ipiv[as_stored(work, k)];
        const bool in_range = pivot != 0 && pivot >= -work->n && pivot <= work->n;
        const int64_t partner = in_range ? as_stored(work, imaxabs(pivot) - 1) : -1;
        last = k + (pivot < 0);
        if (partner < last || work->ipiv[as_stored(work, last)] != pivot) {
            REJECT(finding, "inaccurate", "pivot %" PRId64 " is %" PRId64 ", which is not LAPACK's form",
                   as_stored(work, k) + 1, pivot);
            break;
        }
        if (!info && last == k && !(cabs(*at(work, work->factor, k, k)) > 0))
            info = as_stored(work, k) + 1;
        take_pivot(work, k, last, partner);
    }
    return info;
}

static long double squared_norm(const struct factorisation *work) {
    long double sum = 0;
    for (int64_t i = 0; i < work->n * work->n; i++)
        sum += squared(work->input[i]);
    return sum;
}

/* |P A P^T - L D L^T| / |A|, in the Frobenius norm. It replaces the input. */
static double residual(const struct factorisation *work, long double norm) {
    const blasint n = (blasint)work->n;
    cblas_zgemm(CblasColMajor, CblasNoTrans, CblasTrans, n, n, n, &(double complex){-1}, work->ld, n, work->l,
                n, &(double complex){1}, work->input, n);
    const long double difference = squared_norm(work);
    return difference == 0 ? 0 : (double)sqrtl(difference / norm);
}

/* It borrows L, L D and the factor, and leaves the first two zero. */
static void compare_pivots(const struct factorisation *work, struct finding *finding) {
    const blasint n = (blasint)work->n, room = n * n;
    blasint *pivots = (blasint *)work->factor, info;
    memcpy(work->l, work->input, (size_t)room * sizeof *work->l);
    zsytrf_(work->upper ? "U" : "L", &n, work->l, &n, pivots, work->ld, &room, &info, 1);
    for (int64_t k = 0; k < n; k++)
        if (work->ipiv[as_stored(work, k)] != pivots[as_stored(work, k)])
            REJECT(finding, "inaccurate", "pivot %" PRId64 " is %" PRId64 "; LAPACK's is %d",
                   as_stored(work, k) + 1, work->ipiv[as_stored(work, k)], (int)pivots[as_stored(work, k)]);
    memset(work->l, 0, (size_t)room * sizeof *work->l);
    memset(work->ld, 0, (size_t)room * sizeof *work->ld);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const int64_t n = before[N].scalar;
    const struct square matrix = {item, element_type(item->type), n};
    const struct square_input *input = symmetric_input_find(item->input);
    double complex *memory = square_allocate(4 * n * n, finding);
    if (!memory)
        return;
    const struct factorisation work = {n,
                                       before[UPPER].scalar,
                                       after[IPIV].pointer,
                                       memory,
                                       memory + n * n,
                                       memory + 2 * n * n,
                                       memory + 3 * n * n};
    triangle_check_other(&matrix, triangle_of(before), after[A].pointer, finding);
    square_expand(&matrix, input, false, work.input);
    const long double norm = squared_norm(&work);
    const bool has_nan = isnan(norm);
    /* In single precision, rounding may decide a close choice of pivot either way. */
    if (!has_nan && (input->is_dominant || !matrix.type.is_single))
        compare_pivots(&work, finding);
    triangle_read(&matrix, triangle_of(after), work.factor);
    const int64_t expected = unpack(&work, finding);
    const int info = *(const int *)after[INFO].pointer;
    if (info != expected)
        REJECT(finding, "inaccurate", "info is %d; it should be %d", info, (int)expected);
    if (has_nan && info == 0)
        REJECT(finding, "inaccurate", "info is 0 for a matrix with NaN");
    if (!has_nan)
        finding_bound(finding, "residual", residual(&work, norm),
                      4 * fmax((double)n, 4) * matrix.type.epsilon);
    free(memory);
}

const struct judge JUDGE = {"upper n a lda ipiv info", .fill = fill, .judge = judge};
