#include "callers.h"

enum { MOST_WORDS_BY_VALUE = 16 };

static enum pack_form form_of(const struct declaration *declared, const union argument *arguments) {
    bool is_indirect = false, has_batch = false;
    FOR_EACH_BIT (i, declared->operands) {
        const struct pack_argument *operand = &declared->arguments[i];
        is_indirect = is_indirect || extent_at(arguments, operand->indirect, 0);
        has_batch = has_batch || (extent_at(arguments, operand->count, 1) != 1 &&
                                  declared->interfaces[i].forms >> PACK_STRIDED_BATCHED & 1);
    }
    return is_indirect ? PACK_BATCHED : has_batch ? PACK_STRIDED_BATCHED : PACK_PLAIN;
}

/* What the function of that form would hand on. */
static void give(const struct declaration *declared, enum pack_form form, const union argument *arguments,
                 union argument *given) {
    memcpy(given, arguments, PACK_MAX_ARGUMENTS * sizeof *given);
    FOR_EACH_BIT (i, declared->choices)
        given[i].scalar =
            declared->pack->options[declared->interfaces[i].options.first + arguments[i].scalar].value;
    FOR_EACH_BIT (i, declared->operands) {
        const int32_t stride = declared->arguments[i].stride;
        const unsigned forms = stride == PACK_NONE ? 0 : declared->interfaces[stride].forms;
        if (forms && !(forms >> form & 1))
            given[stride].scalar = 0;
        if (declared->interfaces[i].by_value)
            given[declared->interfaces[i].by_value - 1].scalar = false;
    }
}

/* Of those in this form, one that sets a hidden argument which is set, or else one that sets none. */
static const struct public_function *function_for(const struct declaration *declared, enum pack_form form,
                                                  const union argument *arguments) {
    const struct public_function *found = NULL;
    for (const struct public_function *function = public_functions; function->name; function++)
        if (&built_in_pack.families[function->family] == declared->family && function->form == form &&
            extent_at(arguments, function->sets, !found))
            found = function;
    return found;
}

hone_status call_publicly(hone_handle handle, const struct subject *subject,
                          const union argument *arguments) {
    const struct declaration *declared = &subject->declared;
    const struct pack_family *family = declared->family;
    if (subject->judge->call)
        return subject->judge->call(handle, family->routine, family->type, arguments);
    const enum pack_form form = form_of(declared, arguments);
    union argument given[PACK_MAX_ARGUMENTS];
    double copies[PACK_MAX_ARGUMENTS][MOST_WORDS_BY_VALUE];
    bool is_by_value = false;
    give(declared, form, arguments, given);
    FOR_EACH_BIT (i, declared->by_pointer_mode)
        is_by_value = is_by_value || extent_at(arguments, declared->interfaces[i].by_value - 1, 0);
    FOR_EACH_BIT (i, is_by_value ? declared->by_pointer_mode : 0) {
        const int64_t bytes =
            rows_of(&declared->arguments[i], given) * declaration_element_bytes(declared, i, given);
        TRY(hone_download(handle, copies[i], given[i].pointer, (size_t)bytes));
        given[i].pointer = copies[i];
    }
    HONE_POINTER_MODE_GUARD(guard, handle, is_by_value ? HONE_POINTER_HOST : HONE_POINTER_DEVICE);
    if (declared->pack == &built_in_pack)
        return function_for(declared, form, arguments)->call(handle, given);
    return hone_call_family(handle, family->routine, family->routine, family->type,
                            pack_signature(declared->pack, family), &given->scalar);
}
