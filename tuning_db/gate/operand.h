/* One operand of a trial: its place on the device between guard zones, and its copies on the host.
 *
 * A batch repeats a few kinds of item and ends with one of its own kind. So the host holds only those,
 * however large the batch, and the device makes the rest by copying. A long vector is folded in the same way:
 * judge.h describes that. The device may also have the same elements much further apart than the host. */
#ifndef HONE_OPERAND_H
#define HONE_OPERAND_H

#include "arena.h"
#include "handle.h"
#include "placement.h"

enum { GUARD_BYTES = 4096 };

struct operand_layout {
    const struct region *on_host, *on_device;
    size_t repeats;
    struct live_items live;
    unsigned shift; /* it starts so many of its words past a boundary of 16 bytes */
    bool is_indirect, is_tight, is_sparse;
    size_t alignment; /* unless this is 0, it starts at a multiple of it, and with a shift at an odd one */
};

struct operand {
    struct pack_argument declared;
    size_t position; /* among the arguments */
    size_t items, kinds;
    unsigned char poison;
    bool shows_writes; /* an output that can be told from its poison, whatever it should hold */

    /* On the host, in bytes. A slot is an item with the padding and gap that follow it; the last has neither.
     */
    size_t column, leading, columns, slot;
    struct region region; /* on the device */
    size_t lead_guard, data, tail_guard;
    size_t period, folded; /* what a folded item repeats, and how much longer that makes it on the device */

    bool is_indirect;
    bool is_scattered; /* unlike on the host, so that only its elements are moved, and no padding */
    bool is_sparse;    /* in a mapping of its own, where a folded item's repetitions are left as zeros */
    bool is_tight;     /* has an allocation of its own, and ends where that does */
    unsigned char *allocation, *pointers; /* on the device */
    unsigned char *spare;                 /* there too, or NULL: a copy of the allocation before a call */
    bool is_spare_filled;

    unsigned char *before, *accepted; /* a slot per kind: the input, and an output that passed */
    unsigned char *window;            /* slots downloaded for inspection */
    size_t window_items;
};

/* Works out the sizes, and allocates nothing. */
void operand_lay_out(struct operand *operand, const struct operand_layout *layout);
size_t operand_device_bytes(const struct operand *operand);

hone_status operand_allocate(struct operand *operand, struct arena *arena, size_t window_items);

/* What a spare copy would take, or 0 if restoring the operand uploads too little for one to pay. */
size_t operand_spare_bytes(const struct operand *operand);
void operand_release(struct operand *operand, hone_handle handle);

/* A slot of `before`, `accepted` or `window`. An operand of one item serves every item of the batch. */
unsigned char *operand_slot(const struct operand *operand, unsigned char *slots, size_t index);

/* What the routine is passed. */
void *operand_argument(const struct operand *operand);

/* Of an indirect operand. */
struct region operand_pointer_region(const struct operand *operand);

/* Puts the input and the guard zones on the device. */
hone_status operand_restore(struct operand *operand, hone_handle handle);

hone_status operand_download(struct operand *operand, hone_handle handle, size_t first, size_t count);

/* Whether the repetitions in a folded item, which is in the window, are still alike. Of many it reads a
 * sample. */
hone_status operand_check_repetitions(const struct operand *operand, hone_handle handle, size_t item,
                                      bool *alike);

/* Sets *damage to the part that a run changed, of the guard zones and the array of pointers, or to NULL. */
hone_status operand_check_surroundings(const struct operand *operand, hone_handle handle,
                                       const char **damage);

bool operand_padding_is_intact(const struct operand *operand, const unsigned char *slot);

#endif
