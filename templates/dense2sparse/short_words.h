/* For the kernels that number the words of marks in 32 bits. On a small matrix their time goes to fetching
 * instructions, and on a large one to issuing them, so they do without divisions and 64-bit arithmetic. */

/* A number below 2^31 over the divisor for which counted.lua has worked out the factor and the shift. */
HONE_FUNCTION unsigned divided(unsigned number, i64 factor, i64 shift) {
    return (unsigned)((u64)number * (unsigned)factor >> (int)shift);
}

/* One step of a transposition: lanes that are so far `apart` swap every other run of so many `bits`. */
HONE_FUNCTION unsigned exchange_pieces(unsigned own, int lane, int apart, int bits) {
    const unsigned low = ~0u / ((1u << bits) + 1),
                   other = (unsigned)hone_wave_read_int((int)own, lane ^ apart);
    return lane & apart ? (own & ~low) | (other >> bits & low) : (own & low) | (other & low) << bits;
}

/* As mark_alone, without its tests for the end of the row. */
HONE_FUNCTION unsigned mark_whole_word(const value *elements, i64 step, pruning keep, int at_once) {
    unsigned word = 0;
    HONE_KEEP_LOOP
    for (int first = 0; first < WORD_MARKS; first += at_once)
        word |= mark_alone(elements + first * step, step, at_once, keep, at_once) << first;
    return word;
}
