/* Writes the sparse arrays from the marks. Only elements that are kept are read again, and neighbouring lanes
 * write neighbouring entries. */
typedef struct {
    void *offsets, *indices;
    value *values;
    i64 layout, base, wide_offsets, wide_indices, block, ell_cols;
} sparse_output;

/* A wave's share of shared memory. */
typedef struct {
    word_source sources[CHUNK_WORDS];
    i64 rows[CHUNK_WORDS];
    unsigned short positions[CHUNK_WORDS * WORD_MARKS];
} wave_lists;

/* Lists a chunk's marks, and then deals them out to the lanes. A source's detail is its first index. The word
 * after the last row gives the last offset. */
HONE_FUNCTION void fill_chunk(dense_matrix a, marks k, sparse_output out, i64 chunk, wave_lists *lists,
                              wave_tasks tasks) {
    const int lane = tasks.lane;
    const i64 start = marks_before_chunk(k, chunk), own = chunk * CHUNK_WORDS + lane;
    unsigned word = lane < CHUNK_WORDS ? k.words[own] : 0;
    const i64 row = quotient(own, k.line_words), column = (own - row * k.line_words) * WORD_MARKS;
    int total, listed = sum_before(hone_count_bits(word), lane, &total);
    if (out.layout == LAYOUT_CSR && lane < CHUNK_WORDS && column == 0 && row <= a.m)
        store_index(out.offsets, out.wide_offsets, row, start + listed + out.base);
    if (word) {
        const word_source source = {a.elements + row * a.row_step + column * a.column_step,
                                    column + out.base};
        lists->sources[lane] = source;
        lists->rows[lane] = row + out.base;
    }
    HONE_KEEP_LOOP
    for (; word; word &= word - 1)
        lists->positions[listed++] = (unsigned short)(lane * WORD_MARKS + lowest_mark(word));
    hone_wave_barrier(); /* the lists are written */

    const int is_pair = out.layout == LAYOUT_PAIRS;
    HONE_KEEP_LOOP
    for (int first = lane; first < total; first += tasks.in_flight * HONE_WAVE) {
        value loaded[MOST_IN_FLIGHT];
        HONE_UNROLL
        for (int i = 0; i < tasks.in_flight; i++) {
            const unsigned position =
                lists->positions[first + i * HONE_WAVE < total ? first + i * HONE_WAVE : first];
            loaded[i] = lists->sources[position / WORD_MARKS].elements[position % WORD_MARKS * a.column_step];
        }
        HONE_KEEP_LOOP
        for (int entry = first; entry < total && entry < first + tasks.in_flight * HONE_WAVE;
             entry += HONE_WAVE) {
            const unsigned position = lists->positions[entry];
            const i64 place = (start + entry) << is_pair;
            store_index(out.indices, out.wide_indices, place,
                        lists->sources[position / WORD_MARKS].detail + position % WORD_MARKS);
            if (out.layout != LAYOUT_CSR)
                store_index(out.offsets, out.wide_indices, place, lists->rows[position / WORD_MARKS]);
        }
        HONE_UNROLL
        for (int i = 0; i < tasks.in_flight; i++)
            if (first + i * HONE_WAVE < total)
                store_value(out.values + start + first + i * HONE_WAVE, loaded[i]);
    }
    hone_wave_barrier(); /* the lists have been read */
}

/* Where memory runs across long rows, neighbouring waves take the chunks that start in neighbouring rows. */
HONE_FUNCTION void fill_entries(dense_matrix a, marks k, sparse_output out, wave_lists *lists,
                                wave_tasks tasks) {
    const int goes_down = a.column_step != 1 && k.line_words > CHUNK_WORDS;
    const i64 count = goes_down ? (a.m + 1) * (quotient(k.line_words - 1, CHUNK_WORDS) + 1) : k.chunks;
    HONE_KEEP_LOOP
    for (i64 task = tasks.first; task < count; task += tasks.step) {
        i64 chunk = task;
        if (goes_down) {
            const i64 across = quotient(task, a.m + 1), first = (task - across * (a.m + 1)) * k.line_words;
            chunk = quotient(first + CHUNK_WORDS - 1, CHUNK_WORDS) + across;
            if (chunk >= k.chunks || chunk * CHUNK_WORDS >= first + k.line_words)
                continue;
        }
        fill_chunk(a, k, out, chunk, lists, tasks);
    }
}

/* The padded layouts: a lane takes a run of one line's slots. Blocked-ELL gets only its indices here.
 */
HONE_FUNCTION void fill_slots(dense_matrix a, marks k, sparse_output out, wave_tasks tasks) {
    const int is_ell = out.layout == LAYOUT_ELL;
    const i64 slots = quotient(out.ell_cols, out.block), runs = quotient(slots + TASK_SLOTS - 1, TASK_SLOTS);
    const i64 count = quotient(k.lines + HONE_WAVE - 1, HONE_WAVE) * runs, slot_step = is_ell ? k.lines : 1;
    HONE_KEEP_LOOP
    for (i64 task = tasks.first; task < count; task += tasks.step) {
        const i64 panel = quotient(task, runs), line = panel * HONE_WAVE + tasks.lane,
                  first = (task - panel * runs) * TASK_SLOTS;
        if (line >= k.lines)
            continue;
        mark_cursor at = cursor_after(k, line, first);
        i64 place = (is_ell ? line : line * slots) + first * slot_step;
        HONE_KEEP_LOOP
        for (int left = (int)least(slots - first, TASK_SLOTS); left > 0;
             left -= tasks.in_flight, place += tasks.in_flight * slot_step) {
            i64 columns[MOST_IN_FLIGHT];
            value loaded[MOST_IN_FLIGHT];
            HONE_UNROLL
            for (int i = 0; i < tasks.in_flight; i++)
                columns[i] = take_mark(&at);
            HONE_UNROLL
            for (int i = 0; i < tasks.in_flight; i++)
                loaded[i] = is_ell && columns[i] >= 0
                                ? a.elements[line * a.row_step + columns[i] * a.column_step]
                                : zero_value();
            HONE_UNROLL
            for (int i = 0; i < tasks.in_flight; i++)
                if (i < left) {
                    store_index(out.indices, out.wide_indices, place + i * slot_step,
                                is_ell && columns[i] < 0 ? -1 : columns[i] + out.base);
                    if (is_ell)
                        store_value(out.values + place + i * slot_step, loaded[i]);
                }
        }
    }
}

/* Copies the blocks that the indices name. A wave takes COPIED_ROWS rows of 2^column_shift columns of the
 * values. */
HONE_FUNCTION void fill_blocks(dense_matrix a, sparse_output out, int column_shift, wave_tasks tasks) {
    const i64 block = out.block, strips = pieces(out.ell_cols, column_shift),
              slots = quotient(out.ell_cols, block);
    const int row_step = HONE_WAVE >> column_shift;
    HONE_KEEP_LOOP
    for (i64 task = tasks.first; task < tasks.count; task += tasks.step) {
        const i64 panel = quotient(task, strips), end = least(a.m, (panel + 1) * COPIED_ROWS);
        const i64 k = ((task - panel * strips) << column_shift) + (tasks.lane & ((1 << column_shift) - 1));
        const i64 slot = quotient(k, block), within = k - slot * block;
        i64 row = panel * COPIED_ROWS + (tasks.lane >> column_shift);
        HONE_KEEP_LOOP
        while (k < out.ell_cols && row < end) {
            const i64 block_row = quotient(row, block);
            const i64 index = load_index(out.indices, out.wide_indices, block_row * slots + slot) - out.base,
                      column = index * block + within;
            const int is_inside = index >= 0 && column < a.n;
            const int count = (int)(least(end, (block_row + 1) * block) - row - 1) / row_step + 1;
            const value *from = a.elements + (is_inside ? row * a.row_step + column * a.column_step : 0);
            value *to = out.values + row * out.ell_cols + k;
            HONE_KEEP_LOOP
            for (int left = count; left > 0; left -= tasks.in_flight) {
                value loaded[MOST_IN_FLIGHT];
                HONE_UNROLL
                for (int i = 0; i < tasks.in_flight; i++, from += row_step * a.row_step)
                    loaded[i] = is_inside && i < left ? *from : zero_value();
                HONE_UNROLL
                for (int i = 0; i < tasks.in_flight; i++, to += row_step * out.ell_cols)
                    if (i < left)
                        store_value(to, loaded[i]);
            }
            row += count * row_step;
        }
    }
}
