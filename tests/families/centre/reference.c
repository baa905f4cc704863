void centre_reference(int64_t length, real *x, int64_t stride_x, int64_t batch) {
    for (real *vector = x; batch > 0; batch--, vector += stride_x) {
        double total = 0;
        for (int64_t i = 0; i < length; i++)
            total += vector[i];
        for (int64_t i = 0; i < length; i++)
            vector[i] -= (real)(total / (double)length);
    }
}
