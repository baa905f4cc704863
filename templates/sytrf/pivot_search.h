/* A block's search for the largest entry of a column. */
typedef struct {
    real size;
    int row;
} candidate;

/* NaN never wins. LAPACK gives a tie to the first row, which is the last where rows are `reversed`. */
HONE_FUNCTION candidate larger_candidate(candidate held, real size, int row, int reversed) {
    const int wins = size > held.size || (size == held.size && (row < held.row) != reversed);
    const candidate winner = {wins ? size : held.size, wins ? row : held.row};
    return winner;
}

/* The largest candidate of the first `count` threads. Every thread calls this, and then sees the others'
 * earlier stores. The slots, one for each thread, are free again after the caller's next barrier. */
HONE_FUNCTION candidate largest_candidate(candidate own, int count, int reversed, candidate *slots) {
    const int thread = hone_thread(), fan_in = 8;
    for (;;) {
        if (thread < count)
            slots[thread] = own;
        hone_barrier();
        if (count <= fan_in)
            break;
        const int left = (count + fan_in - 1) / fan_in;
        for (int at = thread + left; thread < left && at < count; at += left)
            own = larger_candidate(own, slots[at].size, slots[at].row, reversed);
        count = left;
    }
    own = slots[0];
    for (int at = 1; at < count; at++)
        own = larger_candidate(own, slots[at].size, slots[at].row, reversed);
    return own;
}
