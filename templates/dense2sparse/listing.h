/* A wave lists the positions of its marks in shared memory, so that its lanes can then take equal shares of
 * them and write neighbouring entries. Marks that the list cannot hold wait for another turn. */
enum { LIST_LENGTH = 16 * HONE_WAVE };

/* `at` is the place of the word's first mark in this turn's list, and may lie outside it. */
HONE_FUNCTION void list_marks(unsigned short *list, int at, unsigned word, int first_position) {
    HONE_KEEP_LOOP
    for (; word; word &= word - 1, at++)
        if ((unsigned)at < LIST_LENGTH)
            list[at] = (unsigned short)(first_position + lowest_mark(word));
}

/* CSR or COO with 32-bit indices and fewer than 2^31 entries. The row and the column count from the base. */
HONE_FUNCTION void store_entry(sparse_output out, unsigned entry, unsigned row, unsigned column, value kept) {
    const unsigned place = entry << (out.layout == LAYOUT_PAIRS);
    ((unsigned *)out.indices)[place] = column;
    if (out.layout != LAYOUT_CSR)
        ((unsigned *)out.offsets)[place] = row;
    store_value(out.values + entry, kept);
}

HONE_FUNCTION sparse_output as_csr(sparse_output out) {
    out.layout = LAYOUT_CSR;
    return out;
}
