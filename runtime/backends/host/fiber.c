#include "fiber.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer)
#define WITH_ASAN
#include <sanitizer/asan_interface.h>
#endif
#if defined __SANITIZE_THREAD__ || __has_feature(thread_sanitizer)
#define WITH_TSAN
#include <sanitizer/tsan_interface.h>
#endif

enum { GUARD_BYTES = 64 << 10, MAPPING_BYTES = 256 << 10 };

/* In fiber_stack.S. */
void *fiber_stack_prepare(void *top, void (*entry)(struct fiber *fiber), struct fiber *fiber);
void fiber_stack_switch(void **save, void *resume);

bool fiber_create(struct fiber *fiber, size_t position) {
    char *mapping = mmap(NULL, MAPPING_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    if (mprotect(mapping, GUARD_BYTES, PROT_NONE) != 0) {
        munmap(mapping, MAPPING_BYTES);
        return false;
    }
    *fiber = (struct fiber){.mapping = mapping,
                            .stack = mapping + GUARD_BYTES,
                            .stack_bytes = MAPPING_BYTES - GUARD_BYTES - position * 320 % 4096};
#ifdef WITH_TSAN
    fiber->thread_sanitizer = __tsan_create_fiber(0);
#endif
    return true;
}

/* Frames that were abandoned leave their red zones behind. */
static void forget_frames(const struct fiber *fiber) {
#ifdef WITH_ASAN
    const char *top = (const char *)fiber->stack + fiber->stack_bytes;
    if (fiber->stack_pointer)
        __asan_unpoison_memory_region(fiber->stack_pointer, (size_t)(top - (char *)fiber->stack_pointer));
#else
    (void)fiber;
#endif
}

void fiber_destroy(struct fiber *fiber) {
    forget_frames(fiber);
#ifdef WITH_TSAN
    __tsan_destroy_fiber(fiber->thread_sanitizer);
#endif
    munmap(fiber->mapping, MAPPING_BYTES);
}

static void announce_arrival(struct fiber *fiber, void *fake_stack) {
#ifdef WITH_ASAN
    __sanitizer_finish_switch_fiber(fake_stack, &fiber->resumed_by->stack, &fiber->resumed_by->stack_bytes);
#else
    (void)fiber, (void)fake_stack;
#endif
}

static void enter(struct fiber *fiber) {
    announce_arrival(fiber, NULL);
    fiber->body(fiber->argument);
}

void fiber_reset(struct fiber *fiber, void (*body)(void *argument), void *argument) {
    forget_frames(fiber);
    fiber->body = body;
    fiber->argument = argument;
    fiber->stack_pointer =
        fiber_stack_prepare((char *)fiber->mapping + GUARD_BYTES + fiber->stack_bytes, enter, fiber);
}

size_t fiber_frame_bytes(const struct fiber *fiber) {
    return (size_t)((const char *)fiber->stack + fiber->stack_bytes - (const char *)fiber->stack_pointer);
}

size_t fiber_save(const struct fiber *fiber, void *frames) {
    forget_frames(fiber);
    memcpy(frames, fiber->stack_pointer, fiber_frame_bytes(fiber));
    return fiber_frame_bytes(fiber);
}

size_t fiber_restore(struct fiber *fiber, const struct fiber *saved, const void *frames) {
    forget_frames(fiber);
    *fiber = *saved;
    memcpy(fiber->stack_pointer, frames, fiber_frame_bytes(fiber));
    return fiber_frame_bytes(fiber);
}

void fiber_switch(struct fiber *from, struct fiber *to) {
    void *fake_stack = NULL;
#ifdef WITH_ASAN
    to->resumed_by = from;
    __sanitizer_start_switch_fiber(&fake_stack, to->stack, to->stack_bytes);
#endif
#ifdef WITH_TSAN
    from->thread_sanitizer = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(to->thread_sanitizer, 0);
#endif
    fiber_stack_switch(&from->stack_pointer, to->stack_pointer);
    announce_arrival(from, fake_stack);
}
