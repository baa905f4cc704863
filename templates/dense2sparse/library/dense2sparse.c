/* The functions of dense2sparse: the layout of its workspace, and the analysis that the conversion follows.
 */
#include "pruning.h"
#include "routines/operands.h"
#include "sparse/library/matrices.h"
#include "sparse/library/matrix_views.h"

#include <inttypes.h>
#include <math.h>

enum { ELL_COLS = SHARED_ARGUMENTS, LINES, LINE_WORDS, KEEP_ABOVE, KEEP_UP_TO, WORKSPACE, ANSWER, CONVERTS };

/* What all stages are given. The workspace's layout depends on the descriptions alone, so an analysis suits
 * any variant and any handle. */
struct setup {
    union argument arguments[PACK_MAX_ARGUMENTS];
    const hone_dense_matrix *dense;
    const hone_sparse_matrix *sparse;
    size_t workspace_bytes;
};

static struct setup setup_for(const hone_analysis *analysis, const hone_sparse_matrix *sparse) {
    struct setup setup = {.dense = &analysis->dense, .sparse = sparse};
    union argument *arguments = setup.arguments;
    describe_to_kernel(&analysis->dense, sparse, arguments);
    /* Released packs fix the list of arguments, so one of them serves for both. */
    arguments[ELL_COLS].scalar = is_padded_format(sparse->format) ? sparse->ell_cols : sparse->nnz;
    arguments[LINES].scalar = ceiling_of(arguments[M].scalar, block_size_of(sparse));
    arguments[LINE_WORDS].scalar =
        ceiling_of(ceiling_of(arguments[N].scalar, block_size_of(sparse)), WORD_MARKS);
    arguments[KEEP_ABOVE].scalar = analysis->keep[0];
    arguments[KEEP_UP_TO].scalar = analysis->keep[1];
    arguments[WORKSPACE].pointer = analysis->workspace;

    const size_t chunks = (size_t)(arguments[LINES].scalar * arguments[LINE_WORDS].scalar / CHUNK_WORDS + 1);
    const size_t groups = (size_t)ceiling_of((int64_t)chunks, GROUP_CHUNKS);
    const size_t bytes = sizeof(struct marks_header) + chunks * CHUNK_WORDS * sizeof(uint32_t) +
                         groups * sizeof(int64_t) + chunks * sizeof(uint16_t);
    setup.workspace_bytes = (size_t)ceiling_of((int64_t)bytes, WORKSPACE_ALIGNMENT) * WORKSPACE_ALIGNMENT;
    return setup;
}

static size_t views_of_analysis(const struct job *job, struct view *views) {
    const struct setup *setup = job->context;
    const union argument *arguments = setup->arguments;
    size_t count = 0;
    views[count++] = view_of_dense(setup->dense, PACK_IN);
    views[count++] = view_of_array("workspace", arguments[WORKSPACE].pointer, PACK_OUT, 8,
                                   (int64_t)setup->workspace_bytes / 8);
    /* The handle's own mailbox holds nothing that the checks would have to put back. */
    if (arguments[ANSWER].pointer != job->handle->scratch.mailbox)
        views[count++] = view_of_array("total", arguments[ANSWER].pointer, PACK_OUT, 8, 1);
    if (arguments[LAYOUT].scalar == LAYOUT_COUNTS)
        views[count++] = view_of_array("counts", arguments[OFFSETS].pointer, PACK_OUT,
                                       index_bytes(setup->sparse->offset_type), arguments[M].scalar);
    return count;
}

/* The analysis has scanned the dense matrix. */
static size_t views_of_conversion(const struct job *job, struct view *views) {
    return views_of_sparse(job, ((const struct setup *)job->context)->sparse, PACK_OUT, views);
}

static hone_status run_job(const struct call *call, struct setup *setup, bool converts) {
    setup->arguments[CONVERTS].scalar = converts;
    return run_conversion(call, "dense2sparse", setup->sparse->type, setup->arguments,
                          converts ? views_of_conversion : views_of_analysis, setup);
}

/* Gives the total, or in a padded format the most marks in a line. */
static hone_status analyze_and_wait(const struct call *call, struct setup *setup, int64_t *answer) {
    int64_t *mailbox;
    TRY(scratch_mailbox(&call->handle->scratch, &call->handle->device, &mailbox));
    setup->arguments[ANSWER].pointer = mailbox;
    TRY(run_job(call, setup, false));
    TRY(hone_synchronize(call->handle));
    *answer = *mailbox;
    return HONE_SUCCESS;
}

static hone_status begin_analysis(const struct call *call, const hone_dense_matrix *dense,
                                  const double *threshold, const hone_sparse_matrix *sparse,
                                  hone_analysis *analysis) {
    if (threshold && isnan(*threshold))
        return REFUSE(call, HONE_INVALID_VALUE, "%s", "the threshold is NaN");
    *analysis = (hone_analysis){.dense = *dense, .sparse = *sparse};
    pruning_arguments(dense->type, threshold, analysis->keep);
    return check_dense_values(call, dense);
}

hone_status hone_dense2sparse_workspace(hone_handle handle, const hone_dense_matrix *dense,
                                        const hone_sparse_matrix *sparse, size_t *bytes) {
    const struct call call = {.handle = handle, .function = __func__};
    TRY(check_same_shape(&call, dense, sparse));
    TRY(check_given(&call, "bytes", bytes));
    *bytes = setup_for(&(hone_analysis){.dense = *dense}, sparse).workspace_bytes;
    return HONE_SUCCESS;
}

hone_status hone_dense2sparse_analyze(hone_handle handle, const hone_dense_matrix *dense,
                                      const double *threshold, hone_sparse_matrix *sparse, void *workspace,
                                      size_t workspace_bytes, hone_analysis *analysis) {
    const struct call call = {.handle = handle, .function = __func__};
    hone_analysis found;
    TRY(check_same_shape(&call, dense, sparse));
    TRY(check_given(&call, "analysis", analysis));
    TRY(begin_analysis(&call, dense, threshold, sparse, &found));
    found.workspace = workspace;
    struct setup setup = setup_for(&found, sparse);
    const hone_array room = {workspace, workspace_bytes < INT64_MAX ? (int64_t)workspace_bytes : INT64_MAX};
    TRY(check_array(&call, "workspace", room, (int64_t)setup.workspace_bytes, WORKSPACE_ALIGNMENT));
    TRY(check_may_wait(handle, __func__, false));

    int64_t answer;
    TRY(analyze_and_wait(&call, &setup, &answer));
    if (is_padded_format(sparse->format))
        found.sparse.ell_cols = answer * block_size_of(sparse);
    else
        found.sparse.nnz = answer;
    TRY(sparse_lengths(&call, &found.sparse, &found));
    *sparse = found.sparse;
    *analysis = found;
    return HONE_SUCCESS;
}

static hone_status check_against_analysis(const struct call *call, const hone_analysis *analysis,
                                          const hone_sparse_matrix *sparse) {
    const hone_sparse_matrix *analysed = &analysis->sparse;
    if (!analysis->workspace)
        return REFUSE(call, HONE_INVALID_VALUE, "%s", "analysis did not come from hone_dense2sparse_analyze");
    TRY(check_same_shape(call, &analysis->dense, sparse));
    if (sparse->format != analysed->format || block_size_of(sparse) != block_size_of(analysed))
        return REFUSE(call, HONE_INVALID_VALUE, "%s",
                      "the format or the block size is not the one that was analysed");
    if (is_padded_format(sparse->format) && sparse->ell_cols < analysed->ell_cols)
        return REFUSE(call, HONE_INVALID_SIZE,
                      "sparse->ell_cols is %" PRId64 ", but the matrix needs %" PRId64, sparse->ell_cols,
                      analysed->ell_cols);
    if (!is_padded_format(sparse->format) && sparse->nnz != analysed->nnz)
        return REFUSE(call, HONE_INVALID_SIZE, "sparse->nnz is %" PRId64 ", but the matrix has %" PRId64,
                      sparse->nnz, analysed->nnz);
    return HONE_SUCCESS;
}

hone_status hone_dense2sparse(hone_handle handle, const hone_analysis *analysis,
                              const hone_sparse_matrix *sparse) {
    const struct call call = {.handle = handle, .function = __func__};
    TRY(check_given(&call, "analysis", analysis));
    TRY(check_against_analysis(&call, analysis, sparse));
    TRY(check_sparse_arrays(&call, sparse));
    struct setup setup = setup_for(analysis, sparse);
    return run_job(&call, &setup, true);
}

hone_status hone_dense_nnz(hone_handle handle, const hone_dense_matrix *dense, const double *threshold,
                           hone_direction direction, hone_index_type count_type, hone_array counts,
                           int64_t *total) {
    const struct call call = {.handle = handle, .function = __func__};
    TRY(check_dense_shape(&call, dense));
    TRY(check_choice(&call, "direction", direction, HONE_PER_COLUMN));
    TRY(check_choice(&call, "count_type", count_type, HONE_I64));
    const hone_sparse_matrix sparse = {direction == HONE_PER_ROW ? HONE_CSR : HONE_CSC,
                                       dense->type,
                                       count_type,
                                       .rows = dense->rows,
                                       .columns = dense->columns,
                                       .offsets = counts};
    hone_analysis analysis;
    TRY(begin_analysis(&call, dense, threshold, &sparse, &analysis));
    struct setup setup = setup_for(&analysis, &sparse);
    TRY(check_fits(&call, "the counts may", setup.arguments[N].scalar, "count_type", count_type));
    TRY(check_array(&call, "counts", counts, setup.arguments[M].scalar, (size_t)index_bytes(count_type)));
    if (total)
        TRY(check_by_pointer_mode(handle, __func__, "total", total, _Alignof(int64_t)));
    const bool waits = total && handle->pointer_mode == HONE_POINTER_HOST;
    if (waits)
        TRY(check_may_wait(handle, __func__, true));

    struct scratch scratch;
    TRY(scratch_reserve(&handle->scratch, &handle->device, (struct scratch_size){0, setup.workspace_bytes},
                        &scratch));
    setup.arguments[WORKSPACE].pointer = scratch.workspace;
    setup.arguments[LAYOUT].scalar = LAYOUT_COUNTS;
    if (waits)
        return analyze_and_wait(&call, &setup, total);
    setup.arguments[ANSWER].pointer = total;
    return run_job(&call, &setup, false);
}
