#include "launch.h"

#include "backends/host/executor.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

/* The gap on both sides of an array keeps a stray index from landing in another. The poison is NaN, or -1. */
enum { GAP_BYTES = 64 << 20, POISON = 0xff };

static size_t bytes_of(const struct launch_memory *memory) {
    return memory->element_bytes * memory->count;
}

static size_t mapped_bytes(const struct launch_memory *memory) {
    return bytes_of(memory) + 2 * (size_t)GAP_BYTES;
}

static hone_status map(struct launch *launch, struct launch_memory *memory) {
    unsigned char *mapping = mmap(NULL, mapped_bytes(memory), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memory->start = mapping == MAP_FAILED ? NULL : mapping + GAP_BYTES;
    if (!memory->start || mprotect(memory->start, bytes_of(memory), PROT_READ | PROT_WRITE) != 0)
        return FAIL(&launch->device->failure, HONE_MEMORY_ERROR, "cannot allocate %zu bytes for %s: %s",
                    bytes_of(memory), memory->name, strerror(errno));
    memset(memory->start, POISON, memory->contents ? 0 : bytes_of(memory));
    return HONE_SUCCESS;
}

hone_status launch_open(struct launch *launch) {
    struct device *device = launch->device;
    struct variable addresses;
    snprintf(launch->variant.name, sizeof launch->variant.name, "the kernel");
    struct kernel kernel = {.symbol = "hone_entry1"};
    TRY(host_backend.load(device, &launch->variant, launch->image, &kernel));
    launch->kernel = kernel;
    launch->kernel.variant = &launch->variant;
    memcpy(&launch->kernel.image, &launch->image, sizeof launch->image);
    TRY(host_backend.find_variable(device, &kernel, "hone_addresses", &addresses));
    for (struct launch_memory *memory = launch->memories; memory < launch->memories + launch->memory_count;
         memory++) {
        if (memory->symbol > 0)
            memory->start = ((unsigned char **)addresses.address)[memory->symbol - 1];
        else
            TRY(map(launch, memory));
        if (memory->contents)
            memcpy(memory->start, memory->contents, bytes_of(memory));
    }
    for (size_t i = 0; i < launch->pointer_count; i++) {
        const struct launch_pointer *pointer = &launch->pointers[i];
        memcpy(launch->memories[pointer->holder].start + pointer->offset,
               &launch->memories[pointer->target].start, sizeof(void *));
    }
    return HONE_SUCCESS;
}

static struct region region_of(const struct launch_memory *memory) {
    struct region region = region_of_bytes(memory->name, memory->start, bytes_of(memory), memory->use);
    region.element_bytes = memory->element_bytes;
    region.rows = memory->count;
    return region;
}

/* The executor's and the observer's reasons to end a launch. */
static void log_ending(struct launch *launch, const char *status, const struct failure *detail) {
    const struct executor *executor = host_executor(launch->device);
    struct finding_log *log = &launch->log;
    log->count -= log->count == MOST_LOGGED;
    struct logged_finding *finding = &log->findings[log->count++];
    *finding = (struct logged_finding){.status = status, .detail = *detail};
    for (size_t i = 0; i < 2 && strcmp(status, "divergent_barrier") == 0; i++) {
        const struct stopping_place place = executor_divergence(executor, i);
        snprintf(finding->lines[i].file, sizeof finding->lines[i].file, "%s", place.file ? place.file : "");
        finding->lines[i].number = place.line;
    }
}

hone_status launch_run(struct launch *launch) {
    struct device *device = launch->device;
    struct observation observation = {.is_in_lockstep = launch->is_in_lockstep, .log = &launch->log};
    struct finding ending = {0};
    for (size_t i = 0; i < launch->memory_count; i++) {
        if (launch->memories[i].use == REGION_ABSENT)
            continue;
        if (observation.region_count == MOST_LAUNCH_ARRAYS)
            return FAIL(&device->failure, HONE_INVALID_VALUE, "a launch may have up to %d arrays",
                        MOST_LAUNCH_ARRAYS);
        observation.regions[observation.region_count++] = region_of(&launch->memories[i]);
    }
    TRY(observer_begin(device, &observation));
    const hone_status launched = device->backend->launch(device, &launch->kernel, &launch->geometry,
                                                         (void *)launch->memories[0].start);
    const hone_status status = observer_end(device, launched, &ending);
    launch->has_run_to_the_end = launched == HONE_SUCCESS && !ending.rejection;
    if (ending.rejection)
        log_ending(launch, ending.rejection, &ending.detail);
    else if (status == HONE_DEVICE_ERROR && executor_fault(host_executor(device)) == FAULT_DIVERGENT_BARRIER)
        log_ending(launch, "divergent_barrier", &device->failure);
    else
        return status;
    return HONE_SUCCESS;
}

void launch_close(struct launch *launch) {
    for (size_t i = 0; i < launch->memory_count; i++)
        if (launch->memories[i].start && launch->memories[i].symbol == 0)
            munmap(launch->memories[i].start - GAP_BYTES, mapped_bytes(&launch->memories[i]));
    if (launch->kernel.module)
        host_backend.unload(launch->device, &launch->kernel);
}
