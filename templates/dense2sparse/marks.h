/* The marks in dense2sparse's workspace: how to count them, and how to find one. */
enum { PACK_WORDS = 4 };

typedef struct {
    struct marks_header *header;
    unsigned *words;
    i64 *group_starts;
    unsigned short *chunk_starts;
    i64 lines, line_words, chunks, groups;
} marks;

HONE_FUNCTION marks marks_in(void *workspace, i64 lines, i64 line_words) {
    marks k;
    k.lines = lines;
    k.line_words = line_words;
    k.chunks = quotient(lines * line_words, CHUNK_WORDS) + 1;
    k.groups = quotient(k.chunks - 1, GROUP_CHUNKS) + 1;
    k.header = (struct marks_header *)workspace;
    k.words = (unsigned *)(k.header + 1);
    k.group_starts = (i64 *)(k.words + k.chunks * CHUNK_WORDS);
    k.chunk_starts = (unsigned short *)(k.group_starts + k.groups);
    return k;
}

HONE_FUNCTION int lowest_mark(unsigned word) {
    return hone_count_bits(~word & (word - 1));
}

HONE_FUNCTION int marks_in_pack(const unsigned *words) {
    unsigned pack[PACK_WORDS];
    hone_load_pack(pack, words, 0);
    return hone_count_bits(pack[0]) + hone_count_bits(pack[1]) + hone_count_bits(pack[2]) +
           hone_count_bits(pack[3]);
}

/* Returns the sum over the lanes before this one, and gives the sum over all. */
HONE_FUNCTION int sum_before(int mine, int lane, int *total) {
    int sum = mine;
    HONE_UNROLL
    for (int distance = 1; distance < HONE_WAVE; distance *= 2) {
        const int other = hone_wave_read_int(sum, (lane - distance) & (HONE_WAVE - 1));
        sum += lane >= distance ? other : 0;
    }
    *total = hone_wave_read_int(sum, HONE_WAVE - 1);
    return sum - mine;
}

/* Turns the groups' totals into their starts. */
HONE_FUNCTION void scan_totals(marks k, int lane, i64 *grand_total) {
    enum { RUN = 8 };
    i64 carried = 0;
    HONE_KEEP_LOOP
    for (i64 first = 0; first < k.groups; first += HONE_WAVE * RUN) {
        i64 *const own = k.group_starts + first + lane * RUN;
        const int left = (int)least(k.groups - first, HONE_WAVE * RUN) - lane * RUN;
        int run[RUN], mine = 0, total;
        HONE_UNROLL
        for (int i = 0; i < RUN; i++)
            mine += run[i] = i < left ? (int)own[i] : 0;
        i64 sum = carried + sum_before(mine, lane, &total);
        HONE_UNROLL
        for (int i = 0; i < RUN; sum += run[i++])
            if (i < left)
                own[i] = sum;
        carried += total;
    }
    if (lane == 0 && grand_total)
        *grand_total = carried;
}

/* The last wave to finish a group goes on to the totals. */
HONE_FUNCTION void scan_group(marks k, i64 group, int lane, i64 *grand_total) {
    enum { RUN = GROUP_CHUNKS / HONE_WAVE };
    const i64 first = group * GROUP_CHUNKS + lane * RUN;
    int run[RUN], mine = 0, total, is_last = 0;
    HONE_UNROLL
    for (int i = 0; i < RUN; i++) {
        const unsigned *const words = k.words + least(first + i, k.chunks - 1) * CHUNK_WORDS;
        run[i] = 0;
        HONE_UNROLL
        for (int word = 0; word < CHUNK_WORDS; word += PACK_WORDS)
            run[i] += marks_in_pack(words + word);
        mine += first + i < k.chunks ? run[i] : 0;
    }
    int sum = sum_before(mine, lane, &total);
    HONE_UNROLL
    for (int i = 0; i < RUN; sum += run[i++])
        if (first + i < k.chunks)
            k.chunk_starts[first + i] = (unsigned short)sum;
    if (lane == 0) {
        k.group_starts[group] = total;
        is_last = hone_arrive(&k.header->arrivals, (unsigned)k.groups);
    }
    if (hone_wave_ballot(is_last)) {
        hone_wave_barrier(); /* what lane 0 has acquired, the others may read */
        scan_totals(k, lane, grand_total);
    }
}

HONE_FUNCTION i64 marks_before_chunk(marks k, i64 chunk) {
    return k.group_starts[quotient(chunk, GROUP_CHUNKS)] + k.chunk_starts[chunk];
}

HONE_FUNCTION int marks_in_words(const unsigned *words, int count) {
    int sum = 0;
    HONE_UNROLL_BY_4
    for (int i = 0; i < count; i++)
        sum += hone_count_bits(words[i]);
    return sum;
}

HONE_FUNCTION i64 marks_before_line(marks k, i64 line) {
    const i64 word = line * k.line_words, chunk = quotient(word, CHUNK_WORDS);
    return marks_before_chunk(k, chunk) +
           marks_in_words(k.words + chunk * CHUNK_WORDS, (int)(word - chunk * CHUNK_WORDS));
}

HONE_FUNCTION i64 marks_in_line(marks k, i64 line) {
    if (k.line_words <= CHUNK_WORDS)
        return marks_in_words(k.words + line * k.line_words, (int)k.line_words);
    return marks_before_line(k, line + 1) - marks_before_line(k, line);
}

/* One lane's place in a line: `rest` is what is left of the word before `next`. */
typedef struct {
    const unsigned *words;
    i64 next, end;
    unsigned rest;
} mark_cursor;

HONE_FUNCTION mark_cursor cursor_after(marks k, i64 line, i64 skipped) {
    const i64 first = line * k.line_words;
    mark_cursor at = {k.words + first, 0, k.line_words, 0};
    if (skipped > 0 && k.line_words > CHUNK_WORDS) {
        const i64 wanted = marks_before_line(k, line) + skipped;
        i64 low = quotient(first, CHUNK_WORDS), high = quotient(first + k.line_words - 1, CHUNK_WORDS);
        HONE_KEEP_LOOP
        while (low < high) {
            const i64 middle = quotient(low + high + 1, 2), before = marks_before_chunk(k, middle);
            if (before > wanted) {
                high = middle - 1;
            } else {
                low = middle;
                at.next = middle * CHUNK_WORDS - first;
                skipped = wanted - before;
            }
        }
    }
    HONE_KEEP_LOOP
    for (; skipped > 0 && (u64)(first + at.next) % PACK_WORDS == 0 && at.next + PACK_WORDS <= at.end;
         at.next += PACK_WORDS) {
        const int count = marks_in_pack(at.words + at.next);
        if (count > skipped)
            break;
        skipped -= count;
    }
    HONE_KEEP_LOOP
    for (; skipped > 0 && at.next < at.end; skipped -= hone_count_bits(at.rest))
        at.rest = at.words[at.next++];
    /* The last word has been skipped whole, which may be too far. */
    HONE_KEEP_LOOP
    while (hone_count_bits(at.rest) > greatest(-skipped, 0))
        at.rest &= at.rest - 1;
    return at;
}

/* Returns the position of the line's next mark, or -1. */
HONE_FUNCTION i64 take_mark(mark_cursor *at) {
    HONE_KEEP_LOOP
    while (!at->rest && at->next < at->end)
        at->rest = at->words[at->next++];
    const i64 position = at->rest ? (at->next - 1) * WORD_MARKS + lowest_mark(at->rest) : -1;
    at->rest &= at->rest - 1;
    return position;
}
