/* What the gate must be told about a family that has no reference: how to fill its inputs, and how to judge a
 * result. The family's first `judge` file defines `const struct judge JUDGE`. */
#ifndef HONE_JUDGE_H
#define HONE_JUDGE_H

#include "backends/backend.h"
#include "element.h"
#include "gate/observer/finding.h"
#include "gate/observer/region.h"

/* Notes an error, and rejects it as inaccurate if it is over the bound or NaN. */
void finding_bound(struct finding *finding, const char *measure, double error, double bound);

/* For finding out whether poison is intact. */
bool bytes_are_all(unsigned char value, const unsigned char *bytes, size_t count);

/* Vectors longer than FOLD_ABOVE are folded: the host has a head and a body of FOLD_PERIOD elements each, and
 * a tail. On the device the body is there `repeats` times over. The period is a prime, to line up with
 * nothing. */
enum { FOLD_PERIOD = 4093, FOLD_ABOVE = 1 << 15 };

/* The kinds of item in a batch: one more than a prime, so that their pattern does not line up with blocks or
 * forced grids. */
enum { MAX_KINDS = 12 };

/* Which item of which input is meant. */
struct item {
    const char *routine, *type, *input;
    uint64_t seed;
    size_t kind; /* items of one kind are identical */
    bool is_last;
    int64_t repeats; /* 1 unless it is folded */
};

/* In `fill` and `judge` each operand points to that one item, in host memory, and a folded length is the
 * host's; whatever `fill` does not write stays poisoned. */
struct judge {
    /* The names of those that its functions get, in that order, with spaces between; NULL for all, in the
     * family's order. One that ends in ? is 0 where the family lacks it. */
    const char *arguments;

    bool (*fill)(const struct item *item, const union argument *arguments); /* false for an unknown input */
    void (*judge)(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding);
    bool folds; /* it can judge long vectors that are folded */

    /* The rest is for a family whose functions are handwritten, and gets all its arguments. This calls them.
     */
    hone_status (*call)(hone_handle handle, const char *routine, const char *type,
                        const union argument *arguments);

    /* Optional: corrects what an operand's declaration implies, such as the size of one of type "bytes". It
     * leaves at least one element, and is false if there is no memory to find out. */
    bool (*amend)(const struct item *item, const union argument *scalars, size_t position,
                  struct region *operand);

    /* Optional: the bytes of workspace that the routine reserves beside its launch's. */
    size_t (*own_workspace)(const struct item *item, const union argument *scalars);

    /* Optional, for a probe's operands of zeros: they fill and judge what the last blocks take. */
    void (*fill_far_end)(const struct item *item, const union argument *arguments);
    void (*judge_far_end)(const struct item *item, const union argument *arguments, struct finding *finding);
};

#endif
