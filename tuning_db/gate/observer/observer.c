/* Puts the observer between a handle and the host backend for the length of a call. */
#include "state.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

enum { POISONED_STACK_BYTES = 8 << 10 };

struct observer observer;

static struct backend observing_backend;

struct region *observer_add_region(struct region region) {
    if (observer.shadow.region_count == MOST_REGIONS)
        return NULL;
    observer.regions[observer.shadow.region_count] = region;
    return &observer.regions[observer.shadow.region_count++];
}

static struct region *region_starting_at(const void *start) {
    for (size_t i = 0; i < observer.shadow.region_count; i++)
        if (observer.regions[i].start == start)
            return &observer.regions[i];
    return NULL;
}

static hone_status lack_of_memory(struct device *device) {
    return FAIL(&device->failure, HONE_MEMORY_ERROR, "the host has no memory left to observe the kernel");
}

bool observer_note_block(void) {
    if (observer.block_count == observer.block_capacity) {
        const size_t capacity = 2 * observer.block_capacity + 64;
        struct block_start *larger = realloc(observer.block_starts, capacity * sizeof *larger);
        if (!larger)
            return false;
        observer.block_starts = larger;
        observer.block_capacity = capacity;
    }
    observer.block_starts[observer.block_count++] =
        (struct block_start){observer.clock->block, observer.block->block};
    return true;
}

/* An element of a thread's own array that is never written would otherwise be a likely zero. */
static __attribute__((noinline, no_sanitize_address)) void poison_stack(void) {
    unsigned char frame[POISONED_STACK_BYTES];
    memset(frame, UCHAR_MAX, sizeof frame);
    __asm__ volatile("" : : "r"(frame) : "memory");
}

static void enter_thread(struct host_block *block, const union argument *arguments) {
    host_kernel *twin;
    memcpy(&twin, &observer.kernel->function, sizeof twin);
    observer.block = block;
    observer_resume((uintptr_t)__builtin_frame_address(0));
    if (observer.clock->thread == observer.clock->block) {
        if (!observer_note_block())
            stop_for_memory();
        shared_variables_poison();
    }
    if (!observer.has_poisoned_stack[block->thread])
        poison_stack();
    observer.has_poisoned_stack[block->thread] = true;
    if (observer.observation->log)
        supervision_run_thread(twin, block, arguments);
    else
        twin(block, arguments);
    observe_pause();
}

/* A kernel's static variables are global memory on a GPU too. */
static bool add_image(const struct kernel *kernel) {
    Dl_info found;
    dladdr(kernel->function, &found);
    observer.code = (uintptr_t)found.dli_fbase;
    const ElfW(Ehdr) *header = found.dli_fbase;
    const ElfW(Phdr) *segments = (const void *)((const char *)header + header->e_phoff);
    size_t bytes = 0;
    for (const ElfW(Phdr) *segment = segments; segment < segments + header->e_phnum; segment++) {
        bytes = segment->p_type == PT_LOAD ? segment->p_vaddr + segment->p_memsz : bytes;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
            coverage_prepare((unsigned char *)found.dli_fbase + segment->p_vaddr,
                             (const char *)kernel->image + segment->p_offset, segment->p_filesz);
    }
    if (region_starting_at(found.dli_fbase))
        return true;
    /* The plan may have set a variable already, when that was still in no region. */
    shadow_forget(&observer.shadow, observer.code, bytes);
    return observer_add_region(
        region_of_bytes("the static variables", found.dli_fbase, bytes, REGION_UPDATED));
}

static hone_status launch(struct device *device, const struct kernel *kernel, const struct geometry *geometry,
                          union argument *arguments) {
    const struct chosen_launches *chosen = &observer.observation->launches;
    if ((++observer.launches != chosen->only && chosen->only > 0) || observer.launches == chosen->skipped)
        return HONE_SUCCESS;
    struct geometry widened = *geometry;
    if (chosen->are_unclamped && geometry->wanted_blocks <= UINT32_MAX)
        widened.grid[0] = (uint32_t)geometry->wanted_blocks;
    if (kernel != observer.kernel || observer.observation->log)
        memset(observer.has_poisoned_stack, 0, sizeof observer.has_poisoned_stack);
    observer.kernel = kernel;
    observer.is_in_callee = geometry->is_of_callee || observer.observation->ignores_lines;
    observer.covered = observer.is_in_callee ? observer.covered : kernel;
    observer.block_count = observer.ordering.releases.count = observer.ordering.acquires.count = 0;
    memset(observer.ordering.fences, 0, sizeof observer.ordering.fences);
    observer.has_finer_order = observer.has_fences = false;
    observer.rewrite.address = NULL;
    hone_status status =
        add_image(kernel) ? shared_variables_begin(device, geometry) : lack_of_memory(device);
    if (status == HONE_SUCCESS && !observer.finding.rejection) {
        if (observer.observation->log)
            supervision_begin();
        status = executor_run(observer.executor, enter_thread, kernel->variant, &widened, arguments,
                              &device->failure);
        if (observer.observation->log)
            supervision_end();
        if (executor_doubt(observer.executor))
            failure_describe(&observer.doubt, "%s", executor_doubt(observer.executor));
    }
    shared_variables_end();
    coverage_end();
    return status;
}

static hone_status copy(struct device *device, enum copy_kind kind, void *to, const void *from,
                        size_t bytes) {
    if (kind != COPY_TO_HOST && !observe_host_write(to, bytes))
        return lack_of_memory(device);
    return host_backend.copy(device, kind, to, from, bytes);
}

static hone_status fill(struct device *device, void *to, unsigned char value, size_t bytes) {
    return observe_host_write(to, bytes) ? host_backend.fill(device, to, value, bytes)
                                         : lack_of_memory(device);
}

static hone_status allocate(struct device *device, void **pointer, size_t bytes) {
    TRY(host_backend.allocate(device, pointer, bytes));
    shadow_forget(&observer.shadow, (uintptr_t)*pointer, bytes);
    if (observer_add_region(
            region_of_bytes("memory that the call allocates", *pointer, bytes, REGION_OUTPUT)))
        return HONE_SUCCESS;
    host_backend.release(device, *pointer);
    return lack_of_memory(device);
}

static hone_status release(struct device *device, void *pointer) {
    struct region *region = region_starting_at(pointer);
    if (region) {
        shadow_forget(&observer.shadow, (uintptr_t)pointer, region_bytes(region));
        *region = observer.regions[--observer.shadow.region_count];
    }
    return host_backend.release(device, pointer);
}

hone_status observer_begin(struct device *device, struct observation *observation) {
    if (!shadow_reset(&observer.shadow))
        return lack_of_memory(device);
    observer_forget_shared_arrays();
    if (observation->log)
        log_begin();
    memcpy(observer.regions, observation->regions, observation->region_count * sizeof *observer.regions);
    observer.shadow.regions = observer.regions;
    observer.shadow.region_count = observation->region_count;
    observer.observation = observation;
    observer.is_watching = !observation->ignores_accesses;
    observer.takes_shortcuts = observer.is_watching && !observation->is_in_lockstep;
    observer.steps_left = observation->most_steps;
    observer.launches = 0;
    observer.finding = (struct finding){0};
    observer.executor = host_executor(device);
    observer.clock = executor_clock(observer.executor);
    *observer.clock = (struct executor_clock){.now = TIME_BEFORE_CALL};

    observing_backend = host_backend;
    observing_backend.launch = launch;
    observing_backend.copy = copy;
    observing_backend.fill = fill;
    observing_backend.allocate = allocate;
    observing_backend.release = release;
    device->backend = &observing_backend;
    return HONE_SUCCESS;
}

hone_status observer_end(struct device *device, hone_status status, struct finding *finding) {
    struct observation *observation = observer.observation;
    device->backend = &host_backend;
    observation->steps = observation->most_steps - observer.steps_left;
    for (size_t i = 0; i < observation->region_count; i++)
        observation->regions[i].reached = observer.regions[i].reached;
    if (observer.finding.rejection)
        *finding = observer.finding;
    return observer.finding.rejection || observation->gave_up ? HONE_SUCCESS : status;
}

void observer_give_up(void) {
    observer.observation->gave_up = true;
    executor_stop(observer.executor);
}

struct failure observer_take_doubt(void) {
    const struct failure doubt = observer.doubt;
    observer.doubt.text[0] = '\0';
    return doubt;
}
