/* HIP's arithmetic on vectors, element by element. A number stands for a vector of its copies. CUDA has none,
 * so its sources often bring their own, which are preferred to these. */
#pragma once

#include <type_traits>

template <typename T> constexpr int hone_length = 0;

#define HONE_LENGTHS(name)                                                                                   \
    template <> inline constexpr int hone_length<name##1> = 1;                                               \
    template <> inline constexpr int hone_length<name##2> = 2;                                               \
    template <> inline constexpr int hone_length<name##3> = 3;                                               \
    template <> inline constexpr int hone_length<name##4> = 4;
#define HONE_INTEGER_LENGTHS(name) HONE_LENGTHS(name) HONE_LENGTHS(u##name)
HONE_INTEGER_LENGTHS(char)
HONE_INTEGER_LENGTHS(short)
HONE_INTEGER_LENGTHS(int)
HONE_INTEGER_LENGTHS(long)
HONE_INTEGER_LENGTHS(longlong)
HONE_LENGTHS(float)
HONE_LENGTHS(double)

/* The vector type among two operands; there is none for any other pair. */
template <typename A, typename B>
using hone_vector_of =
    std::enable_if_t<(hone_length<A> > 0 && (std::is_same_v<A, B> || std::is_arithmetic_v<B>)) ||
                         (hone_length<B> > 0 && std::is_arithmetic_v<A>),
                     std::conditional_t<(hone_length<A> > 0), A, B>>;

template <typename V, int i, typename T> HONE_INLINE decltype(V::x) hone_element(const T &operand) {
    if constexpr (hone_length<T> == 0)
        return operand;
    else if constexpr (i == 0 || i >= hone_length<T>)
        return operand.x;
    else if constexpr (i == 1)
        return operand.y;
    else if constexpr (i == 2)
        return operand.z;
    else
        return operand.w;
}

#define HONE_AT(i, op) (hone_element<V, i>(a) op hone_element<V, i>(b))

#define HONE_VECTOR_OPERATOR(op)                                                                             \
    template <typename A, typename B, typename V = hone_vector_of<A, B>>                                     \
    HONE_INLINE V operator op(const A &a, const B &b) {                                                      \
        V result;                                                                                            \
        result.x = HONE_AT(0, op);                                                                           \
        if constexpr (hone_length < V >> 1)                                                                  \
            result.y = HONE_AT(1, op);                                                                       \
        if constexpr (hone_length < V >> 2)                                                                  \
            result.z = HONE_AT(2, op);                                                                       \
        if constexpr (hone_length < V >> 3)                                                                  \
            result.w = HONE_AT(3, op);                                                                       \
        return result;                                                                                       \
    }                                                                                                        \
    template <typename A, typename B, std::enable_if_t<std::is_same_v<A, hone_vector_of<A, B>>, int> = 0>    \
    HONE_INLINE A &operator op##=(A &a, const B &b) {                                                        \
        return a = a op b;                                                                                   \
    }

HONE_VECTOR_OPERATOR(+)
HONE_VECTOR_OPERATOR(-)
HONE_VECTOR_OPERATOR(*)
HONE_VECTOR_OPERATOR(/)
HONE_VECTOR_OPERATOR(%)
HONE_VECTOR_OPERATOR(&)
HONE_VECTOR_OPERATOR(|)
HONE_VECTOR_OPERATOR(^)
HONE_VECTOR_OPERATOR(<<)
HONE_VECTOR_OPERATOR(>>)

template <typename A, typename V = hone_vector_of<A, A>> HONE_INLINE V operator-(const A &a) {
    return a * -1;
}

template <typename A, typename B, typename V = hone_vector_of<A, B>>
HONE_INLINE bool operator==(const A &a, const B &b) {
    return HONE_AT(0, ==) && HONE_AT(1, ==) && HONE_AT(2, ==) && HONE_AT(3, ==);
}

template <typename A, typename B, typename V = hone_vector_of<A, B>>
HONE_INLINE bool operator!=(const A &a, const B &b) {
    return !(a == b);
}
