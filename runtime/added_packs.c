#include "added_packs.h"

#include "base/loader.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Entries never change once they are counted. The count goes on past the last that there is room for. */
static struct {
    const void *bytes;
    size_t size;
} added[MOST_ADDED_PACKS];
static _Atomic size_t added_count;

void hone_add_pack(const void *bytes, size_t size) {
    /* Handles point into the pack, so a plugin that holds it must stay loaded. */
    Dl_info holder;
    if (dladdr(bytes, &holder))
        loader_open(holder.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    hold_off_forks();
    pthread_mutex_lock(&lock);
    if (added_count < MOST_ADDED_PACKS) {
        added[added_count].bytes = bytes;
        added[added_count].size = size;
    }
    added_count++;
    pthread_mutex_unlock(&lock);
    allow_forks();
}

static hone_status attach_next(hone_handle handle) {
    struct pack_set *set = &handle->packs;
    struct pack *pack = &set->packs[set->count];
    struct failure *failure = &handle->device.failure;
    if (set->added == MOST_ADDED_PACKS)
        return FAIL(failure, HONE_INVALID_PACK, "this program has more than %d families of its own",
                    MOST_ADDED_PACKS);
    TRY(pack_open(pack, added[set->added].bytes, added[set->added].size, failure));
    struct kernel **kernels = calloc((size_t)pack->count->variants + 1, sizeof(void *));
    if (!kernels || !selector_add(&handle->selector, pack)) {
        free(kernels);
        return FAIL(failure, HONE_MEMORY_ERROR, "no host memory for the table of kernels");
    }
    handle->kernels[set->count++] = kernels;
    set->added++;
    return HONE_SUCCESS;
}

hone_status added_packs_attach(hone_handle handle) {
    const size_t count = added_count;
    while (handle->packs.added < count)
        TRY(attach_next(handle));
    return HONE_SUCCESS;
}

static bool has_code(const struct family_selector *family) {
    return family && (family->table || family->forced);
}

hone_status added_packs_find(hone_handle handle, const char *routine, const char *type, uint64_t signature,
                             const struct family_selector **family) {
    *family = selector_family_with(&handle->selector, routine, type, signature);
    if (has_code(*family) && pack_signature((*family)->pack, (*family)->family) == signature)
        return HONE_SUCCESS;
    TRY(added_packs_attach(handle));
    *family = selector_family_with(&handle->selector, routine, type, signature);
    *family = has_code(*family) ? *family : NULL;
    return HONE_SUCCESS;
}
