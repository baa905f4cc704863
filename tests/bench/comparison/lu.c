/* Batches of getrf, gesv and inverse, and one getrf or getrs, on random real square matrices. A solve has one
 * right-hand side, and getrs gets hone's factors. */
#include "../bench.h"
#include "pattern.h"
#include "race.h"
#include "results.h"

#include <math.h>

enum { CHECKED_ITEMS = 9, CHECKED_LINES = 5, CHECKED_EQUATIONS = 257 };

static struct {
    const struct point *point;
    size_t n, batch, matrix_bytes;
    size_t b_bytes; /* of an item's right-hand side, or of its inverse */
    struct pattern matrices, sides;
    void *pristine_a, *pristine_b;
    struct solver_operands operands;
} work;

static int call_hone(hone_handle hone, enum routine routine) {
    const struct point *point = work.point;
    const struct solver_operands *on = &work.operands;
    const int64_t n = point->n;
    if (routine == INVERSE)
        return BY_PRECISION(point, hone_sinverse_batched, hone_dinverse_batched, hone, n, on->a_pointers, n,
                            on->b_pointers, n, on->info, point->batch);
    if (routine == GESV)
        return BY_PRECISION(point, hone_sgesv_batched, hone_dgesv_batched, hone, n, 1, on->a_pointers, n,
                            on->pivots, n, on->b_pointers, n, on->info, point->batch);
    if (routine == GETRS && point->form == PLAIN)
        return BY_PRECISION(point, hone_sgetrs, hone_dgetrs, hone, HONE_NO_TRANSPOSE, n, 1, on->a, n,
                            on->pivots, on->b, n);
    if (routine == GETRS)
        return BY_PRECISION(point, hone_sgetrs_batched, hone_dgetrs_batched, hone, HONE_NO_TRANSPOSE, n, 1,
                            on->a_pointers, n, on->pivots, n, on->b_pointers, n, point->batch);
    if (point->form == PLAIN)
        return BY_PRECISION(point, hone_sgetrf, hone_dgetrf, hone, n, n, on->a, n, on->pivots, on->info);
    return BY_PRECISION(point, hone_sgetrf_batched, hone_dgetrf_batched, hone, n, n, on->a_pointers, n,
                        on->pivots, n, on->info, point->batch);
}

static int call(hone_handle contender) {
    return contender ? call_hone(contender, work.point->routine) : peer_lu(work.point, &work.operands);
}

static void restore_matrices(void) {
    gpu_copy(work.operands.a, work.pristine_a, work.batch * work.matrix_bytes);
}

static void restore_sides(void) {
    gpu_copy(work.operands.b, work.pristine_b, work.batch * work.b_bytes);
}

static void restore_systems(void) {
    restore_matrices();
    restore_sides();
}

static void poison(void) {
    const struct solver_operands *on = &work.operands;
    gpu_fill(on->b, 0xff, work.batch * work.b_bytes);
    gpu_fill(on->info, 0xff, work.batch * sizeof *on->info);
    gpu_fill(on->pivots, 0xff, work.batch * work.n * sizeof *on->pivots);
    gpu_fill(on->narrow_pivots, 0xff, work.batch * work.n * sizeof *on->narrow_pivots);
}

/* Whether row i of the item's matrix, or its column i, times x gives b. No entry of the matrix is above 1, so
 * the scale is that of x. `step` lies between the elements of x. */
static bool satisfies(size_t item, size_t i, bool by_column, const double *x, size_t step, double b) {
    double rest = b, scale = fabs(b);
    for (size_t j = 0; j < work.n; j++) {
        const size_t at = by_column ? j + i * work.n : i + j * work.n;
        rest -= pattern_at(&work.matrices, item * work.n * work.n + at) * x[j * step];
        scale += fabs(x[j * step]);
    }
    return fabs(rest) <= 4 * error_unit(work.point) * scale && isfinite(scale);
}

static bool is_solved(size_t item) {
    double *x = download_item(work.point->type, work.operands.b, item, work.n);
    const size_t equations = work.n < CHECKED_EQUATIONS ? work.n : CHECKED_EQUATIONS;
    bool is_right = true;
    for (size_t sample = 0; sample < equations && is_right; sample++) {
        const size_t i = spread(sample, equations, work.n);
        is_right = satisfies(item, i, false, x, 1, pattern_at(&work.sides, item * work.n + i));
    }
    free(x);
    return is_right;
}

/* An algorithm keeps either A C - I or C A - I small, and the contenders differ in which. */
static bool is_inverted(size_t item) {
    double *c = download_item(work.point->type, work.operands.b, item, work.n * work.n);
    bool from_right = true, from_left = true;
    for (size_t sample = 0; sample < CHECKED_LINES; sample++) {
        const size_t line = spread(sample, CHECKED_LINES, work.n);
        for (size_t i = 0; i < work.n; i++) {
            from_right = from_right && satisfies(item, i, false, c + line * work.n, 1, i == line);
            from_left = from_left && satisfies(item, i, true, c + line, work.n, i == line);
        }
    }
    free(c);
    return from_right || from_left;
}

/* The factors of getrf are checked by solving with them. */
static bool is_right(hone_handle contender) {
    const enum routine routine = work.point->routine;
    if (routine != GETRS && !infos_are_zero(work.operands.info, work.batch))
        return false;
    if (routine == GETRF) {
        if (!contender)
            convert_pivots(&work.operands, work.batch * work.n, true);
        restore_sides();
        REQUIRE(call_hone(race_library(), GETRS));
    }
    return sampled_items_pass(work.batch, CHECKED_ITEMS, routine == INVERSE ? is_inverted : is_solved);
}

static void prepare(const struct point *point) {
    work.point = point;
    work.n = (size_t)point->n;
    work.batch = (size_t)point->batch;
    work.matrix_bytes = work.n * work.n * element_bytes(point->type);
    work.b_bytes = point->routine == INVERSE ? work.matrix_bytes : work.n * element_bytes(point->type);
    pattern_draw(&work.matrices, point->type);
    pattern_draw(&work.sides, point->type);
    work.pristine_a = pattern_upload(&work.matrices, work.batch * work.n * work.n);
    work.pristine_b = pattern_upload(&work.sides, work.batch * work.n);

    struct solver_operands *on = &work.operands;
    on->a = gpu_allocate(work.batch * work.matrix_bytes);
    on->b = gpu_allocate(work.batch * work.b_bytes);
    on->a_pointers = gpu_pointers(on->a, work.matrix_bytes, work.batch);
    on->b_pointers = gpu_pointers(on->b, work.b_bytes, work.batch);
    on->info = gpu_allocate(work.batch * sizeof *on->info);
    on->pivots = gpu_allocate(work.batch * work.n * sizeof *on->pivots);
    on->narrow_pivots = gpu_allocate(work.batch * work.n * sizeof *on->narrow_pivots);
    peer_prepare_lu(point, on);
}

void measure_lu(const struct point *point) {
    const bool has_form = point->form == PLAIN
                              ? point->batch == 1 && (point->routine == GETRF || point->routine == GETRS)
                              : point->form == POINTERS && point->routine != GETRS;
    require(has_form && point->type <= D && point->nrhs == 1 &&
                (point->routine != GETRF || point->m == point->n),
            "finding this form of the routine");
    prepare(point);
    struct race race = {.restore = point->routine == GESV ? restore_systems : restore_matrices,
                        .poison = poison,
                        .call = call,
                        .is_right = is_right,
                        .has_peer = true,
                        .may_be_slow = true};
    if (point->routine == GETRS) {
        restore_matrices();
        REQUIRE(call_hone(race_library(), GETRF));
        convert_pivots(&work.operands, work.n, false);
        race.restore = restore_sides;
        race.poison = NULL;
    }
    race_run(point, &race);
}
