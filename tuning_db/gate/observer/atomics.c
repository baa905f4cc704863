/* The hooks for atomic operations: the prelude's, and the compiler's __atomic and __sync functions. One
 * thread runs at a time, so they are carried out plainly. */
#include "hooks.h"

#include "state.h"

enum {
    ATOMIC_LOAD = ACCESS_ATOMIC | ACCESS_WITHOUT_PADDING,
    ATOMIC_STORE = ACCESS_ATOMIC | ACCESS_WRITE,
    ATOMIC_UPDATE = ATOMIC_LOAD | ATOMIC_STORE,
    ORDER_MASK = 0xff, /* GCC keeps flags above the order */
};

/* Once a launch has met a fence, its relaxed operations are taken to be the ones that the fences serve. In a
 * source only the fence before a release is looked for, since CUDA's own examples have none after an acquire.
 */
static void observe_atomic(const volatile void *word, size_t bytes, unsigned kind, int order,
                           const void *code) {
    const void *address = (const void *)word;
    const bool needs_fence = observer.is_source && (order & ORDER_MASK) < __ATOMIC_RELEASE;
    order = observer.has_fences ? __ATOMIC_SEQ_CST : order & ORDER_MASK;
    const bool acquires = kind != ATOMIC_STORE && order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
    const bool releases = kind != ATOMIC_LOAD && order >= __ATOMIC_RELEASE;
    if (!observer.is_watching)
        return;
    observer.has_finer_order = true;
    if (acquires && !ordering_acquire(&observer.ordering, observer.clock, address))
        stop_for_memory();
    observe(address, bytes, kind, code);
    if (observer.observation->log && kind != ATOMIC_STORE)
        supervision_poll(word, bytes, code);
    if (releases &&
        !(needs_fence ? ordering_release_fenced(&observer.ordering, observer.clock, address, acquires)
                      : ordering_release(&observer.ordering, observer.clock, address)))
        stop_for_memory();
}

static void observe_fence(int order, enum fence_scope scope) {
    if ((order & ORDER_MASK) == __ATOMIC_RELAXED)
        return;
    observer.has_fences = true;
    if (observer.is_source)
        ordering_fence(&observer.ordering, observer.clock, scope);
}

void __tsan_atomic_thread_fence(int order) {
    observe_fence(order, FENCE_DEVICE);
}

/* The dialect's fence for a block. */
void __tsan_atomic_signal_fence(int order) {
    if (observer.is_source)
        observe_fence(order, FENCE_BLOCK);
}

#define DEFINE_UPDATE(bits, name, updated)                                                                   \
    uint##bits##_t __tsan_atomic##bits##_##name(volatile uint##bits##_t *word, uint##bits##_t value,         \
                                                int order) {                                                 \
        observe_atomic(word, sizeof value, ATOMIC_UPDATE, order, CALLER);                                    \
        const uint##bits##_t old = *word;                                                                    \
        *word = (uint##bits##_t)(updated);                                                                   \
        return old;                                                                                          \
    }

#define DEFINE_COMPARISON(bits, name)                                                                        \
    int __tsan_atomic##bits##_##name(volatile uint##bits##_t *word, uint##bits##_t *expected,                \
                                     uint##bits##_t value, int order, int failure_order) {                   \
        const uint##bits##_t wanted = *expected;                                                             \
        *expected = swap_if_##bits(word, wanted, value, order, failure_order, CALLER);                       \
        return *expected == wanted;                                                                          \
    }

#define DEFINE_ATOMICS(bits)                                                                                 \
    uint##bits##_t __tsan_atomic##bits##_load(const volatile uint##bits##_t *word, int order) {              \
        observe_atomic(word, sizeof *word, ATOMIC_LOAD, order, CALLER);                                      \
        return *word;                                                                                        \
    }                                                                                                        \
    void __tsan_atomic##bits##_store(volatile uint##bits##_t *word, uint##bits##_t value, int order) {       \
        observe_atomic(word, sizeof value, ATOMIC_STORE, order, CALLER);                                     \
        *word = value;                                                                                       \
    }                                                                                                        \
    static uint##bits##_t swap_if_##bits(volatile uint##bits##_t *word, uint##bits##_t expected,             \
                                         uint##bits##_t value, int order, int failure_order,                 \
                                         const void *code) {                                                 \
        observe_atomic(word, sizeof value, ATOMIC_LOAD, failure_order, code);                                \
        const uint##bits##_t old = *word;                                                                    \
        if (old == expected) {                                                                               \
            observe_atomic(word, sizeof value, ATOMIC_UPDATE, order, code);                                  \
            *word = value;                                                                                   \
        }                                                                                                    \
        return old;                                                                                          \
    }                                                                                                        \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(volatile uint##bits##_t *word,                 \
                                                              uint##bits##_t expected, uint##bits##_t value, \
                                                              int order, int failure_order) {                \
        return swap_if_##bits(word, expected, value, order, failure_order, CALLER);                          \
    }                                                                                                        \
    DEFINE_COMPARISON(bits, compare_exchange_strong)                                                         \
    DEFINE_COMPARISON(bits, compare_exchange_weak)                                                           \
    DEFINE_UPDATE(bits, exchange, value)                                                                     \
    DEFINE_UPDATE(bits, fetch_add, old + value)                                                              \
    DEFINE_UPDATE(bits, fetch_sub, old - value)                                                              \
    DEFINE_UPDATE(bits, fetch_and, (old & value))                                                            \
    DEFINE_UPDATE(bits, fetch_or, old | value)                                                               \
    DEFINE_UPDATE(bits, fetch_xor, old ^ value)                                                              \
    DEFINE_UPDATE(bits, fetch_nand, ~(old & value))

DEFINE_ATOMICS(8)
DEFINE_ATOMICS(16)
DEFINE_ATOMICS(32)
DEFINE_ATOMICS(64)

void hone_observed_atomic_max(long long *number, long long other) {
    observe_atomic(number, sizeof *number, ATOMIC_UPDATE, __ATOMIC_RELAXED, CALLER);
    *number = other > *number ? other : *number;
}

/* Only the last to arrive acquires: which others went before any other is up to the schedule. Blocks that are
 * not run count as having arrived. */
int hone_observed_arrive(unsigned *counter, unsigned arrivals) {
    observe_atomic(counter, sizeof *counter, ATOMIC_UPDATE, __ATOMIC_RELEASE, CALLER);
    *counter = (*counter + 1) % executor_running_arrivals(observer.executor, arrivals);
    if (*counter == 0)
        observe_atomic(counter, sizeof *counter, ATOMIC_LOAD, __ATOMIC_ACQUIRE, CALLER);
    return *counter == 0;
}
