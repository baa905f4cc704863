/* Joins the partial results of threads, in a fixed order. */

/* Among each aligned group of `lanes` lanes of a wave. */
HONE_FUNCTION partial join_lanes(partial mine, int lanes) {
    const int lane = hone_thread() % HONE_WAVE;
    HONE_UNROLL
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        mine = join(mine, read_lane(mine, lane ^ distance));
    return mine;
}

/* Thread 0 gets the block's total. A barrier must come before `of_waves` is used again. */
HONE_FUNCTION partial join_block(partial mine, partial *of_waves, int waves) {
    const int thread = hone_thread();
    mine = join_lanes(mine, HONE_WAVE);
    if (thread % HONE_WAVE == 0)
        of_waves[thread / HONE_WAVE] = mine;
    hone_barrier();
    return thread < HONE_WAVE ? join_lanes(of_waves[thread % waves], waves) : mine;
}

/* This thread's share of the parts. A few loads are in flight together; more would only lengthen the code. */
HONE_FUNCTION partial join_parts(const partial *of_parts, int parts, int threads) {
    enum { AT_ONCE = 4 };
    partial mine = nothing();
    HONE_KEEP_LOOP
    for (int first = hone_thread(); first < parts; first += AT_ONCE * threads) {
        partial loaded[AT_ONCE];
        HONE_UNROLL
        for (int i = 0; i < AT_ONCE; i++) {
            loaded[i] = nothing();
            if (first + i * threads < parts)
                loaded[i] = of_parts[first + i * threads];
        }
        HONE_UNROLL
        for (int i = 0; i < AT_ONCE; i++)
            mine = join(mine, loaded[i]);
    }
    return mine;
}
