/* A pack holds code objects, the declarations of their families, and the rules that choose among them.
 *
 * Layout, little-endian: the header; the six arrays in the order of its counts; the recipes, if it has users'
 * families; then the code objects. All before those is the index. Text fields end in NUL. */
#ifndef HONE_PACK_H
#define HONE_PACK_H

#include "failure.h"

#include <stdbool.h>

/* Each format gives a meaning to fields that the one before leaves unset, so one reader serves them all. A
 * routine may only gain arguments at its end, and only with a new format. */
enum { PACK_OLDEST_VERSION = 1, PACK_VERSION = 5, PACK_MAX_ARGUMENTS = 32, PACK_NONE = -1 };

#define PACK_MAGIC "HONEPACK"

struct pack_header {
    char magic[8];
    uint64_t checksum; /* XXH3 of everything from PACK_SUMMED_FROM to the end of the index */
    uint32_t version;
    uint32_t families, arguments, variants, conditions, rules, tables;
    uint16_t is_compressed; /* each code object is a Zstandard frame */
    uint16_t has_recipes;
};

enum { PACK_SUMMED_FROM = offsetof(struct pack_header, version) };

struct pack_span {
    uint32_t first, count;
};

/* One routine in one type. */
struct pack_family {
    char routine[32], type[8];
    struct pack_span arguments;
};

/* The launch supplies the last four. */
enum pack_direction {
    PACK_SCALAR,
    PACK_IN,
    PACK_OUT,
    PACK_INOUT,
    /* A scalar: how many blocks share the `columns` of each item. */
    PACK_PARTS,
    /* `element_bytes` for each part of each item; NULL unless items have several parts. With `rows` it is a
     * panel for each item instead, of min(span, rows) + `fixed_rows` columns. */
    PACK_WORKSPACE,
    /* Likewise an unsigned for each item, or always `fixed_rows` of them; each call leaves them 0. */
    PACK_COUNTERS,
    /* A scalar that a formula gives, to be the extent of an operand. These come last; no kernel takes them.
     */
    PACK_DERIVED
};

/* What the numerics checks make of an operand. */
enum pack_content {
    PACK_OPAQUE,
    PACK_NUMBERS, /* floating-point numbers of `alignment` bytes */
    PACK_STATUS   /* an int for each item; where it is not 0, the item's outputs may hold anything */
};

/* A kernel argument: an int64_t, or an operand of `count` column-major items. The extents are positions of
 * the family's scalar arguments; PACK_NONE stands for 1, or for no padding. */
struct pack_argument {
    char name[24];
    uint8_t direction, content;
    uint16_t triangle; /* 0 for a whole matrix, or 1 + the position of a scalar that is 0 for the lower one */
    uint32_t element_bytes, alignment;
    int32_t rows, columns, leading, stride, count;
    int32_t indirect;    /* where this scalar is not 0, the operand is an array of pointers to the items */
    uint32_t fixed_rows; /* stands for `rows` unless it is 0 */
};

/* What a call gives for one. Unless some are narrow, an array of these is the kernel's argument block. */
union argument {
    int64_t scalar;
    void *pointer;
};

struct pack_variant {
    char id[24], name[96], architecture[24];
    uint32_t family, is_baseline;
    uint32_t threads, items_per_block;
    uint32_t extent; /* the argument that counts the items */
    uint32_t wave, shared_limit;
    uint16_t span;            /* the columns that a part or a launch takes; 0 if items are never split */
    uint16_t blocks_per_unit; /* items are split until there are this many; 0 for a part per span */
    struct pack_span serves;  /* conditions */
    uint64_t image_offset, image_bytes, image_checksum;
};

/* low <= argument <= high */
struct pack_condition {
    int64_t argument, low, high;
};

enum pack_provenance { PACK_MEASURED, PACK_CARRIED, PACK_BASELINE, PACK_FORCED };

/* Where a carried variant's parameters won. */
enum pack_origin { PACK_SAME_ARCHITECTURE, PACK_OTHER_BUILD, PACK_RELATED_ARCHITECTURE };

struct pack_rule {
    uint32_t variant;
    uint16_t provenance;
    uint8_t origin;
    uint8_t yields; /* the vendor's library was faster for these calls */
    struct pack_span conditions;
};

/* A family's rules on one device; the first that holds wins. `units` 0 serves the rest of the architecture.
 */
struct pack_table {
    char architecture[24];
    uint32_t units, family;
    struct pack_span rules;
};

/* A user's family has no C of its own, so its recipes say how to check and launch a call. They are a header;
 * one recipe for each family, argument and variant; and the steps. A formula is a span of steps for a stack
 * machine. */
enum pack_operation {
    PACK_CONSTANT,
    PACK_ARGUMENT,
    PACK_ADD,
    PACK_SUBTRACT,
    PACK_MULTIPLY,
    PACK_FLOOR_DIVIDE,
    PACK_CEILING_DIVIDE,
    PACK_MODULO,
    PACK_LEAST,
    PACK_GREATEST
};

enum { PACK_MAX_DEPTH = 16 };

struct pack_step {
    int64_t operation, value; /* only the first two operations have a value */
};

struct recipes_header {
    uint64_t steps;
};

struct family_recipe {
    uint64_t signature; /* of its public functions' arguments; 0 for a built-in family */
    double tolerance;
};

struct argument_recipe {
    int64_t least, most, multiple; /* of a size; the last is 0 for any other argument */
    struct pack_span formula;
};

struct variant_recipe {
    /* Empty for a template. Otherwise it is the name
     * of a kernel that was written for the vendor's compiler. */
    char symbol[256];
    struct pack_span grid[3], shared_bytes;
    uint32_t block[3];
    uint32_t loops; /* the kernel covers whatever a clamped grid leaves out */
};

struct pack {
    const unsigned char *bytes;
    const struct pack_header *count;
    const struct pack_family *families;
    const struct pack_argument *arguments;
    const struct pack_variant *variants;
    const struct pack_condition *conditions;
    const struct pack_rule *rules;
    const struct pack_table *tables;

    /* NULL without recipes. */
    const struct family_recipe *family_recipes;
    const struct argument_recipe *argument_recipes;
    const struct variant_recipe *variant_recipes;
    const struct pack_step *steps;
    uint64_t step_count;
};

/* Checks the whole index, so that its users need not. `bytes` is 8-aligned and outlives the pack. */
hone_status pack_open(struct pack *pack, const void *bytes, size_t size, struct failure *failure);

/* Code objects are checked and unpacked one at a time, so that a process touches only those that it runs. The
 * caller frees `image`. */
hone_status pack_image(const struct pack *pack, const struct pack_variant *variant, void **image,
                       size_t *bytes, struct failure *failure);

static inline const struct pack_argument *pack_arguments(const struct pack *pack,
                                                         const struct pack_family *family) {
    return &pack->arguments[family->arguments.first];
}

/* NULL for a built-in family. */
static inline const struct family_recipe *pack_recipe(const struct pack *pack,
                                                      const struct pack_family *family) {
    const struct family_recipe *recipe = pack->steps ? &pack->family_recipes[family - pack->families] : NULL;
    return recipe && recipe->signature ? recipe : NULL;
}

#endif
