/* Batches of geqrf and orgqr on random real matrices that are square or tall. orgqr gets hone's factors, and
 * has no peer. Both are checked by some columns of A - Q R. */
#include "../bench.h"
#include "pattern.h"
#include "race.h"
#include "results.h"

#include <math.h>

enum { CHECKED_ITEMS = 9, CHECKED_COLUMNS = 5 };

static struct {
    const struct point *point;
    size_t m, n, batch, matrix_bytes, taus_bytes;
    struct pattern matrices;
    void *input; /* the matrices for geqrf, and their factors for orgqr */
    struct solver_operands operands;
} work;

static int call_hone(hone_handle hone, enum routine routine) {
    const struct point *point = work.point;
    const struct solver_operands *on = &work.operands;
    const int64_t m = point->m, n = point->n;
    if (routine == ORGQR)
        return BY_PRECISION(point, hone_sorgqr_batched, hone_dorgqr_batched, hone, m, n, n, on->a_pointers, m,
                            on->b, n, point->batch);
    return BY_PRECISION(point, hone_sgeqrf_batched, hone_dgeqrf_batched, hone, m, n, on->a_pointers, m, on->b,
                        n, point->batch);
}

static int call(hone_handle contender) {
    return contender ? call_hone(contender, work.point->routine) : peer_geqrf(work.point, &work.operands);
}

static void restore(void) {
    gpu_copy(work.operands.a, work.input, work.batch * work.matrix_bytes);
}

static void poison_taus(void) {
    gpu_fill(work.operands.b, 0xff, work.batch * work.taus_bytes);
}

/* Column j of Q R, from the reflectors. The later ones leave that column of R as it is. */
static void multiply_by_reflectors(const double *factors, const double *taus, size_t j, double *column) {
    for (size_t i = 0; i < work.m; i++)
        column[i] = i <= j ? factors[i + j * work.m] : 0;
    for (size_t k = j + 1; k-- > 0;) {
        const double *vector = factors + k * work.m;
        double projection = column[k];
        for (size_t i = k + 1; i < work.m; i++)
            projection += vector[i] * column[i];
        column[k] -= taus[k] * projection;
        for (size_t i = k + 1; i < work.m; i++)
            column[i] -= taus[k] * projection * vector[i];
    }
}

/* The same from Q itself. */
static void multiply_by_q(const double *factors, const double *q, size_t j, double *column) {
    for (size_t i = 0; i < work.m; i++) {
        column[i] = 0;
        for (size_t k = 0; k <= j; k++)
            column[i] += q[i + k * work.m] * factors[k + j * work.m];
    }
}

/* The bound allows as much again for the rounding of the check, or of the factors that orgqr got. */
static bool is_column_of_a(size_t item, size_t j, const double *column) {
    double distance = 0, norm = 0;
    for (size_t i = 0; i < work.m; i++) {
        const double entry = pattern_at(&work.matrices, (item * work.n + j) * work.m + i);
        distance += (column[i] - entry) * (column[i] - entry);
        norm += entry * entry;
    }
    return sqrt(distance) <= 8 * error_unit(work.point) * sqrt(norm);
}

static bool is_factorised(size_t item) {
    const enum type type = work.point->type;
    const bool forms_q = work.point->routine == ORGQR;
    const size_t entries = work.m * work.n;
    double *factors = download_item(type, forms_q ? work.input : work.operands.a, item, entries);
    double *q_or_taus = forms_q ? download_item(type, work.operands.a, item, entries)
                                : download_item(type, work.operands.b, item, work.n);
    double *column = calloc(work.m, sizeof *column);
    require(column, "allocating host memory");
    bool is_right = true;
    for (size_t sample = 0; sample < CHECKED_COLUMNS && is_right; sample++) {
        const size_t j = spread(sample, CHECKED_COLUMNS, work.n);
        (forms_q ? multiply_by_q : multiply_by_reflectors)(factors, q_or_taus, j, column);
        is_right = is_column_of_a(item, j, column);
    }
    free(factors);
    free(q_or_taus);
    free(column);
    return is_right;
}

static bool is_right(hone_handle contender) {
    (void)contender;
    return sampled_items_pass(work.batch, CHECKED_ITEMS, is_factorised);
}

static void prepare(const struct point *point) {
    work.point = point;
    work.m = (size_t)point->m;
    work.n = (size_t)point->n;
    work.batch = (size_t)point->batch;
    work.taus_bytes = work.n * element_bytes(point->type);
    work.matrix_bytes = work.m * work.taus_bytes;
    pattern_draw(&work.matrices, point->type);
    work.input = pattern_upload(&work.matrices, work.batch * work.m * work.n);

    struct solver_operands *on = &work.operands;
    on->a = gpu_allocate(work.batch * work.matrix_bytes);
    on->b = gpu_allocate(work.batch * work.taus_bytes);
    on->a_pointers = gpu_pointers(on->a, work.matrix_bytes, work.batch);
    on->b_pointers = gpu_pointers(on->b, work.taus_bytes, work.batch);
}

void measure_qr(const struct point *point) {
    const bool forms_q = point->routine == ORGQR;
    require(point->form == POINTERS && point->type <= D && point->m >= point->n &&
                (!forms_q || point->k == point->n),
            "finding this form of the routine");
    prepare(point);
    if (forms_q) {
        restore();
        REQUIRE(call_hone(race_library(), GEQRF));
        gpu_copy(work.input, work.operands.a, work.batch * work.matrix_bytes);
    }
    race_run(point, &(struct race){.restore = restore,
                                   .poison = forms_q ? NULL : poison_taus,
                                   .call = call,
                                   .is_right = is_right,
                                   .has_peer = !forms_q,
                                   .may_be_slow = true});
}
