/* Shuffles, votes and reductions among the lanes of a wave.
 *
 * On NVIDIA's GPUs an operation waits for the lanes of its mask, and HIP's forms have the full one. On AMD's
 * it takes the lanes that are active, whatever the mask, which only picks among the votes. */
#pragma once

constexpr int warpSize = HONE_WAVE;

#if defined __HIP__ || HONE_WAVE == 64
#define HONE_MASKS_WAIT 0
typedef unsigned long long hone_mask;
#else
#define HONE_MASKS_WAIT 1
typedef unsigned hone_mask;
#endif

constexpr hone_mask HONE_ALL_LANES = ~hone_mask(0);

HONE_INLINE uint64_t hone_awaited(hone_mask mask) {
    return HONE_MASKS_WAIT ? mask : HONE_CONVERGED_LANES;
}

HONE_BUILT_IN unsigned __lane_id() {
    return hone_lane();
}

HONE_BUILT_IN void __syncwarp(hone_mask mask = HONE_ALL_LANES, hone_place place = hone_place()) {
    hone_meet(HONE_SYNC, hone_awaited(mask), 0, 0, place);
}

template <typename T> HONE_INLINE T hone_shuffle(hone_mask mask, T value, int lane, hone_place place) {
    const uint64_t bits = hone_reinterpret<hone_bits<T>>(value);
    return hone_reinterpret<T>((hone_bits<T>)hone_meet(HONE_SHUFFLE, hone_awaited(mask), bits, lane, place));
}

/* The lane that each kind of shuffle reads. A wave is cut into segments of `width` lanes. */
HONE_INLINE int hone_lane_at(int own, unsigned position, int width) {
    return (own & -width) | (position & (width - 1));
}

HONE_INLINE int hone_lane_below(int own, unsigned distance, int width) {
    return distance > (unsigned)(own & (width - 1)) ? own : own - distance;
}

HONE_INLINE int hone_lane_above(int own, unsigned distance, int width) {
    return distance >= (unsigned)(width - (own & (width - 1))) ? own : own + distance;
}

HONE_INLINE int hone_lane_across(int own, unsigned flipped, int width) {
    return (int)(own ^ flipped) >= (own & -width) + width ? own : own ^ flipped;
}

/* NVIDIA's instruction has five bits for its operand. */
#define HONE_SHUFFLES(name, lane_of)                                                                         \
    template <typename T>                                                                                    \
    HONE_INLINE T name##_sync(hone_mask mask, T value, unsigned operand, int width = warpSize,               \
                              hone_place place = hone_place()) {                                             \
        const int lane = HONE_MASKS_WAIT ? lane_of(hone_lane(), operand % 32, width < 32 ? width : 32)       \
                                         : lane_of(hone_lane(), operand, width);                             \
        return hone_shuffle(mask, value, lane, place);                                                       \
    }                                                                                                        \
    template <typename T>                                                                                    \
    HONE_INLINE T name(T value, unsigned operand, int width = warpSize, hone_place place = hone_place()) {   \
        return name##_sync(HONE_ALL_LANES, value, operand, width, place);                                    \
    }

HONE_SHUFFLES(__shfl, hone_lane_at)
HONE_SHUFFLES(__shfl_up, hone_lane_below)
HONE_SHUFFLES(__shfl_down, hone_lane_above)
HONE_SHUFFLES(__shfl_xor, hone_lane_across)

HONE_BUILT_IN hone_mask __ballot_sync(hone_mask mask, int vote, hone_place place = hone_place()) {
    return hone_meet(HONE_VOTE, hone_awaited(mask), vote != 0, 0, place) & mask;
}

HONE_BUILT_IN int __any_sync(hone_mask mask, int vote, hone_place place = hone_place()) {
    return __ballot_sync(mask, vote, place) != 0;
}

/* To HIP, a lane of the mask that is not active has voted against. */
HONE_BUILT_IN int __all_sync(hone_mask mask, int vote, hone_place place = hone_place()) {
    return HONE_MASKS_WAIT ? !__any_sync(mask, !vote, place)
                           : __ballot_sync(mask, vote, place) == (mask & ~0ull >> (64 - HONE_WAVE));
}

HONE_BUILT_IN int __uni_sync(hone_mask mask, int vote, hone_place place = hone_place()) {
    return !__any_sync(mask, !vote, place) | !__any_sync(mask, vote, place);
}

HONE_BUILT_IN unsigned long long __ballot(int vote, hone_place place = hone_place()) {
    return __ballot_sync(HONE_ALL_LANES, vote, place);
}

HONE_BUILT_IN int __any(int vote, hone_place place = hone_place()) {
    return __any_sync(HONE_ALL_LANES, vote, place);
}

HONE_BUILT_IN int __all(int vote, hone_place place = hone_place()) {
    return !__any(!vote, place);
}

HONE_BUILT_IN hone_mask __activemask(hone_place place = hone_place()) {
    return hone_meet(HONE_VOTE, HONE_CONVERGED_LANES, 1, 0, place);
}

#define HONE_FOR_EACH_LANE(lane, mask, place)                                                                \
    for (uint64_t hone_left = __ballot_sync(mask, 1, place), lane;                                           \
         hone_left && (lane = __builtin_ctzll(hone_left), true); hone_left &= hone_left - 1)

template <typename T>
HONE_INLINE hone_mask __match_any_sync(hone_mask mask, T value, hone_place place = hone_place()) {
    const hone_bits<T> bits = hone_reinterpret<hone_bits<T>>(value);
    hone_mask alike = 0;
    HONE_FOR_EACH_LANE(lane, mask, place) {
        alike |= hone_mask(hone_shuffle(mask, bits, lane, place) == bits) << lane;
    }
    return alike;
}

template <typename T>
HONE_INLINE hone_mask __match_all_sync(hone_mask mask, T value, int *are_alike,
                                       hone_place place = hone_place()) {
    const hone_mask present = __ballot_sync(mask, 1, place), alike = __match_any_sync(mask, value, place);
    *are_alike = alike == present;
    return alike == present ? mask : 0;
}

template <typename T> HONE_INLINE hone_mask __match_any(T value, hone_place place = hone_place()) {
    return __match_any_sync(HONE_ALL_LANES, value, place);
}

template <typename T>
HONE_INLINE hone_mask __match_all(T value, int *are_alike, hone_place place = hone_place()) {
    return __match_all_sync(__ballot(1, place), value, are_alike, place);
}

#define HONE_REDUCTION(name, T, neutral, combined)                                                           \
    HONE_BUILT_IN T __reduce_##name##_sync(hone_mask mask, T value, hone_place place = hone_place()) {       \
        T total = neutral;                                                                                   \
        HONE_FOR_EACH_LANE(lane, mask, place) {                                                              \
            const T other = hone_shuffle(mask, value, lane, place);                                          \
            total = combined;                                                                                \
        }                                                                                                    \
        return total;                                                                                        \
    }

HONE_REDUCTION(add, int, 0, (unsigned)total + other)
HONE_REDUCTION(add, unsigned, 0, total + other)
HONE_REDUCTION(min, int, INT_MAX, other < total ? other : total)
HONE_REDUCTION(min, unsigned, UINT_MAX, other < total ? other : total)
HONE_REDUCTION(max, int, INT_MIN, other > total ? other : total)
HONE_REDUCTION(max, unsigned, 0, other > total ? other : total)
HONE_REDUCTION(and, unsigned, UINT_MAX, (total & other))
HONE_REDUCTION(or, unsigned, 0, total | other)
HONE_REDUCTION(xor, unsigned, 0, total ^ other)
