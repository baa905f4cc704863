/* The matrices that conversion variants face, each in both forms, in host memory. */
#ifndef HONE_SPARSE_SAMPLES_H
#define HONE_SPARSE_SAMPLES_H

#include "judge.h"
#include "sparse/library/matrices.h"

enum { GROUP_MARKS = GROUP_CHUNKS * CHUNK_WORDS * WORD_MARKS };

struct sample {
    const double *threshold;
    bool only_counts;                    /* the rows' counts then stand in `offsets` */
    bool is_widened;                     /* it has more padding than it needs */
    int64_t rows_before, columns_before; /* of zeros, if it is a far corner */
    int64_t entries_before;              /* in its one row, for the blocks that are left out */
    hone_dense_matrix dense;             /* without padding */
    hone_sparse_matrix sparse;
};

/* An array of a sample, by the position of its operand. An array that the format lacks has one element. */
struct sample_array {
    void *data;
    size_t elements, element_bytes, alignment;
    bool is_absent;
};

/* For the arguments' scalars. It lasts until the next call, which is quick if it asks for the same. NULL if
 * memory is short or the input is unknown. */
const struct sample *sample_for(const struct item *item, const union argument *arguments);

/* The last one that was asked for. */
const struct sample *sample_in_use(void);

struct sample_array sample_array(const struct sample *sample, size_t position);

#endif
