#include "linked_packs.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

/* Of the shared library, or of the program that holds the static one. */
static char own_directory[PATH_MAX];

/* The loader's name for the library may be relative, so it is resolved before the program can move. */
__attribute__((constructor)) static void find_own_directory(void) {
    Dl_info ignored;
    struct link_map *file = NULL;
    dladdr1(own_directory, &ignored, (void **)&file, RTLD_DL_LINKMAP);
    const bool found = realpath(file && *file->l_name ? file->l_name : "/proc/self/exe", own_directory);
    *(found ? strrchr(own_directory, '/') : own_directory) = 0;
}

struct kernel_source own_kernel_source(void) {
    return (struct kernel_source){&hone_linked_packs, *own_directory ? own_directory : NULL, NULL};
}

struct pack_places linked_places(const struct kernel_source *source, const char *architecture) {
    const struct linked_directory *linked = source->linked;
    const char *named = source->named ? source->named : secure_getenv("HONE_PACK");
    struct pack_places places = {.named = named && *named ? named : NULL, .directory = source->directory};
    for (uint64_t i = 0; linked && i < linked->count; i++)
        if (strncmp(linked->packs[i].architecture, architecture, sizeof linked->packs[i].architecture) == 0) {
            places.linked = (const char *)linked + linked->packs[i].offset;
            places.linked_bytes = linked->packs[i].bytes;
        }
    return places;
}

const char *hone_version(void) {
    return *hone_linked_packs.version ? hone_linked_packs.version : HONE_VERSION;
}
