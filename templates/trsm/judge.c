/* Judges a triangular solve by its residual, entry by entry and in long double. Of many right-hand sides it
 * judges some, and sees that the others are finite. */
#include "level3/judge/entries.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE, UPPER, TRANS, DIAG, M, N, ALPHA, A, LDA, B, LDB };

enum { MOST_PRODUCTS = 1 << 22 };

static const struct input {
    const char *name;
    double alpha[2];
} inputs[] = {
    {"plain", {1, 0}},         {"uniform", {0.7, -0.9}},
    {"graded", {-1.5, 0.25}},  /* rows of very different sizes */
    {"imaginary", {1, 2}},     /* only that part tells alpha from 1 */
    {"tiny", {1, 0}},          /* A and B are subnormal, so a diagonal's reciprocal overflows */
    {"huge", {1, 0}},          /* that reciprocal is subnormal */
    {"alpha_zero", {-0.0, 0}}, /* A and B are all NaN */
    {"nan_last", {1, 0}},      /* in the equation that is solved last, so that no other unknown may show it */
};

/* On the right side the equation is transposed: this is always T X = alpha B. */
struct system {
    struct matrix t, b;
    int64_t order, sides;
    bool is_lower, is_unit;
};

static struct system system_of(const struct item *item, const union argument *arguments) {
    const bool is_right = arguments[SIDE].scalar;
    struct system system = {matrix_of(item, arguments[A], arguments[LDA], arguments[TRANS].scalar),
                            matrix_of(item, arguments[B], arguments[LDB], is_right),
                            arguments[is_right ? N : M].scalar, arguments[is_right ? M : N].scalar,
                            .is_unit = arguments[DIAG].scalar};
    system.t.is_transposed = system.t.is_transposed != is_right;
    system.is_lower = system.t.is_transposed == (bool)arguments[UPPER].scalar;
    return system;
}

/* The columns of T that row i has beside the diagonal. */
static int64_t first_column(const struct system *system, int64_t i) {
    return system->is_lower ? 0 : i + 1;
}

static int64_t end_column(const struct system *system, int64_t i) {
    return system->is_lower ? i : system->order;
}

/* Of the equations' sizes. With a unit diagonal they cannot differ. */
static double scale_of_row(const struct item *item, const struct system *system, int64_t i) {
    const struct element_type type = system->t.type;
    if (input_is(item, "alpha_zero"))
        return NAN;
    if (system->is_unit)
        return 1;
    return input_is(item, "tiny")     ? 0x1p12 * type.smallest
           : input_is(item, "huge")   ? type.largest / 2
           : input_is(item, "graded") ? grade(i, 10)
                                      : 1;
}

/* A unit diagonal keeps the gate's poison. The other entries are small enough to keep X from growing. */
static bool fill(const struct item *item, const union argument *arguments) {
    const struct input *input = inputs, *end = inputs + sizeof inputs / sizeof *inputs;
    while (input < end && !input_is(item, input->name))
        input++;
    if (input == end)
        return false;
    const struct system system = system_of(item, arguments);
    const double share = 1 / sqrt((double)system.order + 1), of_b = input_is(item, "huge") ? 0x1p-6 : 1;
    element_set(system.t.type, arguments[ALPHA].pointer, 0,
                element_from_parts(input->alpha[0], input->alpha[1]));
    for (int64_t i = 0; i < system.order; i++) {
        const double scale = scale_of_row(item, &system, i);
        const double complex direction = random_entry(item, 0, i, i);
        for (int64_t k = first_column(&system, i); k < end_column(&system, i); k++)
            matrix_set(&system.t, i, k, scale * share * random_entry(item, 0, i, k));
        if (!system.is_unit)
            matrix_set(&system.t, i, i, scale * (direction / 2 + copysign(1, creal(direction))));
        for (int64_t j = 0; j < system.sides; j++)
            matrix_set(&system.b, i, j, scale * of_b * random_entry(item, 1, i, j));
    }
    if (input_is(item, "nan_last"))
        matrix_set(&system.b, system.is_lower ? system.order - 1 : 0, 0, element_from_parts(NAN, NAN));
    return true;
}

static long double size_of(long double complex z) {
    return fabsl(creall(z)) + fabsl(cimagl(z));
}

/* |alpha b - T x| over |alpha b| + |T| |x| in one row, beyond what subnormal products lose. */
static double row_error(const struct system *system, int64_t i, long double complex wanted,
                        const double complex *x) {
    if (isnan(creall(wanted)))
        return isnan(creal(x[i])) ? 0 : INFINITY;
    const long double complex diagonal = system->is_unit ? 1 : matrix_get(&system->t, i, i);
    long double complex rest = wanted - diagonal * x[i];
    long double scale = size_of(wanted) + size_of(diagonal) * size_of(x[i]);
    for (int64_t k = first_column(system, i); k < end_column(system, i); k++) {
        const long double complex entry = matrix_get(&system->t, i, k);
        rest -= entry * x[k];
        scale += size_of(entry) * size_of(x[k]);
    }
    const long double excess = size_of(rest) - 2 * (long double)system->order * system->t.type.smallest;
    return !isfinite(scale) ? INFINITY : excess <= 0 ? 0 : (double)(excess / scale);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct system system = system_of(item, before);
    const struct matrix solution = system_of(item, after).b;
    const long double complex alpha = element_get(system.t.type, before[ALPHA].pointer, 0);
    const int64_t order = system.order, affordable = MOST_PRODUCTS / order / order + 2;
    const int64_t samples = system.sides < affordable ? system.sides : affordable;
    double complex *x = malloc((size_t)order * sizeof *x);
    if (!x) {
        REJECT(finding, "skipped", "the host has no memory left for the reference");
        return;
    }
    double worst = samples == system.sides || matrix_is_finite(&solution, order, system.sides) ? 0 : INFINITY;
    for (int64_t sample = 0; sample < samples; sample++) {
        const int64_t j = sampled_position(sample, samples, system.sides);
        for (int64_t i = 0; i < order; i++)
            x[i] = matrix_get(&solution, i, j);
        for (int64_t i = 0; i < order; i++)
            worst = fmax(worst, alpha != 0  ? row_error(&system, i, alpha * matrix_get(&system.b, i, j), x)
                                : x[i] == 0 ? 0
                                            : INFINITY);
    }
    free(x);
    finding_bound(finding, "backward error", worst, 4 * fmax((double)order, 4) * system.t.type.epsilon);
}

const struct judge JUDGE = {"side upper trans diag m n alpha a lda b ldb", .fill = fill, .judge = judge};
