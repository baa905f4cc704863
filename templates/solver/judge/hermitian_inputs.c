/* The Hermitian matrices of potrf and potrs. */
#include "square.h"

#include <math.h>
#include <string.h>

static double complex dominant(const struct square *matrix, int64_t i, int64_t j) {
    if (i == j)
        return 1.5 * (double)matrix->n + 2 + square_random(matrix, i, j, 0);
    return square_random_entry(matrix, i, j);
}

/* Every third item is indefinite, so state that leaks from one to the next shows. The diagonal has an
 * imaginary part, which must be ignored. */
static double complex mixed(const struct square *matrix, int64_t i, int64_t j) {
    const bool negated = matrix->item->kind % 3 == 1 && i == square_chosen_row(matrix);
    return i != j ? dominant(matrix, i, j) : (negated ? -1 : 1) * dominant(matrix, i, j) + 3 * I;
}

static double complex row_scale(const struct square *matrix, int64_t i) {
    const double turn = square_random(matrix, i, 0, 1);
    return exp2(10 * square_random(matrix, i, 0, 0)) *
           (matrix->type.is_complex ? cexp(3 * turn * I) : copysign(1, turn));
}

/* Strongly correlated rows whose sizes span six orders of magnitude: far from dominant. */
static double complex graded(const struct square *matrix, int64_t i, int64_t j) {
    return row_scale(matrix, i) * conj(row_scale(matrix, j)) * pow(0.9, (double)(i - j));
}

static double complex huge(const struct square *matrix, int64_t i, int64_t j) {
    return dominant(matrix, i, j) * square_huge(matrix);
}

static double complex tiny(const struct square *matrix, int64_t i, int64_t j) {
    return dominant(matrix, i, j) * square_tiny(matrix);
}

/* Every pivot is 4. With pivots of 1, reading a pivot after its root has replaced it would not show. */
static double complex four_times_min(const struct square *matrix, int64_t i, int64_t j) {
    (void)matrix, (void)i;
    return 4 * (double)(j + 1);
}

static double all_twos(int64_t i, int64_t j) {
    (void)i, (void)j;
    return 2;
}

static double complex nan_pivot(const struct square *matrix, int64_t i, int64_t j) {
    return i != j ? 0 : i == matrix->n - 1 ? NAN : 4;
}

static double complex nan_below(const struct square *matrix, int64_t i, int64_t j) {
    return i == square_chosen_row(matrix) && j == 0 ? NAN : dominant(matrix, i, j);
}

static double complex infinite_pivot(const struct square *matrix, int64_t i, int64_t j) {
    return i == j && i == square_chosen_row(matrix) ? INFINITY : dominant(matrix, i, j);
}

static double complex zero_pivot(const struct square *matrix, int64_t i, int64_t j) {
    return i == square_chosen_row(matrix) || j == square_chosen_row(matrix) ? 0 : dominant(matrix, i, j);
}

/* Nearly all of it has a factor, and `info` is as large as it can be. */
static double complex last_pivot_negative(const struct square *matrix, int64_t i, int64_t j) {
    return (j == matrix->n - 1 ? -1 : 1) * dominant(matrix, i, j);
}

/* For n = 2: copies of [4 2; 2 5], and last [1 2; 2 1]. */
static double complex last_indefinite(const struct square *matrix, int64_t i, int64_t j) {
    return i != j ? 2 : matrix->item->is_last ? 1 : 4 + (double)i;
}

static double two_one_two(int64_t i, int64_t j) {
    return i == j ? 2 : 1;
}

const struct square_input *hermitian_input_find(const char *name) {
    static const struct square_input inputs[] = {
        {"dominant", dominant, NULL, true},
        {"mixed", mixed, NULL, true},
        {"graded", graded, NULL, false},
        {"huge", huge, NULL, true},
        {"tiny", tiny, NULL, true},
        {"four_times_min", four_times_min, all_twos, false},
        {"nan_pivot", nan_pivot, NULL, false},
        {"nan_below", nan_below, NULL, false},
        {"infinite_pivot", infinite_pivot, NULL, false},
        {"zero_pivot", zero_pivot, NULL, false},
        {"last_pivot_negative", last_pivot_negative, NULL, false},
        {"last_indefinite", last_indefinite, two_one_two, false},
    };
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        if (strcmp(inputs[i].name, name) == 0)
            return &inputs[i];
    return NULL;
}
