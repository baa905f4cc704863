/* The symmetric, indefinite matrices of sytrf and sytrs. */
#include "square.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Every third item is singular, so state that leaks from one to the next shows. */
static double complex mixed(const struct square *matrix, int64_t i, int64_t j) {
    const int64_t zeroed = matrix->item->kind % 3 == 1 ? square_chosen_row(matrix) : -1;
    return i == zeroed || j == zeroed ? 0 : square_random_entry(matrix, i, j);
}

/* Well conditioned, yet every pivot is 2 x 2 and comes from far away. */
static double complex anti_diagonal(const struct square *matrix, int64_t i, int64_t j) {
    return square_random_entry(matrix, i, j) + (i + j == matrix->n - 1 ? 4 * (double)matrix->n : 0);
}

/* The same after one 1 x 1 pivot at either end, so that pairs straddle the ends of panels. */
static double complex straddling(const struct square *matrix, int64_t i, int64_t j) {
    const bool is_large = j == 0 || i == matrix->n - 1 ? i == j : i + j == matrix->n - 1;
    return square_random_entry(matrix, i, j) + (is_large ? 4 * (double)matrix->n : 0);
}

static double complex graded(const struct square *matrix, int64_t i, int64_t j) {
    return square_random_entry(matrix, i, j) *
           exp2(10 * (square_random(matrix, i, 0, 3) + square_random(matrix, j, 0, 3)));
}

/* A determinant of a 2 x 2 pivot leaves the range. */
static double complex huge(const struct square *matrix, int64_t i, int64_t j) {
    return anti_diagonal(matrix, i, j) * square_huge(matrix);
}

static double complex tiny(const struct square *matrix, int64_t i, int64_t j) {
    return anti_diagonal(matrix, i, j) * square_tiny(matrix);
}

/* For n up to 2. The parts of a complex pivot add up to more than the largest number. */
static double complex near_overflow(const struct square *matrix, int64_t i, int64_t j) {
    const double part = (matrix->type.is_single ? FLT_MAX : DBL_MAX) * (i == j ? 0.55 : 0.1);
    return CMPLX(part, matrix->type.is_complex ? part : 0);
}

static double complex ties(const struct square *matrix, int64_t i, int64_t j) {
    return i != j || matrix->n == 1;
}

/* Blocks [d 1 0; 1 e r; 0 r 8], whose d and e lie a thousandth to either side of Bunch and Kaufman's
 * thresholds. The upper triangle is worked from the end, so every other item is mirrored. */
static double complex near_thresholds(const struct square *matrix, int64_t i, int64_t j) {
    const bool is_mirrored = matrix->item->kind % 2 == 1;
    const int64_t row = is_mirrored ? matrix->n - 1 - j : i, column = is_mirrored ? matrix->n - 1 - i : j;
    const size_t choice = matrix->item->kind / 2 + (size_t)column / 3;
    const double alpha = (1 + sqrt(17)) / 8, largest = choice & 4 ? 2 : 1;
    const double d = alpha / largest * (choice & 1 ? 1.001 : 0.999),
                 e = alpha * largest * (choice & 2 ? 1.001 : 0.999);
    const double block[3][3] = {{d}, {1, e}, {0, choice & 4 ? 2 : 0, 8}};
    return row / 3 == column / 3 ? block[row % 3][column % 3] : 0;
}

/* For n = 3: [0 1 2; 1 0 4; 2 4 0]. */
static double complex zero_diagonal(const struct square *matrix, int64_t i, int64_t j) {
    (void)matrix;
    return i == j ? 0 : (double)(i * (j + 1));
}

static double complex zeros(const struct square *matrix, int64_t i, int64_t j) {
    (void)matrix, (void)i, (void)j;
    return 0;
}

static double complex nan_pivot(const struct square *matrix, int64_t i, int64_t j) {
    return i != j ? 0 : i == square_chosen_row(matrix) ? NAN : 4;
}

/* So that `info` is as large as it can be. */
static double complex last_row_zero(const struct square *matrix, int64_t i, int64_t j) {
    return i == matrix->n - 1 ? 0 : square_random_entry(matrix, i, j);
}

static double complex nan_below(const struct square *matrix, int64_t i, int64_t j) {
    const int64_t row = square_chosen_row(matrix);
    return i == (row > 0 ? row : 1) && j == 0 ? NAN : square_random_entry(matrix, i, j);
}

const struct square_input *symmetric_input_find(const char *name) {
    static const struct square_input inputs[] = {
        {"random", square_random_entry, NULL, false},
        {"mixed", mixed, NULL, false},
        {"anti_diagonal", anti_diagonal, NULL, true},
        {"straddling", straddling, NULL, true},
        {"graded", graded, NULL, false},
        {"huge", huge, NULL, true},
        {"tiny", tiny, NULL, true},
        {"near_overflow", near_overflow, NULL, false},
        {"ties", ties, NULL, true},
        {"near_thresholds", near_thresholds, NULL, true},
        {"zero_diagonal", zero_diagonal, NULL, true},
        {"zeros", zeros, NULL, true},
        {"last_row_zero", last_row_zero, NULL, false},
        {"nan_pivot", nan_pivot, NULL, false},
        {"nan_below", nan_below, NULL, false},
    };
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        if (strcmp(inputs[i].name, name) == 0)
            return &inputs[i];
    return NULL;
}
