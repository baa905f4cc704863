/* What the dialect is built on, for the host executor. tuning_db/compile/translation.c rewrites a source to
 * use it. With HONE_OBSERVED this is a twin, which calls tuning_db/gate/observer/hooks.h. */
#pragma once

#include "vectors.h"

#include <stddef.h>
#include <stdint.h>
#include <utility>

#define HONE_INLINE static inline __attribute__((always_inline))
#define HONE_MEMBER inline __attribute__((always_inline))
#define HONE_EXPORTED __attribute__((externally_visible, used))

/* The compiler ignores these attributes, and the translation looks for them. */
#define __global__ __attribute__((hone_device, hone_kernel))
#define __device__ __attribute__((hone_device))
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

/* AMD's GPUs move a vector from any address, whatever its type promises. So must the CPU. */
#if defined __HIP__ && defined __x86_64__
__asm__(".macro movaps operands:vararg\n movups \\operands\n.endm\n"
        ".macro movapd operands:vararg\n movupd \\operands\n.endm\n"
        ".macro movdqa operands:vararg\n movdqu \\operands\n.endm");
#endif

/* Blocks run one at a time on a thread. A twin's variables lie so far apart that no index leads to another.
 */
#if HONE_OBSERVED
#define __shared__ thread_local __attribute__((hone_shared, aligned(256 << 10)))
#else
#define __shared__ thread_local __attribute__((hone_shared, aligned(16)))
#endif

HONE_EXPORTED __shared__ unsigned char hone_dynamic_shared[256 << 10];

struct hone_dynamic_memory {
    template <typename T> __attribute__((always_inline)) operator T &() const {
        return *reinterpret_cast<T *>(hone_dynamic_shared);
    }
};

/* The compiler, or for the first the linker, names the line from which a kernel could reach one of these. */
extern "C" {
__attribute__((visibility("hidden"), noreturn)) void hone_host_function();
__attribute__((error("the host executor cannot model inline assembly"))) void hone_inline_assembly();
__attribute__((error("the host executor cannot model malloc"))) void *hone_malloc_in_a_kernel(size_t bytes);
}

/* Where a barrier or a wave operation was called from. As a default argument, it is the caller's line. */
struct hone_place {
    const char *file;
    int site;

    __attribute__((always_inline))
    hone_place(int count = 0, const char *file = __builtin_FILE(), int line = __builtin_LINE())
        : file(file), site(count % 0x8000 << 16 | line % 0x10000) {
    }
};

/* Tells apart several on one line, as in a macro. */
#define HONE_HERE hone_place(__COUNTER__)

/* As in runtime/backends/host/executor.h. */
enum hone_meeting { HONE_SHUFFLE, HONE_VOTE, HONE_SYNC };
constexpr uint64_t HONE_CONVERGED_LANES = 0;

struct hone_host_block {
    int64_t block, blocks;
    int thread;
    void *for_templates[4];
    uint3 size, grid, position;
    int (*counting_barrier)(hone_host_block *block, int vote, const char *file, int site);
    uint64_t (*meet)(hone_host_block *block, hone_meeting kind, uint64_t mask, uint64_t value, int lane,
                     const char *file, int site);
    void (*announce_return)(hone_host_block *block);
};

#if HONE_OBSERVED
extern "C" {
__attribute__((const)) int hone_observed_thread();
__attribute__((const)) uint3 hone_thread_index() __asm__("hone_observed_thread_index");
__attribute__((const)) uint3 hone_block_index() __asm__("hone_observed_block_index");
__attribute__((const)) uint3 hone_observed_block_size();
__attribute__((const)) uint3 hone_observed_grid_size();
int hone_observed_counting_barrier(int vote, const char *file, int site);
uint64_t hone_observed_meet(int kind, uint64_t mask, uint64_t value, int lane, const char *file, int site);
void hone_announce_return() __asm__("hone_observed_return");
void hone_observed_failed_assertion(const char *condition);
void *hone_memmove(void *to, const void *from, size_t bytes) __asm__("hone_observed_memmove");
void *hone_memset(void *to, int value, size_t bytes) __asm__("hone_observed_memset");
}
#define HONE_EXECUTOR(operation, ...) hone_observed_##operation(__VA_ARGS__)
#define HONE_EITHER(observed, plain) observed
#else
static thread_local hone_host_block *hone_host;

HONE_INLINE uint3 hone_thread_index() {
    const unsigned thread = hone_host->thread, width = hone_host->size.x, height = hone_host->size.y;
    return {thread % width, thread / width % height, thread / width / height};
}

HONE_INLINE uint3 hone_block_index() {
    return hone_host->position;
}

HONE_INLINE void hone_announce_return() {
    hone_host->announce_return(hone_host);
}

HONE_INLINE void *hone_memmove(void *to, const void *from, size_t bytes) {
    return __builtin_memmove(to, from, bytes);
}

HONE_INLINE void *hone_memset(void *to, int value, size_t bytes) {
    return __builtin_memset(to, value, bytes);
}
#define HONE_EXECUTOR(operation, ...) hone_host->operation(hone_host, __VA_ARGS__)
#define HONE_EITHER(observed, plain) plain
#endif

HONE_INLINE dim3 hone_block_size() {
    return HONE_EITHER(hone_observed_block_size(), hone_host->size);
}

HONE_INLINE dim3 hone_grid_size() {
    return HONE_EITHER(hone_observed_grid_size(), hone_host->grid);
}

HONE_INLINE int hone_lane() {
    return HONE_EITHER(hone_observed_thread(), hone_host->thread) % HONE_WAVE;
}

/* Gives the number of the block's threads that voted. */
HONE_INLINE int hone_barrier(bool vote, hone_place place) {
    return HONE_EXECUTOR(counting_barrier, vote, place.file, place.site);
}

HONE_INLINE void hone_plain_barrier(hone_place place) {
    hone_barrier(false, place);
}

/* A shuffle gives the value of `lane`, and a vote a bit for each lane whose value is not 0. */
HONE_INLINE uint64_t hone_meet(hone_meeting kind, uint64_t mask, uint64_t value, int lane, hone_place place) {
    return HONE_EXECUTOR(meet, kind, mask, value, lane, place.file, place.site);
}

/* The observer takes every fence, and every atomic operation, to reach the whole device. */
/* The observer takes the first kind for the fence of a "workgroup". */
#define hone_fence(scope)                                                                                    \
    (*(scope) == 'w' ? __atomic_signal_fence(__ATOMIC_SEQ_CST) : __atomic_thread_fence(__ATOMIC_SEQ_CST))

/* A kernel runs thousands of times here, so what it prints is dropped. */
template <typename... Values> HONE_INLINE int hone_printf(const char *, Values...) {
    return 0;
}

HONE_INLINE void hone_fail_assertion(const char *condition, const char *, unsigned, const char *) {
    HONE_EITHER(hone_observed_failed_assertion(condition), __builtin_trap());
}

#define hone_trap() hone_fail_assertion("__trap() is not reached", "", 0, "")
#define __builtin_assume(condition) ((void)0)

namespace std {
using ::hone_memmove;
using ::hone_memset;
using ::hone_printf;
} // namespace std

/* A launch gives each parameter whole slots of 8 bytes. */
template <typename... Parameters> constexpr size_t hone_offset_of(size_t position) {
    const size_t sizes[] = {sizeof(Parameters)..., 0};
    size_t offset = 0;
    for (size_t i = 0; i < position; i++)
        offset += (sizes[i] + 7) / 8 * 8;
    return offset;
}

template <typename T> struct alignas(T) hone_copy {
    unsigned char bytes[sizeof(T)];

    /* The launch's own memory is none of the kernel's. */
    __attribute__((noinline, no_sanitize("thread"))) explicit hone_copy(const unsigned char *from) {
        __builtin_memcpy(bytes, from, sizeof(T));
    }
};

/* With everything inlined, each access leads back to a line of the kernel. */
template <auto kernel, typename... Parameters, size_t... positions>
static __attribute__((flatten)) void hone_call(void (*)(Parameters...), const unsigned char *slots,
                                               std::index_sequence<positions...>) {
    kernel(*reinterpret_cast<Parameters *>(
        hone_copy<Parameters>(slots + hone_offset_of<Parameters...>(positions)).bytes)...);
}

#define HONE_ENTRY(number, ...)                                                                              \
    extern "C" HONE_EXPORTED __global__ void hone_entry##number(hone_host_block *block,                      \
                                                                const unsigned char *slots) {                \
        HONE_EITHER((void)block, hone_host = block);                                                         \
        hone_call<&__VA_ARGS__>(decltype (&__VA_ARGS__)(), slots,                                            \
                                std::make_index_sequence<hone_taken##number::hone_count>());                 \
    }
