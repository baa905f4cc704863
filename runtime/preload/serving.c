#include "serving.h"

#include "staging.h"
#include "widths.h"

bool can_serve(hone_handle handle, const struct vendor_function *function, enum element type) {
    const unsigned batch_with_lead = NEEDS_LEAD | HAS_BATCH;
    const bool would_lose_lead = (function->traits & batch_with_lead) == batch_with_lead &&
                                 function->converted != PACK_NONE &&
                                 handle->device.backend != &host_backend && !widths_have_kernels(handle);
    return !would_lose_lead && staging_has_kernels(handle, function->staging, type);
}

hone_status serve(const struct service *service) {
    struct device *device = &service->server->handle->device;
    const struct vendor_call *call = service->call;
    const unsigned traits = service->function->traits;
    const int64_t cleared = traits & CLEARS_EACH_INFO
                                ? extent_at(service->sized, declaration_batch(service->declared), 1)
                                : (traits & CLEARS_ONE_INFO) != 0;
    if (cleared)
        TRY(service_check_pointer(service, "info", call->info, sizeof(int)));
    if (traits & CLEARS_HOST_INFO)
        TRY(service_check_pointer(service, "info", call->host_info, sizeof(int)));
    TRY(staging_run(service));
    if (traits & CLEARS_HOST_INFO)
        *(int *)call->host_info = 0;
    return cleared ? device->backend->fill(device, call->info, 0, (size_t)cleared * sizeof(int))
                   : HONE_SUCCESS;
}
