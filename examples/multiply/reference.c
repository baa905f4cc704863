#include <stddef.h>

void multiply_reference(int m, int n, int k, float alpha, const float *a, const float *b, float *c) {
    for (int row = 0; row < m; row++)
        for (int column = 0; column < n; column++) {
            double sum = 0;
            for (int i = 0; i < k; i++)
                sum += (double)a[(size_t)row * k + i] * b[(size_t)i * n + column];
            c[(size_t)row * n + column] = (float)(alpha * sum);
        }
}
