/* Cooperative groups within a block. There is no group of a grid or a cluster, since no block may wait for
 * another, and no tile wider than a wave. */
#pragma once

#include "dialect.h"

#define HONE_CALLER hone_place place = hone_place()

namespace cooperative_groups {

/* Some lanes of a wave or, with no mask, the block. */
class thread_group {
  protected:
    hone_mask lanes;

    static HONE_MEMBER unsigned rank_in_block() {
        const uint3 thread = hone_thread_index();
        const dim3 size = hone_block_size();
        return thread.x + size.x * (thread.y + size.y * thread.z);
    }

  public:
    HONE_MEMBER explicit thread_group(hone_mask lanes) : lanes(lanes) {
    }
    HONE_MEMBER hone_mask hone_lanes() const {
        return lanes;
    }
    HONE_MEMBER unsigned size() const {
        const dim3 block = hone_block_size();
        return lanes ? __popcll(lanes) : block.x * block.y * block.z;
    }
    HONE_MEMBER unsigned num_threads() const {
        return size();
    }
    HONE_MEMBER unsigned thread_rank() const {
        return lanes ? __popcll(lanes & ((1ull << hone_lane()) - 1)) : rank_in_block();
    }
    HONE_MEMBER void sync(HONE_CALLER) const {
        lanes ? __syncwarp(lanes, place) : hone_plain_barrier(place);
    }
};

struct thread_block : thread_group {
    HONE_MEMBER thread_block() : thread_group(0) {
    }
    static HONE_MEMBER dim3 group_index() {
        return hone_block_index();
    }
    static HONE_MEMBER dim3 thread_index() {
        return hone_thread_index();
    }
    static HONE_MEMBER dim3 group_dim() {
        return hone_block_size();
    }
    static HONE_MEMBER dim3 dim_threads() {
        return hone_block_size();
    }
};

/* What tiles and coalesced groups share. Group::lane_of gives the lane that has a rank. */
template <typename Group> class hone_lane_group : public thread_group {
    HONE_MEMBER const Group &self() const {
        return static_cast<const Group &>(*this);
    }

  public:
    using thread_group::thread_group;

    template <typename T> HONE_MEMBER T shfl(T value, unsigned rank, HONE_CALLER) const {
        const int lane = self().lane_of(rank % self().size());
        if constexpr (sizeof(T) <= 2) {
            return hone_shuffle(lanes, value, lane, place);
        } else {
            struct Words {
                unsigned at[sizeof(T) / 4];
            } words = hone_reinterpret<Words>(value);
            for (unsigned i = 0; i < sizeof(T) / 4; i++)
                words.at[i] = hone_shuffle(lanes, words.at[i], lane, place);
            return hone_reinterpret<T>(words);
        }
    }
    template <typename T> HONE_MEMBER T shfl_up(T value, unsigned distance, HONE_CALLER) const {
        const unsigned rank = self().thread_rank();
        return shfl(value, distance <= rank ? rank - distance : rank, place);
    }
    template <typename T> HONE_MEMBER T shfl_down(T value, unsigned distance, HONE_CALLER) const {
        const unsigned rank = self().thread_rank();
        return shfl(value, distance < self().size() - rank ? rank + distance : rank, place);
    }
    HONE_MEMBER int any(int vote, HONE_CALLER) const {
        return __any_sync(lanes, vote, place);
    }
    HONE_MEMBER int all(int vote, HONE_CALLER) const {
        return !any(!vote, place);
    }
    HONE_MEMBER hone_mask ballot(int vote, HONE_CALLER) const {
        return self().by_rank(__ballot_sync(lanes, vote, place));
    }
    template <typename T> HONE_MEMBER hone_mask match_any(T value, HONE_CALLER) const {
        return self().by_rank(__match_any_sync(lanes, value, place));
    }
    template <typename T> HONE_MEMBER hone_mask match_all(T value, int &are_alike, HONE_CALLER) const {
        return self().by_rank(__match_all_sync(lanes, value, &are_alike, place));
    }
};

HONE_INLINE hone_mask hone_tile_mask(unsigned width) {
    return (hone_mask)(~0ull >> (64 - width) << (hone_lane() & -width));
}

template <unsigned width, typename Parent = void>
class thread_block_tile : public hone_lane_group<thread_block_tile<width, Parent>> {
    static_assert(width > 0 && width <= HONE_WAVE && (width & (width - 1)) == 0,
                  "a tile's size must be a power of two, and at most the wave's");
    unsigned position, count;

  public:
    HONE_MEMBER thread_block_tile(unsigned position, unsigned count)
        : hone_lane_group<thread_block_tile>(hone_tile_mask(width)), position(position), count(count) {
    }
    template <typename Other>
    HONE_MEMBER thread_block_tile(const thread_block_tile<width, Other> &tile)
        : thread_block_tile(tile.meta_group_rank(), tile.meta_group_size()) {
    }
    static HONE_MEMBER constexpr unsigned size() {
        return width;
    }
    static HONE_MEMBER constexpr unsigned num_threads() {
        return width;
    }
    static HONE_MEMBER unsigned thread_rank() {
        return hone_lane() % width;
    }
    static HONE_MEMBER int lane_of(unsigned rank) {
        return (hone_lane() & -width) + rank;
    }
    static HONE_MEMBER hone_mask by_rank(hone_mask votes) {
        return votes >> lane_of(0);
    }
    HONE_MEMBER unsigned meta_group_rank() const {
        return position;
    }
    HONE_MEMBER unsigned meta_group_size() const {
        return count;
    }
    template <typename T> HONE_MEMBER T shfl_xor(T value, unsigned flipped, HONE_CALLER) const {
        return this->shfl(value, thread_rank() ^ flipped, place);
    }
};

struct coalesced_group : hone_lane_group<coalesced_group> {
    using hone_lane_group::hone_lane_group;

    HONE_MEMBER int lane_of(unsigned rank) const {
        hone_mask left = lanes;
        for (; rank > 0; rank--)
            left &= left - 1;
        return __builtin_ctzll(left);
    }
    HONE_MEMBER hone_mask by_rank(hone_mask votes) const {
        hone_mask packed = 0, bit = 1;
        for (hone_mask left = lanes; left; left &= left - 1, bit <<= 1)
            packed |= votes & left & -left ? bit : 0;
        return packed;
    }
};

HONE_INLINE thread_block this_thread_block() {
    return {};
}

HONE_INLINE thread_block_tile<1> this_thread() {
    return {0, 1};
}

HONE_INLINE coalesced_group coalesced_threads(HONE_CALLER) {
    return coalesced_group(__activemask(place));
}

template <unsigned width, typename Parent>
HONE_INLINE thread_block_tile<width, Parent> tiled_partition(const Parent &parent) {
    static_assert(!std::is_same_v<Parent, coalesced_group>, "only a block or a tile has tiles");
    return {parent.thread_rank() / width, (parent.size() + width - 1) / width};
}

HONE_INLINE thread_group tiled_partition(const thread_group &, unsigned width) {
    if (width > HONE_WAVE)
        hone_trap();
    return thread_group(hone_tile_mask(width));
}

void tiled_partition(const coalesced_group &, unsigned) = delete;

template <typename Group> HONE_INLINE void sync(const Group &group, HONE_CALLER) {
    group.sync(place);
}

#define HONE_COMBINER(name, ...)                                                                             \
    template <typename T> struct name {                                                                      \
        HONE_MEMBER T operator()(T a, T b) const {                                                           \
            return __VA_ARGS__;                                                                              \
        }                                                                                                    \
    };

HONE_COMBINER(plus, a + b)
HONE_COMBINER(less, b < a ? b : a)
HONE_COMBINER(greater, a < b ? b : a)
HONE_COMBINER(bit_and, (a & b))
HONE_COMBINER(bit_or, a | b)
HONE_COMBINER(bit_xor, a ^ b)

template <typename Group, typename T, typename Combine = plus<T>>
HONE_INLINE T inclusive_scan(const Group &group, T value, Combine combine = {}, HONE_CALLER) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        const T before = group.shfl_up(value, distance, place);
        value = distance <= group.thread_rank() ? (T)combine(value, before) : value;
    }
    return value;
}

template <typename Group, typename T, typename Combine = plus<T>>
HONE_INLINE T exclusive_scan(const Group &group, T value, Combine combine = {}, HONE_CALLER) {
    const T before = group.shfl_up(inclusive_scan(group, value, combine, place), 1, place);
    return group.thread_rank() ? before : T{};
}

template <unsigned width, typename Parent, typename T, typename Combine>
HONE_INLINE T reduce(const thread_block_tile<width, Parent> &tile, T value, Combine combine, HONE_CALLER) {
    for (unsigned flipped = width / 2; flipped > 0; flipped /= 2)
        value = combine(value, tile.shfl_xor(value, flipped, place));
    return value;
}

template <typename T, typename Combine>
HONE_INLINE T reduce(const coalesced_group &group, T value, Combine combine, HONE_CALLER) {
    return group.shfl(inclusive_scan(group, value, combine, place), group.size() - 1, place);
}

} // namespace cooperative_groups
