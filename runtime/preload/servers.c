#include "servers.h"

#include "accounts.h"
#include "trace.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HOST = -1 };

/* It only grows, and has no lock that a fork could leave taken. */
static struct server *_Atomic servers;

/* Without its driver, the vendor's library can only be a stand-in that works on the host's memory. */
static bool may_use_host(void) {
    const char *named = getenv("HONE_DEVICE");
    if (named && *named)
        return strcmp(named, "host") == 0;
    return access("/dev/kfd", F_OK) != 0 && access("/dev/nvidiactl", F_OK) != 0 &&
           access("/dev/dxg", F_OK) != 0;
}

/* The program's pointers decide, so where it has a GPU, HONE_DEVICE does not. */
static bool find_device(const struct vendor *vendor, struct gpu_identity *gpu) {
    *gpu = (struct gpu_identity){HOST, 0};
    return vendor->has_driver() ? vendor->current_gpu(gpu) : may_use_host();
}

static hone_handle open_handle(const struct vendor *vendor, struct gpu_identity gpu) {
    char name[32] = "host";
    hone_handle handle;
    if (gpu.ordinal != HOST)
        snprintf(name, sizeof name, "%s:%d", vendor->backend->name, gpu.ordinal);
    if (hone_create_on(&handle, name) != HONE_SUCCESS) {
        account_trouble(hone_last_error(NULL));
        return NULL;
    }
    /* The accounts trace the calls, those that are forwarded too. */
    trace_close(handle);
    return handle;
}

static struct server *add_server(const struct vendor *vendor, struct gpu_identity gpu) {
    struct server *server = calloc(1, sizeof *server);
    if (!server)
        return NULL;
    server->gpu = gpu;
    server->is_lent = true;
    server->handle = open_handle(vendor, gpu);
    while (!atomic_compare_exchange_weak(&servers, &server->next, server)) {
    }
    return server->handle ? server : NULL;
}

struct server *server_borrow(const struct vendor *vendor) {
    struct gpu_identity gpu;
    if (!find_device(vendor, &gpu))
        return NULL;
    for (struct server *server = servers; server; server = server->next) {
        if (server->gpu.ordinal != gpu.ordinal || server->gpu.serial != gpu.serial)
            continue;
        if (!server->handle)
            return NULL;
        if (!atomic_exchange(&server->is_lent, true))
            return server;
    }
    return add_server(vendor, gpu);
}

void server_return(struct server *server) {
    server->is_lent = false;
}
