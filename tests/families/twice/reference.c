void twice_reference(int64_t n, real *x) {
    for (int64_t i = 0; i < n; i++)
        x[i] *= 2;
}
