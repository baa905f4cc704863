/* Comes before a kernel that was written for the vendor's compiler, and tells what its parameters are. A kind
 * is 4 times a number's bytes, plus 2 for floating point and 1 for a pointer. It must compile as C++11, and
 * without the standard library. */
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

template <typename T> struct hone_number { static constexpr int hone_kind = 0; };

template <typename T> struct hone_number<const T> : hone_number<T> {};
template <typename T> struct hone_number<volatile T> : hone_number<T> {};
template <typename T> struct hone_number<const volatile T> : hone_number<T> {};

/* Not plain char, by which kernels address memory of any type. */
#define HONE_NUMBER(T, floating)                                                                             \
    template <> struct hone_number<T> { static constexpr int hone_kind = 4 * sizeof(T) + 2 * (floating); };
#define HONE_INTEGERS(T) HONE_NUMBER(signed T, 0) HONE_NUMBER(unsigned T, 0)
HONE_INTEGERS(char)
HONE_INTEGERS(short)
HONE_INTEGERS(int)
HONE_INTEGERS(long)
HONE_INTEGERS(long long)
HONE_NUMBER(bool, 0)
HONE_NUMBER(float, 1)
HONE_NUMBER(double, 1)
#undef HONE_INTEGERS
#undef HONE_NUMBER

/* An enum, or whatever else is no number, counts as an integer of its size. */
template <typename T> struct hone_type {
    static constexpr int hone_kind = hone_number<T>::hone_kind ? hone_number<T>::hone_kind : 4 * sizeof(T);
};

/* A pointer to what is no number, such as void, float4 or __half, may stand for any array: that is kind 1. */
template <typename T> struct hone_type<T *> {
    static constexpr int hone_kind = 1 + hone_number<T>::hone_kind;
};

/* A 2-byte floating-point number, kind 10, is a class such as __half or else its bits: kind 8 either way. */
constexpr bool hone_stands_for(int kind, int declared) {
    return kind == declared || (kind % 2 == 1 && declared % 2 == 1 && (kind == 1 || declared == 1)) ||
           (kind / 2 == 4 && declared == kind + 2);
}

/* The kind of array that may be copied into a variable; 0 if there is none. */
template <typename T> struct hone_variable : hone_type<T *> {};
template <typename T, decltype(sizeof 0) N> struct hone_variable<T[N]> : hone_variable<T> {};
template <typename T, decltype(sizeof 0) N> struct hone_variable<const T[N]> : hone_number<void> {};
template <typename T> struct hone_variable<const T> : hone_number<void> {};
template <typename T> struct hone_variable<T *> : hone_number<void> {};

template <typename F> struct hone_parameters;

/* A position past the last parameter passes, so that only their number is reported. */
template <> struct hone_parameters<void (*)()> {
    static constexpr int hone_count = 0;

    static constexpr bool hone_is(int, int) {
        return true;
    }

    static constexpr bool hone_is_struct(int, int, int) {
        return true;
    }
};

template <typename T, typename... P> struct hone_parameters<void (*)(T, P...)> {
    typedef hone_parameters<void (*)(P...)> hone_rest;
    static constexpr int hone_count = 1 + sizeof...(P);

    static constexpr bool hone_is(int position, int kind) {
        return position > 1 ? hone_rest::hone_is(position - 1, kind)
                            : hone_stands_for(hone_type<T>::hone_kind, kind);
    }

    static constexpr bool hone_is_struct(int position, int bytes, int alignment) {
        return position > 1 ? hone_rest::hone_is_struct(position - 1, bytes, alignment)
                            : (__is_class(T) || __is_union(T)) && (int)sizeof(T) == bytes &&
                                  (int)alignof(T) == alignment;
    }
};
