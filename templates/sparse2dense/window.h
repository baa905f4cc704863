/* A rectangle of the dense matrix in the order of memory: `inner` runs along it, and `outer` steps by ld. */
enum { PACK_WIDTH = 16 / sizeof(value) };

typedef struct {
    value *start;
    int inner, outer, inner_shift, has_packs;
} window;

HONE_FUNCTION window window_at(void *dense, i64 ld, i64 row_major, i64 row, i64 column, int rows, int columns,
                               int row_shift, int column_shift) {
    window w;
    w.start = (value *)dense + (row_major ? row * ld + column : column * ld + row);
    w.inner = row_major ? columns : rows;
    w.outer = row_major ? rows : columns;
    w.inner_shift = (int)hone_opaque(row_major ? column_shift : row_shift);
    w.has_packs = ((u64)w.start % 16 == 0) & ((u64)(ld | w.inner) % PACK_WIDTH == 0);
    return w;
}
