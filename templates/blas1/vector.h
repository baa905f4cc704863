/* Moves a thread's tile of a vector between memory and registers. The `lanes` threads that share a vector
 * take runs of elements in turn: a run is a pack of 16 bytes, or one element. */
enum { PACK_WIDTH = 16 / sizeof(scalar) };

typedef struct {
    scalar *start;
    i64 step;
} vector;

/* A negative increment walks from the far end. */
HONE_FUNCTION vector vector_of(void *batch, i64 indirect, i64 stride, i64 item, i64 n, i64 increment) {
    const vector v = {hone_item(batch, indirect, stride, item) + (increment < 0 ? (1 - n) * increment : 0),
                      increment};
    return v;
}

/* The item to which a part belongs, mostly without a 64-bit division. */
HONE_FUNCTION i64 item_of_part(i64 part, i64 parts, i64 batch) {
    return batch == 1 ? 0 : parts == 1 ? part : (i64)((unsigned long long)part / (unsigned long long)parts);
}

HONE_FUNCTION int has_packs(vector v) {
    return (v.step == 1) & ((unsigned long long)v.start % 16 == 0);
}

HONE_FUNCTION void load_packs(scalar *tile, vector v, i64 first, int packs, int lanes, int streaming) {
    HONE_UNROLL
    for (int pack = 0; pack < packs; pack++)
        hone_load_pack(tile + pack * PACK_WIDTH, v.start + first + pack * lanes * PACK_WIDTH, streaming);
}

HONE_FUNCTION void store_packs(const scalar *tile, vector v, i64 first, int packs, int lanes, int streaming) {
    HONE_UNROLL
    for (int pack = 0; pack < packs; pack++)
        hone_store_pack(v.start + first + pack * lanes * PACK_WIDTH, tile + pack * PACK_WIDTH, streaming);
}

/* How far a tile's element lies from its first. */
HONE_FUNCTION int tile_offset(int element, int run, int lanes) {
    return element / run * run * lanes + element % run;
}

HONE_FUNCTION int elements_left(i64 first, i64 n) {
    return n - first < 1 << 30 ? (int)(n - first) : 1 << 30;
}

/* For any increment and alignment. What lies past the end is `padding`. */
HONE_FUNCTION void load_elements(scalar *tile, vector v, i64 first, i64 n, int count, int run, int lanes,
                                 scalar padding) {
    const int left = elements_left(first, n);
    const i64 step = hone_opaque(v.step);
    HONE_UNROLL
    for (int i = 0; i < count; i++) {
        const int offset = tile_offset(i, run, lanes);
        tile[i] = padding;
        if (offset < left)
            tile[i] = v.start[first * step + offset * step];
    }
}

HONE_FUNCTION void store_elements(const scalar *tile, vector v, i64 first, i64 n, int count, int lanes) {
    const int left = elements_left(first, n);
    const i64 step = hone_opaque(v.step);
    HONE_UNROLL
    for (int i = 0; i < count; i++)
        if (i * lanes < left)
            v.start[first * step + i * lanes * step] = tile[i];
}
