/* The vendor's runtime, CUDA's or HIP's, on its default stream. A failure ends the program. */
#ifndef HONE_GPU_H
#define HONE_GPU_H

#include <stddef.h>

/* Returns the card's name. */
const char *gpu_open(int ordinal, size_t flush_bytes);

/* The memory lasts until gpu_free_all. */
void *gpu_allocate(size_t bytes);
void gpu_free_all(void);

/* These two do not wait. */
void gpu_fill(void *device, int byte, size_t bytes);
void gpu_copy(void *to, const void *from, size_t bytes);

void gpu_upload(void *device, const void *host, size_t bytes);
void gpu_download(void *host, const void *device, size_t offset, size_t bytes);

/* New device memory that holds copies of a pattern on the host. */
void *gpu_repeated(size_t bytes, const void *pattern, size_t pattern_bytes);

/* A new array on the device of pointers to items that lie side by side. */
void *gpu_pointers(void *items, size_t item_bytes, size_t count);

/* Around one call; the second returns microseconds. */
void gpu_flush_and_start_timer(void);
double gpu_stop_timer(void);

#endif
