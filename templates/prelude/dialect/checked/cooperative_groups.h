/* Only `hone check` offers this folder. It adds the group of a whole grid, which no family's launch could
 * have. */
#pragma once

#include "../groups.h"

extern "C" void hone_observed_grid_barrier(const char *file, int site);

namespace cooperative_groups {

struct grid_group {
    static HONE_MEMBER bool is_valid() {
        return true;
    }
    static HONE_MEMBER dim3 dim_blocks() {
        return hone_grid_size();
    }
    static HONE_MEMBER dim3 group_dim() {
        return hone_grid_size();
    }
    static HONE_MEMBER dim3 block_index() {
        return hone_block_index();
    }
    static HONE_MEMBER unsigned long long num_blocks() {
        const dim3 grid = hone_grid_size();
        return 1ull * grid.x * grid.y * grid.z;
    }
    static HONE_MEMBER unsigned long long block_rank() {
        const dim3 grid = hone_grid_size(), block = hone_block_index();
        return block.x + grid.x * (block.y + 1ull * grid.y * block.z);
    }
    static HONE_MEMBER unsigned long long num_threads() {
        return num_blocks() * thread_block().size();
    }
    static HONE_MEMBER unsigned long long size() {
        return num_threads();
    }
    static HONE_MEMBER unsigned long long thread_rank() {
        return block_rank() * thread_block().size() + thread_block().thread_rank();
    }
    static HONE_MEMBER void sync(hone_place place = hone_place()) {
        hone_observed_grid_barrier(place.file, place.site);
    }
};

HONE_INLINE grid_group this_grid() {
    return {};
}

} // namespace cooperative_groups
