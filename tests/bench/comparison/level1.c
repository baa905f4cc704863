/* asum, nrm2, dot, iamax and rot in the real types, in device pointer mode. x and y each repeat PERIOD random
 * values. */
#include "../bench.h"
#include "elements.h"
#include "gpu.h"
#include "peer.h"
#include "race.h"

#include <math.h>

enum { PERIOD = 65521, CHECKED_ITEMS = 9, CHECKED_ELEMENTS = 17 };

static const double cosine = 0.6, sine = 0.8;

static struct {
    const struct point *point;
    size_t bytes;
    double x[PERIOD], y[PERIOD];
    void *pristine_x, *pristine_y;
    struct vector_operands operands;
} work;

/* X and Y are a vector's arguments in the form, and BATCH its count with a comma, if it has one. */
#define CALL_HONE(form, X, Y, BATCH)                                                                         \
    (point->routine == ASUM                                                                                  \
         ? BY_PRECISION(point, hone_sasum##form, hone_dasum##form, hone, n, X BATCH, on->results)            \
     : point->routine == NRM2                                                                                \
         ? BY_PRECISION(point, hone_snrm2##form, hone_dnrm2##form, hone, n, X BATCH, on->results)            \
     : point->routine == DOT                                                                                 \
         ? BY_PRECISION(point, hone_sdot##form, hone_ddot##form, hone, n, X, Y BATCH, on->results)           \
     : point->routine == IAMAX                                                                               \
         ? BY_PRECISION(point, hone_isamax##form, hone_idamax##form, hone, n, X BATCH, on->results)          \
         : BY_PRECISION(point, hone_srot##form, hone_drot##form, hone, n, X, Y, on->c, on->s BATCH))
#define LIST(...) __VA_ARGS__

static int call(hone_handle hone) {
    const struct point *point = work.point;
    const struct vector_operands *on = &work.operands;
    const int64_t n = point->n;
    if (!hone)
        return peer_level1(point, on);
    if (point->form == PLAIN)
        return CALL_HONE(, LIST(on->x, 1), LIST(on->y, 1), );
    if (point->form == STRIDED)
        return CALL_HONE(_strided_batched, LIST(on->x, 1, n), LIST(on->y, 1, n), LIST(, point->batch));
    return CALL_HONE(_batched, LIST(on->x_pointers, 1), LIST(on->y_pointers, 1), LIST(, point->batch));
}

static void restore_vectors(void) {
    gpu_copy(work.operands.x, work.pristine_x, work.bytes);
    gpu_copy(work.operands.y, work.pristine_y, work.bytes);
}

/* With zeros, so that the peer's narrow position reads as a wide one. */
static void clear_results(void) {
    gpu_fill(work.operands.results, 0, (size_t)work.point->batch * sizeof(int64_t));
}

static double download_real(const void *device, size_t index) {
    const size_t size = element_bytes(work.point->type);
    union {
        float in_s;
        double in_d;
    } value;
    gpu_download(&value, device, index * size, size);
    return work.point->type == S ? value.in_s : value.in_d;
}

static bool is_rotated(size_t item) {
    const size_t n = (size_t)work.point->n;
    const double bound = 4 * epsilon(work.point->type);
    for (size_t sample = 0; sample < CHECKED_ELEMENTS; sample++) {
        const size_t index = item * n + spread(sample, CHECKED_ELEMENTS, n);
        const double x = work.x[index % PERIOD], y = work.y[index % PERIOD];
        if (!(fabs(download_real(work.operands.x, index) - (cosine * x + sine * y)) <= bound &&
              fabs(download_real(work.operands.y, index) - (cosine * y - sine * x)) <= bound))
            return false;
    }
    return true;
}

static bool is_reduced(size_t item) {
    const enum routine routine = work.point->routine;
    const size_t n = (size_t)work.point->n, first = item * n;
    long double sum = 0, magnitudes = 0;
    size_t largest = 0;
    for (size_t i = 0; i < n && i < PERIOD; i++) {
        const size_t copies = (n - 1 - i) / PERIOD + 1;
        const long double x = work.x[(first + i) % PERIOD], y = work.y[(first + i) % PERIOD];
        const long double term = routine == DOT ? x * y : routine == NRM2 ? x * x : fabsl(x);
        sum += (long double)copies * term;
        magnitudes += (long double)copies * fabsl(term);
        largest = fabsl(x) > fabs(work.x[(first + largest) % PERIOD]) ? i : largest;
    }
    if (routine == IAMAX) {
        uint64_t position;
        gpu_download(&position, work.operands.results, item * sizeof position, sizeof position);
        return position == largest + 1;
    }
    const long double actual = download_real(work.operands.results, item);
    const long double error = fabsl((routine == NRM2 ? actual * actual : actual) - sum);
    return error <= 4 * (log2((double)n) + 4) * epsilon(work.point->type) * magnitudes;
}

static bool is_right(hone_handle contender) {
    (void)contender;
    const size_t batch = (size_t)work.point->batch, samples = batch < CHECKED_ITEMS ? batch : CHECKED_ITEMS;
    for (size_t sample = 0; sample < samples; sample++)
        if (!(work.point->routine == ROT ? is_rotated : is_reduced)(spread(sample, samples, batch)))
            return false;
    return true;
}

static void *upload_reals(size_t bytes, const double *values, size_t count) {
    const size_t size = element_bytes(work.point->type);
    void *typed = calloc(count, size);
    require(typed, "allocating host memory");
    for (size_t i = 0; i < count; i++)
        store(work.point->type, typed, i, values[i]);
    void *device = gpu_repeated(bytes, typed, count * size);
    free(typed);
    return device;
}

void measure_level1(const struct point *point) {
    require(point->type < C, "finding this type of the routine");
    const size_t size = element_bytes(point->type), batch = (size_t)point->batch;
    const size_t item_bytes = (size_t)point->n * size;
    struct vector_operands *on = &work.operands;
    work.point = point;
    work.bytes = batch * item_bytes;
    for (size_t i = 0; i < PERIOD; i++) {
        work.x[i] = random_real();
        work.y[i] = random_real();
    }
    on->x = upload_reals(work.bytes, work.x, PERIOD);
    on->y = upload_reals(work.bytes, work.y, PERIOD);
    on->c = upload_reals(size, &cosine, 1);
    on->s = upload_reals(size, &sine, 1);
    on->results = gpu_allocate(batch * sizeof(int64_t));
    if (point->form == POINTERS) {
        on->x_pointers = gpu_pointers(on->x, item_bytes, batch);
        on->y_pointers = gpu_pointers(on->y, item_bytes, batch);
    }
    struct race race = {
        .poison = clear_results, .call = call, .is_right = is_right, .has_peer = point->form == PLAIN};
    if (point->routine == ROT) {
        work.pristine_x = upload_reals(work.bytes, work.x, PERIOD);
        work.pristine_y = upload_reals(work.bytes, work.y, PERIOD);
        race.restore = restore_vectors;
    }
    race_run(point, &race);
}
