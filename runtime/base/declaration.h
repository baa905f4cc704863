/* What a family declares of its arguments, in one type. Every call is checked, traced and inspected by this.
 */
#ifndef HONE_DECLARATION_H
#define HONE_DECLARATION_H

#include "pack.h"

/* The families in templates/, by routine and type, as the build has found them. The variants have no code:
 * each stands for all of its family's in the packs that have no plans. */
extern const struct pack built_in_pack;

struct declaration {
    const struct pack *pack;
    const struct pack_family *family;
    const struct family_interface *interface;

    /* One for each argument. */
    const struct pack_argument *arguments;
    const struct argument_recipe *recipes;
    const struct argument_interface *interfaces;
    uint32_t count, given; /* all, and those that are not derived */

    /* A bit for each argument of that kind. Kernels take only the first four bytes of a narrow one. */
    uint64_t choices, sizes, operands, by_pointer_mode, optional, narrow;
};

#define FOR_EACH_BIT(position, mask)                                                                         \
    for (uint64_t rest = (mask), position; rest && ((position) = (uint64_t)__builtin_ctzll(rest), 1);        \
         rest &= rest - 1)

/* The pack must have recipes. */
struct declaration declaration_of(const struct pack *pack, const struct pack_family *family);

/* NULL if there is none. */
const struct pack_family *built_in_family(const char *routine, const char *type);

/* PACK_NONE if the family has no such argument. */
int32_t declaration_position(const struct pack *pack, const struct pack_family *family, const char *name);

/* The size that counts the items, or PACK_NONE. */
int32_t declaration_batch(const struct declaration *declared);

/* As the public functions call it. */
static inline const char *declaration_name(const struct declaration *declared, size_t position) {
    const char *public_name = declared->interfaces[position].name;
    return *public_name ? public_name : declared->arguments[position].name;
}

static inline int64_t extent_at(const union argument *arguments, int32_t position, int64_t otherwise) {
    return position == PACK_NONE ? otherwise : arguments[position].scalar;
}

static inline int64_t rows_of(const struct pack_argument *operand, const union argument *arguments) {
    return extent_at(arguments, operand->rows, operand->fixed_rows ? operand->fixed_rows : 1);
}

/* A bit for each operand, but for the optional ones that the call leaves out. */
static inline uint64_t declaration_present(const struct declaration *declared,
                                           const union argument *arguments) {
    uint64_t present = declared->operands;
    FOR_EACH_BIT (i, declared->optional)
        present ^= (uint64_t)(arguments[declared->interfaces[i].presence - 1].scalar == 0) << i;
    return present;
}

/* In bytes, of an operand that asks for more than its numbers' own; otherwise 0. */
static inline int64_t declaration_alignment(const struct declaration *declared, size_t position) {
    const int64_t alignment = declared->recipes[position].multiple;
    return alignment > declared->arguments[position].alignment ? alignment : 0;
}

int64_t declaration_element_bytes(const struct declaration *declared, size_t position,
                                  const union argument *arguments);

/* Sets the derived arguments. Returns one that would be negative or too large, or PACK_NONE. */
int32_t declaration_derive(const struct declaration *declared, union argument *arguments);

/* Whether a call with these sizes and derived extents needs a kernel. */
bool declaration_has_work(const struct declaration *declared, const union argument *arguments);

#endif
