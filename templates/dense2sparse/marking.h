/* Reads the dense matrix, once, into marks. A lane ends up with the marks of one word: 32 columns of a row.
 */
typedef struct {
    i64 above, up_to;
} pruning;

enum {
    NARROW = 8,       /* rows no longer than this would leave most of a ballot unused */
    PANEL_ROWS = 4096 /* a row's words are written close together in time, so that they meet in the cache */
};

/* For memory that runs across the rows, where neighbouring lanes take neighbouring rows. */
HONE_FUNCTION unsigned mark_alone(const value *elements, i64 step, int width, pruning keep, int at_once) {
    unsigned word = 0;
    HONE_KEEP_LOOP
    for (int first = 0; first < width; first += at_once) {
        value loaded[WORD_MARKS];
        unsigned part = 0;
        HONE_UNROLL
        for (int i = 0; i < at_once; i++, elements += step)
            loaded[i] = i < width - first ? *elements : zero_value();
        HONE_UNROLL
        for (int i = 0; i < at_once; i++)
            part |= (unsigned)is_kept(loaded[i], keep.above, keep.up_to) << i;
        word |= part << first;
    }
    return word;
}

/* The wave reads a chunk's words in turn, and votes. A source's detail is its last column. */
HONE_FUNCTION unsigned mark_together(const word_source *sources, int lane, pruning keep, int most_at_once) {
    enum { ABREAST = HONE_WAVE / WORD_MARKS, TURNS = CHUNK_WORDS / ABREAST };
    const int bit = lane % WORD_MARKS, at_once = most_at_once < TURNS ? most_at_once : TURNS;
    hone_mask own = 0;
    HONE_KEEP_LOOP
    for (int first = 0; first < TURNS; first += at_once) {
        value loaded[TURNS];
        HONE_UNROLL
        for (int i = 0; i < at_once; i++) {
            const word_source source = sources[(first + i) * ABREAST + lane / WORD_MARKS];
            loaded[i] = source.elements[bit < (int)source.detail ? bit : (int)source.detail];
        }
        HONE_UNROLL
        for (int i = 0; i < at_once; i++) {
            const hone_mask votes = hone_wave_ballot(is_kept(loaded[i], keep.above, keep.up_to));
            own = lane / ABREAST - first == i ? votes : own;
        }
    }
    return (unsigned)(own >> lane % ABREAST * WORD_MARKS);
}

/* Sets the marks of the blocks that a word's marks lie in, which are all in one target: a target's columns
 * are a whole number of words. Lanes that share a target merge first, since atomic operations on one address
 * take turns. */
HONE_FUNCTION void mark_blocks(marks k, unsigned word, i64 row, i64 column, i64 block, int lane) {
    const i64 first = quotient(column, block),
              target = quotient(row, block) * k.line_words + quotient(first, WORD_MARKS);
    unsigned found = 0, bit = 1u << (u64)first % WORD_MARKS;
    u64 rest = word;
    HONE_KEEP_LOOP
    for (i64 width = (first + 1) * block - column; rest; width = block, bit <<= 1) {
        const int shift = (int)least(width, WORD_MARKS);
        found |= rest & (((u64)1 << shift) - 1) ? bit : 0;
        rest >>= shift;
    }
    HONE_KEEP_LOOP
    for (int distance = 1; distance < HONE_WAVE; distance *= 2) {
        const unsigned other = (unsigned)hone_wave_read_int((int)found, lane ^ distance);
        if (hone_wave_read_index(target, lane ^ distance) == target)
            found = lane & distance ? 0 : found | other;
    }
    if (found)
        hone_atomic_or(k.words + target, found);
}

HONE_FUNCTION void mark_matrix(dense_matrix a, pruning keep, i64 block, marks k, word_source *sources,
                               wave_tasks tasks) {
    const int is_together = a.column_step == 1 && a.n > NARROW && a.m > 0,
              seats = is_together ? CHUNK_WORDS : HONE_WAVE;
    const i64 row_words = quotient(a.n + WORD_MARKS - 1, WORD_MARKS), words = a.m * row_words,
              end = (quotient(words, CHUNK_WORDS) + 1) * CHUNK_WORDS;
    if (tasks.first == 0 && tasks.lane == 0) {
        k.header->widest = 0;
        k.header->arrivals = 0;
    }
    HONE_KEEP_LOOP
    for (i64 first = tasks.first * seats; first < end; first += tasks.step * seats) {
        const i64 seat = tasks.lane < seats ? first + tasks.lane : end;
        i64 row = 0, word_in_row = 0;
        if (seat < words) {
            row = quotient(seat, row_words);
            word_in_row = seat - row * row_words;
        }
        if (seat < words && !is_together) {
            const i64 top = quotient(row, PANEL_ROWS) * PANEL_ROWS, rows = least(a.m - top, PANEL_ROWS),
                      within = seat - top * row_words;
            word_in_row = quotient(within, rows);
            row = top + within - word_in_row * rows;
        }
        const i64 column = word_in_row * WORD_MARKS;
        const int width = seat < words ? (int)least(a.n - column, WORD_MARKS) : 0;
        const value *const elements =
            width > 0 ? a.elements + row * a.row_step + column * a.column_step : a.elements;
        unsigned word;
        if (is_together) {
            const word_source source = {elements, width > 0 ? width - 1 : 0};
            if (tasks.lane < CHUNK_WORDS)
                sources[tasks.lane] = source;
            hone_wave_barrier(); /* the sources are written */
            word = mark_together(sources, tasks.lane, keep, tasks.marked_at_once);
            hone_wave_barrier(); /* the sources have been read */
        } else {
            word = mark_alone(elements, a.column_step, width, keep, tasks.marked_at_once);
        }
        word &= (unsigned)(((u64)1 << width) - 1);
        if (block > 1)
            mark_blocks(k, word, row, column, block, tasks.lane);
        else if (seat < end)
            k.words[seat < words ? row * row_words + word_in_row : seat] = word;
    }
}
