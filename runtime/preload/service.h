/* A vendor's call that has passed the checks of its sizes, has work to do, and is hone's. */
#ifndef HONE_SERVICE_H
#define HONE_SERVICE_H

#include "checks.h"
#include "servers.h"

struct service {
    struct server *server;
    const struct vendor_function *function;
    enum element type;
    const struct declaration *declared;
    union argument *arguments;   /* for hone's function */
    const union argument *sized; /* with the derived extents */
    const struct vendor_call *call;
};

static inline hone_status service_check_pointer(const struct service *service, const char *name,
                                                const void *pointer, size_t alignment) {
    return check_pointer("the call", name, pointer, alignment, &service->server->handle->device.failure);
}

/* Room on the device until the next call on the stream. A call may ask only once. */
static inline hone_status service_reserve(const struct service *service, int64_t items, int64_t each,
                                          size_t element_bytes, unsigned char **memory) {
    struct device *device = &service->server->handle->device;
    struct scratch scratch;
    if (!is_addressable((int64_t)element_bytes, items, each))
        return FAIL(&device->failure, HONE_INVALID_SIZE, "the batch is more than memory can hold");
    const struct scratch_size size = {0, (size_t)(items * each) * element_bytes};
    TRY(scratch_reserve(&service->server->conversions, device, size, &scratch));
    *memory = scratch.workspace;
    return HONE_SUCCESS;
}

#endif
