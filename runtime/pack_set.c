#include "pack_set.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static hone_status name_source(hone_status status, const char *source, struct failure *failure) {
    if (status == HONE_SUCCESS)
        return status;
    const struct failure cause = *failure;
    return FAIL(failure, status, "%.300s: %s", source, cause.text);
}

static hone_status map_file(int descriptor, void **bytes, size_t *size, struct failure *failure) {
    struct stat file;
    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size == 0)
        return FAIL(failure, HONE_INVALID_PACK, "not a hone pack");
    *size = (size_t)file.st_size;
    *bytes = mmap(NULL, *size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    return *bytes == MAP_FAILED ? FAIL(failure, HONE_INVALID_PACK, "%s", strerror(errno)) : HONE_SUCCESS;
}

static hone_status add_file(struct pack_set *set, const char *path, struct failure *failure) {
    /* Opening a pipe would otherwise wait for a writer. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return errno == ENOENT ? HONE_SUCCESS : FAIL(failure, HONE_INVALID_PACK, "%s", strerror(errno));
    void *bytes;
    size_t size;
    hone_status status = map_file(descriptor, &bytes, &size, failure);
    close(descriptor);
    TRY(status);
    char *kept = strdup(path);
    status = kept ? pack_open(&set->packs[set->count], bytes, size, failure)
                  : FAIL(failure, HONE_MEMORY_ERROR, "no host memory");
    if (status != HONE_SUCCESS) {
        munmap(bytes, size);
        free(kept);
        return status;
    }
    set->sizes[set->count] = size;
    set->paths[set->count++] = kept;
    return HONE_SUCCESS;
}

static hone_status add_from_directory(struct pack_set *set, const char *directory, const char *architecture,
                                      struct failure *failure) {
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/hone-%s.pack", directory, architecture);
    return name_source(add_file(set, path, failure), path, failure);
}

static hone_status add_named(struct pack_set *set, const char *path, const char *architecture,
                             struct failure *failure) {
    struct stat file;
    if (stat(path, &file) != 0)
        return FAIL(failure, HONE_INVALID_PACK, "HONE_PACK is '%.300s': %s", path, strerror(errno));
    return S_ISDIR(file.st_mode) ? add_from_directory(set, path, architecture, failure)
                                 : name_source(add_file(set, path, failure), path, failure);
}

static hone_status add_all(struct pack_set *set, struct pack_places places, const char *architecture,
                           struct failure *failure) {
    if (places.named)
        TRY(add_named(set, places.named, architecture, failure));
    if (places.directory)
        TRY(add_from_directory(set, places.directory, architecture, failure));
    if (places.linked) {
        struct pack *pack = &set->packs[set->count];
        TRY(name_source(pack_open(pack, places.linked, places.linked_bytes, failure),
                        pack_set_source(set, pack), failure));
        set->count++;
    }
    return HONE_SUCCESS;
}

hone_status pack_set_open(struct pack_set *set, struct pack_places places, const char *architecture,
                          struct failure *failure) {
    *set = (struct pack_set){0};
    const hone_status status = add_all(set, places, architecture, failure);
    if (status != HONE_SUCCESS)
        pack_set_close(set);
    return status;
}

void pack_set_close(struct pack_set *set) {
    for (size_t i = 0; i < set->count; i++)
        if (set->paths[i]) {
            munmap((void *)set->packs[i].bytes, set->sizes[i]);
            free(set->paths[i]);
        }
    *set = (struct pack_set){0};
}

const char *pack_set_source(const struct pack_set *set, const struct pack *pack) {
    const char *path = set->paths[pack - set->packs];
    return path ? path : "the library";
}

hone_status pack_set_image(const struct pack_set *set, const struct pack *pack,
                           const struct pack_variant *variant, void **image, size_t *bytes,
                           struct failure *failure) {
    return name_source(pack_image(pack, variant, image, bytes, failure), pack_set_source(set, pack), failure);
}
