/* Judges a determinant against a product in long double. Only the diagonal of the factors is set. */
#include "level3/judge/entries.h"

#include <math.h>

enum { LOGARITHM, N, A, LDA, IPIV, VALUE, LOG_MAGNITUDE, STRIDE_A, STRIDE_IPIV };

static const double UNTOUCHED = -77;

/* With a stride of 0, all items have the first one's. */
static struct item owner(const struct item *item, union argument stride) {
    struct item first = *item;
    first.kind = stride.scalar ? item->kind : 0;
    return first;
}

/* In "odd", an item's kind picks what stands in its middle and at its end. */
static double complex odd_pivot(const struct item *item, int64_t i, int64_t n, double complex ordinary) {
    static const double planted[MAX_KINDS][2] = {
        {1, 1},        {1, 0},   {-0.0, 1},      {NAN, 1}, {INFINITY, 1},
        {0, INFINITY}, {0, NAN}, {1, -INFINITY}, {0, 0},   {INFINITY, -INFINITY},
        {1, 1},        {1, 1}};
    const double number = i == n / 2 ? planted[item->kind][0] : i == n - 1 ? planted[item->kind][1] : 1;
    if (number == 1 || number == 0)
        return number * ordinary;
    const bool is_imaginary = element_type(item->type).is_complex && i % 2;
    return element_from_parts(is_imaginary ? creal(ordinary) : number,
                              is_imaginary ? number : cimag(ordinary));
}

static double complex pivot_of(const struct item *item, int64_t i, int64_t n) {
    const struct element_type type = element_type(item->type);
    const double complex drawn = random_entry(item, 0, i, 0), unit = drawn / cabs(drawn);
    const double spread = creal(random_entry(item, 1, i, 0));
    const double complex ordinary = unit * exp2(spread / (double)(1 + item->kind % 3 * 500));
    if (input_is(item, "graded")) /* the first half overflows, and the second brings it back */
        return ordinary * (i < n / 2 ? type.largest / 4 : i < n / 2 * 2 ? 4 / type.largest : 1);
    if (input_is(item, "huge"))
        return element_from_parts(creal(drawn) * type.largest, cimag(drawn) * type.largest);
    if (input_is(item, "subnormal"))
        return ordinary * (i % 2 && item->kind % 2 ? type.largest / 4 : type.smallest * 1000);
    return input_is(item, "odd") ? odd_pivot(item, i, n, ordinary) : ordinary;
}

static bool fill(const struct item *item, const union argument *arguments) {
    const struct matrix a = matrix_of(item, arguments[A], arguments[LDA], 0);
    const struct item of_entries = owner(item, arguments[STRIDE_A]),
                      of_pivots = owner(item, arguments[STRIDE_IPIV]);
    const int64_t n = arguments[N].scalar;
    int64_t *ipiv = arguments[IPIV].pointer;
    for (int64_t i = 0; i < n; i++) {
        const double drawn = creal(random_entry(&of_pivots, 2, i, 0));
        matrix_set(&a, i, i, pivot_of(&of_entries, i, n));
        ipiv[i] = drawn < -0.9 ? (n + 1) * (i % 2) : i + 1 + (int64_t)(fmax(drawn, 0) * (double)(n - i));
    }
    if (arguments[LOG_MAGNITUDE].pointer)
        element_set(element_real_type(a.type), arguments[LOG_MAGNITUDE].pointer, 0, UNTOUCHED);
    return input_is(item, "near_one") || input_is(item, "graded") || input_is(item, "huge") ||
           input_is(item, "subnormal") || input_is(item, "odd");
}

/* The logarithm is summed apart from the exponents, so it is exact enough even where those cancel. */
struct determinant {
    long double complex sign;
    long double log_magnitude;
};

static struct determinant determinant_of(const struct matrix *a, const int64_t *ipiv, int64_t n) {
    long double complex sign = 1;
    long double logarithm = 0;
    int64_t exponents = 0;
    for (int64_t i = 0; i < n; i++) {
        const double complex pivot = matrix_get(a, i, i);
        const double re = creal(pivot), im = cimag(pivot);
        const long double modulus = isnan(re) || isnan(im) ? NAN : cabsl(pivot);
        const long double complex towards =
            isinf(modulus)
                ? element_from_parts(isinf(re) ? copysign(1, re) : 0, isinf(im) ? copysign(1, im) : 0)
                : pivot;
        const int exponent = isnormal(modulus) ? (int)lroundl(log2l(modulus)) : 0;
        sign *= modulus == 0 ? 0 : towards / cabsl(towards);
        sign *= ipiv[i] != i + 1 && ipiv[i] >= 1 && ipiv[i] <= n ? -1 : 1;
        logarithm += logl(ldexpl(modulus, -exponent));
        exponents += exponent;
    }
    return (struct determinant){sign, logarithm + (long double)exponents * logl(2)};
}

/* An infinite determinant's parts are infinite or 0, and a sign's part that is all but 0 may give either. */
static double part_error(struct element_type type, double actual, long double of_sign, long double modulus) {
    if (isinf(modulus) && fabsl(of_sign) < type.epsilon)
        return isnan(actual) ? INFINITY : 0;
    return element_error(type, actual, of_sign * modulus, modulus);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct matrix a = matrix_of(item, before[A], before[LDA], 0);
    const struct element_type type = a.type;
    const struct determinant expected = determinant_of(&a, before[IPIV].pointer, before[N].scalar);
    const bool is_logarithm = before[LOGARITHM].scalar;
    const long double logarithm = expected.log_magnitude;

    /* A real product is off by up to half an epsilon, and a complex one by sqrt(5) halves. */
    const double roundings =
        type.is_complex ? 1.125 * (double)(before[N].scalar + 1) : 0.5 * (double)(before[N].scalar - 1);
    const long double modulus = is_logarithm && !isnan(logarithm) ? 1 : expl(logarithm);
    const double complex value = element_get(type, after[VALUE].pointer, 0);
    const double error =
        fmax(part_error(type, creal(value), creall(expected.sign), modulus),
             type.is_complex ? part_error(type, cimag(value), cimagl(expected.sign), modulus) : 0);
    finding_bound(finding, "error of the value", error, (roundings + 1) * type.epsilon);

    if (!after[LOG_MAGNITUDE].pointer)
        return;
    const double actual = creal(element_get(element_real_type(type), after[LOG_MAGNITUDE].pointer, 0));
    if (is_logarithm)
        finding_bound(finding, "error of the logarithm",
                      element_error(type, actual, logarithm, roundings + 3 * fabsl(logarithm)), type.epsilon);
    else if (actual != UNTOUCHED)
        REJECT(finding, "inaccurate", "log_magnitude was written without the logarithm");
}

const struct judge JUDGE = {"logarithm n a lda ipiv value log_magnitude stride_a stride_ipiv", .fill = fill,
                            .judge = judge};
