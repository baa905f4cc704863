/* An operand of a call, as the numerics checks see it: `count` column-major items of `rows` x `columns`. */
#ifndef HONE_NUMERICS_VIEW_H
#define HONE_NUMERICS_VIEW_H

#include "checks/protocol.h"
#include "job.h"

enum { MOST_VIEWS = PACK_MAX_ARGUMENTS };

struct view {
    const char *name;
    void *pointer;
    enum pack_direction direction;
    int64_t word_bytes, words; /* an element is one word or two */
    int64_t exponent_bits;     /* 0 unless the words are floating-point numbers */
    int64_t rows, columns, leading, stride, count;
    bool indirect;
    enum used_part triangle;
    bool is_status;
    unsigned scaled_by; /* as in its argument_interface */

    /* How a position is told. */
    bool is_matrix, is_row_major, runs_backwards;
};

/* The operands that are there and not empty, as the job lists them or its family declares them. */
size_t views_of(const struct job *job, struct view *views);

/* `length` opaque words side by side. */
struct view view_of_array(const char *name, void *pointer, enum pack_direction direction, int64_t word_bytes,
                          int64_t length);

int exponent_bits_of(int64_t real_bytes);

#endif
