#include "results.h"

#include "../bench.h"
#include "elements.h"
#include "gpu.h"
#include "race.h"

#include <math.h>

static void *downloaded(const void *device, size_t offset, size_t bytes) {
    void *host = malloc(bytes);
    require(host, "allocating host memory");
    gpu_download(host, device, offset, bytes);
    return host;
}

bool infos_are_zero(const int *info, size_t batch) {
    int *infos = downloaded(info, 0, batch * sizeof *infos);
    size_t zeros = 0;
    while (zeros < batch && infos[zeros] == 0)
        zeros++;
    free(infos);
    return zeros == batch;
}

void convert_pivots(const struct solver_operands *operands, size_t count, bool from_narrow) {
    int *narrow = downloaded(operands->narrow_pivots, 0, count * sizeof *narrow);
    int64_t *wide = downloaded(operands->pivots, 0, count * sizeof *wide);
    for (size_t i = 0; i < count; i++)
        wide[i] = narrow[i] = from_narrow ? narrow[i] : (int)wide[i];
    gpu_upload(operands->narrow_pivots, narrow, count * sizeof *narrow);
    gpu_upload(operands->pivots, wide, count * sizeof *wide);
    free(narrow);
    free(wide);
}

double *download_item(enum type type, const void *items, size_t item, size_t count) {
    const size_t bytes = count * element_bytes(type);
    void *stored = downloaded(items, item * bytes, bytes);
    double *values = malloc(count * sizeof *values);
    require(values, "allocating host memory");
    for (size_t at = 0; at < count; at++)
        values[at] = creal(load(type, stored, at));
    free(stored);
    return values;
}

bool sampled_items_pass(size_t batch, size_t most_samples, bool (*passes)(size_t item)) {
    const size_t samples = batch < most_samples ? batch : most_samples;
    for (size_t sample = 0; sample < samples; sample++)
        if (!passes(spread(sample, samples, batch)))
            return false;
    return true;
}

double error_unit(const struct point *point) {
    return fmax(fmax(point->m, point->n), 4) * epsilon(point->type);
}
