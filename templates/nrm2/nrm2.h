/* nrm2, for sums.h. A tile's squares go to one of three sums: as they are if their total is of an ordinary
 * size, or else squared again after scaling by a power of two. So the usual cost is one multiplication an
 * element.
 *
 * The limits leave each sum room for 2^40 tiles, and keep what underflows below 2^-48 of it. NaN fails both
 * comparisons, and so always reaches the medium sum. */
enum { SMALL, MEDIUM, BIG, SUMS };

#define BY_PRECISION(for_float, for_double)                                                                  \
    ((real)(sizeof(real) == sizeof(float) ? (for_float) : (for_double)))
#define SMALL_BELOW BY_PRECISION(0x1p-96, 0x1p-800)
#define BIG_ABOVE BY_PRECISION(0x1p80, 0x1p800)
#define UP BY_PRECISION(0x1p90, 0x1p600)
#define DOWN BY_PRECISION(0x1p-90, 0x1p-600)

HONE_FUNCTION real sum_squares(const scalar *x, int count, real scale) {
    real sum = 0;
    HONE_UNROLL
    for (int i = 0; i < count; i++)
        sum = hone_plus_square(sum, hone_scale(x[i], scale));
    return sum;
}

HONE_FUNCTION void sum_tile(real *sums, const scalar *x, const scalar *y, int count) {
    real sum = sum_squares(x, count, 1);
    const int is_small = (sum < SMALL_BELOW), is_big = (sum > BIG_ABOVE);
    if (is_small | is_big)
        sum = sum_squares(x, count, is_big ? DOWN : UP);
    sums[SMALL] = is_small ? sum : 0;
    sums[MEDIUM] = is_small | is_big ? 0 : sum;
    sums[BIG] = is_big ? sum : 0;
}

typedef real answer;

HONE_FUNCTION answer answer_from_sums(const real *sums) {
    const int has_big = sums[BIG] != 0, has_medium = sums[MEDIUM] != 0;
    const real leading = has_big ? sums[BIG] : has_medium ? sums[MEDIUM] : sums[SMALL];
    const real next = has_big ? sums[MEDIUM] : has_medium ? sums[SMALL] : 0;
    return hone_sqrt(leading + next * DOWN * DOWN) * (has_big ? UP : has_medium ? 1 : DOWN);
}
