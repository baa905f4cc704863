/* A file's other kernels and its host code may use anything, so a kernel is compiled with only what it needs.
 */
#ifndef HONE_UNUSED_H
#define HONE_UNUSED_H

#include "syntax.h"

/* Erases each declaration of a namespace whose names nothing that is kept mentions. It keeps hone's own, and
 * any that could matter unnamed. Without the memory for that, it erases nothing. */
void erase_unused(struct span unit);

#endif
