#include "tolerance.h"

#include "words.h"

#include <stdlib.h>
#include <string.h>

/* What neither run wrote may hold anything, but has the same bits in both. */
static bool item_agrees(const struct view *view, const char *result, const char *expected, double tolerance) {
    const int64_t words = view->words * view->rows * view->columns, bytes = view->word_bytes;
    if (!view->exponent_bits)
        return memcmp(result, expected, (size_t)(words * bytes)) == 0;
    double largest = 0, furthest = 0;
    for (int64_t i = 0; i < words; i++) {
        const double wanted = floating_at(expected, i, bytes, view->exponent_bits);
        const double distance = floating_distance(floating_at(result, i, bytes, view->exponent_bits), wanted,
                                                  bytes, view->exponent_bits, tolerance);
        largest = isfinite(wanted) && fabs(wanted) > largest ? fabs(wanted) : largest;
        if (memcmp(result + i * bytes, expected + i * bytes, (size_t)bytes) == 0)
            continue;
        if (isnan(distance))
            return false;
        furthest = distance > furthest ? distance : furthest;
    }
    return furthest <= tolerance * largest;
}

static int64_t first_difference(const struct inspection *inspection, const char *result, const char *expected,
                                double tolerance) {
    for (const struct view *view = inspection->views; view < inspection->views + inspection->view_count;
         view++)
        for (int64_t item = 0; view->direction != PACK_IN && item < view->count; item++) {
            const size_t start = inspection_offset(inspection, view) +
                                 (size_t)(item * view->word_bytes * view->words * view->rows * view->columns);
            if (!item_agrees(view, result + start, expected + start, tolerance))
                return item;
        }
    return -1;
}

hone_status tolerance_compare(const struct inspection *inspection, double tolerance, int64_t *item) {
    hone_handle handle = inspection->handle;
    const size_t bytes = inspection_offset(inspection, inspection->views + inspection->view_count);
    char *copies = calloc(2, bytes + 1);
    if (!copies)
        return FAIL(&handle->device.failure, HONE_MEMORY_ERROR, "%s: no host memory to verify the result",
                    inspection->job->function);
    hone_status status = hone_download(handle, copies, inspection->result, bytes);
    if (status == HONE_SUCCESS)
        status = hone_download(handle, copies + bytes, inspection->expected, bytes);
    *item = status == HONE_SUCCESS ? first_difference(inspection, copies, copies + bytes, tolerance) : -1;
    free(copies);
    return status;
}
