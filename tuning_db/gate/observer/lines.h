/* From places in a twin's code to lines of its templates, by the debugging information in its file. The
 * prelude's lines count as those that use them. */
#ifndef HONE_LINES_H
#define HONE_LINES_H

#include "observer.h"

/* "file:line", and for code that was inlined the kernel's line too. */
struct failure lines_describe(int descriptor, size_t place);

/* The first of those. */
struct source_line lines_locate(int descriptor, size_t place);

/* `reached` is not 0 wherever a basic block's report returned to. Lines come in order. */
bool lines_visit_unreached(int descriptor, const unsigned char *reached, size_t code_bytes,
                           line_visitor *visit, void *context);

#endif
