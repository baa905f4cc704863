#include <stdlib.h>

void gather_inputs(int m, int64_t n, int offset, scalar *lookup, int *indices, scalar *out, int ld,
                   int64_t stride, unsigned char *zeros, int64_t batch) {
    (void)n, (void)offset, (void)lookup, (void)out, (void)ld, (void)stride, (void)zeros;
    for (int64_t i = 0; i < m * batch; i++)
        indices[i] = abs(indices[i]) % 16;
}

void gather_reference(int m, int64_t n, int offset, const scalar *lookup, const int *indices, scalar *out,
                      int ld, int64_t stride, unsigned char *zeros, int64_t batch) {
    for (int64_t item = 0; item < batch; item++) {
        zeros[item] = 255;
        for (int i = 0; i < m; i++) {
            zeros[item] -= indices[item * m + i] == 0;
            for (int64_t j = 0; j < n; j++) {
                scalar *entry = &out[item * stride + j * ld + i];
                *entry = lookup[j * 16 + indices[item * m + i]];
                *(real *)entry += (real)offset;
            }
        }
    }
}
