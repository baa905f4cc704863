#include "view.h"

int exponent_bits_of(int64_t real_bytes) {
    return real_bytes == sizeof(float) ? 8 : 11;
}

struct view view_of_array(const char *name, void *pointer, enum pack_direction direction, int64_t word_bytes,
                          int64_t length) {
    return (struct view){name,       pointer,        direction,    word_bytes,
                         .words = 1, .rows = length, .columns = 1, .count = 1};
}

static int64_t value_at(const union argument *arguments, int32_t position, int64_t otherwise) {
    return position == PACK_NONE ? otherwise : arguments[position].scalar;
}

static struct view view_of(const struct pack_argument *declared, void *pointer,
                           const union argument *arguments) {
    const int64_t rows = declared->fixed_rows ? declared->fixed_rows : value_at(arguments, declared->rows, 1);
    const int64_t leading = value_at(arguments, declared->leading, rows);
    struct view view = view_of_array(declared->name, pointer, declared->direction, declared->alignment, rows);
    view.words = declared->element_bytes > declared->alignment ? 2 : 1;
    view.exponent_bits = declared->content == PACK_NUMBERS ? exponent_bits_of(view.word_bytes) : 0;
    view.is_status = declared->content == PACK_STATUS;
    view.is_matrix = declared->rows != PACK_NONE && declared->columns != PACK_NONE;
    view.indirect = value_at(arguments, declared->indirect, 0);
    if (declared->triangle)
        view.triangle = arguments[declared->triangle - 1].scalar ? TRIANGLE_UPPER : TRIANGLE_LOWER;

    /* What an increment or a stride of 0 repeats is there only once. */
    view.columns = leading == 0 ? 1 : value_at(arguments, declared->columns, 1);
    view.runs_backwards = leading < 0;
    view.leading = view.columns == 1 ? rows : leading < 0 ? -leading : leading;
    view.stride = value_at(arguments, declared->stride, view.leading * view.columns);
    view.count = view.stride == 0 && !view.indirect ? 1 : value_at(arguments, declared->count, 1);
    return view;
}

size_t views_of(const struct job *job, const struct choice *choice, struct view *views) {
    const struct pack_argument *declared = pack_arguments(choice->pack, choice->family);
    size_t count = 0, kept = 0;
    for (uint32_t i = 0; i < choice->family->arguments.count; i++)
        if (declared[i].direction >= PACK_IN && declared[i].direction <= PACK_INOUT)
            views[count++] = view_of(&declared[i], job->arguments[i].pointer, job->arguments);
    if (job->amend_views)
        count = job->amend_views(job, views, count);
    for (size_t i = 0; i < count; i++)
        if (views[i].pointer && views[i].rows > 0 && views[i].columns > 0 && views[i].count > 0)
            views[kept++] = views[i];
    return kept;
}
