/* A pack holds code objects, the declarations of their families, the plans that launch them, and the rules
 * that choose among them.
 *
 * Layout, little-endian: the header; the six arrays in the order of its counts; the recipes; the plans; then
 * the code objects. All before those is the index. Text fields end in NUL. */
#ifndef HONE_PACK_H
#define HONE_PACK_H

#include "failure.h"

#include <stdbool.h>

/* Each format gives a meaning to fields that the one before leaves unset, or adds arrays behind the others,
 * so one reader serves them all. Before format 6 a pack has no plans, and recipes only for users' families.
 */
enum { PACK_OLDEST_VERSION = 1, PACK_FIRST_WITH_PLANS = 6, PACK_VERSION = 8 };
enum { PACK_MAX_ARGUMENTS = 64, PACK_NONE = -1 };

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

enum pack_direction {
    PACK_SCALAR,
    PACK_IN,
    PACK_OUT,
    PACK_INOUT,

    /* Before format 6, the three values between these marked what a plan now supplies. */

    /* A scalar that a formula gives, to be the extent of an operand. These come last; no kernel takes them.
     */
    PACK_DERIVED = 7
};

/* What the numerics checks make of an operand. */
enum pack_content {
    PACK_OPAQUE,
    PACK_NUMBERS, /* floating-point numbers of `alignment` bytes */
    PACK_STATUS,  /* an int for each item; where it is not 0, the item's outputs may hold anything */
    PACK_BFLOAT16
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
    uint32_t threads, items_per_block; /* as the gate sizes its cases */
    uint32_t extent;                   /* unused */
    uint32_t wave, shared_limit;
    uint16_t span;            /* the columns that a part or a panel has; 0 if items are never split */
    uint16_t blocks_per_unit; /* only before format 6: items are split until there are this many */
    struct pack_span serves;  /* conditions */
    uint64_t image_offset, image_bytes, image_checksum;
};

/* low <= argument <= high */
struct pack_condition {
    int64_t argument, low, high;
};

enum pack_provenance { PACK_MEASURED, PACK_CARRIED, PACK_BASELINE, PACK_FORCED };

/* Where a carried variant's parameters come from. */
enum pack_origin {
    PACK_SAME_ARCHITECTURE,
    PACK_OTHER_BUILD,
    PACK_RELATED_ARCHITECTURE,
    PACK_WRITTEN_DOWN,
    PACK_IMPORTED
};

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

/* As `units`, it marks a table that chooses nothing: its rules hold where hone is faster than the vendor. */
enum { PACK_LEADS = INT32_MAX };

/* The recipes are a header; one recipe for each family and argument, and before format 6 for each variant;
 * and the steps. A formula is a span of steps for a stack machine. */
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
    PACK_GREATEST,
    PACK_LESS,
    PACK_EQUAL,
    PACK_SHIFT_LEFT,
    PACK_DOUBLINGS /* how often the first must be doubled to reach the second */
};

enum { PACK_MAX_DEPTH = 16 };

struct pack_step {
    int64_t operation, value; /* only the first two operations have a value */
};

struct recipes_header {
    uint64_t steps;
};

struct family_recipe {
    uint64_t signature; /* of its arguments; before format 6, 0 for a built-in family */
    double tolerance;
};

struct argument_recipe {
    int64_t least, most, multiple; /* of a size; the last is also an operand's own alignment, and else 0 */
    struct pack_span formula;
};

/* The one launch of a user's variant in format 5. */
struct variant_recipe {
    char symbol[256];
    struct pack_span geometry[4]; /* as PACK_LAUNCH has it */
    uint32_t block[3], loops;
};

/* The plans are a header; one interface for each family and argument; one plan for each variant; and the
 * arrays that the header counts. An interface of zeros is what format 5 implies. */
struct plans_header {
    uint32_t options, kernels, actions, formulas, fields, variables, callees;
    uint32_t dictionaries; /* from format 7 */
};

/* Whose rules a family's arguments follow; docs/families.md has them. */
enum pack_convention { PACK_STRICT, PACK_LEVEL1, PACK_LAPACK };

/* How the numerics checks tell that a result is right. */
enum pack_verification { PACK_BY_TOLERANCE, PACK_BY_EQUAL_BITS, PACK_BY_CHECK_KERNEL };

struct family_interface {
    uint16_t convention, verification;
    uint16_t takes_workspace;     /* hone_set_workspace applies to it */
    uint8_t amplifies_errors;     /* rounding errors may grow without limit, as in a solve */
    uint8_t is_users;             /* it is from no templates/, though a built-in family may have its name */
    struct pack_span check_bytes; /* a formula: what its check kernel works in */
    char file[80];                /* a user's family was read from this, whose folders are left out */
};

enum pack_form { PACK_PLAIN, PACK_BATCHED, PACK_STRIDED_BATCHED, PACK_FORMS };

enum pack_trait {
    PACK_COUNTS_ITEMS = 1 << 0,
    PACK_EMPTIES_BELOW_ONE = 1 << 1, /* a size or an increment that then leaves nothing to do */
    PACK_CLEARED_IF_EMPTY = 1 << 2,  /* an output that such a call fills with zeros */
    PACK_ALWAYS_REQUIRED = 1 << 3,   /* not NULL even then */
    PACK_BY_POINTER_MODE = 1 << 4,
    PACK_HAS_IDENTITY = 1 << 5,
    PACK_ROW_MAJOR = 1 << 6 /* messages call its columns rows */
};

/* Positions are 1 more than those among the arguments, and 0 for none. */
struct argument_interface {
    char name[24]; /* in the public functions; empty if it is the same */
    uint8_t forms; /* a bit for each pack_form that has it as a parameter */
    uint8_t traits;
    uint8_t real_if;          /* where this scalar is not 0, a complex operand is real */
    uint8_t presence;         /* of an operand that may be NULL: the choice that is 0 if it is */
    uint8_t unit_diagonal;    /* where this scalar is not 0, a triangle's diagonal is not read */
    uint8_t scaled_by;        /* where this operand's one number is 0, the old values do not count */
    uint8_t by_value, bits;   /* of an input that may come by value: its flag, and the first of its words */
    struct pack_span options; /* of a choice, which the kernel gets as a position among these */
    double identity;          /* an input on the host that starts with this leaves nothing to do */
};

struct pack_option {
    char name[48];
    int64_t value;
};

/* A plan's formulas read a frame: the call's arguments, then what the plan sets, and at the end these. */
enum pack_fact {
    PACK_FIRST_FACT = PACK_MAX_ARGUMENTS - 5,
    PACK_THREADS = PACK_FIRST_FACT,
    PACK_ITEMS_PER_BLOCK,
    PACK_SPAN,
    PACK_BLOCKS_PER_UNIT,
    PACK_UNITS /* of the device; the others are the variant's */
};

struct variant_plan {
    struct pack_span kernels, actions, fields, variables;
    uint32_t rehearsed;   /* the first actions, which are tried before anything is launched */
    uint32_t makes_calls; /* so its children decide how much workspace it needs */
};

/* From format 8, a symbol may start with this for the variant's name, so that variants share their kernels'
 * records. */
enum { PACK_NAME_MARK = '*' };

struct pack_kernel {
    char symbol[256];     /* empty if it is the variant's name */
    uint32_t block[3];    /* zeros for the variant's threads */
    uint16_t loops;       /* it covers whatever a clamped grid leaves out */
    uint16_t is_required; /* an empty grid is a mistake, not a launch to leave out */
};

/* With what each one's formulas give. */
enum pack_verb {
    PACK_LET,      /* the slot's value */
    PACK_SPLIT,    /* items, columns, span, blocks per unit; the slot gets what launch_parts makes of them */
    PACK_RESERVE,  /* bytes of workspace; the slot gets their address */
    PACK_COUNTERS, /* how many; the slot gets the address of zeros, which each call must leave so */
    PACK_REPEAT,   /* how often the next `length` actions run; the slot counts from 0 */
    PACK_CLEAR,    /* an address and a number of bytes */
    PACK_LAUNCH, /* the blocks in x, y and z, shared bytes, and what the kernel takes after `length` slots */
    PACK_CALL,   /* the callee's arguments */

    /* The geometry as above, and the values of the plan's fields from the `length`th on. */
    PACK_LAUNCH_FIELDS,
    PACK_SET_VARIABLE /* an address on the device, and the number of bytes to copy from there */
};

enum { PACK_GEOMETRY = 4, PACK_MAX_ACTIONS = 256 };

struct pack_action {
    uint16_t verb, length;
    uint32_t target; /* a slot of the frame, one of the variant's kernels or variables, or a callee */
    struct pack_span formulas;
};

/* A number or a pointer that is a kernel's parameter, or a member of one. A backend gets each parameter at
 * the start of the next `union argument`, and in as many of those as it needs. */
struct pack_field {
    char name[24];
    int64_t least, most;    /* of a whole number; both are 0 for any other field */
    uint16_t offset, bytes; /* in its parameter; the offset 0 starts the next one */
    uint16_t parameter_bytes, parameter_alignment;
};

enum { PACK_MAX_PARAMETER_SLOTS = 128 };

static inline size_t pack_parameter_slots(const struct pack_field *field) {
    return (field->parameter_bytes + sizeof(union argument) - 1) / sizeof(union argument);
}

/* A variable of a code object, and the array that is copied into it. */
struct pack_variable {
    char symbol[104], array[24];
};

struct pack_callee {
    char routine[32], type[8];
    uint64_t signature;
};

/* What several code objects were compressed with. It lies among them, and their frames name it by its id. */
struct pack_dictionary {
    uint64_t id, offset, bytes, checksum;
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

    /* NULL without plans. */
    const struct plans_header *plan_count;
    const struct family_interface *family_interfaces;
    const struct argument_interface *argument_interfaces;
    const struct variant_plan *plans;
    const struct pack_option *options;
    const struct pack_kernel *kernels;
    const struct pack_action *actions;
    const struct pack_span *formulas;
    const struct pack_field *fields;
    const struct pack_variable *variables;
    const struct pack_callee *callees;
    const struct pack_dictionary *dictionaries;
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

/* By routine, and then by type. */
int pack_family_order(const struct pack_family *family, const char *routine, const char *type);

/* 0 for a built-in family in a pack without plans. */
static inline uint64_t pack_signature(const struct pack *pack, const struct pack_family *family) {
    return pack->steps ? pack->family_recipes[family - pack->families].signature : 0;
}

static inline bool pack_family_is_users(const struct pack *pack, const struct pack_family *family) {
    return pack->plans ? pack->family_interfaces[family - pack->families].is_users
                       : pack_signature(pack, family) != 0;
}

#endif
