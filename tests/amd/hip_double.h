/* What a program that links with the HIP double can see of it, and tell it. */
#ifndef HONE_HIP_DOUBLE_H
#define HONE_HIP_DOUBLE_H

#include <stdbool.h>

struct hip_double {
    int allocations, frees, waits, launches;
    void *arguments[24]; /* of the last launch */

    void *captured_stream; /* while this is set, allocating and waiting fail as they do during a capture */
    unsigned long long capture_id;
    bool is_out_of_memory;
};

extern struct hip_double hip_double;

#endif
