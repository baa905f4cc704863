/* What the parts of the observer share. */
#ifndef HONE_OBSERVER_STATE_H
#define HONE_OBSERVER_STATE_H

#include "observer.h"
#include "ordering.h"
#include "shadow.h"

/* Beside a call's own: its shared arrays, its kernels' static variables, and what it allocates. */
enum { MOST_REGIONS = MOST_CALL_REGIONS + MOST_SHARED_ARRAYS + 32, MOST_CODE_BYTES = 2 << SITE_BITS };

#define ORIGIN_ATOMIC (UINT32_C(1) << (SITE_BITS + THREAD_BITS))

enum access_kind {
    ACCESS_READ = 0,
    ACCESS_WRITE = 1,
    ACCESS_ATOMIC = 2,
    ACCESS_WITHOUT_PADDING = 4, /* all of it must have been written; of a structure, only the start */
};

struct block_start {
    uint32_t time;
    int64_t block;
};

enum { WIDEST_REWRITE = 16 };

/* A source may let several threads write the same value to one place. A hook comes before its store, so the
 * bytes are compared later. */
struct rewrite {
    const void *address; /* NULL for none */
    size_t bytes;
    unsigned char before[WIDEST_REWRITE];
    struct access first, second;
};

struct observer {
    /* Of the thread that is running. */
    uintptr_t stack_top;
    uint32_t thread_origin;
    struct host_block *block;

    const struct kernel *kernel;
    const struct kernel *covered; /* the last that was no callee's: only that variant's lines are traced */
    bool is_in_callee;
    uintptr_t code;
    struct executor *executor;
    struct executor_clock *clock;
    struct shadow shadow;
    struct ordering ordering;
    bool is_watching, has_fences;
    bool takes_shortcuts; /* it is watching, and not in lockstep */
    bool has_finer_order; /* by atomic operations or meetings, so the clock alone cannot tell which read to
                             keep */
    bool is_source;       /* the kernel was written for a vendor's compiler */
    struct rewrite rewrite;
    struct failure doubt;
    uint64_t steps_left;
    uintptr_t last_step; /* in the code, while steps are counted */
    size_t launches;
    bool has_poisoned_stack[MOST_THREADS];

    struct observation *observation;
    struct finding finding;
    struct block_start *block_starts;
    size_t block_count, block_capacity;
    struct region regions[MOST_REGIONS];
};

extern __attribute__((visibility("hidden"))) struct observer observer;

/* Checks an access of any size and kind, from a place in the twin's code, and notes it. */
void observe(const void *address, size_t bytes, unsigned kind, const void *code);

/* In lockstep, waits for the rest of the wave at a place in the twin's code. */
void observe_step(const void *code);

/* Before the running thread stops. */
void observe_pause(void);

/* Marks what the host writes between launches. */
bool observe_host_write(const void *address, size_t bytes);

/* Around a launch: the loaded code, and the same in its file. */
void coverage_prepare(unsigned char *code, const void *original, size_t bytes);
void coverage_end(void);

/* NULL if there is no room. */
struct region *observer_add_region(struct region region);

void *observer_shared_array(size_t bytes, int site, const char *name);
void observer_forget_shared_arrays(void);

/* Around a launch and at the start of each block, for the shared variables of a source. */
hone_status shared_variables_begin(struct device *device, const struct geometry *geometry);
void shared_variables_poison(void);
void shared_variables_end(void);

/* For a block that waits for the grid: their contents, and which of those it has written. */
void *shared_variables_save(void);
void shared_variables_restore(const void *saved);

/* When a block starts or goes on, so that a report can name it. False if memory runs out. */
bool observer_note_block(void);

/* Narrows the region of a twin's static variables to the one at an address, if there is one. */
void static_variables_narrow(struct region *variable, uintptr_t address);

/* Gives the place for a finding's text, or NULL if it is in the log already or finds no room. */
void log_begin(void);
struct failure *log_add(const char *status, const char *memory, struct access one, struct access other);

/* Around a launch with a log, and for each of its threads. */
void supervision_begin(void);
void supervision_end(void);
void supervision_run_thread(host_kernel *twin, struct host_block *block, const union argument *arguments);
_Noreturn void supervision_end_thread(void);

/* When `steps_left` has run out, and after an atomic or volatile read. */
void supervision_look(void);
void supervision_poll(const volatile void *word, size_t bytes, const void *code);

/* These are only for a log. */
void note_same_value(uintptr_t address, struct access first, struct access second);
void note_crash(const char *deed, struct access access);

/* These end the launch, and do not return. */
void observer_give_up(void);
void stop_for_memory(void);
void stop_for_time(double seconds, bool is_in_one_block, struct access access);
void stop_at_waiting(uintptr_t address, struct access access);

/* Likewise without a log. With one they end the thread, or return if it can safely go on. */
void stop_at_stray(uintptr_t address, unsigned kind, struct access access);
void stop_at_index(intptr_t index, struct access access);
void stop_at_unwritten(uintptr_t address, struct access access);
void stop_at_race(uintptr_t address, struct access first, bool first_writes, struct access second,
                  bool second_writes);
void stop_at_misaligned(uintptr_t address, const char *what, size_t alignment, struct access access);
void stop_at_assertion(const char *condition, struct access access);

static inline struct access access_at(uintptr_t code, unsigned kind) {
    const uint32_t site = (uint32_t)(code - observer.code) % MOST_CODE_BYTES / 2;
    return (struct access){observer.clock->now,
                           site | observer.thread_origin | (kind & ACCESS_ATOMIC ? ORIGIN_ATOMIC : 0)};
}

static inline struct access access_from(const void *code, unsigned kind) {
    return access_at((uintptr_t)code, kind);
}

static inline uint32_t site_in(struct access access) {
    return access.origin % (1U << SITE_BITS);
}

/* A site is where the hook returns to, so its call lies just before. */
static inline size_t place_in_code(struct access access) {
    return 2 * (size_t)site_in(access) - 1;
}

static inline uint32_t thread_in(struct access access) {
    return (access.origin & ~ORIGIN_ATOMIC) >> SITE_BITS;
}

/* A fiber's stack is larger than this, so nothing else lies there. */
static inline bool is_on_own_stack(uintptr_t address) {
    return observer.stack_top - address < 184 << 10;
}

static inline void observer_resume(uintptr_t stack_top) {
    observer.stack_top = stack_top;
    observer.thread_origin = (uint32_t)observer.block->thread << SITE_BITS;
}

#endif
