/* The `__global__` functions that a preprocessed source declares. */
#ifndef HONE_CHECK_KERNEL_NAMES_H
#define HONE_CHECK_KERNEL_NAMES_H

#include "compile/tokens.h"

/* The name has its namespaces, and comes once for each declaration. */
typedef void kernel_visitor(void *context, const char *name, bool is_template);
void kernel_names_visit(const struct token *tokens, size_t count, kernel_visitor *visit, void *context);

#endif
