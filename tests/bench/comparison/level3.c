/* gemm in f16, f32 and f64, and batches of trsm. */
#include "../bench.h"
#include "elements.h"
#include "gpu.h"
#include "pattern.h"
#include "peer.h"
#include "race.h"

#include <math.h>

enum { DISTINCT_TRIANGLES = 61, CHECKED_ITEMS = 9, CHECKED_LINES = 5 };

static struct {
    const struct point *point;
    size_t m, n, k, batch, element;
    struct pattern pattern;
    char *triangles, *column;
    void *pristine_b;
    struct matrix_operands operands;
} work;

static double patterned(size_t at) {
    return pattern_at(&work.pattern, at);
}

static int call(hone_handle hone) {
    const struct point *point = work.point;
    const struct matrix_operands *on = &work.operands;
    const int64_t m = point->m, n = point->n, k = point->k, lda = point->trans_a ? k : m;
    const hone_operation of_a = point->trans_a ? HONE_TRANSPOSE : HONE_NO_TRANSPOSE;
    if (!hone)
        return peer_level3(point, on);
    if (point->routine == TRSM)
        return BY_PRECISION(point, hone_strsm_batched, hone_dtrsm_batched, hone, HONE_LEFT, HONE_LOWER,
                            HONE_NO_TRANSPOSE, HONE_NON_UNIT, m, n, on->alpha, on->a_pointers, m,
                            on->b_pointers, m, point->batch);
#define PRODUCT_ARGUMENTS                                                                                    \
    hone, of_a, HONE_NO_TRANSPOSE, m, n, k, on->alpha, on->a, lda, m *k, on->b, k, k *n, on->beta, on->c, m, \
        m *n, point->batch
    return point->type == H ? (int)hone_hgemm_strided_batched(PRODUCT_ARGUMENTS)
                            : BY_PRECISION(point, hone_sgemm_strided_batched, hone_dgemm_strided_batched,
                                           PRODUCT_ARGUMENTS);
}

static bool is_a_product(size_t item, size_t j) {
    const enum type type = work.point->type;
    for (size_t sample = 0; sample < CHECKED_LINES; sample++) {
        const size_t i = spread(sample, CHECKED_LINES, work.m);
        double sum = 0, scale = 0;
        for (size_t depth = 0; depth < work.k; depth++) {
            const size_t in_a = work.point->trans_a ? depth + i * work.k : i + depth * work.m;
            const double term =
                patterned(item * work.m * work.k + in_a) * patterned((item * work.n + j) * work.k + depth);
            sum += term;
            scale += fabs(term);
        }
        const double rounding = type == H ? 0x1p-11 * fabs(sum) + 0x1p-24 : 0;
        if (!(fabs(creal(load(type, work.column, i)) - sum) <=
              ((double)work.k + 4) * epsilon(type) * scale + rounding))
            return false;
    }
    return true;
}

static bool is_a_solution(size_t item, size_t j) {
    const enum type type = work.point->type;
    const char *a = work.triangles + item % DISTINCT_TRIANGLES * work.m * work.m * work.element;
    for (size_t i = 0; i < work.m; i++) {
        double rest = patterned((item * work.n + j) * work.m + i), scale = fabs(rest);
        for (size_t depth = 0; depth <= i; depth++) {
            const double term = creal(load(type, a, i + depth * work.m) * load(type, work.column, depth));
            rest -= term;
            scale += fabs(term);
        }
        if (!(fabs(rest) <= 4 * fmax((double)work.m, 4) * epsilon(type) * scale && isfinite(scale)))
            return false;
    }
    return true;
}

static bool is_right(hone_handle contender) {
    (void)contender;
    const bool solves = work.point->routine == TRSM;
    const size_t column_bytes = work.m * work.element;
    for (size_t sample = 0; sample < (size_t)CHECKED_ITEMS * CHECKED_LINES; sample++) {
        const size_t item = spread(sample / CHECKED_LINES, CHECKED_ITEMS, work.batch);
        const size_t j = spread(sample % CHECKED_LINES, CHECKED_LINES, work.n);
        gpu_download(work.column, solves ? work.operands.b : work.operands.c,
                     (item * work.n + j) * column_bytes, column_bytes);
        if (!(solves ? is_a_solution : is_a_product)(item, j))
            return false;
    }
    return true;
}

static size_t output_bytes(void) {
    return work.batch * work.m * work.n * work.element;
}

static void poison_product(void) {
    gpu_fill(work.operands.c, 0xff, output_bytes());
}

static void restore_sides(void) {
    gpu_copy(work.operands.b, work.pristine_b, output_bytes());
}

static void *of_pattern(size_t elements) {
    return pattern_upload(&work.pattern, work.batch * elements);
}

static void *scalar_of(double value) {
    const enum type type = work.point->type == D ? D : S;
    double held;
    store(type, &held, 0, value);
    return gpu_repeated(element_bytes(type), &held, element_bytes(type));
}

/* Their diagonals dominate. */
static void prepare_systems(void) {
    const size_t entries = work.m * work.m, bytes = entries * work.element;
    work.triangles = malloc(DISTINCT_TRIANGLES * bytes);
    require(work.triangles, "allocating host memory");
    for (size_t at = 0; at < DISTINCT_TRIANGLES * entries; at++)
        store(work.point->type, work.triangles, at,
              random_real() + (at % entries % (work.m + 1) ? 0 : (double)work.m + 1));
    struct matrix_operands *on = &work.operands;
    on->a = gpu_repeated(work.batch * bytes, work.triangles, DISTINCT_TRIANGLES * bytes);
    on->b = gpu_allocate(output_bytes());
    on->a_pointers = gpu_pointers(on->a, bytes, work.batch);
    on->b_pointers = gpu_pointers(on->b, output_bytes() / work.batch, work.batch);
    work.pristine_b = of_pattern(work.m * work.n);
}

void measure_level3(const struct point *point) {
    const bool solves = point->routine == TRSM;
    require((point->type <= D || (point->type == H && !solves)) && (point->form == POINTERS) == solves,
            "finding this form of the routine");
    work.point = point;
    work.m = (size_t)point->m, work.n = (size_t)point->n, work.k = (size_t)point->k;
    work.batch = (size_t)point->batch;
    work.element = element_bytes(point->type);
    work.triangles = NULL;
    work.column = malloc(work.m * work.element);
    require(work.column, "allocating host memory");
    pattern_draw(&work.pattern, point->type);
    work.operands = (struct matrix_operands){.alpha = scalar_of(1), .beta = scalar_of(0)};
    if (solves) {
        prepare_systems();
    } else {
        work.operands.a = of_pattern(work.m * work.k);
        work.operands.b = of_pattern(work.k * work.n);
        work.operands.c = gpu_allocate(output_bytes());
    }
    race_run(point, &(struct race){.restore = solves ? restore_sides : NULL,
                                   .poison = solves ? NULL : poison_product,
                                   .call = call,
                                   .is_right = is_right,
                                   .has_peer = true});
    free(work.triangles);
    free(work.column);
}
