/* Judges dense2sparse and sparse2dense: every output must equal the reference's, bit for bit. */
#include "far_corner.h"
#include "sparse_reference.h"

#include <inttypes.h>
#include <string.h>

enum { WORKSPACE = SHARED_ARGUMENTS + 5 };

static const size_t positions[] = {DENSE, OFFSETS, INDICES, VALUES};
static const char *const names[] = {"dense", "offsets", "indices", "values"};

static bool makes_dense(const char *routine) {
    return strcmp(routine, "sparse2dense") == 0;
}

/* The query uses a handle only for its message. */
static size_t workspace_bytes(const struct sample *sample) {
    size_t bytes = 0;
    hone_dense2sparse_workspace(&(struct hone_context){0}, &sample->dense, &sample->sparse, &bytes);
    return bytes;
}

static bool is_output(const char *routine, size_t position) {
    return (position == DENSE) == makes_dense(routine);
}

/* The dense matrix has lines that are a leading dimension apart; any other array is one line. */
static size_t line_length(const struct sample *sample, size_t position) {
    const struct sample_array array = sample_array(sample, position);
    return position == DENSE && !array.is_absent ? (size_t)sample->dense.ld : array.elements;
}

static bool amend(const struct item *item, const union argument *scalars, size_t position,
                  struct region *operand) {
    const struct sample *corner = sample_for(item, scalars);
    if (!corner)
        return false;
    const struct sample whole = far_corner_whole(corner), *sample = &whole;
    const struct sample_array array =
        position == WORKSPACE
            ? (struct sample_array){NULL, workspace_bytes(sample) / WORKSPACE_ALIGNMENT, WORKSPACE_ALIGNMENT,
                                    WORKSPACE_ALIGNMENT, sample->only_counts}
            : sample_array(sample, position);
    operand->element_bytes = array.element_bytes;
    operand->word_bytes = array.alignment;
    operand->rows = position == WORKSPACE ? array.elements : line_length(sample, position);
    operand->columns = array.elements / operand->rows;
    operand->leading = (position == DENSE ? (size_t)scalars[LD].scalar : operand->rows) * array.element_bytes;
    operand->stride = operand->columns * operand->leading;
    operand->use = array.is_absent                ? REGION_ABSENT
                   : operand->use == REGION_INPUT ? REGION_INPUT
                                                  : REGION_OUTPUT;
    return true;
}

static size_t own_workspace(const struct item *item, const union argument *scalars) {
    const struct sample *sample = sample_for(item, scalars);
    return sample && sample->only_counts ? workspace_bytes(sample) : 0;
}

static bool fill(const struct item *item, const union argument *arguments) {
    const struct sample *sample = sample_for(item, arguments);
    for (size_t i = 0; sample && i < sizeof positions / sizeof *positions; i++) {
        const struct sample_array array = sample_array(sample, positions[i]);
        const size_t length = line_length(sample, positions[i]), size = array.element_bytes;
        for (size_t line = 0; !is_output(item->routine, positions[i]) && line * length < array.elements;
             line++)
            memcpy((char *)arguments[positions[i]].pointer + line * (size_t)arguments[LD].scalar * size,
                   (char *)array.data + line * length * size, length * size);
    }
    return sample != NULL;
}

/* `first` is where the line starts in its operand. */
static void judge_line(const char *name, size_t first, const char *was, const char *is,
                       struct sample_array expected, struct finding *finding) {
    const size_t size = expected.element_bytes;
    if (expected.is_absent && memcmp(is, was, size) != 0)
        REJECT(finding, "out_of_bounds", "`%s`, which this format does not have, was written", name);
    if (expected.is_absent || memcmp(is, expected.data, expected.elements * size) == 0)
        return;
    size_t at = 0;
    while (memcmp(is + at * size, (char *)expected.data + at * size, size) == 0)
        at++;
    REJECT(finding, memcmp(is + at * size, was + at * size, size) == 0 ? "unwritten" : "inaccurate",
           "%s[%zu] is not the reference's", name, first + at);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct sample *sample = sample_for(item, before);
    for (size_t i = 0; i < sizeof positions / sizeof *positions; i++) {
        struct sample_array line = sample_array(sample, positions[i]);
        const size_t lines = line.elements / line_length(sample, positions[i]), size = line.element_bytes;
        const char *was = before[positions[i]].pointer, *is = after[positions[i]].pointer;
        line.elements /= lines;
        for (size_t done = 0; is_output(item->routine, positions[i]) && done < lines; done++) {
            const size_t first = done * (size_t)before[LD].scalar;
            judge_line(names[i], first, was + first * size, is + first * size, line, finding);
            line.data = (char *)line.data + line.elements * size;
        }
    }
}

static void fill_far_end(const struct item *item, const union argument *arguments) {
    if (!makes_dense(item->routine))
        far_corner_count(sample_in_use(), arguments[WORKSPACE].pointer);
    for (size_t i = 0; i < sizeof positions / sizeof *positions; i++)
        far_corner_fill(sample_in_use(), arguments, positions[i], is_output(item->routine, positions[i]));
}

static void judge_far_end(const struct item *item, const union argument *arguments, struct finding *finding) {
    for (size_t i = 0; i < sizeof positions / sizeof *positions; i++) {
        const int64_t wrong = is_output(item->routine, positions[i])
                                  ? far_corner_compare(sample_in_use(), arguments, positions[i])
                                  : -1;
        if (wrong >= 0)
            REJECT(finding, "inaccurate", "%s[%" PRId64 "] is not the reference's", names[i], wrong);
    }
}

static hone_status call(hone_handle handle, const char *routine, const char *type,
                        const union argument *arguments) {
    (void)type;
    const struct sample whole = far_corner_whole(sample_in_use()), *sample = &whole;
    hone_dense_matrix dense = sample->dense;
    hone_sparse_matrix sparse = sample->sparse;
    dense.values = arguments[DENSE].pointer;
    dense.ld = arguments[LD].scalar;
    sparse.offsets.data = sparse.row_indices.data = arguments[OFFSETS].pointer;
    sparse.indices.data = arguments[INDICES].pointer;
    sparse.values.data = arguments[VALUES].pointer;
    if (makes_dense(routine))
        return hone_sparse2dense(handle, &sparse, &dense);
    if (sample->only_counts)
        return hone_dense_nnz(handle, &dense, sample->threshold, HONE_PER_ROW, sparse.offset_type,
                              sparse.offsets, NULL);
    /* A wrong count is refused by the conversion, which is given the right one. */
    hone_sparse_matrix analysed = sparse;
    hone_analysis analysis;
    /* A probe skips the search of billions of rows for the widest, which would leave an old answer. */
    const bool skips_search = sample->rows_before > 0 && is_padded_format(sparse.format);
    if (skips_search) {
        int64_t *answer;
        TRY(scratch_mailbox(&handle->scratch, &handle->device, &answer));
        *answer = 0;
    }
    TRY(hone_dense2sparse_analyze(handle, &dense, sample->threshold, &analysed, arguments[WORKSPACE].pointer,
                                  workspace_bytes(sample), &analysis));
    if (!sample->is_widened && !skips_search && analysed.ell_cols != sparse.ell_cols)
        return FAIL(&handle->device.failure, HONE_INVALID_SIZE,
                    "the analysis gives ell_cols = %" PRId64 ", but the matrix needs %" PRId64,
                    analysed.ell_cols, sparse.ell_cols);
    return hone_dense2sparse(handle, &analysis, &sparse);
}

const struct judge JUDGE = {.fill = fill,
                            .judge = judge,
                            .call = call,
                            .amend = amend,
                            .own_workspace = own_workspace,
                            .fill_far_end = fill_far_end,
                            .judge_far_end = judge_far_end};
