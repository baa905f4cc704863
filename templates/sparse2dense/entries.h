/* Reads the entries of a sparse matrix in any layout. Nothing that the arrays hold can lead outside them. An
 * entry's number, k, counts through the whole matrix in CSR and COO, and along its row in the ELL layouts. */
#define NOWHERE 0x7fffffffffffffffLL

typedef struct {
    const void *offsets, *indices;
    const value *values;
    i64 m, n, base, wide_offsets, wide_indices, entries, block;
} sparse_matrix;

/* What all entries of a row share. */
typedef struct {
    i64 row, begin, end, first_index;
} sparse_row;

HONE_FUNCTION int has_row_indices(int layout) {
    return layout == LAYOUT_COO || layout == LAYOUT_PAIRS;
}

HONE_FUNCTION i64 offset_at(sparse_matrix a, i64 row) {
    return least(greatest(load_index(a.offsets, a.wide_offsets, row), a.base) - a.base, a.entries);
}

/* In COO any entry may be the row's. */
HONE_FUNCTION sparse_row row_of(sparse_matrix a, int layout, i64 row) {
    sparse_row r = {row, 0, a.entries, 0};
    if (layout == LAYOUT_CSR) {
        r.begin = offset_at(a, row);
        r.end = greatest(r.begin, offset_at(a, row + 1));
    }
    if (layout == LAYOUT_BLOCKED_ELL)
        r.first_index = quotient(row, a.block) * quotient(a.entries, a.block);
    return r;
}

HONE_FUNCTION i64 inside(u64 position, i64 count) {
    return position < (u64)count ? (i64)position : NOWHERE;
}

/* Padding and indices out of range are NOWHERE. */
HONE_FUNCTION i64 row_at(sparse_matrix a, int layout, sparse_row r, i64 k) {
    if (!has_row_indices(layout))
        return r.row;
    return inside((u64)load_index(a.offsets, a.wide_indices, k << (layout == LAYOUT_PAIRS)) - (u64)a.base,
                  a.m);
}

HONE_FUNCTION i64 column_at(sparse_matrix a, int layout, sparse_row r, i64 k) {
    const i64 slot = layout == LAYOUT_BLOCKED_ELL ? quotient(k, a.block) : 0;
    const i64 at = layout == LAYOUT_BLOCKED_ELL ? r.first_index + slot
                   : layout == LAYOUT_ELL       ? k * a.m + r.row
                                                : k << (layout == LAYOUT_PAIRS);
    const u64 index = (u64)load_index(a.indices, a.wide_indices, at) - (u64)a.base;
    if (layout != LAYOUT_BLOCKED_ELL)
        return inside(index, a.n);
    return index <= (u64)quotient(a.n - 1, a.block) ? inside((index - (u64)slot) * (u64)a.block + (u64)k, a.n)
                                                    : NOWHERE;
}

HONE_FUNCTION value value_at(sparse_matrix a, int layout, sparse_row r, i64 k) {
    return a.values[layout == LAYOUT_ELL           ? k * a.m + r.row
                    : layout == LAYOUT_BLOCKED_ELL ? r.row * a.entries + k
                                                   : k];
}

enum { GUESSES = 3, GALLOP = 4 };

/* The first entry at or after a column, if the entries are sorted. If they are not, each range between two
 * answers still starts where the one before it ended, so none is left out.
 *
 * Each probe waits for memory, so the first few go where the entry would be if all were spread evenly. From
 * there the steps grow until they halve the range. */
HONE_FUNCTION i64 first_from(sparse_matrix a, int layout, sparse_row r, i64 column) {
    const int is_flat = has_row_indices(layout);
    if (is_flat && column >= a.n && r.row + 1 < a.m)
        r.row++, column = 0;
    if (column >= a.n)
        return r.end;
    if (column == 0 && (!is_flat || r.row == 0))
        return r.begin;
    const float width = (float)a.n,
                density = (float)(r.end - r.begin) / (is_flat ? width * (float)a.m : width);
    i64 low = r.begin, high = r.end, reach = 1;
    i64 probe = low + (i64)(density * ((is_flat ? (float)r.row * width : 0) + (float)column));
    HONE_KEEP_LOOP
    for (int step = 1; low < high; step++) {
        probe = least(greatest(probe, low), high - 1);
        const i64 rows = r.row - row_at(a, layout, r, probe),
                  columns = column - column_at(a, layout, r, probe);
        const int is_before = rows > 0 || (rows == 0 && columns > 0);
        low = is_before ? probe + 1 : low;
        high = is_before ? high : probe;
        const i64 half = (high - low + 1) >> 1;
        if (step < GUESSES) {
            const float distance = hone_abs(density * ((float)rows * width + (float)columns));
            reach = distance < (float)(high - low) ? (i64)distance : half;
        } else
            reach = least(step == GUESSES ? 1 : GALLOP * reach, half);
        probe += is_before ? reach : -reach;
    }
    return low;
}
