/* asum, for sums.h. */
enum { SUMS = 1 };

HONE_FUNCTION void sum_tile(real *sums, const scalar *x, const scalar *y, int count) {
    HONE_UNROLL
    for (int i = 0; i < count; i++)
        sums[0] += hone_magnitude(x[i]);
}

typedef real answer;

HONE_FUNCTION answer answer_from_sums(const real *sums) {
    return sums[0];
}
