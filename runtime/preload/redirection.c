#include "redirection.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

/* A wrapper forwards to one library, so a second version that is loaded beside the first keeps its calls. */
static bool pin(struct wrapper *wrapper, uintptr_t address) {
    uintptr_t pinned = wrapper->pinned;
    return pinned == address || (!binding_is_loaded(wrapper->function->name, pinned) &&
                                 atomic_compare_exchange_strong(&wrapper->pinned, &pinned, address));
}

uintptr_t redirect(const struct redirection *list, const char *name, const char *path, uintptr_t address) {
    if (binding_is_looking())
        return address;
    const struct vendor_library *const *library = preloaded_vendor->libraries;
    while (*library && !is_file_of(path, (*library)->file))
        library++;
    for (; *library && list->wrapper; list++)
        if (list->wrapper->function->library == *library && strcmp(list->wrapper->function->name, name) == 0)
            return pin(list->wrapper, address) ? (uintptr_t)list->entry : address;
    return address;
}

void redirection_announce(const char *name) {
    if (!dlsym(RTLD_DEFAULT, name))
        dlerror(); /* the program must not take this error for its own */
}
