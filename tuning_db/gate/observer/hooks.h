/* What a twin calls; the program exports these. The compiler places the calls of -fsanitize=thread,bounds and
 * -fsanitize-coverage=trace-pc, and templates/prelude/observed.h declares the same hone_observed functions.
 */
#ifndef HONE_HOOKS_H
#define HONE_HOOKS_H

#include <stddef.h>
#include <stdint.h>

int hone_observed_thread(void);
long long hone_observed_block(void);
long long hone_observed_blocks(void);
void *hone_observed_shared(size_t bytes, int site, const char *name);
void hone_observed_barrier(int site);
uint64_t hone_observed_exchange(uint64_t value, int lane, int site);
uint64_t hone_observed_ballot(int vote, int site);
int hone_observed_arrive(unsigned *counter, unsigned arrivals);
void hone_observed_atomic_max(long long *number, long long other);
void hone_observed_load_pack(void *to, const void *from);
void hone_observed_store_pack(void *to, const void *from);
void *hone_observed_memmove(void *to, const void *from, size_t bytes);
void *hone_observed_memset(void *to, int value, size_t bytes);

/* For a source; templates/prelude/dialect/host.h declares these. */
struct observed_index {
    unsigned x, y, z;
};

struct observed_index hone_observed_thread_index(void);
struct observed_index hone_observed_block_index(void);
struct observed_index hone_observed_block_size(void);
struct observed_index hone_observed_grid_size(void);
int hone_observed_counting_barrier(int vote, const char *file, int site);
uint64_t hone_observed_meet(int kind, uint64_t mask, uint64_t value, int lane, const char *file, int site);
void hone_observed_grid_barrier(const char *file, int site);
void hone_observed_return(void);
void hone_observed_failed_assertion(const char *condition);

#define CALLER __builtin_return_address(0)

#endif
