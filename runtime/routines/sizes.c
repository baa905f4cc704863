#include "sizes.h"

#include "layouts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static hone_status refuse_choice(const struct sized_call *call, size_t position) {
    const struct pack_span span = call->declared->interfaces[position].options;
    char expected[256] = "";
    for (uint32_t i = 0; i < span.count; i++) {
        const size_t length = strlen(expected);
        snprintf(expected + length, sizeof expected - length, "%s%s",
                 i == 0               ? ""
                 : i + 1 < span.count ? ", "
                                      : " or ",
                 call->declared->pack->options[span.first + i].name);
    }
    return FAIL(call->failure, HONE_INVALID_VALUE, "%s: %s is %" PRId64 "; expected %s", call->function,
                declaration_name(call->declared, position), call->arguments[position].scalar, expected);
}

static hone_status take_choice(const struct sized_call *call, size_t position) {
    const struct pack_span span = call->declared->interfaces[position].options;
    for (uint32_t i = 0; i < span.count; i++)
        if (call->declared->pack->options[span.first + i].value == call->arguments[position].scalar) {
            call->arguments[position].scalar = i;
            return HONE_SUCCESS;
        }
    return refuse_choice(call, position);
}

hone_status sizes_take_choices(const struct sized_call *call) {
    FOR_EACH_BIT (i, call->declared->choices)
        TRY(take_choice(call, i));
    return HONE_SUCCESS;
}

/* A size of 0 may be below its least only where it leaves nothing to do. */
static hone_status check_limits(const struct sized_call *call, uint64_t sizes, bool may_be_zero) {
    FOR_EACH_BIT (i, sizes) {
        const struct argument_recipe *limits = &call->declared->recipes[i];
        int64_t *size = &call->arguments[i].scalar;
        if (*size < 0 && call->declared->interfaces[i].traits & PACK_EMPTIES_BELOW_ONE)
            *size = 0;
        if (*size == 0 && may_be_zero)
            continue;
        const bool is_low = *size < limits->least;
        if (is_low || *size > limits->most)
            return REFUSE_SIZE(call, "%s is %" PRId64 "; expected at %s %" PRId64,
                               declaration_name(call->declared, i), *size, is_low ? "least" : "most",
                               is_low ? limits->least : limits->most);
        if (limits->multiple > 1 && *size % limits->multiple != 0)
            return REFUSE_SIZE(call, "%s is %" PRId64 "; expected a multiple of %" PRId64,
                               declaration_name(call->declared, i), *size, limits->multiple);
    }
    return HONE_SUCCESS;
}

/* rocSOLVER looks at the number of items after the leading dimensions. */
static hone_status check_as_lapack(const struct sized_call *call, uint64_t batch, bool has_layouts) {
    if (has_layouts)
        TRY(layouts_check_leading(call));
    TRY(check_limits(call, batch, true));
    FOR_EACH_BIT (i, batch)
        if (call->arguments[i].scalar > INT64_MAX / (int64_t)sizeof(void *))
            return REFUSE_SIZE(call, "%s is %" PRId64 ", more than memory can hold",
                               declaration_name(call->declared, i), call->arguments[i].scalar);
    return has_layouts ? layouts_check(call) : HONE_SUCCESS;
}

/* It is an operand's extent, or as in "n.spare" how far a size is below its bound. */
static hone_status refuse_derived(const struct sized_call *call, int32_t position) {
    const char *name = call->declared->arguments[position].name;
    FOR_EACH_BIT (i, call->declared->sizes) {
        const char *size_name = call->declared->arguments[i].name;
        const size_t length = strlen(size_name);
        const int64_t size = call->arguments[i].scalar, spare = call->arguments[position].scalar;
        if (spare < 0 && strncmp(name, size_name, length) == 0 && strcmp(name + length, ".spare") == 0)
            return REFUSE_SIZE(call, "%s is %" PRId64 "; expected at most %" PRId64,
                               declaration_name(call->declared, i), size, size + spare);
    }
    return REFUSE_SIZE(call, "at these sizes, %s would be negative or too large", name);
}

hone_status sizes_check(const struct sized_call *call, bool has_layouts, bool *has_work) {
    const struct declaration *declared = call->declared;
    const bool is_lapack = declared->interface->convention == PACK_LAPACK;
    const int32_t count = is_lapack ? declaration_batch(declared) : PACK_NONE;
    const uint64_t batch = count == PACK_NONE ? 0 : UINT64_C(1) << count;
    TRY(check_limits(call, declared->sizes & ~batch, true));
    const int32_t derived = declaration_derive(declared, call->arguments);
    if (derived != PACK_NONE)
        return refuse_derived(call, derived);
    if (is_lapack)
        TRY(check_as_lapack(call, batch, has_layouts));
    *has_work = declaration_has_work(declared, call->arguments);
    return *has_work ? check_limits(call, declared->sizes, false) : HONE_SUCCESS;
}
