/* Judges rot and rotm against a serial loop in long double. */
#include "vector_inputs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { N, X, INCX, Y, INCY, COSINE, SINE, REAL_SINE, PARAM };
enum { PARAM_LENGTH = 5 };

static bool is_modified(const char *routine) {
    return strcmp(routine, "rotm") == 0;
}

static struct vector vector_at(const struct item *item, const union argument *arguments, int position) {
    return (struct vector){element_type(item->type), arguments[position].pointer, arguments[N].scalar,
                           arguments[position + 1].scalar};
}

static void fill_angle(const struct item *item, const union argument *arguments) {
    const struct element_type type = element_type(item->type), real = element_real_type(type);
    const bool is_quarter_turn = strcmp(item->input, "counting") == 0;
    const double angle = 3 * element_random(item->seed, 0), sine = is_quarter_turn ? 1 : sin(angle);
    element_set(real, arguments[COSINE].pointer, 0, is_quarter_turn ? 0 : cos(angle));
    if (type.is_complex && !arguments[REAL_SINE].scalar)
        element_set(type, arguments[SINE].pointer, 0, is_quarter_turn ? 1 : sine * cexp(2 * I));
    else
        element_set(real, arguments[SINE].pointer, 0, sine);
}

/* The entries that the flag implies stay poisoned. */
static void fill_param(const struct item *item, const union argument *arguments) {
    static const int flags[] = {-1, 0, -2, 1};
    const struct element_type type = element_type(item->type);
    const int flag = strcmp(item->input, "uniform") == 0 || strcmp(item->input, "ends") == 0
                         ? -1
                         : flags[(item->kind + item->seed) % 4];
    element_set(type, arguments[PARAM].pointer, 0, flag);
    for (int64_t i = 1; i < PARAM_LENGTH; i++)
        if (flag == -1 || flag == (i == 1 || i == 4))
            element_set(type, arguments[PARAM].pointer, i,
                        element_random(item->seed + item->kind, (uint64_t)i));
}

static bool fill(const struct item *item, const union argument *arguments) {
    const struct vector x = vector_at(item, arguments, X), y = vector_at(item, arguments, Y);
    (is_modified(item->routine) ? fill_param : fill_angle)(item, arguments);
    return vector_fill(item, &x, &y);
}

struct matrix {
    bool is_identity;
    double complex h11, h21, h12, h22;
};

static struct matrix matrix_of(const struct item *item, const union argument *arguments) {
    const struct element_type type = element_type(item->type), real = element_real_type(type);
    if (!is_modified(item->routine)) {
        const double complex c = element_get(real, arguments[COSINE].pointer, 0);
        const double complex s =
            element_get(arguments[REAL_SINE].scalar ? real : type, arguments[SINE].pointer, 0);
        return (struct matrix){false, c, -conj(s), s, c};
    }
    double p[PARAM_LENGTH];
    for (int64_t i = 0; i < PARAM_LENGTH; i++)
        p[i] = creal(element_get(type, arguments[PARAM].pointer, i));
    return p[0] == 0   ? (struct matrix){false, 1, p[2], p[3], 1}
           : p[0] == 1 ? (struct matrix){false, p[1], -1, 1, p[4]}
                       : (struct matrix){p[0] == -2, p[1], p[2], p[3], p[4]};
}

/* `weight` is the sum of the magnitudes of the terms that have gone into it, which scales its rounding
 * errors. */
struct tracked {
    long double re, im, weight;
};

/* A real factor is not multiplied as a complex one, which would turn an infinite part into NaN. */
static void add_product(struct tracked *sum, double complex factor, struct tracked z) {
    sum->re += creal(factor) * z.re - (cimag(factor) != 0 ? cimag(factor) * z.im : 0);
    sum->im += creal(factor) * z.im + (cimag(factor) != 0 ? cimag(factor) * z.re : 0);
    sum->weight += cabs(factor) * (z.weight + (isfinite(z.re) ? fabsl(z.re) : 0) + fabsl(z.im));
}

/* With an increment of 0 all elements are the first. */
static struct tracked *tracked_element(struct tracked *all, const struct vector *vector, int64_t i) {
    return &all[vector->increment ? i : 0];
}

static void track(struct tracked *all, const struct vector *vector) {
    for (int64_t i = 0; i < vector->n; i++) {
        const double complex value = element_get(vector->type, vector->elements, vector_place(vector, i));
        all[i] = (struct tracked){creal(value), cimag(value), 0};
    }
}

static double worst_error(struct tracked *all, const struct vector *vector) {
    double worst = 0;
    for (int64_t i = 0; i < vector->n; i++) {
        const struct tracked *expected = tracked_element(all, vector, i);
        const double complex actual = element_get(vector->type, vector->elements, vector_place(vector, i));
        const double error = fmax(element_error(vector->type, creal(actual), expected->re, expected->weight),
                                  element_error(vector->type, cimag(actual), expected->im, expected->weight));
        worst = fmax(worst, error);
    }
    return worst;
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct matrix h = matrix_of(item, before);
    const struct vector x = vector_at(item, before, X), y = vector_at(item, before, Y);
    const struct vector new_x = vector_at(item, after, X), new_y = vector_at(item, after, Y);
    struct tracked *xs = calloc(2 * (size_t)x.n, sizeof *xs);
    if (!xs) {
        REJECT(finding, "skipped", "no host memory for the reference");
        return;
    }
    struct tracked *ys = xs + x.n;
    track(xs, &x);
    track(ys, &y);
    for (int64_t i = 0; i < x.n && !h.is_identity; i++) {
        struct tracked *a = tracked_element(xs, &x, i), *b = tracked_element(ys, &y, i), first = {0},
                       second = {0};
        add_product(&first, h.h11, *a);
        add_product(&first, h.h12, *b);
        add_product(&second, h.h21, *a);
        add_product(&second, h.h22, *b);
        *a = first, *b = second;
    }
    finding_bound(finding, "error relative to the terms' magnitudes",
                  fmax(worst_error(xs, &new_x), worst_error(ys, &new_y)), 4 * x.type.epsilon);
    free(xs);
}

/* `by_value` asks for host pointer mode, with one rotation for the whole batch. */
/* A real sine has no second part to read. */

const struct judge JUDGE = {"n x incx y incy c? s? real_sine? param?", .fill = fill, .judge = judge,
                            .folds = true};
