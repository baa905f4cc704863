#include <math.h>

#define TAKE_IN(T, array, value)                                                                             \
    array[0] += (T)value;                                                                                    \
    array[3]++;                                                                                              \
    array[1] = (T)value < array[1] ? (T)value : array[1];                                                    \
    array[2] = (T)value > array[2] ? (T)value : array[2];

void extras_reference(int64_t n, const real *x, real *y, int *ints, unsigned *words, int64_t *indices,
                      real *extremes, real *counts) {
    for (int64_t i = 0; i < n; i++) {
        const double results[] = {exp(x[i]), log(2 + x[i]), sin(x[i]),
                                  cos(x[i]), tanh(x[i]),    pow(2 + x[i], x[i])};
        for (int column = 0; column < 6; column++)
            y[i + column * n] = results[column];
        const int whole = (int)(x[i] * 1024);
        TAKE_IN(int, ints, whole)
        TAKE_IN(unsigned, words, whole)
        TAKE_IN(int64_t, indices, whole)
        extremes[0] = fmin(extremes[0], x[i]);
        extremes[1] = fmax(extremes[1], x[i]);
        counts[i] = 3 * fmin(64, n - i / 64 * 64);
    }
}
