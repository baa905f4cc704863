#include "inputs.h"

#include <math.h>
#include <string.h>

enum { MOST_REFLECTORS = 12 };

struct source {
    const struct item *item;
    struct element_type type;
    int64_t m, n, order;
};

static double complex uniform(const struct source *a, int64_t i, int64_t j) {
    return random_entry(a->item, 0, i, j);
}

/* Copies of I, side by side or one above the other, and noise of a smaller norm. */
static double complex well_conditioned(const struct source *a, int64_t i, int64_t j) {
    return (i % a->order == j % a->order) + 0.3 * uniform(a, i, j) / sqrt((double)a->order);
}

/* In no order, and so far apart that the smallest are lost in any sum with the largest. The lines beyond a
 * square get the smallest, so that the singular values are as well determined as the square's. */
static double scale_of_line(const struct source *a, int64_t line) {
    return grade(line < a->order ? 5 * line : 0, a->type.epsilon > 1e-10 ? 30 : 60);
}

static double complex scaled_columns(const struct source *a, int64_t i, int64_t j) {
    return well_conditioned(a, i, j) * scale_of_line(a, j);
}

static double complex scaled_rows(const struct source *a, int64_t i, int64_t j) {
    return well_conditioned(a, i, j) * scale_of_line(a, i);
}

/* The columns' cosines are smaller from item to item, so that whatever a variant takes for the last sweep,
 * some item's first one only just is. */
static double complex nearly_orthogonal(const struct source *a, int64_t i, int64_t j) {
    const double cosine = pow(a->type.epsilon, (double)(a->item->kind + 2) / (2 * MAX_KINDS));
    return (i == j ? 1 : cosine * (0.5 + 0.1 * uniform(a, i, j))) * ldexp(1, (int)-(j % 16));
}

/* The largest singular value nearly overflows. */
static double complex huge(const struct source *a, int64_t i, int64_t j) {
    return uniform(a, i, j) * (a->type.largest / (2 * sqrt((double)a->m * (double)a->n)));
}

static double complex tiny(const struct source *a, int64_t i, int64_t j) {
    return uniform(a, i, j) * (a->type.smallest / a->type.epsilon * 0x1p10);
}

static double complex subnormal(const struct source *a, int64_t i, int64_t j) {
    return uniform(a, i, j) * 0x1p12 * a->type.smallest;
}

/* Every other column is smaller than the range of squares allows. */
static double complex whole_range(const struct source *a, int64_t i, int64_t j) {
    return j % 2 ? tiny(a, i, j) : huge(a, i, j);
}

static double complex zeros(const struct source *a, int64_t i, int64_t j) {
    (void)a, (void)i, (void)j;
    return 0;
}

/* Even their rounding errors are parallel. */
static double complex equal_columns(const struct source *a, int64_t i, int64_t j) {
    (void)j;
    return uniform(a, i / 3, 0);
}

/* More columns than the rows that are left have room for, and some of zeros. */
static double complex zero_lines(const struct source *a, int64_t i, int64_t j) {
    return i % 2 == 1 || j % 5 == 1 ? 0 : uniform(a, i, j);
}

static double complex with_nan(const struct source *a, int64_t i, int64_t j) {
    return i == a->m - 1 && j == a->n / 2 ? NAN : uniform(a, i, j);
}

static double complex with_infinity(const struct source *a, int64_t i, int64_t j) {
    const double complex infinity = element_from_parts(-INFINITY, 0),
                         imaginary = element_from_parts(1, INFINITY);
    return i != a->m / 2 || j != a->n - 1 ? uniform(a, i, j)
           : strchr("cz", *a->item->type) ? imaginary
                                          : infinity;
}

static double decaying(const struct source *a, int64_t j) {
    return pow(a->type.epsilon, (double)j / (double)a->order);
}

static double clustered(const struct source *a, int64_t j) {
    return 1 + (double)j * (j % 2 ? 8 * a->type.epsilon : sqrt(a->type.epsilon));
}

static double repeated(const struct source *a, int64_t j) {
    return 3 * j < 2 * a->order ? 1 : 0.25;
}

static double deficient(const struct source *a, int64_t j) {
    return 2 * j < a->order ? 1 / (1 + (double)j) : 0;
}

/* An input gives either its entries or its singular values. Those of "mixed" take turns in this order. */
static const struct input {
    const char *name;
    double complex (*entry)(const struct source *a, int64_t i, int64_t j);
    double (*value)(const struct source *a, int64_t j);
} inputs[] = {
    {"uniform", .entry = uniform},
    {"nan", .entry = with_nan},
    {"deficient", .value = deficient},
    {"huge", .entry = huge},
    {"zeros", .entry = zeros},
    {"clustered", .value = clustered},
    {"graded", .entry = scaled_columns},
    {"equal_columns", .entry = equal_columns},
    {"subnormal", .entry = subnormal},
    {"infinity", .entry = with_infinity},
    {"repeated", .value = repeated},
    {"zero_lines", .entry = zero_lines},
    {"tiny", .entry = tiny},
    {"decaying", .value = decaying},
    {"graded_rows", .entry = scaled_rows},
    {"whole_range", .entry = whole_range},
    {"nearly_orthogonal", .entry = nearly_orthogonal},
};

enum { INPUTS = sizeof inputs / sizeof *inputs };

/* The first item of "mixed" is uniform, and the size says with which of the others the rest start. */
static const struct input *input_of(const struct item *item, int64_t m, int64_t n) {
    if (input_is(item, "mixed"))
        return &inputs[item->kind == 0 ? 0 : (item->kind + (size_t)(m + 2 * n)) % INPUTS];
    for (size_t i = 0; i < INPUTS; i++)
        if (input_is(item, inputs[i].name))
            return &inputs[i];
    return NULL;
}

/* Multiplies a matrix by a random reflector from the left. */
static void reflect(const struct item *item, const struct matrix *matrix, int64_t rows, int64_t columns,
                    int64_t which) {
    double squares = 0;
    for (int64_t i = 0; i < rows; i++)
        squares += pow(cabs(random_entry(item, 1, i, which)), 2);
    for (int64_t j = 0; j < columns; j++) {
        double complex weight = 0;
        for (int64_t i = 0; i < rows; i++)
            weight += 2 / squares * conj(random_entry(item, 1, i, which)) * matrix_get(matrix, i, j);
        for (int64_t i = 0; i < rows; i++)
            matrix_set(matrix, i, j, matrix_get(matrix, i, j) - weight * random_entry(item, 1, i, which));
    }
}

bool svd_fill(const struct item *item, const struct matrix *a, int64_t m, int64_t n) {
    const struct input *input = input_of(item, m, n);
    const struct source source = {item, a->type, m, n, m < n ? m : n};
    if (!input)
        return false;
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < m; i++)
            matrix_set(a, i, j,
                       input->entry ? input->entry(&source, i, j)
                       : i == j     ? input->value(&source, j)
                                    : 0);
    struct matrix transpose = *a;
    transpose.is_transposed = true;
    for (int64_t turn = 0; input->value && turn < source.order && turn < MOST_REFLECTORS; turn++) {
        reflect(item, a, m, n, 2 * turn);
        reflect(item, &transpose, n, m, 2 * turn + 1);
    }
    return true;
}

bool svd_has_scaled_columns(const struct item *item, int64_t m, int64_t n) {
    const struct input *input = input_of(item, m, n);
    return input->entry == scaled_columns;
}
