/* What the device can do at best: its shortest operation, a copy of n bytes, and a product of order n. */
#include "elements.h"
#include "gpu.h"
#include "peer.h"
#include "race.h"

enum { PERIOD = 4093 };

static struct {
    const struct point *point;
    void *a, *b, *output;
} limit;

static int call(hone_handle contender) {
    (void)contender;
    if (limit.point->routine == PRODUCT)
        return peer_multiply(limit.point, limit.a, limit.b, limit.output);
    if (limit.point->routine == COPY)
        gpu_copy(limit.output, limit.a, (size_t)limit.point->n);
    else
        gpu_fill(limit.output, 0, sizeof(int));
    return 0;
}

void measure_limit(const struct point *point) {
    static double pattern[PERIOD];
    const size_t n = (size_t)point->n, element = element_bytes(point->type);
    const size_t bytes = point->routine == PRODUCT ? n * n * element : n;
    for (size_t i = 0; i < PERIOD; i++)
        store(point->type, pattern, i, random_real());
    limit.point = point;
    limit.a = gpu_repeated(bytes, pattern, PERIOD * element);
    limit.output = gpu_repeated(bytes, pattern, PERIOD * element);
    /* The first element of b is also the product's beta. */
    store(point->type, pattern, 0, 0);
    limit.b = gpu_repeated(bytes, pattern, PERIOD * element);
    race_run(point, &(struct race){.call = call, .has_peer = true});
}
