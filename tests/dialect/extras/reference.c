#include <math.h>

#define TAKE_IN(array, value)                                                                                \
    (array)[0] += (value);                                                                                   \
    (array)[3]++;                                                                                            \
    (array)[1] = (value) < (array)[1] ? (value) : (array)[1];                                                \
    (array)[2] = (value) > (array)[2] ? (value) : (array)[2];

void extras_reference(int64_t n, const real *x, real *y, int *ints, unsigned *words, int64_t *indices,
                      real *extremes, real *counts) {
    for (int64_t i = 0; i < n; i++) {
        const double results[] = {exp(x[i]), log(2 + x[i]), sin(x[i]),
                                  cos(x[i]), tanh(x[i]),    pow(2 + x[i], x[i])};
        for (int column = 0; column < 6; column++)
            y[i + column * n] = results[column];
        const int whole = (int)(x[i] * 1024);
        TAKE_IN(ints, whole)
        TAKE_IN(words, (unsigned)whole)
        TAKE_IN(indices, (int64_t)whole)
        extremes[0] = fmin(extremes[0], x[i]);
        extremes[1] = fmax(extremes[1], x[i]);
        counts[i] = 3 * fmin(64, (double)(n - i + i % 64));
    }
}
