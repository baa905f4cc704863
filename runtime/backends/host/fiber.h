/* Stacks that take turns on one thread, switching without system calls. */
#ifndef HONE_FIBER_H
#define HONE_FIBER_H

#include <stdbool.h>
#include <stddef.h>

/* A zeroed fiber stands for the thread's own stack. */
struct fiber {
    void *stack_pointer;
    void (*body)(void *argument);
    void *argument;
    void *mapping;

    /* For the sanitizers. */
    const void *stack;
    size_t stack_bytes;
    void *thread_sanitizer;
    struct fiber *resumed_by;
};

/* `position` staggers the stacks, whose tops would otherwise all fall into the same cache sets. */
bool fiber_create(struct fiber *fiber, size_t position);
void fiber_destroy(struct fiber *fiber);

/* Abandons whatever the fiber was doing: the next switch to it enters `body`, which must never return. */
void fiber_reset(struct fiber *fiber, void (*body)(void *argument), void *argument);

/* Copy the frames of a fiber that is not running away, and back as they were when it was `saved`. Each gives
 * their bytes. */
size_t fiber_frame_bytes(const struct fiber *fiber);
size_t fiber_save(const struct fiber *fiber, void *frames);
size_t fiber_restore(struct fiber *fiber, const struct fiber *saved, const void *frames);

void fiber_switch(struct fiber *from, struct fiber *to);

#endif
