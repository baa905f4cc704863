#include "reflectors.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PRODUCTS = 1 << 21, FEWEST_SAMPLES = 3 };

static const char *const inputs[] = {
    "uniform",    "graded", /* rows and columns of very different sizes */
    "mixed",      /* items differ in which columns are huge, tiny or zero, and in which taus are 0 */
    "huge",       /* squares overflow */
    "tiny",       /* squares underflow */
    "subnormal",  /* and the reciprocal of a norm overflows */
    "tiny_below", /* the first column is reduced, and only the first row is not tiny */
    "triangular", /* real, so that there is nothing to reflect */
    "zeros",      "nan_item", /* in every other item; and in all that lies around reflectors */
};

bool qr_knows_input(const struct item *item) {
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        if (input_is(item, inputs[i]))
            return true;
    return false;
}

bool qr_is_spoiled(const struct item *item) {
    return input_is(item, "nan_item") && item->kind % 2 == 1;
}

static double smallest_normal(struct element_type type) {
    return type.smallest / type.epsilon;
}

static double scale_of_entry(const struct item *item, struct element_type type, int64_t i, int64_t j) {
    const double huge = type.largest * 0x1p-12, tiny = smallest_normal(type) * 0x1p30;
    if (input_is(item, "mixed")) {
        const double scales[] = {1, huge, 1, tiny, 0, 1, 1};
        return scales[((size_t)j + 3 * item->kind) % (sizeof scales / sizeof *scales)];
    }
    if (input_is(item, "tiny_below"))
        return i == 0 ? 1 : j == 0 ? 0 : tiny;
    return input_is(item, "graded")       ? grade(i, 10) * grade(j + 1, 8)
           : input_is(item, "huge")       ? huge
           : input_is(item, "tiny")       ? tiny
           : input_is(item, "subnormal")  ? type.smallest * 0x1p12
           : input_is(item, "triangular") ? i <= j
                                          : !input_is(item, "zeros");
}

void qr_fill_matrix(const struct item *item, const struct matrix *matrix, int64_t rows, int64_t columns) {
    const bool is_real = input_is(item, "triangular");
    for (int64_t j = 0; j < columns; j++)
        for (int64_t i = 0; i < rows; i++) {
            const double complex entry = random_entry(item, 0, i, j);
            matrix_set(matrix, i, j,
                       scale_of_entry(item, matrix->type, i, j) * (is_real ? creal(entry) : entry));
        }
    if (qr_is_spoiled(item))
        matrix_set(matrix, rows - 1, 0, NAN);
}

struct product qr_product(const struct item *item, const union argument *vectors_and_leading,
                          union argument taus, int64_t order, int64_t count) {
    return (struct product){.vectors = matrix_of(item, vectors_and_leading[0], vectors_and_leading[1], 0),
                            .taus = matrix_of(item, taus, (union argument){.scalar = count}, 0),
                            .order = order,
                            .count = count};
}

static long double square_of(wide z) {
    return creall(z) * creall(z) + cimagl(z) * cimagl(z);
}

static double norm_below_diagonal(const struct item *item, int64_t order, int64_t j) {
    long double squares = 0;
    for (int64_t i = j + 1; i < order; i++)
        squares += square_of(random_entry(item, 1, i, j));
    return (double)sqrtl(squares);
}

/* The reflector that would reduce a random column. The items differ only in the direction of v, so that it
 * is still unitary when a stride of 0 gives it another item's tau. */
static void fill_reflector(const struct item *item, const struct product *q, int64_t j) {
    struct item first = *item;
    first.kind = 0;
    const double complex alpha = random_entry(&first, 1, j, j);
    const double below = norm_below_diagonal(&first, q->order, j),
                 own = norm_below_diagonal(item, q->order, j);
    const double beta = -copysign(hypot(cabs(alpha), below), creal(alpha));
    const double complex to_v = below / own / (alpha - beta);
    for (int64_t i = j + 1; i < q->order; i++)
        matrix_set(&q->vectors, i, j, random_entry(item, 1, i, j) * to_v);
    const bool is_identity =
        input_is(item, "zeros") || (input_is(item, "mixed") && ((size_t)j + item->kind) % 5 == 2);
    matrix_set(&q->taus, j, 0, is_identity ? 0 : (beta - alpha) / beta);
}

void qr_fill_product(const struct item *item, const struct product *q, int64_t columns) {
    const bool is_nan_around = input_is(item, "nan_item");
    for (int64_t j = 0; j < columns; j++) {
        for (int64_t i = 0; i < (j < q->count ? j + 1 : q->order); i++)
            matrix_set(&q->vectors, i, j, is_nan_around ? NAN : random_entry(item, 2, i, j));
        if (j < q->count)
            fill_reflector(item, q, j);
    }
    if (qr_is_spoiled(item))
        matrix_set(&q->taus, 0, 0, NAN);
}

void qr_apply(const struct product *q, bool is_adjoint, wide *x) {
    for (int64_t done = 0; done < q->count; done++) {
        const int64_t j = is_adjoint ? done : q->count - 1 - done;
        const double complex tau = matrix_get(&q->taus, j, 0);
        const wide weight =
            (x[j] + dense_dot(&q->copy, j, j + 1, q->order, true, x)) * (is_adjoint ? conj(tau) : tau);
        x[j] -= weight;
        dense_add(&q->copy, j, j + 1, q->order, -weight, x);
    }
}

wide *qr_prepare(struct product *q, struct finding *finding) {
    wide *vector = qr_allocate(q->order * (q->count + 1), finding);
    if (vector)
        q->copy = dense_copy((double complex *)(vector + q->order), &q->vectors, q->order, q->count);
    return vector;
}

wide *qr_allocate(int64_t length, struct finding *finding) {
    wide *vector = calloc((size_t)length, sizeof *vector);
    if (!vector)
        REJECT(finding, "skipped", "the host has no memory left for the reference");
    return vector;
}

long double qr_norm(const wide *x, int64_t length) {
    long double squares = 0;
    for (int64_t i = 0; i < length; i++)
        squares += square_of(x[i]);
    return sqrtl(squares);
}

double qr_distance(const wide *x, const struct matrix *matrix, int64_t column, int64_t top, int64_t rows) {
    long double squares = 0;
    for (int64_t i = top; i < rows; i++)
        squares += square_of(x[i] - matrix_get(matrix, i, column));
    const long double distance =
        sqrtl(squares) / (qr_norm(x + top, rows - top) + smallest_normal(matrix->type));
    return isnan(distance) ? INFINITY : (double)distance;
}

int64_t qr_samples(const struct product *q, int64_t vectors) {
    const int64_t affordable = MOST_PRODUCTS / q->order / q->count + FEWEST_SAMPLES;
    return vectors < affordable ? vectors : affordable;
}

double qr_unit(struct element_type type, int64_t rows, int64_t columns) {
    return fmax(fmax((double)rows, (double)columns), 4) * type.epsilon;
}
