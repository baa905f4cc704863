#include "shim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

hone_handle handle;

void require(hone_status status) {
    if (status != HONE_SUCCESS) {
        fprintf(stderr, "%s\n", hone_last_error(handle));
        exit(1);
    }
}

int begin(const char *name) {
    const char *spoiled = getenv("HONE_SHIM_SPOILS");
    if (!handle)
        require(hone_create(&handle));
    fprintf(stderr, "hone %s\n", name);
    return spoiled && strcmp(spoiled, name) == 0;
}

struct on_device upload_bytes(const void *host, size_t bytes) {
    struct on_device array = {NULL, bytes};
    require(hone_malloc(handle, &array.device, bytes));
    require(hone_upload(handle, array.device, host, bytes));
    return array;
}

void finish(struct on_device array, void *host) {
    if (host)
        require(hone_download(handle, host, array.device, array.bytes));
    require(hone_free(handle, array.device));
}
