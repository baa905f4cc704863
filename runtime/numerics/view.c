#include "view.h"

int exponent_bits_of(int64_t real_bytes) {
    return real_bytes == sizeof(hone_half) ? 5 : real_bytes == sizeof(float) ? 8 : 11;
}

struct view view_of_array(const char *name, void *pointer, enum pack_direction direction, int64_t word_bytes,
                          int64_t length) {
    return (struct view){name,       pointer,        direction,    word_bytes,
                         .words = 1, .rows = length, .columns = 1, .count = 1};
}

static struct view view_of(const struct job *job, size_t position) {
    const struct pack_argument *declared = &job->declared->arguments[position];
    const struct argument_interface *interface = &job->declared->interfaces[position];
    const union argument *arguments = job->arguments;
    const int64_t rows = rows_of(declared, arguments),
                  leading = extent_at(arguments, declared->leading, rows);
    struct view view = view_of_array(declaration_name(job->declared, position), arguments[position].pointer,
                                     declared->direction, declared->alignment, rows);
    view.words = declaration_element_bytes(job->declared, position, arguments) > declared->alignment ? 2 : 1;
    view.exponent_bits = declared->content == PACK_NUMBERS    ? exponent_bits_of(view.word_bytes)
                         : declared->content == PACK_BFLOAT16 ? exponent_bits_of(sizeof(float))
                                                              : 0;
    view.is_status = declared->content == PACK_STATUS;
    view.is_matrix = declared->rows != PACK_NONE && declared->columns != PACK_NONE;
    view.is_row_major = interface->traits & PACK_ROW_MAJOR;
    view.indirect = extent_at(arguments, declared->indirect, 0);
    view.scaled_by = interface->scaled_by;
    if (declared->triangle && extent_at(arguments, interface->unit_diagonal - 1, 0))
        view.triangle = arguments[declared->triangle - 1].scalar ? ABOVE_DIAGONAL : BELOW_DIAGONAL;
    else if (declared->triangle)
        view.triangle = arguments[declared->triangle - 1].scalar ? TRIANGLE_UPPER : TRIANGLE_LOWER;

    /* What an increment or a stride of 0 repeats is there only once. */
    view.columns = leading == 0 ? 1 : extent_at(arguments, declared->columns, 1);
    view.runs_backwards = leading < 0;
    view.leading = view.columns == 1 ? rows : leading < 0 ? -leading : leading;
    view.stride = extent_at(arguments, declared->stride, view.leading * view.columns);
    view.count = view.stride == 0 && !view.indirect ? 1 : extent_at(arguments, declared->count, 1);
    return view;
}

size_t views_of(const struct job *job, struct view *views) {
    size_t count = job->list_views ? job->list_views(job, views) : 0, kept = 0;
    FOR_EACH_BIT (i, job->list_views ? 0 : job->declared->operands)
        views[count++] = view_of(job, i);
    for (size_t i = 0; i < count; i++)
        if (views[i].pointer && views[i].rows > 0 && views[i].columns > 0 && views[i].count > 0)
            views[kept++] = views[i];
    return kept;
}
