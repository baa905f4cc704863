/* The matrices and the factors that the LU routines face. */
#include "lu.h"

#include <math.h>

enum operand { OF_A, OF_B, OF_CHOICES };

/* An entry of an m x n input. */
struct place {
    const struct item *item;
    struct element_type type;
    int64_t m, n, i, j;
};

struct lu_factors lu_square_factors(const struct item *item, const union argument *arguments) {
    enum { N, A, LDA, IPIV };
    return (struct lu_factors){matrix_of(item, arguments[A], arguments[LDA], 0), arguments[IPIV].pointer,
                               arguments[N].scalar, arguments[N].scalar};
}

struct item lu_owner(const struct item *item, union argument stride) {
    struct item owner = *item;
    owner.kind = stride.scalar == 0 ? 0 : item->kind;
    return owner;
}

/* From 0 to below `count`, and another for each item and `purpose`. */
static int64_t choice(const struct item *item, int64_t purpose, int64_t count) {
    return (int64_t)(fabs(creal(random_entry(item, OF_CHOICES, purpose, 0))) * (double)count) % count;
}

/* Every third item is spoiled, so that whatever leaks from one to the next shows. */
static bool is_spoiled_column(const struct place *at) {
    return at->item->kind % 3 == 1 && at->j == choice(at->item, 0, at->m < at->n ? at->m : at->n);
}

static double scale_of(const struct item *item) {
    const struct element_type type = element_type(item->type);
    const double huge = type.is_single ? 0x1p100 : 0x1p900;
    return input_is(item, "huge")            ? huge
           : input_is(item, "tiny")          ? 1 / huge
           : input_is(item, "subnormal")     ? 0x1p12 * type.smallest
           : input_is(item, "near_overflow") ? type.largest / 8
                                             : 1;
}

static double complex uniform(const struct place *at) {
    return scale_of(at->item) * random_entry(at->item, OF_A, at->i, at->j);
}

static double complex mixed(const struct place *at) {
    return is_spoiled_column(at) ? 0 : uniform(at);
}

static double complex graded(const struct place *at) {
    return grade(at->i, 10) * uniform(at);
}

static double complex some_nan(const struct place *at) {
    return is_spoiled_column(at) && at->i == choice(at->item, 1, at->m) ? NAN : uniform(at);
}

/* `info` is as large as it can be, or must tell the first of several zeros. */
static double complex late_zeros(const struct place *at) {
    return at->j >= at->n - 1 - (int64_t)(at->item->kind % 3) ? 0 : uniform(at);
}

/* Each column is one run of ones, in rows that are shuffled and have signs. Such a matrix is totally
 * unimodular, so elimination meets only 0, 1 and -1: nothing is rounded, and most pivots are ties. */
static double complex ties(const struct place *at) {
    const int64_t one_end = choice(at->item, 2 * at->j, at->m),
                  other = choice(at->item, 2 * at->j + 1, at->m);
    const int64_t row = at->i % 2 == 0 ? at->i / 2 : at->m - 1 - at->i / 2;
    return (row - one_end) * (row - other) > 0 ? 0 : at->i % 3 == 0 ? -1 : 1;
}

/* The entries of the first column differ only in their last two bits. */
static double complex near_ties(const struct place *at) {
    return at->j == 0 ? 1 + (double)choice(at->item, at->i, 4) * at->type.epsilon : uniform(at);
}

bool lu_fill_matrix(const struct item *item, const struct matrix *a, int64_t m, int64_t n) {
    static const struct {
        const char *name;
        double complex (*entry)(const struct place *at);
    } inputs[] = {
        {"random", uniform},        {"huge", uniform},        {"tiny", uniform},  {"subnormal", uniform},
        {"near_overflow", uniform}, {"mixed", mixed},         {"graded", graded}, {"some_nan", some_nan},
        {"late_zeros", late_zeros}, {"near_ties", near_ties}, {"ties", ties},
    };
    for (size_t known = 0; known < sizeof inputs / sizeof *inputs; known++) {
        if (!input_is(item, inputs[known].name))
            continue;
        for (int64_t j = 0; j < n; j++)
            for (int64_t i = 0; i < m; i++)
                matrix_set(a, i, j, inputs[known].entry(&(struct place){item, a->type, m, n, i, j}));
        return true;
    }
    return false;
}

/* Entries off the diagonal are small enough to keep a solution from growing. */
static double complex entry_of_factors(const struct place *at) {
    const double complex random = random_entry(at->item, OF_A, at->i, at->j);
    if (at->i > at->j)
        return random / sqrt((double)at->n);
    const double scale = scale_of(at->item) * (input_is(at->item, "graded") ? grade(at->j, 10) : 1);
    if (at->i < at->j)
        return scale * random / sqrt((double)at->n);
    if (input_is(at->item, "mixed") && is_spoiled_column(at))
        return 0;
    return input_is(at->item, "late_zeros") && late_zeros(at) == 0
               ? 0
               : scale * (random + copysign(1, creal(random)));
}

/* Out of range on either side, or pointing upwards. */
static int64_t wild_pivot(const struct item *item, int64_t k, int64_t n) {
    const int64_t any = 1 + choice(item, 2 * k + 2, n);
    const int64_t pivots[] = {0, n + 1, -1,  INT64_MIN, INT64_MAX, (INT64_C(1) << 32) + 1,
                              1, n,     any, any,       any};
    return pivots[choice(item, 2 * k + 3, sizeof pivots / sizeof *pivots)];
}

bool lu_fill_factors(const struct item *of_entries, const struct item *of_pivots,
                     const struct lu_factors *factors) {
    static const char *const names[] = {"random", "graded",     "huge",       "tiny",
                                        "mixed",  "late_zeros", "wild_pivots"};
    const int64_t n = factors->n;
    bool is_known = false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        is_known = is_known || input_is(of_entries, names[i]);
    for (int64_t j = 0; is_known && j < n; j++) {
        factors->ipiv[j] = input_is(of_pivots, "wild_pivots") ? wild_pivot(of_pivots, j, n)
                                                              : j + 1 + choice(of_pivots, j + 2, n - j);
        for (int64_t i = 0; i < n; i++)
            matrix_set(&factors->entries, i, j,
                       entry_of_factors(&(struct place){of_entries, factors->entries.type, n, n, i, j}));
    }
    return is_known;
}

void lu_fill_sides(const struct item *item, const struct matrix *b, int64_t n, int64_t nrhs) {
    for (int64_t j = 0; j < nrhs; j++)
        for (int64_t i = 0; i < n; i++)
            matrix_set(b, i, j, scale_of(item) * random_entry(item, OF_B, i, j));
}
