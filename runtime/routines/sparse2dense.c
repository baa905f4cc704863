/* Sparse to dense: the shape of the tiles, and the two stages. */
#include "matrices.h"
#include "matrix_views.h"

enum { ROW_SHIFT = SHARED_ARGUMENTS, COLUMN_SHIFT, ENTRIES, STRIP_TILES, SEARCHES };

enum {
    LINE_BYTES = 128, /* a run of memory that is written at full speed */
    LEAST_ROW_SHIFT = 3,
    MOST_UNSEARCHED = 4, /* up to this many tiles, reading a row again for each is faster than a search */
    MOST_STRIP_TILES = 7,
    BLOCKS_PER_UNIT = 16, /* strips grow only while there are this many */
};

static int64_t clamped(int64_t value, int64_t low, int64_t high) {
    return value > high ? high : value < low ? low : value;
}

static void shape_tiles(const struct pack_variant *variant, int64_t value_bytes, int units,
                        union argument *arguments) {
    const int64_t m = arguments[M].scalar, n = arguments[N].scalar, layout = arguments[LAYOUT].scalar;
    const int area = shift_covering(variant->span), threads = shift_covering(variant->threads);
    const bool runs_across = !arguments[ROW_MAJOR].scalar || layout == LAYOUT_ELL;
    const int wanted = runs_across ? shift_covering(LINE_BYTES / value_bytes) : LEAST_ROW_SHIFT;
    const int64_t rows = clamped(clamped(area - shift_covering(n), wanted, threads), 0, shift_covering(m));
    const int64_t columns = clamped(area - rows, 0, shift_covering(n));
    const int64_t panels = ceiling_of(m, INT64_C(1) << rows), tiles = ceiling_of(n, INT64_C(1) << columns);
    const bool searches = tiles > MOST_UNSEARCHED || layout == LAYOUT_COO || layout == LAYOUT_PAIRS;
    /* A row's threads search for all of a strip's bounds at once. */
    const int64_t longest = searches ? clamped((INT64_C(1) << (threads - rows)) - 1, 1, MOST_STRIP_TILES) : 1;
    arguments[ROW_SHIFT].scalar = rows;
    arguments[COLUMN_SHIFT].scalar = columns;
    arguments[SEARCHES].scalar = searches;
    arguments[STRIP_TILES].scalar = clamped(panels * tiles / units / BLOCKS_PER_UNIT, 1, longest);
    arguments[WORK].scalar = panels * ceiling_of(tiles, arguments[STRIP_TILES].scalar);
}

struct matrices {
    const hone_sparse_matrix *sparse;
    const hone_dense_matrix *dense;
};

static hone_status run(const struct job *job, struct launch *launch) {
    const struct matrices *matrices = job->context;
    const int units = job->handle->device.facts.units;
    union argument *arguments = job->arguments;
    arguments[STAGE].scalar = STAGE_TILES;
    shape_tiles(launch->choice.variant, value_type_of(matrices->dense->type).bytes, units, arguments);
    TRY(launch_prepare(job->handle, launch, arguments));
    TRY(launch_run(job->handle, launch, arguments, arguments[WORK].scalar));
    if (!arguments[SEARCHES].scalar)
        return HONE_SUCCESS;
    /* This usually ends at once, so it gets no more blocks than the device can hold. */
    arguments[STAGE].scalar = STAGE_SCATTER;
    arguments[WORK].scalar = clamped(arguments[WORK].scalar, 1, INT64_C(4) * units);
    return launch_run(job->handle, launch, arguments, arguments[WORK].scalar);
}

static size_t list_views(const struct job *job, struct view *views, size_t declared) {
    (void)declared;
    const struct matrices *matrices = job->context;
    views[0] = view_of_dense(matrices->dense, PACK_OUT);
    return 1 + views_of_sparse(job, matrices->sparse, PACK_IN, views + 1);
}

hone_status hone_sparse2dense(hone_handle handle, const hone_sparse_matrix *sparse,
                              const hone_dense_matrix *dense) {
    const struct call call = {.handle = handle, .function = __func__};
    TRY(check_same_shape(&call, dense, sparse));
    if (dense->rows == 0 || dense->columns == 0)
        return HONE_SUCCESS;
    TRY(check_sparse_arrays(&call, sparse));
    TRY(check_dense_values(&call, dense));

    union argument arguments[PACK_MAX_ARGUMENTS] = {0};
    describe_to_kernel(dense, sparse, arguments);
    arguments[ENTRIES].scalar = is_padded_format(sparse->format) ? sparse->ell_cols : sparse->nnz;
    const int64_t check_words = dense->rows * dense->columns / 32 + 1;
    return dispatch_job(&(struct job){
        handle, __func__, "sparse2dense", value_type_of(dense->type).family_type, arguments, run,
        &(struct matrices){sparse, dense}, list_views, .check_bytes = (double)check_words * sizeof(uint32_t),
        .undeclared_sizes = SHAPE_ARGUMENTS});
}
