/* The language that HIP and CUDA share, for compilers that have no vendor's headers. What cannot be given
 * faithfully is left out, so that a kernel which uses it does not compile. */
#pragma once

#if HONE_ON_HOST
#include "host.h"
#else
#include "amd.h"
#endif

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As a template, it gives way to a source's own function of the same name and parameters. */
#define HONE_BUILT_IN template <int = 0> HONE_INLINE

#define HONE_DEFINE(signature, ...)                                                                          \
    HONE_BUILT_IN signature {                                                                                \
        return __VA_ARGS__;                                                                                  \
    }

template <typename To, typename From> HONE_INLINE To hone_reinterpret(From from) {
    static_assert(sizeof(To) == sizeof(From), "the sizes must be equal");
    const union {
        From from;
        To to;
    } both = {from};
    return both.to;
}

template <size_t bytes> struct hone_word;
template <> struct hone_word<1> { typedef uint8_t type; };
template <> struct hone_word<2> { typedef uint16_t type; };
template <> struct hone_word<4> { typedef uint32_t type; };
template <> struct hone_word<8> { typedef uint64_t type; };
template <typename T> using hone_bits = typename hone_word<sizeof(T)>::type;

#include "atomics.h"
#include "barriers.h"
#include "conversions.h"
#include "floats.h"
#include "integers.h"
#include "loads.h"
#include "refused.h"
#include "runtime_names.h"
#include "vector_operators.h"
#include "waves.h"
