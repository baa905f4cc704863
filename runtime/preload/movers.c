#include "movers.h"

#include "routines/call.h"

static size_t position_of(const struct pack_family *family) {
    return (size_t)(family - built_in_pack.families);
}

bool mover_is_shipped(hone_handle handle, const char *routine, const char *type) {
    const struct pack_family *family = built_in_family(routine, type);
    const struct family_selector *shipped = selector_built_in(&handle->selector, position_of(family));
    return shipped && shipped->table;
}

hone_status mover_run(hone_handle handle, const char *routine, const char *type,
                      const struct named_argument *list) {
    const struct pack_family *family = built_in_family(routine, type);
    const struct choice last = handle->last;
    union argument arguments[PACK_MAX_ARGUMENTS] = {{0}};
    for (; list->name; list++)
        arguments[declaration_position(&built_in_pack, family, list->name)] = list->value;
    const hone_status status = call_built_in(handle, routine, position_of(family), arguments);
    handle->last = last;
    return status;
}
