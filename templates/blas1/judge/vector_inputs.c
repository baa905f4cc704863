#include "vector_inputs.h"

#include <math.h>
#include <string.h>

struct position {
    const struct item *item;
    struct element_type type;
    int64_t n, i;
    bool is_y;
};

static double random_at(const struct position *at, uint64_t part) {
    return element_random(at->item->seed * 64 + at->item->kind,
                          (uint64_t)at->i * 8 + 4 * (uint64_t)at->is_y + part);
}

static double complex uniform(const struct position *at) {
    return element_from_parts(random_at(at, 0), at->type.is_complex ? random_at(at, 1) : 0);
}

static double complex graded(const struct position *at) {
    return ldexp(1, (int)(20 * random_at(at, 2))) * uniform(at);
}

/* Each item has a size of its own from the whole range, subnormals included, and its elements scatter below
 * it. */
static double complex wide(const struct position *at) {
    const double range = at->type.is_single ? 115 : 1010,
                 size = element_random(at->item->seed + at->item->kind, (uint64_t)at->n);
    return ldexp(1, (int)(range * size + 15 * (random_at(at, 2) - 1))) * uniform(at);
}

/* Items whose squares are ordinary, overflow and underflow, and items full of ties. */
static double complex mixed(const struct position *at) {
    const double huge = at->type.is_single ? 0x1p70 : 0x1p600, scales[] = {1, huge, 1 / huge};
    if (at->item->kind % 4 == 3)
        return element_from_parts(round(3 * random_at(at, 0)), round(3 * random_at(at, 1)));
    return (at->is_y ? 1 : scales[at->item->kind % 4]) * uniform(at);
}

static double complex ones(const struct position *at) {
    (void)at;
    return 1;
}

static double complex ones_and_twos(const struct position *at) {
    return at->is_y ? 2 : 1;
}

static double complex counting(const struct position *at) {
    return (double)(at->i + 1 + (at->is_y ? at->n : 0));
}

/* Zeros between the ends, so that the blocks in between need not run. */
static double complex ends(const struct position *at) {
    return at->i == 0 ? 3 - at->is_y : at->i == at->n - 1 ? 4 + at->is_y : 0;
}

/* A thread's first tile is so large that each later one, added plainly, would be lost to rounding. */
static double complex absorbing(const struct position *at) {
    const double term = at->i < 1024 || at->is_y ? 1 : at->type.epsilon / 16;
    return strcmp(at->item->routine, "nrm2") == 0 ? sqrt(term) : term;
}

enum scale { AS_GIVEN, HUGE_SQUARES, TINY_SQUARES, NEAR_OVERFLOW, SUBNORMAL };

/* Values of x that are spread evenly from its first element to its last, among copies of `background`; y is
 * all ones. At n = `count` they stand alone; at a larger n they fall to different threads, waves and blocks.
 */
struct landmarks {
    int64_t count;
    double values[5][2], background;
    enum scale scale;
    bool is_diagonal; /* the background's imaginary part is like its real one */
};

static double complex landmark(const struct landmarks *marks, const struct position *at) {
    const double scales[] = {[AS_GIVEN] = 1,
                             [HUGE_SQUARES] = at->type.is_single ? 1e20 : 1e200,
                             [TINY_SQUARES] = at->type.is_single ? 1e-30 : 1e-200,
                             [NEAR_OVERFLOW] = at->type.largest / 8,
                             [SUBNORMAL] = at->type.smallest * 1024};
    const double scale = scales[marks->scale];
    for (int64_t k = 0; !at->is_y && k < marks->count; k++)
        if (at->i == k * (at->n - 1) / (marks->count - 1))
            return element_from_parts(marks->values[k][0] * scale, marks->values[k][1] * scale);
    return at->is_y ? 1
                    : element_from_parts(marks->background * scale,
                                         marks->is_diagonal ? marks->background * scale : 0);
}

struct vector_input {
    const char *name;
    double complex (*element)(const struct position *at); /* or else: */
    struct landmarks marks;
};

static const struct vector_input *find(const char *name) {
    static const struct vector_input inputs[] = {
        {"uniform", .element = uniform},
        {"graded", .element = graded},
        {"wide", .element = wide},
        {"mixed", .element = mixed},
        {"ones", .element = ones},
        {"ones_and_twos", .element = ones_and_twos},
        {"counting", .element = counting},
        {"absorbing", .element = absorbing},
        {"ends", .element = ends},
        {"zeros_then_nan", .marks = {2, {{0}, {NAN}}, 0, .scale = AS_GIVEN}},
        {"three_then_four", .marks = {2, {{3}, {4}}, 0, .scale = AS_GIVEN}},
        {"huge", .marks = {2, {{3}, {4}}, 0, .scale = HUGE_SQUARES}},
        {"tiny", .marks = {2, {{3}, {4}}, 0, .scale = TINY_SQUARES}},
        {"near_overflow", .marks = {2, {{3}, {4}}, 0, .scale = NEAR_OVERFLOW}},
        {"subnormal", .marks = {2, {{3}, {4}}, 0, .scale = SUBNORMAL}},
        {"zeros", .marks = {2, {{0}, {0}}, 0, .scale = AS_GIVEN}},
        {"all_infinite", .marks = {2, {{INFINITY}, {INFINITY}}, INFINITY, .scale = AS_GIVEN}},
        {"infinities", .marks = {3, {{INFINITY}, {INFINITY}, {1}}, 1, .scale = AS_GIVEN}},
        {"infinity_then_nan", .marks = {2, {{INFINITY}, {NAN}}, 1, .scale = AS_GIVEN}},
        {"nan_inside", .marks = {3, {{0}, {NAN}, {2}}, 1, .scale = AS_GIVEN}},
        {"nan_last", .marks = {3, {{1}, {INFINITY}, {NAN}}, 1, .scale = AS_GIVEN}},
        {"several_nans", .marks = {5, {{1}, {NAN}, {0}, {-NAN}, {NAN}}, 1, .scale = AS_GIVEN}},
        {"ties", .marks = {5, {{2}, {-6}, {6}, {1}, {-6}}, 3, .scale = AS_GIVEN}},
        {"low_ties", .marks = {5, {{2}, {-1}, {6}, {1}, {-1}}, 3, .scale = AS_GIVEN}},
        {"sum_of_parts", .marks = {2, {{3, 3}, {5}}, 4, .scale = AS_GIVEN}},
        {"overflowing_parts",
         .marks = {5, {{6, 6}, {7, -6}, {-5, 5}, {6, 7}, {4, 6}}, 6, NEAR_OVERFLOW, true}},
        {"smallest_last", .marks = {2, {{3}, {1}}, 2, .scale = AS_GIVEN}},
    };
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        if (strcmp(inputs[i].name, name) == 0)
            return &inputs[i];
    return NULL;
}

int64_t vector_place(const struct vector *vector, int64_t i) {
    return (vector->increment < 0 ? i + 1 - vector->n : i) * vector->increment;
}

static void fill(const struct vector_input *input, const struct item *item, const struct vector *vector,
                 bool is_y) {
    struct position at = {item, vector->type, vector->n, 0, is_y};
    for (; at.i < vector->n; at.i++)
        element_set(vector->type, vector->elements, vector_place(vector, at.i),
                    input->element ? input->element(&at) : landmark(&input->marks, &at));
}

bool vector_fill(const struct item *item, const struct vector *x, const struct vector *y) {
    const struct vector_input *input = find(item->input);
    if (input)
        fill(input, item, x, false);
    if (input && y)
        fill(input, item, y, true);
    return input != NULL;
}

bool vector_input_is_sparse(const char *input) {
    return !find(input)->element && find(input)->marks.background == 0;
}
