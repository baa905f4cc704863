/* A block's barriers, and the fences. */
#pragma once

#define __syncthreads() hone_plain_barrier(HONE_HERE)
#define __syncthreads_count(vote) hone_barrier((vote), HONE_HERE)
#define __syncthreads_or(vote) ((int)(hone_barrier((vote), HONE_HERE) != 0))
#define __syncthreads_and(vote) ((int)(hone_barrier(!(vote), HONE_HERE) == 0))

HONE_BUILT_IN void __threadfence_block() {
    hone_fence("workgroup");
}

HONE_BUILT_IN void __threadfence() {
    hone_fence("agent");
}

HONE_BUILT_IN void __threadfence_system() {
    hone_fence("");
}

HONE_BUILT_IN void __trap() {
    hone_trap();
}

/* hone starts no launch before the one ahead of it has ended. */
HONE_DEFINE(void cudaGridDependencySynchronize(), (void)0)
HONE_DEFINE(void cudaTriggerProgrammaticLaunchCompletion(), (void)0)
