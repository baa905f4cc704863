/* Reads the numbers of a .npy file into an operand. */
#ifndef HONE_REFERENCE_NPY_H
#define HONE_REFERENCE_NPY_H

#include "base/failure.h"
#include "reference_operand.h"

/* Floating-point numbers are rounded to the operand's type. Fails if a number is too large for that type, or
 * if the file is no longer the one whose header was read. */
hone_status npy_load(const struct npy_array *file, const struct reference_operand *operand, void *words,
                     struct failure *failure);

#endif
