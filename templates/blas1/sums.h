/* A reduction to SUMS sums, for reduce.kc. A thread adds up its tiles with Kahan's compensation, so the error
 * does not grow with their number, and a sum never stops growing. */
typedef struct {
    real sums[SUMS];
} partial;

typedef struct {
    partial total, excess;
} tally;

#define PADDING hone_from_real(0)

HONE_FUNCTION partial nothing(void) {
    const partial zeros = {{0}};
    return zeros;
}

HONE_FUNCTION tally start_tally(void) {
    const tally empty = {nothing(), nothing()};
    return empty;
}

HONE_FUNCTION void take_tile(tally *t, const scalar *x, const scalar *y, int count, i64 first, int lanes) {
    partial tile = nothing();
    sum_tile(tile.sums, x, y, count);
    HONE_UNROLL
    for (int i = 0; i < SUMS; i++) {
        const real before = t->total.sums[i], term = tile.sums[i] - t->excess.sums[i];
        const real after = before + term, excess = (after - before) - term;
        t->total.sums[i] = after;
        /* Inf - Inf must not turn an infinite sum into NaN. */
        t->excess.sums[i] = hone_is_finite(excess) ? excess : 0;
    }
}

HONE_FUNCTION partial settle(tally t) {
    return t.total;
}

HONE_FUNCTION partial join(partial a, partial b) {
    HONE_UNROLL
    for (int i = 0; i < SUMS; i++)
        a.sums[i] += b.sums[i];
    return a;
}

HONE_FUNCTION partial read_lane(partial mine, int lane) {
    HONE_UNROLL
    for (int i = 0; i < SUMS; i++)
        mine.sums[i] = hone_wave_read_real(mine.sums[i], lane);
    return mine;
}

HONE_FUNCTION answer answer_from(partial total) {
    return answer_from_sums(total.sums);
}
