/* Running sums by a whole block, of which each thread takes a run. */
enum { THREAD_RUN = 8 };

/* As sum_before, over a block of so many `waves`. */
HONE_FUNCTION int sum_before_in_block(int mine, int *of_waves, int waves, int *total) {
    const unsigned lane = (unsigned)hone_thread() % HONE_WAVE, wave = (unsigned)hone_thread() / HONE_WAVE;
    int of_wave, before = sum_before(mine, (int)lane, &of_wave);
    hone_barrier(); /* an earlier turn's sums have been read */
    if (lane == 0)
        of_waves[wave] = of_wave;
    hone_barrier(); /* the sums are written */
    *total = 0;
    HONE_UNROLL
    for (int other = 0; other < waves; other++) {
        before += other < (int)wave ? of_waves[other] : 0;
        *total += of_waves[other];
    }
    return before;
}

/* True in the last block to get here, which then sees what all have written. */
HONE_FUNCTION int is_last_block(unsigned *arrivals, int *flag) {
    hone_barrier(); /* the block's stores come before its arrival */
    if (hone_thread() == 0)
        *flag = hone_arrive(arrivals, (unsigned)hone_blocks());
    hone_barrier(); /* the flag is written */
    return *flag;
}
