/* Judges each entry of a product against a sum in long double. Of a large one it judges a grid of entries,
 * and sees that the others are finite. */
#include "level3/judge/entries.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TRANS_A, TRANS_B, M, N, K, ALPHA, A, LDA, B, LDB, BETA, C, LDC };

enum { MOST_PRODUCTS = 1 << 25 };

/* Drawing every entry of a matrix larger than this would take most of the tuner's time, so its lines repeat.
 * The period is a prime, which no block's side divides. */
enum { MOST_DRAWN = 1 << 22, PERIOD = 251 };

/* What a factor of 0 scales is all NaN. */
static const struct input {
    const char *name;
    double alpha[2], beta[2];
} inputs[] = {
    {"product", {1, 0}, {0, 0}},
    {"uniform", {0.7, -0.9}, {1.3, -1.1}},
    {"graded", {-1.5, 0.25}, {0.375, 2}}, /* rows, columns and depths of very different sizes */
    {"alpha_zero", {-0.0, 0}, {-0.5, 1}},
    {"both_zero", {0, 0}, {-0.0, 0}},
    {"imaginary", {0, 2}, {0, -1}},
    {"nan", {1, 0}, {1, 0}},       /* in the last row of A, which only the last row of C may show */
    {"subnormal", {1, 0}, {0, 0}}, /* all of A, while B is large */
};

struct product {
    struct matrix a, b, c;
    int64_t m, n, k;
    double complex alpha, beta;
};

static struct product product_of(const struct item *item, const union argument *arguments) {
    const struct element_type of_scalars = element_scalar_type(element_type(item->type));
    return (struct product){matrix_of(item, arguments[A], arguments[LDA], arguments[TRANS_A].scalar),
                            matrix_of(item, arguments[B], arguments[LDB], arguments[TRANS_B].scalar),
                            matrix_of(item, arguments[C], arguments[LDC], 0),
                            arguments[M].scalar,
                            arguments[N].scalar,
                            arguments[K].scalar,
                            element_get(of_scalars, arguments[ALPHA].pointer, 0),
                            element_get(of_scalars, arguments[BETA].pointer, 0)};
}

/* In the order of memory. Unless `range` is 0, its rows and columns are graded. */
static void fill_matrix(const struct item *item, int operand, const struct matrix *matrix, int64_t rows,
                        int64_t columns, double scale, int range) {
    const int64_t outer = matrix->is_transposed ? rows : columns, inner = rows + columns - outer;
    const int64_t drawn = outer > PERIOD && (double)outer * (double)inner > MOST_DRAWN ? PERIOD : outer;
    for (int64_t line = 0; line < drawn; line++)
        for (int64_t along = 0; along < inner; along++) {
            const int64_t i = matrix->is_transposed ? line : along, j = line + along - i;
            const double size = range ? scale * grade(i, range) * grade(j + operand, range / 4) : scale;
            matrix_set(matrix, i, j, size * random_entry(item, operand, i, j));
        }
    const int64_t pitch = matrix->leading * matrix->type.bytes;
    for (int64_t line = drawn; line < outer; line++)
        memcpy((char *)matrix->start + line * pitch, (char *)matrix->start + (line - PERIOD) * pitch,
               (size_t)(inner * matrix->type.bytes));
}

static bool fill(const struct item *item, const union argument *arguments) {
    const struct input *input = inputs, *end = inputs + sizeof inputs / sizeof *inputs;
    while (input < end && !input_is(item, input->name))
        input++;
    if (input == end)
        return false;
    const struct element_type type = element_type(item->type);
    element_set(element_scalar_type(type), arguments[ALPHA].pointer, 0,
                element_from_parts(input->alpha[0], input->alpha[1]));
    element_set(element_scalar_type(type), arguments[BETA].pointer, 0,
                element_from_parts(input->beta[0], input->beta[1]));
    const struct product p = product_of(item, arguments);
    const int range = !input_is(item, "graded") ? 0 : type.narrow == 'h' ? 3 : 4;
    const bool is_subnormal = input_is(item, "subnormal");
    const double of_factors = p.alpha == 0 ? NAN : 1;
    fill_matrix(item, 0, &p.a, p.m, p.k, is_subnormal ? type.smallest / type.epsilon : of_factors, range);
    fill_matrix(item, 1, &p.b, p.k, p.n, is_subnormal ? 0x1p14 : of_factors, range);
    fill_matrix(item, 2, &p.c, p.m, p.n, p.beta == 0 ? NAN : 1, range);
    if (input_is(item, "nan"))
        matrix_set(&p.a, p.m - 1, p.k - 1, element_from_parts(NAN, NAN));
    return true;
}

/* A line of a factor, and the sizes of its entries. */
struct term {
    double re, im, size;
};

static void read_line(const struct matrix *matrix, bool is_row, int64_t line, int64_t k, struct term *terms) {
    for (int64_t depth = 0; depth < k; depth++) {
        const double complex value = matrix_get(matrix, is_row ? line : depth, is_row ? depth : line);
        terms[depth] = (struct term){creal(value), cimag(value), cabs(value)};
    }
}

/* A 16-bit result is rounded once more. */
static double part_error(struct element_type type, double actual, long double expected, long double scale) {
    const long double rounding = type.narrow && isfinite(actual) ? fabsl(expected) * type.epsilon / 2 : 0;
    const long double towards_actual = fmaxl(-rounding, fminl(rounding, actual - expected));
    return element_error(type, actual, expected + towards_actual, scale);
}

static double entry_error(const struct product *p, const struct term *row, const struct term *column,
                          double complex old, double complex actual) {
    long double re = 0, im = 0, sizes = 0;
    for (int64_t depth = 0; p->alpha != 0 && depth < p->k; depth++) {
        const struct term x = row[depth], y = column[depth];
        re += (long double)x.re * y.re - (long double)x.im * y.im;
        im += (long double)x.re * y.im + (long double)x.im * y.re;
        sizes += (long double)x.size * y.size;
    }
    const long double complex scaled_old = p->beta == 0 ? 0 : (long double complex)p->beta * old;
    const long double scale = cabs(p->alpha) * sizes + cabsl(scaled_old);
    const struct element_type type = p->c.type;
    const double of_real_part = part_error(
        type, creal(actual), creal(p->alpha) * re - cimag(p->alpha) * im + creall(scaled_old), scale);
    if (!type.is_complex)
        return of_real_part;
    return fmax(of_real_part,
                part_error(type, cimag(actual),
                           creal(p->alpha) * im + cimag(p->alpha) * re + cimagl(scaled_old), scale));
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct product p = product_of(item, before);
    const struct matrix result = product_of(item, after).c;
    int64_t rows = p.m, columns = p.n;
    while ((double)rows * (double)columns * (double)p.k > MOST_PRODUCTS && rows * columns > 1) {
        int64_t *longer = rows > columns ? &rows : &columns;
        *longer /= 2;
    }
    struct term *lines = malloc((size_t)((rows + 1) * p.k + 1) * sizeof *lines), *column = lines + rows * p.k;
    if (!lines) {
        REJECT(finding, "skipped", "the host has no memory left for the reference");
        return;
    }
    for (int64_t r = 0; r < rows; r++)
        read_line(&p.a, true, sampled_position(r, rows, p.m), p.k, lines + r * p.k);
    double worst = 0;
    for (int64_t c = 0; c < columns; c++) {
        const int64_t j = sampled_position(c, columns, p.n);
        read_line(&p.b, false, j, p.k, column);
        for (int64_t r = 0; r < rows; r++) {
            const int64_t i = sampled_position(r, rows, p.m);
            worst = fmax(worst, entry_error(&p, lines + r * p.k, column, matrix_get(&p.c, i, j),
                                            matrix_get(&result, i, j)));
        }
    }
    free(lines);
    if (rows * columns < p.m * p.n && !matrix_is_finite(&result, p.m, p.n))
        worst = INFINITY;
    finding_bound(finding, "error of an entry", worst,
                  ((double)p.k + 4) * element_scalar_type(p.c.type).epsilon);
}

const struct judge JUDGE = {"trans_a trans_b m n k alpha a lda b ldb beta c ldc", .fill = fill,
                            .judge = judge};
