#include "binding.h"

#include "base/loader.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* The compiler takes it that dlsym never calls back into this file. */
static _Thread_local volatile bool is_looking;

bool binding_is_looking(void) {
    return is_looking;
}

static void *own_dlsym(void *object, const char *name) {
    is_looking = true;
    void *address = dlsym(object, name);
    is_looking = false;
    return address;
}

/* Python's wheels put a hash after the name, as in libcusolver-1a2b3c.so.11. */
bool is_file_of(const char *path, const char *file) {
    const char *name = basename(path);
    const size_t length = strlen(file);
    return strncmp(name, file, length) == 0 && (name[length] == '.' || name[length] == '-');
}

static const char *path_holding(const void *address) {
    Dl_info ignored;
    struct link_map *object = NULL;
    return address && dladdr1(address, &ignored, (void **)&object, RTLD_DL_LINKMAP) ? object->l_name : "";
}

/* In a loaded object or in what that needs. The program itself, which has no path, would lead back here. */
static void *look_under(const char *path, const char *name) {
    void *object = *path ? loader_open(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!object)
        return NULL;
    void *address = own_dlsym(object, name);
    loader_close(object);
    return is_file_of(path_holding(address), "libhone") ? NULL : address;
}

struct search {
    const char *file;
    char path[PATH_MAX];
};

static int note_match(struct dl_phdr_info *object, size_t size, void *data) {
    struct search *search = data;
    (void)size;
    return is_file_of(object->dlpi_name, search->file) &&
           snprintf(search->path, sizeof search->path, "%s", object->dlpi_name) > 0;
}

static any_function *found_at(void *address) {
    dlerror(); /* the program must not take the search's errors for its own */
    any_function *function;
    memcpy(&function, &address, sizeof function);
    return function;
}

/* The first two places are the loader's own: the global scope, and then what a module that was opened with
 * RTLD_LOCAL has brought. The last is for a tail call, whose return address is in another module. */
any_function *binding_look_up(const char *name, const char *file, const void *caller) {
    if (!name)
        return NULL;
    struct search search = {file, ""};
    void *address = own_dlsym(RTLD_NEXT, name);
    if (!address)
        address = look_under(path_holding(caller), name);
    if (!address && dl_iterate_phdr(note_match, &search))
        address = look_under(search.path, name);
    return found_at(address);
}

bool binding_is_loaded(const char *name, uintptr_t address) {
    const void *pointer = (union argument){(int64_t)address}.pointer;
    Dl_info found;
    return dladdr(pointer, &found) && found.dli_saddr == pointer && strcmp(found.dli_sname, name) == 0;
}

static any_function *look_beside(const char *name, const void *pinned) {
    return name ? found_at(look_under(path_holding(pinned), name)) : NULL;
}

static struct binding bind(const struct vendor_function *function, const void *caller, bool is_pinned) {
    const struct vendor_library *library = function->library;
#define FIND(name) (is_pinned ? look_beside(name, caller) : binding_look_up(name, library->file, caller))
    return (struct binding){
        .caller = caller,
        .function = FIND(function->name),
        .query = function->query ? FIND(function->query->name) : NULL,
        .get_stream = (int (*)(void *, void **))FIND(library->get_stream),
        .get_pointer_mode = (int (*)(void *, int *))FIND(library->get_pointer_mode),
        .get_math_mode = (int (*)(void *, int *))FIND(library->get_math_mode),
        .is_size_query = (bool (*)(void *))FIND(library->is_size_query),
        .is_internal = library->client && is_file_of(path_holding(caller), library->client),
    };
#undef FIND
}

static int note_unloads(struct dl_phdr_info *object, size_t size, void *unloads) {
    (void)size;
    *(unsigned long long *)unloads = object->dlpi_subs;
    return 1;
}

struct binding binding_for(struct wrapper *wrapper, const void *caller) {
    struct binding *_Atomic *known = &wrapper->bindings;
    const void *pinned = (union argument){(int64_t)wrapper->pinned}.pointer;
    caller = pinned ? pinned : caller;
    unsigned long long unloads = 0;
    dl_iterate_phdr(note_unloads, &unloads);
    for (const struct binding *binding = *known; binding && binding->unloads == unloads;
         binding = binding->next)
        if (binding->caller == caller)
            return *binding;
    struct binding found = bind(wrapper->function, caller, pinned != NULL);
    found.unloads = unloads;
    /* A library that is missing now may be loaded later. */
    struct binding *kept = found.function ? malloc(sizeof *kept) : NULL;
    if (kept) {
        *kept = found;
        while (!atomic_compare_exchange_weak(known, &kept->next, kept)) {
        }
    }
    return found;
}
