/* Dense to sparse, and counting: the shape of the work, the workspace, and the order of the stages. */
#include "matrices.h"
#include "matrix_views.h"
#include "pruning.h"

#include <inttypes.h>
#include <math.h>

enum {
    ELL_COLS = SHARED_ARGUMENTS,
    LINES,
    LINE_WORDS,
    COLUMN_SHIFT,
    KEEP_ABOVE,
    KEEP_UP_TO,
    WORKSPACE,
    ANSWER
};

enum {
    LEAST_WAVE = 32,
    MOST_ROW_TASKS = 8192, /* each ends with an atomic operation on the same address */
};

/* What all stages are given. The workspace's layout depends on the descriptions alone, so an analysis suits
 * any variant and any handle. */
struct plan {
    union argument arguments[PACK_MAX_ARGUMENTS];
    const hone_dense_matrix *dense;
    const hone_sparse_matrix *sparse;
    int64_t groups;
    size_t mark_bytes, workspace_bytes;
};

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static struct plan plan_for(const hone_analysis *analysis, const hone_sparse_matrix *sparse) {
    struct plan plan = {.dense = &analysis->dense, .sparse = sparse};
    union argument *arguments = plan.arguments;
    describe_to_kernel(&analysis->dense, sparse, arguments);
    arguments[ELL_COLS].scalar = sparse->ell_cols;
    arguments[LINES].scalar = ceiling_of(arguments[M].scalar, block_size_of(sparse));
    arguments[LINE_WORDS].scalar =
        ceiling_of(ceiling_of(arguments[N].scalar, block_size_of(sparse)), WORD_MARKS);
    arguments[KEEP_ABOVE].scalar = analysis->keep[0];
    arguments[KEEP_UP_TO].scalar = analysis->keep[1];
    arguments[WORKSPACE].pointer = analysis->workspace;

    const size_t chunks = (size_t)(arguments[LINES].scalar * arguments[LINE_WORDS].scalar / CHUNK_WORDS + 1);
    plan.groups = ceiling_of((int64_t)chunks, GROUP_CHUNKS);
    plan.mark_bytes = chunks * CHUNK_WORDS * sizeof(uint32_t);
    const size_t bytes = sizeof(struct marks_header) + plan.mark_bytes +
                         (size_t)plan.groups * sizeof(int64_t) + chunks * sizeof(uint16_t);
    plan.workspace_bytes = (size_t)ceiling_of((int64_t)bytes, WORKSPACE_ALIGNMENT) * WORKSPACE_ALIGNMENT;
    return plan;
}

static hone_status run(const struct job *job, struct launch *launch, enum dense2sparse_stage stage,
                       int64_t waves) {
    job->arguments[STAGE].scalar = stage;
    job->arguments[WORK].scalar = launch->tasks = waves;
    return launch_once(job->handle, launch, job->arguments);
}

/* An empty row counts as a word, for its offset. */
static int64_t chunks_of_elements(const struct plan *plan) {
    const int64_t n = plan->arguments[N].scalar;
    return plan->arguments[M].scalar * (n > 0 ? ceiling_of(n, WORD_MARKS) : 1) / CHUNK_WORDS + 1;
}

static hone_status analyze(const struct job *job, struct launch *launch) {
    const struct plan *plan = job->context;
    struct device *device = &job->handle->device;
    struct marks_header *header = plan->arguments[WORKSPACE].pointer;
    if (plan->arguments[BLOCK].scalar > 1)
        TRY(device->backend->fill(device, header + 1, 0, plan->mark_bytes));
    TRY(run(job, launch, STAGE_MARK, chunks_of_elements(plan)));
    TRY(run(job, launch, STAGE_SCAN, plan->groups));
    if (plan->arguments[LAYOUT].scalar < LAYOUT_ELL)
        return HONE_SUCCESS;
    return run(job, launch, STAGE_ROWS,
               least(ceiling_of(plan->arguments[LINES].scalar, LEAST_WAVE), MOST_ROW_TASKS));
}

static hone_status convert(const struct job *job, struct launch *launch) {
    const struct plan *plan = job->context;
    const hone_sparse_matrix *sparse = plan->sparse;
    union argument *arguments = job->arguments;
    if (!is_padded_format(sparse->format))
        return run(job, launch, STAGE_ENTRIES, chunks_of_elements(plan));
    const int64_t runs = ceiling_of(sparse->ell_cols / block_size_of(sparse), TASK_SLOTS);
    TRY(run(job, launch, STAGE_SLOTS, ceiling_of(arguments[LINES].scalar, LEAST_WAVE) * runs));
    if (sparse->format == HONE_ELL)
        return HONE_SUCCESS;
    /* Across memory, a wave takes a few rows of a few columns, so that reads and writes both come in runs. */
    const int64_t shift = least(shift_covering(sparse->ell_cols), arguments[ROW_MAJOR].scalar ? 5 : 3);
    arguments[COLUMN_SHIFT].scalar = shift;
    return run(job, launch, STAGE_BLOCKS,
               ceiling_of(sparse->rows, COPIED_ROWS) * ceiling_of(sparse->ell_cols, INT64_C(1) << shift));
}

static size_t views_of_analysis(const struct job *job, struct view *views, size_t count) {
    const struct plan *plan = job->context;
    const union argument *arguments = plan->arguments;
    count = 0;
    views[count++] = view_of_dense(plan->dense, PACK_IN);
    views[count++] = view_of_array("workspace", arguments[WORKSPACE].pointer, PACK_OUT, 8,
                                   (int64_t)plan->workspace_bytes / 8);
    views[count++] = view_of_array("total", arguments[ANSWER].pointer, PACK_OUT, 8, 1);
    if (arguments[LAYOUT].scalar == LAYOUT_COUNTS)
        views[count++] = view_of_array("counts", arguments[OFFSETS].pointer, PACK_OUT,
                                       index_bytes(plan->sparse->offset_type), arguments[M].scalar);
    return count;
}

/* The analysis has scanned the dense matrix. */
static size_t views_of_conversion(const struct job *job, struct view *views, size_t declared) {
    (void)declared;
    return views_of_sparse(job, ((const struct plan *)job->context)->sparse, PACK_OUT, views);
}

static hone_status run_job(const struct call *call, struct plan *plan, job_runner *runner,
                           job_amender *list_views) {
    return dispatch_job(&(struct job){call->handle, call->function, "dense2sparse",
                                      value_type_of(plan->sparse->type).family_type, plan->arguments, runner,
                                      plan, .amend_views = list_views, .undeclared_sizes = SHAPE_ARGUMENTS});
}

/* Gives the total, or in a padded format the most marks in a line. */
static hone_status analyze_and_wait(const struct call *call, struct plan *plan, int64_t *answer) {
    int64_t *mailbox;
    TRY(scratch_mailbox(&call->handle->scratch, &call->handle->device, &mailbox));
    plan->arguments[ANSWER].pointer = mailbox;
    TRY(run_job(call, plan, analyze, views_of_analysis));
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
    *bytes = plan_for(&(hone_analysis){.dense = *dense}, sparse).workspace_bytes;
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
    struct plan plan = plan_for(&found, sparse);
    const hone_array room = {workspace, workspace_bytes < INT64_MAX ? (int64_t)workspace_bytes : INT64_MAX};
    TRY(check_array(&call, "workspace", room, (int64_t)plan.workspace_bytes, WORKSPACE_ALIGNMENT));
    TRY(check_may_wait(handle, __func__, false));

    int64_t answer;
    TRY(analyze_and_wait(&call, &plan, &answer));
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
    struct plan plan = plan_for(analysis, sparse);
    return run_job(&call, &plan, convert, views_of_conversion);
}

hone_status hone_dense_nnz(hone_handle handle, const hone_dense_matrix *dense, const double *threshold,
                           hone_direction direction, hone_index_type count_type, hone_array counts,
                           int64_t *total) {
    const struct call call = {.handle = handle, .function = __func__, .batch = 1};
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
    struct plan plan = plan_for(&analysis, &sparse);
    TRY(check_fits(&call, "the counts may", plan.arguments[N].scalar, "count_type", count_type));
    TRY(check_array(&call, "counts", counts, plan.arguments[M].scalar, (size_t)index_bytes(count_type)));
    if (total)
        TRY(array_check_scalars(
            &call, &(struct array){"total", total, sizeof *total, _Alignof(int64_t), .increment = 1}));
    const bool waits = total && call_is_in_host_mode(&call);
    if (waits)
        TRY(check_may_wait(handle, __func__, true));

    struct scratch scratch;
    TRY(scratch_reserve(&handle->scratch, &handle->device, (struct scratch_size){0, plan.workspace_bytes},
                        &scratch));
    plan.arguments[WORKSPACE].pointer = scratch.workspace;
    plan.arguments[LAYOUT].scalar = LAYOUT_COUNTS;
    if (waits)
        return analyze_and_wait(&call, &plan, total);
    plan.arguments[ANSWER].pointer = total;
    return run_job(&call, &plan, analyze, views_of_analysis);
}
