/* Random real inputs of any size. They repeat one pattern, whose length is a prime, so the host needs no copy
 * of them. */
#ifndef HONE_PATTERN_H
#define HONE_PATTERN_H

#include "elements.h"
#include "gpu.h"

enum { PATTERN_LENGTH = 65521 };

struct pattern {
    enum type type;
    double storage[PATTERN_LENGTH];
};

/* Its elements are from -1 to 1. */
static inline void pattern_draw(struct pattern *pattern, enum type type) {
    pattern->type = type;
    for (size_t at = 0; at < PATTERN_LENGTH; at++)
        store(type, pattern->storage, at, random_real());
}

static inline double pattern_at(const struct pattern *pattern, size_t at) {
    return creal(load(pattern->type, pattern->storage, at % PATTERN_LENGTH));
}

/* A new array on the device. */
static inline void *pattern_upload(const struct pattern *pattern, size_t elements) {
    const size_t element = element_bytes(pattern->type);
    return gpu_repeated(elements * element, pattern->storage, PATTERN_LENGTH * element);
}

#endif
