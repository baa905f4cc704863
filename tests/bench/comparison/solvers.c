/* Batches of potrf and potrs in every type, and one real matrix, which for sytrf and sytrs is of doubles. A
 * batch repeats a few random matrices, which are diagonally dominant for Cholesky. A solve gets hone's
 * factor. */
#include "../bench.h"
#include "elements.h"
#include "gpu.h"
#include "peer.h"
#include "race.h"
#include "results.h"

#include <math.h>

enum { DISTINCT = 61, CHECKED_ITEMS = 33, CHECKED_ROWS = 1025, LARGEST_UNBANDED = 4096 };

static struct {
    const struct point *point;
    size_t n, lda, nrhs, batch, matrix_bytes, sides_bytes;
    char *matrices, *sides, *output; /* on the host */
    void *pristine_a, *pristine_b;
    struct solver_operands operands;
} work;

static bool is_cholesky(void) {
    return work.point->routine == POTRF || work.point->routine == POTRS;
}

static double complex random_element(void) {
    const double real = random_real();
    return work.point->type < C ? real : real + I * random_real();
}

static double magnitude(double complex value) {
    return fabs(creal(value)) + fabs(cimag(value));
}

static void fill(char *matrix, char *sides) {
    const enum type type = work.point->type;
    const double dominance = is_cholesky() ? (double)(work.n + 1) * (type < C ? 1 : 2) : 0;
    /* In bands of rows, or the transposed stores would take seconds at the largest orders. */
    const size_t band = work.n > LARGEST_UNBANDED ? 16 : work.n;
    for (size_t top = 0; top < work.n; top += band)
        for (size_t j = 0; j < top + band; j++)
            for (size_t i = j > top ? j : top; i < top + band && i < work.n; i++) {
                const double complex value = i == j ? random_real() + dominance : random_element();
                store(type, matrix, i + j * work.lda, value);
                store(type, matrix, j + i * work.lda, conj(value));
            }
    for (size_t i = 0; i < work.n * work.nrhs; i++)
        store(type, sides, i, random_element());
}

static int call_hone(hone_handle hone, enum routine routine) {
    const struct point *point = work.point;
    const struct solver_operands *on = &work.operands;
    const hone_fill uplo = point->upper ? HONE_UPPER : HONE_LOWER;
    const int64_t n = point->n, lda = point->lda, nrhs = (int64_t)work.nrhs;
    if (routine == SYTRF)
        return (int)hone_dsytrf(hone, uplo, n, on->a, lda, on->pivots, on->info);
    if (routine == SYTRS)
        return (int)hone_dsytrs(hone, uplo, n, nrhs, on->a, lda, on->pivots, on->b, n);
    if (routine == POTRS && point->form == PLAIN)
        return BY_PRECISION(point, hone_spotrs, hone_dpotrs, hone, uplo, n, nrhs, on->a, lda, on->b, n);
    if (routine == POTRS)
        return BY_TYPE(point, hone_spotrs_batched, hone_dpotrs_batched, hone_cpotrs_batched,
                       hone_zpotrs_batched, hone, uplo, n, nrhs, on->a_pointers, lda, on->b_pointers, n,
                       point->batch);
    if (point->form == PLAIN)
        return BY_PRECISION(point, hone_spotrf, hone_dpotrf, hone, uplo, n, on->a, lda, on->info);
    if (point->form == POINTERS)
        return BY_TYPE(point, hone_spotrf_batched, hone_dpotrf_batched, hone_cpotrf_batched,
                       hone_zpotrf_batched, hone, uplo, n, on->a_pointers, lda, on->info, point->batch);
    return BY_TYPE(point, hone_spotrf_strided_batched, hone_dpotrf_strided_batched,
                   hone_cpotrf_strided_batched, hone_zpotrf_strided_batched, hone, uplo, n, on->a, lda,
                   lda * n, on->info, point->batch);
}

static int call(hone_handle contender) {
    return contender ? call_hone(contender, work.point->routine) : peer_solve(work.point, &work.operands);
}

static void restore_matrices(void) {
    gpu_copy(work.operands.a, work.pristine_a, work.batch * work.matrix_bytes);
    gpu_fill(work.operands.info, 0xff, work.batch * sizeof(int));
}

static void restore_sides(void) {
    gpu_copy(work.operands.b, work.pristine_b, work.batch * work.sides_bytes);
}

/* Row by row, |b - A x| against |b| + |A| |x|. */
static bool solves(size_t item, size_t side) {
    const enum type type = work.point->type;
    const char *a = work.matrices + item % DISTINCT * work.matrix_bytes;
    const char *b = work.sides + item % DISTINCT * work.sides_bytes;
    const double bound = 4 * error_unit(work.point);
    gpu_download(work.output, work.operands.b, item * work.sides_bytes, work.sides_bytes);
    const size_t rows = work.n < CHECKED_ROWS ? work.n : CHECKED_ROWS;
    for (size_t sample = 0; sample < rows; sample++) {
        const size_t i = spread(sample, rows, work.n);
        double complex rest = load(type, b, i + side * work.n);
        double scale = magnitude(rest);
        for (size_t j = 0; j < work.n; j++) {
            const double complex term =
                conj(load(type, a, j + i * work.lda)) * load(type, work.output, j + side * work.n);
            rest -= term;
            scale += magnitude(term);
        }
        if (!(magnitude(rest) <= bound * scale && isfinite(scale)))
            return false;
    }
    return true;
}

static bool is_solved(size_t item) {
    return solves(item, 0) && (work.nrhs == 1 || solves(item, work.nrhs - 1));
}

static bool solutions_are_right(hone_handle contender) {
    (void)contender;
    return sampled_items_pass(work.batch, CHECKED_ITEMS, is_solved);
}

/* By every info, and by solving with them. */
static bool factors_are_right(hone_handle contender) {
    if (!infos_are_zero(work.operands.info, work.batch))
        return false;
    if (!is_cholesky())
        convert_pivots(&work.operands, work.n, !contender);
    restore_sides();
    REQUIRE(call_hone(race_library(), is_cholesky() ? POTRS : SYTRS));
    return solutions_are_right(contender);
}

static void prepare(const struct point *point) {
    work.point = point;
    work.n = (size_t)point->n;
    work.lda = (size_t)point->lda;
    work.nrhs = (size_t)point->nrhs;
    work.batch = (size_t)point->batch;
    work.matrix_bytes = work.lda * work.n * element_bytes(point->type);
    work.sides_bytes = work.n * work.nrhs * element_bytes(point->type);
    const size_t distinct = work.batch < DISTINCT ? work.batch : DISTINCT;
    work.matrices = calloc(distinct, work.matrix_bytes);
    work.sides = calloc(distinct, work.sides_bytes);
    work.output = malloc(work.sides_bytes);
    require(work.matrices && work.sides && work.output, "allocating host memory");
    for (size_t item = 0; item < distinct; item++)
        fill(work.matrices + item * work.matrix_bytes, work.sides + item * work.sides_bytes);

    struct solver_operands *on = &work.operands;
    work.pristine_a =
        gpu_repeated(work.batch * work.matrix_bytes, work.matrices, distinct * work.matrix_bytes);
    work.pristine_b = gpu_repeated(work.batch * work.sides_bytes, work.sides, distinct * work.sides_bytes);
    on->a = gpu_allocate(work.batch * work.matrix_bytes);
    on->b = gpu_allocate(work.batch * work.sides_bytes);
    on->a_pointers = gpu_pointers(on->a, work.matrix_bytes, work.batch);
    on->b_pointers = gpu_pointers(on->b, work.sides_bytes, work.batch);
    on->info = gpu_allocate(work.batch * sizeof *on->info);
    on->pivots = gpu_allocate(work.n * sizeof *on->pivots);
    on->narrow_pivots = gpu_allocate(work.n * sizeof *on->narrow_pivots);
}

void measure_solver(const struct point *point) {
    const bool has_pivots = point->routine == SYTRF || point->routine == SYTRS;
    const bool is_single = point->batch == 1 && (has_pivots ? point->type == D : point->type <= D);
    require(point->form == PLAIN
                ? is_single
                : point->routine == POTRF || (point->routine == POTRS && point->form == POINTERS),
            "finding this form of the routine");
    prepare(point);
    struct race race = {
        .restore = restore_matrices, .call = call, .is_right = factors_are_right, .has_peer = true};
    if (point->routine == POTRS || point->routine == SYTRS) {
        restore_matrices();
        REQUIRE(call_hone(race_library(), is_cholesky() ? POTRF : SYTRF));
        if (!is_cholesky())
            convert_pivots(&work.operands, work.n, false);
        race.restore = restore_sides;
        race.is_right = solutions_are_right;
    }
    race_run(point, &race);
    free(work.matrices);
    free(work.sides);
    free(work.output);
}
