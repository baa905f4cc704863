/* Judges a Cholesky factor against LAPACK, in double complex whatever the type. */
#include "solver/judge/lapack.h"
#include "solver/judge/square.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UPPER, N, A, LDA, INFO };

/* On the larger matrices that are timed, the reference would take seconds for each candidate. */
enum { LARGEST_WITH_REFERENCE = 512 };

/* Where entry (i, j) of the lower triangle is kept; an upper triangle keeps its conjugate. */
static int64_t position(const union argument *arguments, int64_t i, int64_t j) {
    return arguments[UPPER].scalar ? j + i * arguments[LDA].scalar : i + j * arguments[LDA].scalar;
}

static double complex as_stored(const union argument *arguments, double complex value) {
    return arguments[UPPER].scalar ? conj(value) : value;
}

static double complex entry_of(struct element_type type, const union argument *arguments, int64_t i,
                               int64_t j) {
    return as_stored(arguments, element_get(type, arguments[A].pointer, position(arguments, i, j)));
}

/* Entry (i, j) of the lower triangle, in the order of memory: across it, a large matrix takes seconds. */
#define FOR_EACH_LOWER_ENTRY(i, j, n, upper)                                                                 \
    for (int64_t line = 0; line < (n); line++)                                                               \
        for (int64_t i = line, (j) = (upper) ? 0 : line; (upper) ? (j) <= line : (i) < (n);                  \
             (upper) ? (j)++ : (i)++)

/* One row stands apart from the others, so that its pivot is exact although it has few digits. */
static double complex subnormal_pivot(const struct square *matrix, int64_t i, int64_t j) {
    const int64_t row = square_chosen_row(matrix);
    if (i != row && j != row)
        return i == j ? 1.5 * (double)matrix->n + 2 : square_random_entry(matrix, i, j);
    return i != j ? 0 : matrix->type.is_single ? 0x1p-140 : 0x1p-1040;
}

static const struct square_input *input_named(const char *name) {
    static const struct square_input own = {"subnormal_pivot", subnormal_pivot, NULL, true};
    return strcmp(name, own.name) == 0 ? &own : hermitian_input_find(name);
}

static bool fill(const struct item *item, const union argument *arguments) {
    const struct square_input *input = input_named(item->input);
    const struct square matrix = {item, element_type(item->type), arguments[N].scalar};
    if (!input)
        return false;
    FOR_EACH_LOWER_ENTRY (i, j, matrix.n, arguments[UPPER].scalar)
        element_set(matrix.type, arguments[A].pointer, position(arguments, i, j),
                    as_stored(arguments, input->entry(&matrix, i, j)));
    return true;
}

/* Lower triangles of n x n matrices. Only the leading `order` rows and columns have a factor. */
struct factorisation {
    struct element_type type;
    int64_t n, order;
    double complex *input, *factor, *reference, *residual;
};

static void read_triangle(const struct factorisation *work, const union argument *arguments,
                          double complex *to) {
    for (int64_t j = 0; j < work->n; j++)
        for (int64_t i = j; i < work->n; i++)
            to[i + j * work->n] = entry_of(work->type, arguments, i, j);
}

/* OpenBLAS lets NaN through, so it gets only the rows above the first that is not finite. */
static int64_t reference_info(struct factorisation *work) {
    int64_t finite_rows = work->n;
    for (int64_t j = 0; j < work->n; j++)
        for (int64_t i = j; i < finite_rows; i++)
            if (!isfinite(creal(work->input[i + j * work->n])) ||
                !isfinite(cimag(work->input[i + j * work->n])))
                finite_rows = i;
    const blasint leading = (blasint)work->n;
    blasint order = (blasint)finite_rows, info = 0;
    memcpy(work->reference, work->input, (size_t)(work->n * work->n) * sizeof *work->input);
    zpotrf_("L", &order, work->reference, &leading, &info, 1);
    return info > 0 ? info : finite_rows < work->n ? finite_rows + 1 : 0;
}

/* The larger of |A - L L^H| / |A| in the Frobenius norm and its worst entry relative to sqrt(a_ii a_jj). The
 * second sees errors in small rows, which the first hides. */
static double residual(const struct factorisation *work) {
    const int64_t n = work->n;
    memcpy(work->residual, work->input, (size_t)(n * n) * sizeof *work->input);
    cblas_zherk(CblasColMajor, CblasLower, CblasNoTrans, (blasint)work->order, (blasint)work->order, -1,
                work->factor, (blasint)n, 1, work->residual, (blasint)n);
    long double difference = 0, norm = 0, worst_entry = 0;
    for (int64_t j = 0; j < work->order; j++)
        for (int64_t i = j; i < work->order; i++) {
            const long double entry = squared(work->residual[i + j * n]), copies = i == j ? 1 : 2;
            difference += copies * entry;
            norm += copies * squared(work->input[i + j * n]);
            worst_entry = larger_or_nan(worst_entry, entry / creal(work->input[i + i * n]) /
                                                         creal(work->input[j + j * n]));
        }
    return (double)sqrtl(larger_or_nan(worst_entry, difference / norm));
}

static double forward_error(const struct factorisation *work) {
    long double difference = 0, norm = 0;
    for (int64_t j = 0; j < work->n; j++)
        for (int64_t i = j; i < work->n; i++) {
            difference += squared(work->factor[i + j * work->n] - work->reference[i + j * work->n]);
            norm += squared(work->reference[i + j * work->n]);
        }
    return (double)sqrtl(difference / norm);
}

static double distance_from_exact(const struct factorisation *work, const struct square_input *input) {
    long double worst = 0;
    for (int64_t j = 0; j < work->n; j++)
        for (int64_t i = j; i < work->n; i++) {
            const double exact = input->exact_factor(i, j);
            worst = larger_or_nan(worst, cabs(work->factor[i + j * work->n] - exact) / exact);
        }
    return (double)worst;
}

static void judge_factor(struct factorisation *work, const struct square_input *input, int info,
                         struct finding *finding) {
    const double epsilon = work->type.epsilon, n = (double)work->n;
    const int64_t expected = reference_info(work);
    work->order = expected ? expected - 1 : work->n;
    if (info != expected)
        REJECT(finding, "inaccurate", "info is %d; it should be %d", info, (int)expected);
    if (work->order > 0)
        finding_bound(finding, "residual", residual(work), 4 * fmax(n, 4) * epsilon);
    if (!expected && input->is_dominant && work->n >= 16)
        finding_bound(finding, "forward error", forward_error(work), n * epsilon);
    if (!expected && input->exact_factor)
        finding_bound(finding, "distance from the exact factor", distance_from_exact(work, input),
                      4 * epsilon);
    /* A residual cannot tell L from L times a diagonal of signs or phases. */
    for (int64_t k = 0; k < work->order; k++)
        if (!(creal(work->factor[k + k * work->n]) > 0) || cimag(work->factor[k + k * work->n]) != 0)
            REJECT(finding, "inaccurate", "diagonal entry %d is not real and positive", (int)k + 1);
}

/* |A v - L (L^H v)| / |A| for random signs v, whose square is on average that of the residual. */
static void estimate_residual(const struct square *matrix, const union argument *before,
                              const union argument *after, struct finding *finding) {
    const int64_t n = matrix->n;
    double complex *signs = square_allocate(3 * n, finding);
    if (!signs)
        return;
    double complex *products = signs + n, *difference = products + n;
    long double norm = 0, error = 0;
    for (int64_t i = 0; i < n; i++)
        signs[i] = copysign(1, square_random(matrix, i, 0, 3));
    FOR_EACH_LOWER_ENTRY (i, j, n, after[UPPER].scalar)
        products[j] += conj(entry_of(matrix->type, after, i, j)) * signs[i];
    FOR_EACH_LOWER_ENTRY (i, j, n, after[UPPER].scalar) {
        const double complex entry = entry_of(matrix->type, before, i, j);
        difference[i] += entry * signs[j] - entry_of(matrix->type, after, i, j) * products[j];
        difference[j] += i > j ? conj(entry) * signs[i] : 0;
        norm += (i > j ? 2 : 1) * squared(entry);
    }
    for (int64_t i = 0; i < n; i++)
        error += squared(difference[i]);
    if (*(const int *)after[INFO].pointer != 0)
        REJECT(finding, "inaccurate", "info is %d; it should be 0", *(const int *)after[INFO].pointer);
    finding_bound(finding, "estimated residual", (double)sqrtl(error / norm),
                  4 * (double)n * matrix->type.epsilon);
    free(signs);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const int64_t n = before[N].scalar;
    const struct square matrix = {item, element_type(item->type), n};
    const struct triangle input = {before[A].pointer, before[LDA].scalar, before[UPPER].scalar};
    triangle_check_other(&matrix, input, after[A].pointer, finding);
    if (n > LARGEST_WITH_REFERENCE && strcmp(item->input, "dominant") == 0) {
        estimate_residual(&matrix, before, after, finding);
        return;
    }
    double complex *memory = square_allocate(4 * n * n, finding);
    if (!memory)
        return;
    struct factorisation work = {matrix.type,       n, n, memory, memory + n * n, memory + 2 * n * n,
                                 memory + 3 * n * n};
    read_triangle(&work, before, work.input);
    read_triangle(&work, after, work.factor);
    for (int64_t k = 0; k < n; k++)
        work.input[k + k * n] = creal(work.input[k + k * n]);
    judge_factor(&work, input_named(item->input), *(const int *)after[INFO].pointer, finding);
    free(memory);
}

const struct judge JUDGE = {"upper n a lda info", .fill = fill, .judge = judge};
