/* Finds the first bad offset or index of a sparse matrix, on the host, a piece at a time. */
#include "sparse/library/matrices.h"

#include <inttypes.h>
#include <stdlib.h>

enum { PIECE = 1 << 18 };

/* What an array's elements must be. */
struct rule {
    const char *name;
    const void *data;
    int64_t length;
    hone_index_type type;
    int64_t low, high[2]; /* for even and for odd positions */
    bool rises;           /* from `low` at the start to `high` at the end */
    bool has_padding;
    int64_t padding;
};

static hone_status check_piece(const struct call *call, struct rule *rule, const void *piece, int64_t first,
                               int64_t count, hone_sparse_fault *fault) {
    for (int64_t i = 0; i < count; i++) {
        const int64_t value =
            rule->type == HONE_I64 ? ((const int64_t *)piece)[i] : ((const int32_t *)piece)[i];
        const int64_t position = first + i;
        const int64_t low = rule->rises && position == rule->length - 1 ? rule->high[0] : rule->low;
        const int64_t high = rule->rises && position == 0 ? rule->low : rule->high[position % 2];
        if ((value < low || value > high) && !(rule->has_padding && value == rule->padding)) {
            *fault = (hone_sparse_fault){rule->name, position, value};
            return REFUSE(call, HONE_INVALID_VALUE,
                          "%s[%" PRId64 "] is %" PRId64 "; expected %" PRId64 " to %" PRId64, rule->name,
                          position, value, low, high);
        }
        rule->low = rule->rises ? value : rule->low;
    }
    return HONE_SUCCESS;
}

static hone_status check_rule(const struct call *call, struct rule rule, void *piece,
                              hone_sparse_fault *fault) {
    const int64_t bytes = index_bytes(rule.type);
    for (int64_t first = 0; first < rule.length; first += PIECE) {
        const int64_t count = rule.length - first < PIECE ? rule.length - first : PIECE;
        TRY(hone_download(call->handle, piece, (const char *)rule.data + first * bytes,
                          (size_t)(count * bytes)));
        TRY(check_piece(call, &rule, piece, first, count, fault));
    }
    return HONE_SUCCESS;
}

static hone_status check_rules(const struct call *call, const hone_sparse_matrix *sparse, void *piece,
                               hone_sparse_fault *fault) {
    hone_analysis lengths;
    TRY(sparse_lengths(call, sparse, &lengths));
    const hone_format format = sparse->format;
    const int64_t base = sparse->base, end = base + (lengths.offsets ? sparse->nnz : 0),
                  last_row = base + sparse->rows - 1;
    const int64_t last_index =
        format == HONE_CSC ? last_row : base + ceiling_of(sparse->columns, block_size_of(sparse)) - 1;
    const struct rule rules[] = {
        {"offsets",
         sparse->offsets.data,
         lengths.offsets,
         sparse->offset_type,
         base,
         {end, end},
         .rises = true},
        {"row_indices",
         sparse->row_indices.data,
         lengths.row_indices,
         sparse->index_type,
         base,
         {last_row, last_row},
         .rises = false},
        {"indices",
         sparse->indices.data,
         lengths.indices,
         sparse->index_type,
         base,
         {format == HONE_COO_AOS ? last_row : last_index, last_index},
         .has_padding = is_padded_format(format),
         .padding = format == HONE_ELL ? -1 : base - 1},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        TRY(check_rule(call, rules[i], piece, fault));
    return HONE_SUCCESS;
}

hone_status hone_sparse_validate(hone_handle handle, const hone_sparse_matrix *sparse,
                                 hone_sparse_fault *fault) {
    const struct call call = {.handle = handle, .function = __func__};
    hone_sparse_fault ignored;
    fault = fault ? fault : &ignored;
    *fault = (hone_sparse_fault){0};
    TRY(check_sparse_shape(&call, sparse));
    TRY(check_sparse_arrays(&call, sparse));
    TRY(check_may_wait(handle, __func__, false));
    void *piece = malloc(PIECE * sizeof(int64_t));
    if (!piece)
        return REFUSE(&call, HONE_MEMORY_ERROR, "%s", "no host memory to read the arrays into");
    const hone_status status = check_rules(&call, sparse, piece, fault);
    free(piece);
    return status;
}
