/* Cutting a batch of m x n matrices into pieces, one for each turn of a block.
 *
 * A piece has a few slabs. A slab is either several whole matrices, with an entry for each thread, or one
 * matrix's tile, with a few. A thread has the same spots in every slab, so it works them out once, in 32 bits
 * and without dividing. pieces.lua chooses the cut. */

/* As in pieces.lua. A product with a reciprocal is an exact quotient for numbers up to 1024. */
#define RECIPROCAL_BITS 20

typedef struct {
    int rows, columns;    /* of a tile, or of a whole matrix */
    int together;         /* the matrices in a slab */
    int slabs;            /* in a piece */
    i64 row_tiles, tiles; /* of a matrix */
} cut;

typedef struct {
    i64 first_row, first_column, first_item;
    int rows, columns, items; /* fewer than the cut's at the ends */
} piece;

/* `member` counts the matrices of a slab. */
typedef struct {
    int along, line, member;
} spot;

HONE_FUNCTION int clamped(i64 count, int most) {
    return count < most ? (int)count : most;
}

/* Most calls have one tile, or one group of items, and are spared the division. */
HONE_FUNCTION i64 divided(i64 number, i64 divisor) {
    return divisor < 2 ? number : number < divisor ? 0 : number / divisor;
}

HONE_FUNCTION piece piece_of(cut c, i64 work, i64 m, i64 n, i64 batch) {
    const i64 group = divided(work, c.tiles), tile = work - group * c.tiles,
              across = divided(tile, c.row_tiles);
    const i64 row = (tile - across * c.row_tiles) * c.rows, column = across * c.columns;
    const i64 item = group * (c.together * c.slabs);
    const piece p = {row,
                     column,
                     item,
                     clamped(m - row, c.rows),
                     clamped(n - column, c.columns),
                     clamped(batch - item, c.together * c.slabs)};
    return p;
}

HONE_FUNCTION int quotient(int number, i64 reciprocal) {
    return (int)((unsigned)number * (unsigned)reciprocal >> RECIPROCAL_BITS);
}

/* Counts through lines of `width` entries, of which a matrix has `height`. `by_area` is 0 in a tile. */
HONE_FUNCTION spot spot_of(int position, int width, int height, i64 by_width, i64 by_area) {
    const int line = quotient(position, by_width), member = quotient(position, by_area);
    const spot s = {position - line * width, line - member * height, member};
    return s;
}

/* From the piece's corner in its matrix. */
HONE_FUNCTION i64 offset_of(spot s, i64 leading) {
    return (unsigned)s.along + (unsigned)s.line * leading;
}

/* A member has a matrix in those slabs for which `slab * together` is less than this. */
HONE_FUNCTION int items_from(cut c, piece p, int member) {
    return member < c.together ? p.items - member : 0;
}
