/* No block may wait for another, so a kernel that reaches the group of its grid does not compile. */
#pragma once

#include "groups.h"

namespace cooperative_groups {

#define HONE_REFUSED_GRID HONE_REFUSED("the group of a grid")

struct grid_group {
    HONE_REFUSED_GRID void sync() const;
    HONE_REFUSED_GRID unsigned long long size() const;
    HONE_REFUSED_GRID unsigned long long num_threads() const;
    HONE_REFUSED_GRID unsigned long long thread_rank() const;
};

HONE_REFUSED_GRID grid_group this_grid();
HONE_REFUSED_GRID void sync(const grid_group &);

} // namespace cooperative_groups
