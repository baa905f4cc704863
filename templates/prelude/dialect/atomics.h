/* Atomic operations. They order no other access, and each gives the value that it found. */
#pragma once

/* As clang numbers them. */
enum { HONE_SCOPE_BLOCK = 3, HONE_SCOPE_DEVICE, HONE_SCOPE_SYSTEM };

#if HONE_ON_HOST
#define hone_load(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define hone_fetch(operation, place, value) __atomic_fetch_##operation(place, value, __ATOMIC_RELAXED)
#define hone_exchange(place, value) __atomic_exchange_n(place, value, __ATOMIC_RELAXED)
#define hone_replace(place, expected, wanted)                                                                \
    __atomic_compare_exchange_n(place, expected, wanted, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
#else
#define hone_load(place) __hip_atomic_load(place, __ATOMIC_RELAXED, scope)
#define hone_fetch(operation, place, value)                                                                  \
    __hip_atomic_fetch_##operation(place, value, __ATOMIC_RELAXED, scope)
#define hone_exchange(place, value) __hip_atomic_exchange(place, value, __ATOMIC_RELAXED, scope)
#define hone_replace(place, expected, wanted)                                                                \
    __hip_atomic_compare_exchange_strong(place, expected, wanted, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope)
#endif

template <int scope, typename T, typename Change> HONE_INLINE T hone_update(T *place, Change change) {
    hone_bits<T> *const word = (hone_bits<T> *)place, seen = hone_load(word);
    while (!hone_replace(word, &seen, hone_reinterpret<hone_bits<T>>((T)change(hone_reinterpret<T>(seen))))) {
    }
    return hone_reinterpret<T>(seen);
}

template <int scope, typename T> HONE_INLINE T hone_swap(T *place, T value) {
    return hone_reinterpret<T>(hone_exchange((hone_bits<T> *)place, hone_reinterpret<hone_bits<T>>(value)));
}

template <int scope, typename T> HONE_INLINE T hone_swap_if(T *place, T expected, T value) {
    hone_bits<T> seen = hone_reinterpret<hone_bits<T>>(expected);
    hone_replace((hone_bits<T> *)place, &seen, hone_reinterpret<hone_bits<T>>(value));
    return hone_reinterpret<T>(seen);
}

#define HONE_UPDATE(changed)                                                                                 \
    hone_update<scope>(                                                                                      \
        place, [=](auto old) __attribute__((always_inline)) { return changed; })

/* For what GCC has no built-in function. */
#if HONE_ON_HOST
#define HONE_FETCH_OR_UPDATE(operation, changed) HONE_UPDATE(changed)
#else
#define HONE_FETCH_OR_UPDATE(operation, changed) hone_fetch(operation, place, value)
#endif

#define HONE_IN_SCOPE(name, reach, T, parameters, ...)                                                       \
    template <int scope = reach> HONE_INLINE T name parameters {                                             \
        return __VA_ARGS__;                                                                                  \
    }

#define HONE_IN_EACH_SCOPE(name, ...)                                                                        \
    HONE_IN_SCOPE(name##_block, HONE_SCOPE_BLOCK, __VA_ARGS__)                                               \
    HONE_IN_SCOPE(name, HONE_SCOPE_DEVICE, __VA_ARGS__)                                                      \
    HONE_IN_SCOPE(name##_system, HONE_SCOPE_SYSTEM, __VA_ARGS__)

#define HONE_ATOMIC(name, T, ...) HONE_IN_EACH_SCOPE(name, T, (T * place, T value), __VA_ARGS__)
#define HONE_COMPARE_AND_SWAP(T)                                                                             \
    HONE_IN_EACH_SCOPE(atomicCAS, T, (T * place, T expected, T value),                                       \
                       hone_swap_if<scope>(place, expected, value))

#define HONE_INTEGER_ATOMICS(T)                                                                              \
    HONE_ATOMIC(atomicAdd, T, hone_fetch(add, place, value))                                                 \
    HONE_ATOMIC(atomicSub, T, hone_fetch(add, place, (T) - (hone_bits<T>)value))                             \
    HONE_ATOMIC(atomicAnd, T, hone_fetch(and, place, value))                                                 \
    HONE_ATOMIC(atomicOr, T, hone_fetch(or, place, value))                                                   \
    HONE_ATOMIC(atomicXor, T, hone_fetch(xor, place, value))                                                 \
    HONE_ATOMIC(atomicMin, T, HONE_FETCH_OR_UPDATE(min, value < old ? value : old))                          \
    HONE_ATOMIC(atomicMax, T, HONE_FETCH_OR_UPDATE(max, value > old ? value : old))                          \
    HONE_ATOMIC(atomicExch, T, hone_swap<scope>(place, value))                                               \
    HONE_COMPARE_AND_SWAP(T)

#define HONE_FLOATING_ATOMICS(T)                                                                             \
    HONE_ATOMIC(atomicAdd, T, HONE_FETCH_OR_UPDATE(add, old + value))                                        \
    HONE_ATOMIC(atomicSub, T, atomicAdd<scope>(place, -value))                                               \
    HONE_ATOMIC(atomicMin, T, HONE_UPDATE(value < old ? value : old))                                        \
    HONE_ATOMIC(atomicMax, T, HONE_UPDATE(value > old ? value : old))                                        \
    HONE_ATOMIC(atomicExch, T, hone_swap<scope>(place, value))                                               \
    HONE_COMPARE_AND_SWAP(T)                                                                                 \
    HONE_IN_SCOPE(safeAtomicAdd, HONE_SCOPE_DEVICE, T, (T * place, T value), atomicAdd(place, value))        \
    HONE_IN_SCOPE(unsafeAtomicAdd, HONE_SCOPE_DEVICE, T, (T * place, T value), atomicAdd(place, value))

HONE_INTEGER_ATOMICS(int)
HONE_INTEGER_ATOMICS(unsigned)
HONE_INTEGER_ATOMICS(unsigned long)
HONE_INTEGER_ATOMICS(long long)
HONE_INTEGER_ATOMICS(unsigned long long)
HONE_FLOATING_ATOMICS(float)
HONE_FLOATING_ATOMICS(double)
HONE_COMPARE_AND_SWAP(unsigned short)
HONE_ATOMIC(atomicInc, unsigned, HONE_UPDATE(old >= value ? 0 : old + 1))
HONE_ATOMIC(atomicDec, unsigned, HONE_UPDATE(old == 0 || old > value ? value : old - 1))
