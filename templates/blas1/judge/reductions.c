/* Judges asum, nrm2, iamax, iamin and the dot products. The reference works in long double, in which no
 * square leaves the range: OpenBLAS is itself wrong on long float sums, and has no rule for NaN. */
#include "vector_inputs.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { N, X, INCX, Y, INCY, RESULT };

static bool is_dot(const char *routine) {
    return strncmp(routine, "dot", 3) == 0;
}

static struct vector vector_at(const struct item *item, const union argument *arguments, int position) {
    return (struct vector){element_type(item->type), arguments[position].pointer, arguments[N].scalar,
                           arguments[position + 1].scalar};
}

static double complex get(const struct vector *vector, int64_t i) {
    return element_get(vector->type, vector->elements, vector_place(vector, i));
}

static bool fill(const struct item *item, const union argument *arguments) {
    const struct vector x = vector_at(item, arguments, X), y = vector_at(item, arguments, Y);
    return vector_fill(item, &x, is_dot(item->routine) ? &y : NULL);
}

/* Where the host's element i first stands on the device. */
static int64_t unfolded(const struct item *item, int64_t i) {
    return i < 2 * (int64_t)FOLD_PERIOD ? i : i + (item->repeats - 1) * FOLD_PERIOD;
}

static long double copies_of(const struct item *item, int64_t i) {
    return i / FOLD_PERIOD == 1 ? (long double)item->repeats : 1;
}

struct sum {
    long double value, magnitudes;
};

static void add(struct sum *sum, long double term) {
    sum->value += term;
    sum->magnitudes += fabsl(term);
}

static double sum_bound(const struct item *item, const struct vector *x) {
    const double n = (double)unfolded(item, x->n);
    return (vector_input_is_sparse(item->input) ? 4 : 4 * (log2(n) + 4)) * x->type.epsilon;
}

static void judge_norm(const struct item *item, const struct vector *x, const void *result,
                       struct finding *finding) {
    const bool is_euclidean = strcmp(item->routine, "nrm2") == 0;
    long double sum = 0;
    for (int64_t i = 0; i < x->n; i++) {
        const long double re = creal(get(x, i)), im = cimag(get(x, i));
        sum += copies_of(item, i) * (is_euclidean ? re * re + im * im : fabsl(re) + fabsl(im));
    }
    const long double norm = is_euclidean ? sqrtl(sum) : sum;
    const double actual = creal(element_get(element_real_type(x->type), result, 0));
    finding_bound(finding, "relative error", element_error(x->type, actual, norm, norm), sum_bound(item, x));
}

static void judge_dot(const struct item *item, const struct vector *x, const struct vector *y,
                      const void *result, struct finding *finding) {
    const long double sign = strcmp(item->routine, "dotc") == 0 ? -1 : 1;
    struct sum re = {0}, im = {0};
    for (int64_t i = 0; i < x->n; i++) {
        const double complex a = get(x, i), b = get(y, i);
        const long double a_re = copies_of(item, i) * creal(a), a_im = copies_of(item, i) * sign * cimag(a);
        add(&re, a_re * creal(b));
        if (x->type.is_complex) {
            add(&re, -a_im * cimag(b));
            add(&im, a_re * cimag(b));
            add(&im, a_im * creal(b));
        }
    }
    const double complex actual = element_get(x->type, result, 0);
    const double error = fmax(element_error(x->type, creal(actual), re.value, re.magnitudes),
                              element_error(x->type, cimag(actual), im.value, im.magnitudes));
    finding_bound(finding, "error relative to the terms' magnitudes", error, sum_bound(item, x));
}

static double rounded_sum(const struct vector *x, double a, double b) {
    return x->type.is_single ? (float)a + (float)b : a + b;
}

/* Rounded to the type's digits, which decides what ties, but not to its range. */
static long double magnitude(const struct vector *x, int64_t i) {
    const double re = fabs(creal(get(x, i))), im = fabs(cimag(get(x, i))), sum = rounded_sum(x, re, im);
    return isinf(sum) ? 2.0L * rounded_sum(x, re / 2, im / 2) : sum;
}

static void judge_extreme(const struct item *item, const struct vector *x, const int64_t *result,
                          struct finding *finding) {
    const double sign = strcmp(item->routine, "iamin") == 0 ? -1 : 1;
    int64_t best = 0;
    long double leading = sign * magnitude(x, 0);
    for (int64_t i = 1; i < x->n && !isnan(leading); i++) {
        const long double candidate = sign * magnitude(x, i);
        if (isnan(candidate) || candidate > leading)
            best = i, leading = candidate;
    }
    if (*result != unfolded(item, best) + 1)
        REJECT(finding, "inaccurate", "the position is %" PRId64 "; it should be %" PRId64, *result,
               unfolded(item, best) + 1);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct vector x = vector_at(item, before, X), y = vector_at(item, before, Y);
    if (is_dot(item->routine))
        judge_dot(item, &x, &y, after[RESULT].pointer, finding);
    else if (item->routine[0] == 'i')
        judge_extreme(item, &x, after[RESULT].pointer, finding);
    else
        judge_norm(item, &x, after[RESULT].pointer, finding);
}

const struct judge JUDGE = {"n x incx y? incy? result", .fill = fill, .judge = judge, .folds = true};
