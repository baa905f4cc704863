#include "vendor.h"

#include <dlfcn.h>
#include <string.h>

const struct element_facts element_facts[TYPES] = {
    [TYPE_S] = {"s", 0, 151, 4},  [TYPE_D] = {"d", 1, 152, 8}, [TYPE_C] = {"c", 4, 154, 8},
    [TYPE_Z] = {"z", 5, 155, 16}, [TYPE_H] = {"h", 2, 150, 2}, [TYPE_B] = {"b", 14, 168, 2}};

_Atomic bool wants_unsorted_values;

int vendor_data_type(const struct vendor_library *library, enum element type) {
    return library->has_rocblas_types ? element_facts[type].rocblas_type : element_facts[type].data_type;
}

any_function *function_in(void *library, const char *name) {
    void *address = library && name ? dlsym(library, name) : NULL;
    any_function *function;
    memcpy(&function, &address, sizeof function);
    return function;
}

int ask_workspace(const struct vendor_function *function, any_function *address,
                  const struct vendor_call *call, struct workspace_need *need) {
    struct vendor_call query = *call;
    *need = (struct workspace_need){0};
    query.needed_elements = &need->elements;
    query.needed_bytes = &need->bytes;
    query.needed_host_bytes = &need->host_bytes;
    return function->query->call(address, &query);
}

int64_t vendor_option(const struct vendor_library *library, const struct declaration *declared, size_t choice,
                      int64_t position) {
    const struct pack_option *options = &declared->pack->options[declared->interfaces[choice].options.first];
    return library->counts_options ? position : options[position].value;
}

bool vendor_take_options(const struct vendor_library *library, const struct declaration *declared,
                         union argument *arguments) {
    FOR_EACH_BIT (i, library->counts_options ? declared->choices : 0) {
        const struct pack_span options = declared->interfaces[i].options;
        if ((uint64_t)arguments[i].scalar >= options.count)
            return false;
        arguments[i].scalar = declared->pack->options[options.first + arguments[i].scalar].value;
    }
    return true;
}
