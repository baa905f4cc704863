#include "sparse_samples.h"

#include "bands.h"
#include "sparse_reference.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum pattern { FIFTH, HUNDREDTH, THIRD, ONE_FULL_ROW, UNEVEN, EMPTY, FULL, LAST_ONLY, GROWING_TAIL };
enum twist {
    AS_IS,
    PRUNED,
    WIDENED,
    REVERSED,
    ONE_SWAP,
    CORRUPT,
    ONE_BIT,
    FAR_CORNER,
    FAR_ENTRIES,
    IN_BANDS
};

/* A side that is longer is cut to this in a far corner. */
enum { CORNER_SIDE = 40 };

/* A shape has no block size. */
enum { TIMED_BLOCK = 16 };

/* More groups of marks than the last blocks scan. */
enum { LAST_GROUPS = 128 };

static const struct input {
    const char *name;
    enum pattern pattern;
    enum twist twist;
} inputs[] = {{"fifth", FIFTH, AS_IS},
              {"uneven", UNEVEN, AS_IS},
              {"empty", EMPTY, AS_IS},
              {"full", FULL, AS_IS},
              {"last_only", LAST_ONLY, AS_IS},
              {"growing_tail", GROWING_TAIL, AS_IS},
              {"pruned", UNEVEN, PRUNED},
              {"widened", UNEVEN, WIDENED},
              {"reversed", UNEVEN, REVERSED},
              {"one_swap", FIFTH, ONE_SWAP},
              {"corrupt", FIFTH, CORRUPT},
              {"far_fifth", FIFTH, FAR_CORNER},
              {"one_bit", FULL, ONE_BIT},
              {"far_entries", FULL, FAR_ENTRIES},
              {"far_empty", EMPTY, FAR_CORNER},
              {"far_full", FULL, FAR_CORNER},
              {"hundredth", HUNDREDTH, IN_BANDS},
              {"third", THIRD, IN_BANDS},
              {"one_full_row", ONE_FULL_ROW, AS_IS}};

static bool is_occupied(enum pattern pattern, const hone_dense_matrix *dense, int64_t row, int64_t column,
                        double chance) {
    static const double densities[] = {0.02, 1, 0, 0.5, 0.002, 0.1, 0};
    const bool is_last_row = row == dense->rows - 1, is_last_column = column == dense->columns - 1;
    switch (pattern) {
    case FIFTH:
        return chance < 0.2;
    case HUNDREDTH:
        return chance < 0.01;
    case THIRD:
        return chance < 0.3;
    case ONE_FULL_ROW:
        return chance < 0.01 || row == dense->rows / 2;
    case UNEVEN:
        return chance < densities[row % 7];
    case LAST_ONLY:
        return is_last_row && is_last_column;
    case GROWING_TAIL:
        /* Only the last row has two blocks, so a skipped tail and a slot counter that runs on both show. */
        return column == 0 ? row == 0 || is_last_row : is_last_row && is_last_column;
    default:
        return pattern == FULL;
    }
}

/* Any bits, NaN and subnormals among them, and zeros of either sign. A complex value may lack either part. */
static void fill_dense(const struct input *input, uint64_t seed, const hone_dense_matrix *dense) {
    const struct value_type type = value_type_of(dense->type);
    for (int64_t row = 0; row < dense->rows; row++)
        for (int64_t column = 0; column < dense->columns; column++) {
            const double chance = fabs(element_random(seed, (uint64_t)(row * dense->columns + column)));
            const bool occupied = is_occupied(input->pattern, dense, row, column, chance);
            uint64_t bits = (uint64_t)(chance * 0x1p52);
            for (size_t at = 0; at < (size_t)type.bytes; at += type.alignment) {
                bits = bits * 6364136223846793005U + 1442695040888963407U;
                const bool is_missing = (size_t)type.bytes > type.alignment && (row + column) % 3 == (at > 0);
                const uint64_t nonzero =
                    input->twist == ONE_BIT ? UINT64_C(1) << column % 64 : bits | UINT64_C(1) << 48;
                const uint64_t part = !occupied || is_missing ? bits & UINT64_C(1) << 63 : nonzero;
                /* Corrupt offsets make duplicates, between which only equal values leave no choice. */
                const uint64_t top =
                    (input->twist == CORRUPT && occupied ? UINT64_MAX : part) >> (64 - 8 * type.alignment);
                memcpy((char *)reference_element(dense, row, column) + at, &top, type.alignment);
            }
        }
}

struct sample_array sample_array(const struct sample *sample, size_t position) {
    const hone_sparse_matrix *sparse = &sample->sparse;
    const hone_dense_matrix *dense = &sample->dense;
    const struct value_type type = value_type_of(dense->type);
    const bool has_rows = position == OFFSETS && sparse->format == HONE_COO;
    hone_array array = has_rows              ? sparse->row_indices
                       : position == OFFSETS ? sparse->offsets
                       : position == INDICES ? sparse->indices
                                             : sparse->values;
    if (position == DENSE)
        array = (hone_array){dense->values, dense->rows * dense->columns};
    const size_t elements = array.length > 0 ? (size_t)array.length : 1;
    if (position == DENSE || position == VALUES)
        return (struct sample_array){array.data, elements, (size_t)type.bytes, type.alignment,
                                     array.length == 0};
    const size_t bytes =
        (size_t)index_bytes(position == OFFSETS && !has_rows ? sparse->offset_type : sparse->index_type);
    return (struct sample_array){array.data, elements, bytes, bytes, array.length == 0};
}

static bool allocate(const struct sample *sample, size_t position, void **data) {
    const struct sample_array array = sample_array(sample, position);
    *data = malloc(array.elements * array.element_bytes);
    return *data && memset(*data, 0x55, array.elements * array.element_bytes);
}

static bool allocate_sparse(struct sample *sample) {
    hone_sparse_matrix *sparse = &sample->sparse;
    return allocate(sample, OFFSETS,
                    sparse->format == HONE_COO ? &sparse->row_indices.data : &sparse->offsets.data) &&
           allocate(sample, INDICES, &sparse->indices.data) && allocate(sample, VALUES, &sparse->values.data);
}

static void swap(struct sample_array array, size_t width, int64_t a, int64_t b) {
    const size_t bytes = width * array.element_bytes;
    char held[16], *first = (char *)array.data + (size_t)a * bytes,
                   *second = (char *)array.data + (size_t)b * bytes;
    memcpy(held, first, bytes);
    memmove(first, second, bytes);
    memcpy(second, held, bytes);
}

/* Swaps two entries of a row, or in COO of the matrix. */
static void swap_entries(const struct sample *sample, int64_t line, int64_t a, int64_t b) {
    const hone_sparse_matrix *sparse = &sample->sparse;
    const struct sample_array indices = sample_array(sample, INDICES), values = sample_array(sample, VALUES);
    const int64_t block = block_size_of(sparse), slots = sparse->ell_cols / block;
    if (sparse->format == HONE_BLOCKED_ELL) {
        swap(indices, 1, line * slots + a, line * slots + b);
        for (int64_t row = line * block; row < (line + 1) * block && row < sparse->rows; row++)
            for (int64_t i = 0; i < block; i++)
                swap(values, 1, (row * slots + a) * block + i, (row * slots + b) * block + i);
        return;
    }
    if (sparse->format == HONE_ELL)
        a = a * sparse->rows + line, b = b * sparse->rows + line;
    swap(indices, sparse->format == HONE_COO_AOS ? 2 : 1, a, b);
    swap(values, 1, a, b);
    if (sparse->format == HONE_COO)
        swap(sample_array(sample, OFFSETS), 1, a, b);
}

/* Reverses every list of entries, or swaps just the ends of the last. */
static void disorder(const struct sample *sample, bool wholly) {
    const hone_sparse_matrix *sparse = &sample->sparse;
    const int64_t lines =
        sparse->format <= HONE_COO_AOS ? 1 : ceiling_of(sparse->rows, block_size_of(sparse));
    for (int64_t line = wholly ? 0 : lines - 1; line < lines; line++) {
        int64_t low = 0, high = is_padded_format(sparse->format) ? sparse->ell_cols / block_size_of(sparse)
                                                                 : sparse->nnz;
        if (sparse->format == HONE_CSR) {
            low = reference_get_index(sparse->offsets.data, sparse->offset_type, line) - sparse->base;
            high = reference_get_index(sparse->offsets.data, sparse->offset_type, line + 1) - sparse->base;
        }
        for (high--; low < high; low = wholly ? low + 1 : high, high--)
            swap_entries(sample, line, low, high);
    }
}

static void corrupt(const struct sample *sample, size_t position, int64_t just_past) {
    const struct sample_array array = sample_array(sample, position);
    const bool is_wide = array.element_bytes == sizeof(int64_t);
    const int64_t wrong[] = {just_past, -2, is_wide ? INT64_MAX : INT32_MAX, is_wide ? INT64_MIN : INT32_MIN,
                             is_wide ? INT64_C(1) << 32 : 1 << 30};
    for (size_t at = 2; at < array.elements; at += 7)
        reference_set_index(array.data, is_wide ? HONE_I64 : HONE_I32, (int64_t)at, wrong[at % 5]);
}

static void count_rows(struct sample *sample) {
    hone_sparse_matrix *sparse = &sample->sparse;
    for (int64_t row = 0; row < sparse->rows; row++)
        reference_set_index(sparse->offsets.data, sparse->offset_type, row,
                            reference_get_index(sparse->offsets.data, sparse->offset_type, row + 1) -
                                reference_get_index(sparse->offsets.data, sparse->offset_type, row));
    sparse->offsets.length = sparse->rows;
    sparse->indices.length = sparse->values.length = 0;
}

static struct sample describe(const struct item *item, const union argument *arguments) {
    static const hone_format formats[] = {[LAYOUT_CSR] = HONE_CSR,
                                          [LAYOUT_COO] = HONE_COO,
                                          [LAYOUT_PAIRS] = HONE_COO_AOS,
                                          [LAYOUT_ELL] = HONE_ELL,
                                          [LAYOUT_BLOCKED_ELL] = HONE_BLOCKED_ELL,
                                          [LAYOUT_COUNTS] = HONE_CSR};
    static const char prefixes[] = {
        [HONE_F32] = 's', [HONE_F64] = 'd', [HONE_C32] = 'c', [HONE_C64] = 'z', [HONE_F16] = 'h', 0};
    const hone_value_type type = (hone_value_type)(strchr(prefixes, *item->type) - prefixes);
    const int64_t m = arguments[M].scalar, n = arguments[N].scalar;
    return (struct sample){
        .only_counts = arguments[LAYOUT].scalar == LAYOUT_COUNTS,
        .dense = {type, arguments[ROW_MAJOR].scalar ? HONE_ROW_MAJOR : HONE_COLUMN_MAJOR, m, n,
                  arguments[ROW_MAJOR].scalar ? n : m, NULL},
        .sparse = {formats[arguments[LAYOUT].scalar], type, (hone_index_type)arguments[WIDE_OFFSETS].scalar,
                   (hone_index_type)arguments[WIDE_INDICES].scalar, (int)arguments[BASE].scalar, m, n,
                   .block_size = arguments[BLOCK].scalar > 0 ? arguments[BLOCK].scalar : TIMED_BLOCK}};
}

static void cut_to_corner(struct sample *sample) {
    hone_dense_matrix *dense = &sample->dense;
    sample->rows_before = dense->rows > CORNER_SIDE ? dense->rows - CORNER_SIDE : 0;
    sample->columns_before = dense->columns > CORNER_SIDE ? dense->columns - CORNER_SIDE : 0;
    sample->sparse.rows = dense->rows -= sample->rows_before;
    sample->sparse.columns = dense->columns -= sample->columns_before;
    dense->ld = dense->order == HONE_ROW_MAJOR ? dense->columns : dense->rows;
}

static bool make(struct sample *sample, const struct input *input, const struct item *item) {
    static const double threshold = 0.3;
    hone_sparse_matrix *sparse = &sample->sparse;
    sample->threshold = input->twist == PRUNED ? &threshold : NULL;
    if (input->twist == FAR_CORNER || input->twist == FAR_ENTRIES)
        cut_to_corner(sample);
    if (input->twist == FAR_ENTRIES)
        sample->entries_before = (sample->columns_before / GROUP_MARKS - LAST_GROUPS) * GROUP_MARKS;
    if (!allocate(sample, DENSE, &sample->dense.values))
        return false;
    fill_dense(input, item->seed, &sample->dense);
    sample->is_widened = input->twist == WIDENED && is_padded_format(sparse->format);
    if (sample->is_widened)
        sparse->ell_cols = (sparse->columns + 3) * block_size_of(sparse);
    reference_analyze(&sample->dense, sample->threshold, sparse);
    if (!allocate_sparse(sample))
        return false;
    reference_dense2sparse(&sample->dense, sample->threshold, sparse);
    if (sample->only_counts)
        count_rows(sample);
    if (input->twist == REVERSED || input->twist == ONE_SWAP)
        disorder(sample, input->twist == REVERSED);
    if (input->twist == CORRUPT) {
        corrupt(sample, INDICES, sparse->columns + sparse->rows + sparse->base);
        corrupt(sample, OFFSETS,
                (sparse->format == HONE_COO ? sparse->rows : sparse->nnz + 1) + sparse->base);
    }
    if (strcmp(item->routine, "sparse2dense") == 0)
        reference_sparse2dense(sparse, &sample->dense);
    return true;
}

static void release(const struct sample *sample) {
    void *const arrays[] = {sample->dense.values, sample->sparse.offsets.data,
                            sample->sparse.row_indices.data, sample->sparse.indices.data,
                            sample->sparse.values.data};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}

/* The reference would take a second over a matrix that a GPU converts in microseconds. So it converts one
 * band of rows, which is then repeated. */
static bool make_in_bands(struct sample *sample, const struct input *input, const struct item *item) {
    struct sample band = *sample;
    band.sparse.rows = band.dense.rows = band_rows(sample);
    band.dense.ld = band.dense.order == HONE_ROW_MAJOR ? band.dense.columns : band.dense.rows;
    bool is_made = make(&band, input, item);
    band_scale_lengths(&band, sample);
    is_made = is_made && allocate(sample, DENSE, &sample->dense.values) && allocate_sparse(sample);
    if (is_made)
        band_repeat(&band, sample);
    release(&band);
    return is_made;
}

static struct sample current;

const struct sample *sample_in_use(void) {
    return &current;
}

const struct sample *sample_for(const struct item *item, const union argument *arguments) {
    static char current_key[256];
    char key[sizeof current_key];
    int length = snprintf(key, sizeof key, "%s %s %s %llu", item->routine, item->type, item->input,
                          (unsigned long long)item->seed);
    for (int i = M; i <= BLOCK; i++)
        if (i != DENSE && i != LD && (i < OFFSETS || i > VALUES))
            length +=
                snprintf(key + length, sizeof key - (size_t)length, " %lld", (long long)arguments[i].scalar);
    if (strcmp(key, current_key) == 0)
        return &current;
    release(&current);
    current = describe(item, arguments);
    *current_key = 0;
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
        const bool has_bands = inputs[i].twist == IN_BANDS && band_rows(&current) < current.dense.rows;
        if (strcmp(inputs[i].name, item->input) == 0 &&
            (has_bands ? make_in_bands : make)(&current, &inputs[i], item)) {
            memcpy(current_key, key, sizeof key);
            return &current;
        }
    }
    return NULL;
}
