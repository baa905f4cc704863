void smooth_reference(int64_t n, int64_t taps, real alpha, const real *weights, const real *x, real *y) {
    for (int64_t i = 0; i < n; i++) {
        double sum = 0;
        for (int64_t tap = 0; tap < taps; tap++)
            sum += (double)weights[tap] * x[i + tap];
        y[i] = (real)(alpha * sum + 0.25);
    }
}
