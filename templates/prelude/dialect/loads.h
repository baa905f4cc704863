/* Loads and stores with a hint for the caches, which changes no result. */
#pragma once

#include <type_traits>

#define HONE_HINTED_LOAD(name)                                                                               \
    template <typename T> HONE_INLINE T name(const T *place) {                                               \
        return *place;                                                                                       \
    }

#define HONE_HINTED_STORE(name)                                                                              \
    template <typename T> HONE_INLINE void name(T *place, std::common_type_t<T> value) {                     \
        *place = value;                                                                                      \
    }

HONE_HINTED_LOAD(__ldg)
HONE_HINTED_LOAD(__ldca)
HONE_HINTED_LOAD(__ldcg)
HONE_HINTED_LOAD(__ldcs)
HONE_HINTED_LOAD(__ldcv)
HONE_HINTED_LOAD(__ldlu)
HONE_HINTED_STORE(__stcg)
HONE_HINTED_STORE(__stcs)
HONE_HINTED_STORE(__stwb)
HONE_HINTED_STORE(__stwt)

#if HONE_ON_HOST
HONE_HINTED_LOAD(__builtin_nontemporal_load)

template <typename T> HONE_INLINE void __builtin_nontemporal_store(std::common_type_t<T> value, T *place) {
    *place = value;
}
#endif
