/* Atomic operations on an int, an unsigned, an i64, a float or a double, in global or shared memory. Each
 * gives the value that it found, and orders no other access. Only templates that use them get this.
 *
 * What a backend lacks is a loop around compare-and-swap. On AMD it uses only what PCIe carries. */
#if defined __AMDGCN__
#define hone_load_word(word) __hip_atomic_load(word, __ATOMIC_RELAXED, HONE_SCOPE_AGENT)
#define hone_add_to_word(word, value) __hip_atomic_fetch_add(word, value, __ATOMIC_RELAXED, HONE_SCOPE_AGENT)
#define hone_swap_word(word, seen, wanted) hone_replace(word, &seen, wanted)
#define HONE_NATIVE_OR_LOOP(native, loop) loop
#elif defined __CUDACC__
#define hone_load_word(word) ((volatile decltype(+*word) *)word)[0]
#define hone_add_to_word(word, value) atomicAdd(word, value)
#define hone_swap_word(word, seen, wanted) (seen = atomicCAS(word, seen, wanted))
#define HONE_NATIVE_OR_LOOP(native, loop) return native;
#else
#define hone_load_word(word) __atomic_load_n(word, __ATOMIC_RELAXED)
#define hone_add_to_word(word, value) __atomic_fetch_add(word, value, __ATOMIC_RELAXED)
#define hone_swap_word(word, seen, wanted)                                                                   \
    __atomic_compare_exchange_n(word, &seen, wanted, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
#define HONE_NATIVE_OR_LOOP(native, loop) loop
#endif

/* C chooses among functions by _Generic, and C++ by overloading. */
#ifdef __cplusplus
#define HONE_FOR_TYPE(operation, name) hone_typed_##operation
#define HONE_CHOSEN(operation, place) hone_typed_##operation
#else
#define HONE_FOR_TYPE(operation, name) hone_##operation##_of_##name
#define HONE_CHOSEN(operation, place)                                                                        \
    _Generic(*(place), int                                                                                   \
             : hone_##operation##_of_int, unsigned                                                           \
             : hone_##operation##_of_unsigned, i64                                                           \
             : hone_##operation##_of_i64, float                                                              \
             : hone_##operation##_of_float, double                                                           \
             : hone_##operation##_of_double)
#endif

/* It compares bits, so that NaN ends the loop too. */
#define HONE_LOOP(T, Word, changed)                                                                          \
    union hone_##T##_word old, wanted;                                                                       \
    old.bits = hone_load_word((Word *)place);                                                                \
    for (;;) {                                                                                               \
        const Word expected = old.bits;                                                                      \
        wanted.number = changed;                                                                             \
        hone_swap_word((Word *)place, old.bits, wanted.bits);                                                \
        if (old.bits == expected)                                                                            \
            return old.number;                                                                               \
    }

#define HONE_SMALLER value < old.number ? value : old.number
#define HONE_LARGER value > old.number ? value : old.number

#define HONE_ATOMICS(T, Word, sum, minimum, maximum)                                                         \
    union hone_##T##_word {                                                                                  \
        T number;                                                                                            \
        Word bits;                                                                                           \
    };                                                                                                       \
    HONE_FUNCTION T HONE_FOR_TYPE(add, T)(T * place, T value){sum} HONE_FUNCTION T HONE_FOR_TYPE(min, T)(    \
        T * place, T value){minimum} HONE_FUNCTION T                                                         \
    HONE_FOR_TYPE(max, T)(T * place, T value){maximum} HONE_FUNCTION T                                       \
    HONE_FOR_TYPE(cas, T)(T * place, T expected, T value) {                                                  \
        union hone_##T##_word old = {expected}, wanted = {value};                                            \
        hone_swap_word((Word *)place, old.bits, wanted.bits);                                                \
        return old.number;                                                                                   \
    }

#define HONE_INTEGER_ATOMICS(T, Word)                                                                        \
    HONE_ATOMICS(T, Word, return (T)hone_add_to_word((Word *)place, (Word)value);                            \
                 , HONE_NATIVE_OR_LOOP(atomicMin(place, value), HONE_LOOP(T, Word, HONE_SMALLER)),           \
                 HONE_NATIVE_OR_LOOP(atomicMax(place, value), HONE_LOOP(T, Word, HONE_LARGER)))

#define HONE_FLOATING_ATOMICS(T, Word)                                                                       \
    HONE_ATOMICS(T, Word,                                                                                    \
                 HONE_NATIVE_OR_LOOP(atomicAdd(place, value), HONE_LOOP(T, Word, old.number + value)),       \
                 HONE_LOOP(T, Word, HONE_SMALLER), HONE_LOOP(T, Word, HONE_LARGER))

HONE_INTEGER_ATOMICS(int, unsigned)
HONE_INTEGER_ATOMICS(unsigned, unsigned)
HONE_INTEGER_ATOMICS(i64, unsigned long long)
HONE_FLOATING_ATOMICS(float, unsigned)
HONE_FLOATING_ATOMICS(double, unsigned long long)

#undef hone_atomic_max
#define hone_atomic_add(place, value) HONE_CHOSEN(add, place)(place, value)
#define hone_atomic_min(place, value) HONE_CHOSEN(min, place)(place, value)
#define hone_atomic_max(place, value) HONE_CHOSEN(max, place)(place, value)
#define hone_atomic_cas(place, expected, value) HONE_CHOSEN(cas, place)(place, expected, value)
