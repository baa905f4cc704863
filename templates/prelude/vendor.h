/* Comes before a kernel that was written for the vendor's compiler, and tells what its parameters are. A kind
 * is 4 times a number's bytes, plus 2 for floating point and 1 for a pointer. */
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <type_traits>

template <typename T> struct hone_kind {
    static constexpr int hone_value = 4 * sizeof(T) + (std::is_floating_point<T>::value ? 2 : 0);
};

/* A pointer to void, or to a vector or a structure, may stand for any operand: that is kind 1. */
template <typename T> struct hone_kind<T *> {
    typedef typename std::conditional<std::is_arithmetic<T>::value, T, char>::type number;
    static constexpr int hone_value = 1 + (std::is_arithmetic<T>::value ? hone_kind<number>::hone_value : 0);
};

template <typename F> struct hone_parameters;

template <typename... P> struct hone_parameters<void (*)(P...)> {
    static constexpr int hone_count = sizeof...(P);

    static constexpr bool hone_is(int position, int kind) {
        const int kinds[] = {0, hone_kind<P>::hone_value...};
        return position > hone_count || kinds[position] == kind || (kinds[position] == 1 && kind % 2 == 1);
    }
};
