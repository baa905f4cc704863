/* A job under the numerics checks: its operands, copies of its outputs, and the kernels that look at them. */
#ifndef HONE_NUMERICS_INSPECTION_H
#define HONE_NUMERICS_INSPECTION_H

#include "view.h"

/* The pointers are to device memory, which is allocated on first need. */
struct inspection {
    const struct job *job;
    hone_handle handle;
    struct view views[MOST_VIEWS];
    size_t view_count;
    void *verdict, *workspace;
    void *before, *result, *expected; /* the outputs, packed */
};

hone_status inspection_allocate(const struct inspection *inspection, void **memory, double bytes);

/* Waits for the stream, and frees the memory. Returns the first failure, which may be `status`. */
hone_status inspection_end(struct inspection *inspection, hone_status status);

/* Around launches that write the verdict. The second waits for them. */
hone_status inspection_clear_verdict(struct inspection *inspection);
hone_status inspection_read_verdict(const struct inspection *inspection, struct verdict *verdict);

/* Runs a family of the checks, and leaves the handle's last variant alone. */
hone_status inspection_launch(const struct inspection *inspection, const char *routine, const char *type,
                              union argument *arguments);

/* Leaves out the items whose entry in `statuses`, if that is given, is not 0. */
hone_status inspection_visit(const struct inspection *inspection, enum operation operation,
                             const struct view *view, void *copy, void *statuses);

/* Does an operation to every output, and to its part of `*copy`. */
hone_status inspection_visit_outputs(struct inspection *inspection, enum operation operation, void **copy);

/* Where a view's part of a copy starts; for the view after the last, the copy's size. */
size_t inspection_offset(const struct inspection *inspection, const struct view *view);

/* The part of `before` that holds the first operand that is both read and written, or NULL. */
void *inspection_saved_input(const struct inspection *inspection);

#endif
