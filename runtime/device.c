#include "device.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const struct backend *const device_backends[] = {&hip_backend, &cuda_backend, &host_backend, NULL};

hone_status device_describe(const struct backend *backend, int ordinal, struct device_facts *facts,
                            struct failure *failure) {
    *facts = (struct device_facts){0};
    TRY(backend->describe(ordinal, facts, failure));
    if (backend == &host_backend)
        snprintf(facts->name, sizeof facts->name, "%s", backend->name);
    else
        snprintf(facts->name, sizeof facts->name, "%s:%d", backend->name, ordinal);
    return HONE_SUCCESS;
}

/* A GPU that is present but unusable yields to another GPU, never to the host. */
static hone_status choose_best(struct device *device) {
    hone_status unusable = HONE_SUCCESS;
    /* Many machines have HIP and no AMD GPU, and starting it takes longer than all the rest. */
    const bool has_amd = access("/dev/kfd", F_OK) == 0;
    const struct backend *const order[] = {has_amd ? &hip_backend : &cuda_backend,
                                           has_amd ? &cuda_backend : &hip_backend, NULL};
    for (const struct backend *const *backend = order; *backend; backend++) {
        int count;
        const hone_status status = (*backend)->count_devices(&count, &device->ordinal, &device->failure);
        if (status != HONE_SUCCESS) {
            unusable = status;
        } else if (count > 0) {
            device->backend = *backend;
            device->failure.text[0] = 0;
            return HONE_SUCCESS;
        }
    }
    device->backend = &host_backend;
    return unusable;
}

static hone_status choose_named(struct device *device, const char *name, const char *origin) {
    const size_t length = strcspn(name, ":");
    const char *number = name[length] ? name + length + 1 : "0";
    char *end;
    const unsigned long ordinal = strtoul(number, &end, 10);
    for (const struct backend *const *backend = device_backends; *backend; backend++)
        if (strlen((*backend)->name) == length && strncmp((*backend)->name, name, length) == 0)
            device->backend = *backend;
    if (!device->backend || !isdigit((unsigned char)*number) || *end)
        return FAIL(&device->failure, HONE_INVALID_VALUE, "%s is '%.64s'; expected host, hip:N or cuda:N",
                    origin, name);
    int count, current;
    TRY(device->backend->count_devices(&count, &current, &device->failure));
    if (ordinal >= (unsigned long)count)
        return FAIL(&device->failure, HONE_DEVICE_UNAVAILABLE,
                    "%s is '%.64s', but this machine has %d %s device%s", origin, name, count,
                    device->backend->name, count == 1 ? "" : "s");
    device->ordinal = (int)ordinal;
    return HONE_SUCCESS;
}

hone_status device_find(struct device *device, const char *name) {
    const char *from_environment = getenv("HONE_DEVICE");
    *device = (struct device){0};
    if (name)
        TRY(choose_named(device, name, "the device"));
    else if (from_environment && *from_environment)
        TRY(choose_named(device, from_environment, "HONE_DEVICE"));
    else
        TRY(choose_best(device));
    return device_describe(device->backend, device->ordinal, &device->facts, &device->failure);
}
