#include "layouts.h"

#include "checks.h"

#include <inttypes.h>

/* An operand of a call, in elements. */
struct layout {
    const struct sized_call *call;
    const struct pack_argument *declared;
    size_t position;
    int64_t rows, columns, leading, stride, count;
    bool is_strided; /* not behind pointers, and with several items a given stride apart */
};

static struct layout layout_of(const struct sized_call *call, size_t position) {
    const struct pack_argument *declared = &call->declared->arguments[position];
    const union argument *arguments = call->arguments;
    const int64_t rows = rows_of(declared, arguments), count = extent_at(arguments, declared->count, 1);
    return (struct layout){call,
                           declared,
                           position,
                           rows,
                           extent_at(arguments, declared->columns, 1),
                           extent_at(arguments, declared->leading, rows),
                           extent_at(arguments, declared->stride, 0),
                           count,
                           declared->stride != PACK_NONE && count > 1 &&
                               !extent_at(arguments, declared->indirect, 0)};
}

/* Of one of the operand's extents, or else its own. */
static const char *name_of(const struct layout *layout, int32_t extent) {
    return declaration_name(layout->call->declared, extent == PACK_NONE ? layout->position : (size_t)extent);
}

static bool fits(const struct layout *layout, int64_t count, int64_t step) {
    return is_addressable(layout->declared->element_bytes, count, step);
}

hone_status layouts_check_leading(const struct sized_call *call) {
    FOR_EACH_BIT (i, declaration_present(call->declared, call->arguments)) {
        const struct layout layout = layout_of(call, i);
        if (layout.leading < layout.rows && layout.declared->rows >= (int32_t)call->declared->given)
            return REFUSE_SIZE(call, "%s is %" PRId64 "; it must be at least the %" PRId64 " rows of %s",
                               name_of(&layout, layout.declared->leading), layout.leading, layout.rows,
                               name_of(&layout, PACK_NONE));
        if (layout.leading < layout.rows)
            return REFUSE_SIZE(call, "%s is %" PRId64 "; it must be at least %s = %" PRId64,
                               name_of(&layout, layout.declared->leading), layout.leading,
                               name_of(&layout, layout.declared->rows), layout.rows);
    }
    return HONE_SUCCESS;
}

/* A stride below an item's size may interleave the items legally; one below its rows always overlaps them. */
static hone_status check_as_lapack(const struct layout *layout) {
    const struct sized_call *call = layout->call;
    const struct pack_argument *declared = layout->declared;
    const bool is_written = declared->direction != PACK_IN;
    if (!fits(layout, layout->columns, layout->leading))
        return REFUSE_SIZE(call, "%s = %" PRId64 " columns of %s = %" PRId64 " are more than memory can hold",
                           name_of(layout, declared->columns), layout->columns,
                           name_of(layout, declared->leading), layout->leading);
    const char *items = declared->columns == PACK_NONE ? "vectors" : "matrices";
    if (layout->is_strided && layout->rows > 0 && layout->columns > 0) {
        if (is_written && layout->stride < layout->rows && layout->stride > -layout->rows)
            return REFUSE_SIZE(call, "%s is %" PRId64 ", so %s of %s = %" PRId64 " overlap",
                               name_of(layout, declared->stride), layout->stride, items,
                               name_of(layout, declared->rows), layout->rows);
        if (!fits(layout, layout->count, layout->stride))
            return REFUSE_SIZE(call,
                               "%s = %" PRId64 " steps of %s = %" PRId64 " are more than memory can hold",
                               name_of(layout, declared->count), layout->count,
                               name_of(layout, declared->stride), layout->stride);
    }
    if (is_written && !fits(layout, layout->count, layout->rows * layout->columns))
        return REFUSE_SIZE(call, "%s = %" PRId64 " %s of %s = %" PRId64 " are more than memory can hold",
                           name_of(layout, declared->count), layout->count, items,
                           name_of(layout, declared->rows), layout->rows);
    return HONE_SUCCESS;
}

/* Kernels step a little past the length and the batch count, even where the increment or the stride is 0. */
static hone_status check_as_level1(const struct layout *layout) {
    const struct sized_call *call = layout->call;
    const struct pack_argument *declared = layout->declared;
    if (layout->is_strided && layout->stride == 0 && declared->direction != PACK_IN)
        return REFUSE_SIZE(call, "%s is 0, so every item would write the same %s",
                           name_of(layout, declared->stride), name_of(layout, PACK_NONE));
    if (!fits(layout, layout->columns, layout->leading && layout->columns > 1 ? layout->leading : 1))
        return REFUSE_SIZE(call, "%s = %" PRId64 " steps of %s = %" PRId64 " are more than memory can hold",
                           name_of(layout, declared->columns), layout->columns,
                           name_of(layout, declared->leading), layout->leading);
    const int64_t stride = layout->is_strided && layout->stride ? layout->stride : 1;
    if (!fits(layout, layout->count, stride))
        return REFUSE_SIZE(
            call, "%s = %" PRId64 " items of %s, %" PRId64 " apart, are more than memory can hold",
            name_of(layout, declared->count), layout->count, name_of(layout, PACK_NONE), stride);
    return HONE_SUCCESS;
}

/* A step must clear the `elements` before it, which become those of `count` steps. */
static hone_status check_step(const struct layout *layout, int32_t position, int64_t count,
                              int64_t *elements) {
    const struct sized_call *call = layout->call;
    const int64_t step = extent_at(call->arguments, position, *elements);
    if (position != PACK_NONE) {
        const bool may_repeat =
            position == layout->declared->stride && layout->declared->direction == PACK_IN && step == 0;
        const int64_t most = call->declared->narrow >> position & 1 ? INT32_MAX : INT64_MAX;
        if ((step < *elements && !may_repeat) || step > most)
            return REFUSE_SIZE(call, "%s is %" PRId64 "; expected %" PRId64 " to %" PRId64,
                               name_of(layout, position), step, *elements, most);
    }
    if (!fits(layout, count, step))
        return REFUSE_SIZE(call, "at these sizes, %s is more than memory can hold",
                           name_of(layout, PACK_NONE));
    *elements = count * step;
    return HONE_SUCCESS;
}

static hone_status check_strictly(const struct layout *layout) {
    int64_t elements = layout->rows;
    if (layout->rows == 0 || layout->columns == 0 || layout->count == 0)
        return HONE_SUCCESS;
    TRY(check_step(layout, layout->declared->leading, layout->columns, &elements));
    return check_step(layout, layout->is_strided ? layout->declared->stride : PACK_NONE, layout->count,
                      &elements);
}

static hone_status check_aligned_step(const struct layout *layout, int32_t position, bool is_taken) {
    const struct sized_call *call = layout->call;
    const int64_t alignment = declaration_alignment(call->declared, layout->position);
    if (!alignment || position == PACK_NONE || !is_taken)
        return HONE_SUCCESS;
    const int64_t bytes = declaration_element_bytes(call->declared, layout->position, call->arguments);
    const int64_t step = call->arguments[position].scalar;
    if (bytes > 0 && alignment > bytes && step % (alignment / bytes) != 0)
        return REFUSE_SIZE(
            call,
            "%s is %" PRId64 "; expected a multiple of %" PRId64 ", since %s is aligned to %" PRId64 " bytes",
            name_of(layout, position), step, alignment / bytes, name_of(layout, PACK_NONE), alignment);
    return HONE_SUCCESS;
}

hone_status layouts_check(const struct sized_call *call) {
    const enum pack_convention convention = call->declared->interface->convention;
    FOR_EACH_BIT (i, declaration_present(call->declared, call->arguments)) {
        const struct layout layout = layout_of(call, i);
        TRY(convention == PACK_LAPACK   ? check_as_lapack(&layout)
            : convention == PACK_LEVEL1 ? check_as_level1(&layout)
                                        : check_strictly(&layout));
        TRY(check_aligned_step(&layout, layout.declared->leading, layout.columns > 1));
        TRY(check_aligned_step(&layout, layout.declared->stride, layout.is_strided));
    }
    return HONE_SUCCESS;
}
