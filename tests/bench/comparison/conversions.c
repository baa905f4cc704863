/* Conversions of f32 with 32-bit indices; to sparse is the analysis and the conversion together. Every
 * contender's sparse matrix must come back through hone as the dense one, and so must hone's through every
 * contender. */
#include "../bench.h"
#include "elements.h"
#include "gpu.h"
#include "peer.h"
#include "race.h"

enum { PERIOD = 4194301, BLOCK_SIZE = 16, WINDOWS = 64, WINDOW = 16384, POISON = 0x55 };

static struct {
    size_t elements, workspace_bytes;
    float pattern[PERIOD];
    double pattern_density;
    hone_dense_matrix input, output;
    hone_sparse_matrix sparse;
    hone_analysis analysis;
    void *workspace;
} work;

static int analyse(hone_handle hone) {
    return (int)hone_dense2sparse_analyze(hone, &work.input, NULL, &work.sparse, work.workspace,
                                          work.workspace_bytes, &work.analysis);
}

static int to_sparse(hone_handle hone) {
    if (!hone)
        return peer_to_sparse();
    REQUIRE(analyse(hone));
    return (int)hone_dense2sparse(hone, &work.analysis, &work.sparse);
}

static int to_dense(hone_handle hone) {
    return hone ? (int)hone_sparse2dense(hone, &work.sparse, &work.output) : peer_to_dense();
}

static void poison_dense(void) {
    gpu_fill(work.output.values, POISON, work.elements * sizeof(float));
}

static void poison_sparse(void) {
    const hone_array arrays[] = {work.sparse.offsets, work.sparse.row_indices, work.sparse.indices,
                                 work.sparse.values};
    for (size_t i = 0; i < COUNT(arrays); i++)
        gpu_fill(arrays[i].data, POISON, (size_t)arrays[i].length * 4);
}

static bool dense_is_right(hone_handle contender) {
    static float window[WINDOW];
    (void)contender;
    const size_t length = work.elements < WINDOW ? work.elements : WINDOW;
    for (size_t sample = 0; sample < WINDOWS; sample++) {
        const size_t first = spread(sample, WINDOWS, work.elements - length + 1);
        gpu_download(window, work.output.values, first * sizeof(float), length * sizeof(float));
        for (size_t i = 0; i < length; i++)
            if (window[i] != work.pattern[(first + i) % PERIOD])
                return false;
    }
    return true;
}

static bool sparse_is_right(hone_handle contender) {
    poison_dense();
    REQUIRE(to_dense(race_library()));
    return dense_is_right(contender);
}

static hone_array new_array(int64_t length) {
    return (hone_array){gpu_allocate((size_t)length * 4), length};
}

static void prepare(const struct point *point) {
    work.elements = (size_t)point->m * (size_t)point->n;
    const size_t bytes = work.elements * sizeof(float);
    if (work.pattern_density != point->density)
        for (size_t i = 0; i < PERIOD; i++)
            work.pattern[i] = drand48() < point->density ? (float)(0.5 + drand48()) : 0;
    work.pattern_density = point->density;
    work.input = (hone_dense_matrix){.type = HONE_F32,
                                     .order = point->row_major ? HONE_ROW_MAJOR : HONE_COLUMN_MAJOR,
                                     .rows = point->m,
                                     .columns = point->n,
                                     .ld = point->row_major ? point->n : point->m,
                                     .values = gpu_repeated(bytes, work.pattern, sizeof work.pattern)};
    work.output = work.input;
    work.output.values = gpu_allocate(bytes);
    work.sparse = (hone_sparse_matrix){.format = point->format,
                                       .type = HONE_F32,
                                       .offset_type = HONE_I32,
                                       .index_type = HONE_I32,
                                       .rows = point->m,
                                       .columns = point->n,
                                       .block_size = BLOCK_SIZE};
    /* The most that the library may ask for. */
    work.workspace_bytes = bytes * 7 / 100 + 4 * (size_t)(point->m > point->n ? point->m : point->n) + 65536;
    work.workspace = gpu_allocate(work.workspace_bytes);
    REQUIRE(analyse(race_library()));
    work.sparse.offsets = new_array(work.analysis.offsets);
    work.sparse.row_indices = new_array(work.analysis.row_indices);
    work.sparse.indices = new_array(work.analysis.indices);
    work.sparse.values = new_array(work.analysis.values);
    REQUIRE(to_sparse(race_library()));
}

void measure_conversion(const struct point *point) {
    require(point->type == S, "finding this type of the routine");
    prepare(point);
    const hone_analysis *lengths = &work.analysis;
    const int64_t words = lengths->offsets + lengths->row_indices + lengths->indices + lengths->values;
    struct race race =
        point->routine == DENSE2SPARSE
            ? (struct race){.poison = poison_sparse, .call = to_sparse, .is_right = sparse_is_right}
            : (struct race){.poison = poison_dense, .call = to_dense, .is_right = dense_is_right};
    race.has_peer = point->format == HONE_CSR || point->format == HONE_CSC || point->format == HONE_COO;
    race.bytes = 4 * ((double)work.elements + (double)words);
    if (race.has_peer)
        peer_describe(&work.input, &work.sparse, &work.output);
    race_run(point, &race);
    if (race.has_peer)
        peer_forget_matrices();
}
