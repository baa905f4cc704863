/* The HIP double stands in for libamdhip64 5, 6 or 7. Its memory is the host's and it runs no kernels, but it
 * holds every load and launch to the code object's metadata. hipGetErrorString says why it refused a call.
 * As in HIP, since version 7 an error stays until hipGetLastError takes it. On gfx9 it refuses pinned memory
 * to code whose atomics a real GPU would lose there.
 *
 *   HIP_DOUBLE_ARCHITECTURE   each device's gcnArchName, with commas between; without it there is no device
 *   HIP_DOUBLE_WAVE           their wave sizes, likewise
 *   HIP_DOUBLE_INTEGRATED     1 for each that reports sharing the host's memory, likewise
 *   HIP_DOUBLE_SHARED         the bytes of shared memory that a block may have, if not 64 KiB
 *   HIP_DOUBLE_SCRATCH        the bytes of scratch memory that every kernel reports
 *   HIP_DOUBLE_FULL           1 for GPUs that have no memory left for code
 *   HIP_DOUBLE_NARROW         1 to allow arguments of fewer than eight bytes
 *   HIP_DOUBLE_RECORD         a directory for KERNEL.hsaco, as it was loaded, and for `launches`
 *
 * A line of `launches` is KERNEL GRID_X,Y,Z BLOCK_X,Y,Z DYNAMIC_SHARED_BYTES STREAM ARGUMENTS_IN_HEX, and
 * then NAME=HEX for each variable of the kernel's module that the program has asked for.
 *
 * This is what a program that links with it can see of it, and tell it, while no other thread is in a call.
 */
#ifndef HONE_HIP_DOUBLE_H
#define HONE_HIP_DOUBLE_H

#include <stdbool.h>
#include <stdint.h>

enum { HIP_DOUBLE_MOST_DEVICES = 8, HIP_DOUBLE_MOST_ARGUMENTS = 32 };

struct hip_double_device {
    int loads, launches;
    char target[64], kernel[128]; /* of the last launch, from the metadata */
};

struct hip_double_fault {
    int at_call; /* the value of `calls`, counting the one that fails; 0 for none */
    int code;
    bool lasts; /* later calls of the same function fail too */

    const char *function; /* set when it strikes */
    int strikes;
};

struct hip_double {
    int calls, refusals; /* an injected failure is no refusal */
    int allocations, frees, waits, launches;
    int modules, events;                        /* that exist now */
    void *arguments[HIP_DOUBLE_MOST_ARGUMENTS]; /* of the last launch */
    struct hip_double_device devices[HIP_DOUBLE_MOST_DEVICES];

    void *captured_stream; /* while this is set, allocating and waiting fail as they do during a capture */
    unsigned long long capture_id;
    bool is_out_of_memory;
    bool refuses_unknown_addresses; /* as a kernel's pointers; otherwise they may be mere numbers */
    int64_t answer;                 /* unless 0, what a kernel writes wherever it is given pinned memory */
    struct hip_double_fault fault;
};

struct hip_double_thread {
    int device, capture_mode;
};

extern struct hip_double hip_double;
extern _Thread_local struct hip_double_thread hip_double_thread;
extern const int hip_double_version; /* 5, 6 or 7 */

#endif
