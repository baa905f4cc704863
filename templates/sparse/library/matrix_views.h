/* Dense and sparse matrices, as the numerics checks see them. */
#ifndef HONE_MATRIX_VIEWS_H
#define HONE_MATRIX_VIEWS_H

#include "numerics/view.h"

struct view view_of_dense(const hone_dense_matrix *dense, enum pack_direction direction);

/* For a matrix whose arrays have been checked. Returns the number of views. */
size_t views_of_sparse(const struct job *job, const hone_sparse_matrix *sparse, enum pack_direction direction,
                       struct view *views);

#endif
