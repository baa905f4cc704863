/* Device memory that one trial after another reuses: mapping a gigabyte takes longer than timing a kernel. */
#ifndef HONE_ARENA_H
#define HONE_ARENA_H

#include <hone.h>
#include <stdbool.h>

enum { ARENA_ALIGNMENT = 256 };

struct arena {
    hone_handle handle;
    unsigned char *memory;
    size_t bytes, used;
    /* On the host, each piece has addresses far from the others', so that no stray index leads into one. */
    unsigned char *far_memory;
    size_t far_pieces;
    bool is_far;
};

/* Takes back everything that was handed out, and makes room for `bytes` while holding at most `limit`. */
hone_status arena_reset(struct arena *arena, size_t bytes, size_t limit);

/* What a piece of this size takes of the room. */
size_t arena_footprint(size_t bytes);

/* Of 0 bytes, the piece is NULL. */
hone_status arena_take(struct arena *arena, unsigned char **piece, size_t bytes);

void arena_release(struct arena *arena);

#endif
