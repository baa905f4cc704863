/* The hooks for plain loads and stores, and barriers. A twin spends most of its time here. */
#include "hooks.h"

#include "state.h"

#include <string.h>

enum { PACK_BYTES = 16 };

#define INLINED static inline __attribute__((always_inline))

/* Notes an access to one cell if the clock alone shows it to be in order. What came before `first` is
 * ordered, and is no data: shared memory starts anew in each block. */
INLINED bool note_cell(struct cell *cell, uint32_t first, bool writes, const void *code) {
    const struct executor_clock *clock = observer.clock;
    const uint32_t written = cell->write.time, read = cell->read.time;
    if (writes) {
        if (!((written < first || precedes(clock, written)) && (read < first || precedes(clock, read))))
            return false;
        cell->write = access_from(code, ACCESS_WRITE);
        return true;
    }
    if (written < first || !precedes(clock, written))
        return false;
    if (read == TIME_FORBIDDEN)
        return true;
    if (read < first || precedes(clock, read))
        cell->read = access_from(code, ACCESS_READ);
    else if (observer.has_finer_order)
        return false;
    return true;
}

INLINED void note_in_memory(const void *pointer, size_t bytes, unsigned kind, const void *code) {
    const uintptr_t address = (uintptr_t)pointer, within = address % PAGE_BYTES;
    const struct shadow_page *page = shadow_slot(&observer.shadow, address >> PAGE_SHIFT);
    if (page->number == address >> PAGE_SHIFT && within + bytes <= PAGE_BYTES &&
        ((address | bytes) & ((1U << page->shift) - 1)) == 0) {
        const uint32_t first = page->is_shared ? observer.clock->block : TIME_BEFORE_CALL;
        struct cell *cell = &page->cells[within >> page->shift];
        for (size_t left = bytes >> page->shift; note_cell(cell, first, kind & ACCESS_WRITE, code); cell++)
            if (--left == 0)
                return;
    }
    observe(pointer, bytes, kind, code);
}

/* Apart from the hooks, so that those save no registers for an access to the thread's own stack. */
static __attribute__((noinline)) void note_read(const void *pointer, size_t bytes, unsigned kind,
                                                const void *code) {
    note_in_memory(pointer, bytes, kind & ~(unsigned)ACCESS_WRITE, code);
}

static __attribute__((noinline)) void note_write(const void *pointer, size_t bytes, const void *code) {
    note_in_memory(pointer, bytes, ACCESS_WRITE, code);
}

static __attribute__((noinline)) void note_in_step(const void *pointer, size_t bytes, unsigned kind,
                                                   const void *code) {
    observe_step(code);
    observe(pointer, bytes, kind, code);
}

INLINED void note(const void *pointer, size_t bytes, unsigned kind, const void *code) {
    if (is_on_own_stack((uintptr_t)pointer))
        return;
    if (!observer.takes_shortcuts) {
        if (observer.is_watching)
            note_in_step(pointer, bytes, kind, code);
    } else if (kind & ACCESS_WRITE) {
        note_write(pointer, bytes, code);
    } else {
        note_read(pointer, bytes, kind, code);
    }
}

#define DEFINE_HOOK(name, bytes, kind)                                                                       \
    void __tsan_##name##bytes(void *address) {                                                               \
        note(address, bytes, kind, CALLER);                                                                  \
    }

/* Only a twin that is compiled for a log tells volatile accesses apart. */
#define DEFINE_POLLING_HOOK(name, bytes)                                                                     \
    void __tsan_##name##bytes(void *address) {                                                               \
        note(address, bytes, ACCESS_READ, CALLER);                                                           \
        if (observer.observation->log && !is_on_own_stack((uintptr_t)address))                               \
            supervision_poll(address, bytes, CALLER);                                                        \
    }

#define DEFINE_HOOKS(bytes)                                                                                  \
    DEFINE_POLLING_HOOK(volatile_read, bytes)                                                                \
    DEFINE_HOOK(volatile_write, bytes, ACCESS_WRITE)                                                         \
    DEFINE_HOOK(read, bytes, ACCESS_READ)                                                                    \
    DEFINE_HOOK(write, bytes, ACCESS_WRITE)                                                                  \
    DEFINE_HOOK(unaligned_read, bytes, ACCESS_READ)                                                          \
    DEFINE_HOOK(unaligned_write, bytes, ACCESS_WRITE)

DEFINE_HOOKS(1)
DEFINE_HOOKS(2)
DEFINE_HOOKS(4)
DEFINE_HOOKS(8)
DEFINE_HOOKS(16)

void __tsan_read_range(void *address, long bytes) {
    if (bytes > 0)
        note(address, (size_t)bytes, ACCESS_READ, CALLER);
}

void __tsan_write_range(void *address, long bytes) {
    if (bytes > 0)
        note(address, (size_t)bytes, ACCESS_WRITE, CALLER);
}

void __ubsan_handle_out_of_bounds(void *description, void *index) {
    (void)description;
    stop_at_index((intptr_t)index, access_from(CALLER, ACCESS_READ));
}

void __tsan_vptr_update(void **table, void *new_table) {
    (void)new_table;
    note((void *)table, sizeof *table, ACCESS_WRITE, CALLER);
}

void __tsan_init(void) {
}

void __tsan_func_entry(void *caller) {
    (void)caller;
}

void __tsan_func_exit(void *unused) {
    (void)unused;
}

void *hone_observed_memmove(void *to, const void *from, size_t bytes) {
    if (bytes > 0) {
        note(from, bytes, ACCESS_READ, CALLER);
        note(to, bytes, ACCESS_WRITE, CALLER);
    }
    return memmove(to, from, bytes);
}

void *hone_observed_memset(void *to, int value, size_t bytes) {
    observe(to, bytes, ACCESS_WRITE, CALLER);
    return memset(to, value, bytes);
}

/* What clang calls for a structure. */
void *__tsan_memcpy(void *to, const void *from, size_t bytes) __attribute__((alias("hone_observed_memmove")));
void *__tsan_memmove(void *to, const void *from, size_t bytes)
    __attribute__((alias("hone_observed_memmove")));
void *__tsan_memset(void *to, int value, size_t bytes) __attribute__((alias("hone_observed_memset")));

INLINED void move_pack(void *to, const void *from, const void *in_memory, const void *code) {
    if ((uintptr_t)in_memory % PACK_BYTES != 0)
        stop_at_misaligned((uintptr_t)in_memory, "a pack", PACK_BYTES, access_from(code, ACCESS_READ));
    note(from, PACK_BYTES, ACCESS_READ | ACCESS_WITHOUT_PADDING, code);
    note(to, PACK_BYTES, ACCESS_WRITE, code);
    memcpy(to, from, PACK_BYTES);
}

void hone_observed_load_pack(void *to, const void *from) {
    move_pack(to, from, from, CALLER);
}

void hone_observed_store_pack(void *to, const void *from) {
    move_pack(to, from, to, CALLER);
}

int hone_observed_thread(void) {
    return observer.block->thread;
}

long long hone_observed_block(void) {
    return observer.block->block;
}

long long hone_observed_blocks(void) {
    return observer.block->blocks;
}

void *hone_observed_shared(size_t bytes, int site, const char *name) {
    return observer_shared_array(bytes, site, name);
}

void hone_observed_barrier(int site) {
    const uintptr_t stack_top = observer.stack_top;
    observer.block->barrier(observer.block, site);
    observer_resume(stack_top);
}

uint64_t hone_observed_exchange(uint64_t value, int lane, int site) {
    const uintptr_t stack_top = observer.stack_top;
    value = observer.block->wave_exchange(observer.block, value, lane, site);
    observer_resume(stack_top);
    return value;
}

uint64_t hone_observed_ballot(int vote, int site) {
    const uintptr_t stack_top = observer.stack_top;
    const uint64_t votes = observer.block->wave_ballot(observer.block, vote, site);
    observer_resume(stack_top);
    return votes;
}
