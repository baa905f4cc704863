/* Batches of syev and gesvd with vectors, by strides, on real matrices that are square or tall. A batch
 * repeats a few random ones. Both routines are checked as A V = U S, and for syev U is V. */
#include "../bench.h"
#include "elements.h"
#include "gpu.h"
#include "race.h"
#include "results.h"

#include <math.h>

enum { DISTINCT = 61, CHECKED_ITEMS = 9, CHECKED_COLUMNS = 5 };

/* In units of N eps. hone's is twice its own bound, for the rounding of the check. The vendors state none. */
enum { HONE_TOLERANCE = 16, PEER_TOLERANCE = 64 };

static struct {
    const struct point *point;
    size_t m, n, batch, element;
    char *matrices; /* on the host */
    void *pristine_a;
    struct spectral_operands operands;
    struct spectral_peer peer;
    bool checks_peer;
} work;

/* One item's result on the host. */
struct decomposition {
    double *values, *u, *v;
    size_t v_row_step, v_column_step;
};

static int call(hone_handle hone) {
    const struct point *point = work.point;
    const struct spectral_operands *on = &work.operands;
    const int64_t m = (int64_t)work.m, n = point->n;
    if (!hone)
        return (point->routine == SYEV ? peer_syev_by_jacobi : peer_gesvd)(point, on);
    if (point->routine == SYEV)
        return BY_PRECISION(point, hone_ssyev_strided_batched, hone_dsyev_strided_batched, hone, 1,
                            HONE_LOWER, n, on->a, n, n * n, on->values, n, on->info, point->batch);
    return BY_PRECISION(point, hone_sgesvd_strided_batched, hone_dgesvd_strided_batched, hone, 1, m, n, on->a,
                        m, m * n, on->values, n, on->u, m, m * n, on->v, n, n * n, on->info, point->batch);
}

static int call_second_peer(void) {
    return peer_syev_by_reduction(work.point, &work.operands);
}

static void restore(void) {
    gpu_copy(work.operands.a, work.pristine_a, work.batch * work.m * work.n * work.element);
}

static void poison(void) {
    const struct spectral_operands *on = &work.operands;
    gpu_fill(on->values, 0xff, work.batch * work.n * work.element);
    gpu_fill(on->info, 0xff, work.batch * sizeof *on->info);
    if (work.point->routine == GESVD) {
        gpu_fill(on->u, 0xff, work.batch * work.m * work.n * work.element);
        gpu_fill(on->v, 0xff, work.batch * work.n * work.n * work.element);
    }
}

static double tolerance(void) {
    return (work.checks_peer ? PEER_TOLERANCE : HONE_TOLERANCE) * error_unit(work.point);
}

/* Eigenvalues ascend, and singular values descend and are not negative. */
static bool are_in_order(const double *values) {
    const bool ascend = work.point->routine == SYEV;
    for (size_t j = 1; j < work.n; j++)
        if (!(ascend ? values[j - 1] <= values[j] : values[j - 1] >= values[j]))
            return false;
    return ascend || values[work.n - 1] >= 0;
}

/* Whether column j has norm 1 and is orthogonal to the others. */
static bool is_orthonormal(const double *matrix, size_t rows, size_t row_step, size_t column_step, size_t j) {
    for (size_t other = 0; other < work.n; other++) {
        double product = 0;
        for (size_t i = 0; i < rows; i++)
            product += matrix[i * row_step + j * column_step] * matrix[i * row_step + other * column_step];
        if (!(fabs(product - (other == j)) <= tolerance()))
            return false;
    }
    return true;
}

/* Column j of A V - U S, against the largest value. */
static bool has_small_residual(size_t item, const struct decomposition *result, size_t j) {
    const size_t first = item % DISTINCT * work.m * work.n;
    const double largest = fmax(fabs(result->values[0]), fabs(result->values[work.n - 1]));
    double squares = 0;
    for (size_t i = 0; i < work.m; i++) {
        double rest = result->u[i + j * work.m] * result->values[j];
        for (size_t k = 0; k < work.n; k++)
            rest -= creal(load(work.point->type, work.matrices, first + i + k * work.m)) *
                    result->v[k * result->v_row_step + j * result->v_column_step];
        squares += rest * rest;
    }
    return sqrt(squares) <= tolerance() * largest && isfinite(largest);
}

static bool is_decomposed(size_t item) {
    const enum type type = work.point->type;
    const struct spectral_operands *on = &work.operands;
    const bool is_svd = work.point->routine == GESVD;
    const bool is_transposed = is_svd && (!work.checks_peer || work.peer.transposes_v);
    const struct decomposition result = {
        .values = download_item(type, on->values, item, work.n),
        .u = download_item(type, is_svd ? on->u : on->a, item, work.m * work.n),
        .v = download_item(type, is_svd ? on->v : on->a, item, work.n * work.n),
        .v_row_step = is_transposed ? work.n : 1,
        .v_column_step = is_transposed ? 1 : work.n};
    bool is_right = are_in_order(result.values);
    for (size_t sample = 0; sample < CHECKED_COLUMNS && is_right; sample++) {
        const size_t j = spread(sample, CHECKED_COLUMNS, work.n);
        is_right = has_small_residual(item, &result, j) && is_orthonormal(result.u, work.m, 1, work.m, j) &&
                   is_orthonormal(result.v, work.n, result.v_row_step, result.v_column_step, j);
    }
    free(result.values);
    free(result.u);
    free(result.v);
    return is_right;
}

/* The peer's info tells only whether it met a tolerance of its own. */
static bool is_right(hone_handle contender) {
    work.checks_peer = !contender;
    if (contender && !infos_are_zero(work.operands.info, work.batch))
        return false;
    return sampled_items_pass(contender ? work.batch : (size_t)work.peer.items, CHECKED_ITEMS, is_decomposed);
}

/* syev gets both triangles, since cuSOLVER's Jacobi has been seen to read both. */
static void fill(char *matrix) {
    const enum type type = work.point->type;
    for (size_t j = 0; j < work.n; j++)
        for (size_t i = 0; i < work.m; i++) {
            const bool is_mirrored = work.point->routine == SYEV && i < j;
            store(type, matrix, i + j * work.m,
                  is_mirrored ? load(type, matrix, j + i * work.m) : random_real());
        }
}

static void prepare(const struct point *point) {
    work.point = point;
    work.n = (size_t)point->n;
    work.m = point->routine == SYEV ? work.n : (size_t)point->m;
    work.batch = (size_t)point->batch;
    work.element = element_bytes(point->type);
    const size_t matrix_bytes = work.m * work.n * work.element;
    work.matrices = calloc(DISTINCT, matrix_bytes);
    require(work.matrices, "allocating host memory");
    for (size_t item = 0; item < DISTINCT; item++)
        fill(work.matrices + item * matrix_bytes);
    work.pristine_a = gpu_repeated(work.batch * matrix_bytes, work.matrices, DISTINCT * matrix_bytes);

    struct spectral_operands *on = &work.operands;
    on->a = gpu_allocate(work.batch * matrix_bytes);
    on->values = gpu_allocate(work.batch * work.n * work.element);
    on->info = gpu_allocate(work.batch * sizeof *on->info);
    on->u = point->routine == GESVD ? gpu_allocate(work.batch * matrix_bytes) : NULL;
    on->v = point->routine == GESVD ? gpu_allocate(work.batch * work.n * work.n * work.element) : NULL;
    work.peer = peer_prepare_spectral(point, on);
}

void measure_spectral(const struct point *point) {
    const bool is_svd = point->routine == GESVD,
               has_second_peer = !is_svd && point->batch <= MOST_ITEMS_BY_REDUCTION;
    require(point->form == STRIDED && point->type <= D && (is_svd ? point->m >= point->n : !point->upper),
            "finding this form of the routine");
    prepare(point);
    race_run(point, &(struct race){.restore = restore,
                                   .poison = poison,
                                   .call = call,
                                   .call_second_peer = has_second_peer ? call_second_peer : NULL,
                                   .is_right = is_right,
                                   .has_peer = true,
                                   .peer_items = work.peer.items,
                                   .may_be_slow = true});
    free(work.matrices);
}
