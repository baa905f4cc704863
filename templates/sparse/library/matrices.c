#include "matrices.h"

#include "routines/dispatch.h"

#include <inttypes.h>

struct value_type value_type_of(hone_value_type type) {
    static const struct value_type types[] = {
        [HONE_F32] = {"s", 4, 4, 8},   [HONE_F64] = {"d", 8, 8, 11}, [HONE_C32] = {"c", 8, 4, 8},
        [HONE_C64] = {"z", 16, 8, 11}, [HONE_F16] = {"h", 2, 2, 5},  [HONE_BF16] = {"h", 2, 2, 8}};
    return types[type];
}

int64_t index_bytes(hone_index_type type) {
    return type == HONE_I64 ? 8 : 4;
}

bool is_padded_format(hone_format format) {
    return format == HONE_ELL || format == HONE_BLOCKED_ELL;
}

static bool is_compressed(hone_format format) {
    return format == HONE_CSR || format == HONE_CSC;
}

int64_t block_size_of(const hone_sparse_matrix *sparse) {
    return sparse->format == HONE_BLOCKED_ELL ? sparse->block_size : 1;
}

int64_t ceiling_of(int64_t count, int64_t size) {
    return count / size + (count % size != 0);
}

hone_status check_given(const struct call *call, const char *name, const void *pointer) {
    TRY(check_handle(call->function, call->handle));
    return pointer ? HONE_SUCCESS : REFUSE(call, HONE_INVALID_POINTER, "%s is NULL", name);
}

hone_status check_choice(const struct call *call, const char *name, int64_t choice, int64_t last) {
    if (choice >= 0 && choice <= last)
        return HONE_SUCCESS;
    return REFUSE(call, HONE_INVALID_VALUE, "%s is %" PRId64 "; expected 0 to %" PRId64, name, choice, last);
}

/* The limit leaves room to round a count up, and to multiply it by an element's size. */
static hone_status check_count(const struct call *call, const char *name, int64_t count, int64_t least) {
    if (count < least)
        return REFUSE(call, HONE_INVALID_SIZE, "%s is %" PRId64 "; it must be at least %" PRId64, name, count,
                      least);
    if (count > INT64_MAX / 32)
        return REFUSE(call, HONE_INVALID_SIZE, "%s is %" PRId64 ", more than memory can hold", name, count);
    return HONE_SUCCESS;
}

static hone_status check_product(const struct call *call, const char *what, int64_t a, int64_t b) {
    if (is_addressable(32, a, b))
        return HONE_SUCCESS;
    return REFUSE(call, HONE_INVALID_SIZE, "%s are %" PRId64 " x %" PRId64 ", more than memory can hold",
                  what, a, b);
}

hone_status check_dense_shape(const struct call *call, const hone_dense_matrix *dense) {
    TRY(check_given(call, "dense", dense));
    TRY(check_choice(call, "dense->type", dense->type, HONE_BF16));
    TRY(check_choice(call, "dense->order", dense->order, HONE_COLUMN_MAJOR));
    TRY(check_count(call, "dense->rows", dense->rows, 0));
    TRY(check_count(call, "dense->columns", dense->columns, 0));
    const bool by_rows = dense->order == HONE_ROW_MAJOR;
    TRY(check_count(call, "dense->ld", dense->ld, by_rows ? dense->columns : dense->rows));
    return check_product(call, "the dense values", by_rows ? dense->rows : dense->columns, dense->ld);
}

hone_status check_fits(const struct call *call, const char *what, int64_t largest, const char *field,
                       hone_index_type type) {
    if (type == HONE_I64 || largest <= INT32_MAX)
        return HONE_SUCCESS;
    return REFUSE(call, HONE_INVALID_SIZE,
                  "%s reach %" PRId64 ", which does not fit into 32 bits; set %s to HONE_I64", what, largest,
                  field);
}

hone_status check_sparse_shape(const struct call *call, const hone_sparse_matrix *sparse) {
    TRY(check_given(call, "sparse", sparse));
    TRY(check_choice(call, "sparse->format", sparse->format, HONE_BLOCKED_ELL));
    TRY(check_choice(call, "sparse->type", sparse->type, HONE_BF16));
    TRY(check_choice(call, "sparse->index_type", sparse->index_type, HONE_I64));
    TRY(check_choice(call, "sparse->base", sparse->base, 1));
    if (is_compressed(sparse->format)) {
        TRY(check_choice(call, "sparse->offset_type", sparse->offset_type, HONE_I64));
        if (sparse->offset_type < sparse->index_type)
            return REFUSE(call, HONE_INVALID_VALUE, "%s", "64-bit indices need 64-bit offsets");
    }
    TRY(check_count(call, "sparse->rows", sparse->rows, 0));
    TRY(check_count(call, "sparse->columns", sparse->columns, 0));
    TRY(check_count(call, "sparse->block_size", block_size_of(sparse), 1));
    if (sparse->format <= HONE_COO_AOS || sparse->format == HONE_CSC)
        TRY(check_fits(call, "the row indices", sparse->rows - 1 + sparse->base, "sparse->index_type",
                       sparse->index_type));
    if (sparse->format == HONE_CSC)
        return HONE_SUCCESS;
    return check_fits(call, "the column indices",
                      ceiling_of(sparse->columns, block_size_of(sparse)) - 1 + sparse->base,
                      "sparse->index_type", sparse->index_type);
}

hone_status check_same_shape(const struct call *call, const hone_dense_matrix *dense,
                             const hone_sparse_matrix *sparse) {
    TRY(check_dense_shape(call, dense));
    TRY(check_sparse_shape(call, sparse));
    if (dense->type != sparse->type)
        return REFUSE(call, HONE_INVALID_VALUE, "dense->type is %d, but sparse->type is %d", (int)dense->type,
                      (int)sparse->type);
    if (dense->rows != sparse->rows || dense->columns != sparse->columns)
        return REFUSE(call, HONE_INVALID_SIZE,
                      "dense is %" PRId64 " x %" PRId64 ", but sparse is %" PRId64 " x %" PRId64, dense->rows,
                      dense->columns, sparse->rows, sparse->columns);
    return HONE_SUCCESS;
}

hone_status check_array(const struct call *call, const char *name, hone_array array, int64_t needed,
                        size_t alignment) {
    if (needed == 0)
        return HONE_SUCCESS;
    TRY(check_pointer(call->function, name, array.data, alignment, &call->handle->device.failure));
    if (array.length < needed)
        return REFUSE(call, HONE_INVALID_SIZE, "%s has room for %" PRId64 ", but needs %" PRId64, name,
                      array.length, needed);
    return check_reach(call->handle, call->function, name, array.data, SIDE_DEVICE,
                       "as the arrays of a conversion must be");
}

hone_status check_dense_values(const struct call *call, const hone_dense_matrix *dense) {
    return check_array(call, "dense->values", (hone_array){dense->values, 1},
                       dense->rows > 0 && dense->columns > 0, value_type_of(dense->type).alignment);
}

hone_status sparse_lengths(const struct call *call, const hone_sparse_matrix *sparse,
                           hone_analysis *lengths) {
    lengths->offsets = lengths->row_indices = 0;
    if (is_padded_format(sparse->format)) {
        const int64_t block = block_size_of(sparse);
        TRY(check_count(call, "sparse->ell_cols", sparse->ell_cols, 0));
        if (sparse->ell_cols % block != 0)
            return REFUSE(call, HONE_INVALID_SIZE,
                          "sparse->ell_cols is %" PRId64 ", not a multiple of the block size %" PRId64,
                          sparse->ell_cols, block);
        TRY(check_product(call, "the sparse values", sparse->rows, sparse->ell_cols));
        lengths->indices = ceiling_of(sparse->rows, block) * (sparse->ell_cols / block);
        lengths->values = sparse->rows * sparse->ell_cols;
        return HONE_SUCCESS;
    }
    TRY(check_count(call, "sparse->nnz", sparse->nnz, 0));
    if (is_compressed(sparse->format)) {
        TRY(check_fits(call, "the offsets", sparse->nnz + sparse->base, "sparse->offset_type",
                       sparse->offset_type));
        lengths->offsets = (sparse->format == HONE_CSR ? sparse->rows : sparse->columns) + 1;
    }
    lengths->row_indices = sparse->format == HONE_COO ? sparse->nnz : 0;
    lengths->indices = sparse->format == HONE_COO_AOS ? 2 * sparse->nnz : sparse->nnz;
    lengths->values = sparse->nnz;
    return HONE_SUCCESS;
}

hone_status check_sparse_arrays(const struct call *call, const hone_sparse_matrix *sparse) {
    hone_analysis needed;
    const size_t of_index = (size_t)index_bytes(sparse->index_type);
    TRY(sparse_lengths(call, sparse, &needed));
    TRY(check_array(call, "sparse->offsets", sparse->offsets, needed.offsets,
                    (size_t)index_bytes(sparse->offset_type)));
    TRY(check_array(call, "sparse->row_indices", sparse->row_indices, needed.row_indices, of_index));
    TRY(check_array(call, "sparse->indices", sparse->indices, needed.indices, of_index));
    return check_array(call, "sparse->values", sparse->values, needed.values,
                       value_type_of(sparse->type).alignment);
}

void describe_to_kernel(const hone_dense_matrix *dense, const hone_sparse_matrix *sparse,
                        union argument *arguments) {
    static const enum layout layouts[] = {
        [HONE_COO] = LAYOUT_COO, [HONE_COO_AOS] = LAYOUT_PAIRS, [HONE_CSR] = LAYOUT_CSR,
        [HONE_CSC] = LAYOUT_CSR, [HONE_ELL] = LAYOUT_ELL,       [HONE_BLOCKED_ELL] = LAYOUT_BLOCKED_ELL};
    const bool transposes = sparse->format == HONE_CSC;
    arguments[M].scalar = transposes ? dense->columns : dense->rows;
    arguments[N].scalar = transposes ? dense->rows : dense->columns;
    arguments[ROW_MAJOR].scalar = (dense->order == HONE_ROW_MAJOR) != transposes;
    arguments[LD].scalar = dense->ld;
    arguments[DENSE].pointer = dense->values;
    arguments[LAYOUT].scalar = layouts[sparse->format];
    arguments[BASE].scalar = sparse->base;
    arguments[WIDE_OFFSETS].scalar = sparse->offset_type == HONE_I64;
    arguments[WIDE_INDICES].scalar = sparse->index_type == HONE_I64;
    arguments[OFFSETS].pointer = sparse->format == HONE_COO ? sparse->row_indices.data : sparse->offsets.data;
    arguments[INDICES].pointer = sparse->indices.data;
    arguments[VALUES].pointer = sparse->values.data;
    arguments[BLOCK].scalar = block_size_of(sparse);
    if (sparse->format == HONE_COO_AOS && sparse->indices.data) {
        arguments[OFFSETS].pointer = sparse->indices.data;
        arguments[INDICES].pointer = (char *)sparse->indices.data + index_bytes(sparse->index_type);
    }
}

hone_status run_conversion(const struct call *call, const char *routine, hone_value_type type,
                           union argument *arguments, job_lister *list_views, const void *context) {
    const struct declaration declared =
        declaration_of(&built_in_pack, built_in_family(routine, value_type_of(type).family_type));
    return dispatch_job(
        &(struct job){call->handle, call->function, &declared, arguments, list_views, context});
}
