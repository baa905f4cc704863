/* What the conversion kernels and the library's functions agree on. Kernels know only rows: CSC is CSR of the
 * transpose, and pairs are COO with a step of 2. */
enum layout { LAYOUT_CSR, LAYOUT_COO, LAYOUT_PAIRS, LAYOUT_ELL, LAYOUT_BLOCKED_ELL, LAYOUT_COUNTS };

/* dense2sparse's workspace has a mark, one bit, for each element or block that is kept. Each line of marks
 * starts a new word of 32. Regardless of lines, words form chunks, and chunks form groups. In order, the
 * workspace holds:
 *
 *   this header
 *   the words, and from 1 to CHUNK_WORDS empty ones that complete the last chunk
 *   for each group, in 64 bits, the number of marks before it
 *   for each chunk, in 16 bits, the number of marks before it in its group */
struct marks_header {
    long long widest;
    unsigned arrivals, unused;
};

enum { WORD_MARKS = 32, CHUNK_WORDS = 32, GROUP_CHUNKS = 64, WORKSPACE_ALIGNMENT = 16 };

/* The size of a wave's task in slots.kc and in blocks.kc. With more slots, what the resident waves read
 * of a column-major matrix outgrows the cache. */
enum { TASK_SLOTS = 16, COPIED_ROWS = 32 };
