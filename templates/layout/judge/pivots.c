/* Judges both conversions of pivots, on numbers from the whole range of an int. */
#include "level3/judge/entries.h"

#include <math.h>
#include <string.h>

enum { N, NARROW, WIDE };

static bool fill(const struct item *item, const union argument *arguments) {
    const bool widens = strcmp(item->routine, "widen_pivots") == 0;
    for (int64_t i = 0; i < arguments[N].scalar; i++) {
        const int32_t pivot = (int32_t)ldexp(creal(random_entry(item, 0, i, 0)), 31);
        if (widens)
            ((int32_t *)arguments[NARROW].pointer)[i] = pivot;
        else
            ((int64_t *)arguments[WIDE].pointer)[i] = pivot;
    }
    return input_is(item, "bits");
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const bool widens = strcmp(item->routine, "widen_pivots") == 0;
    const int32_t *narrow = (widens ? before : after)[NARROW].pointer;
    const int64_t *wide = (widens ? after : before)[WIDE].pointer;
    for (int64_t i = 0; i < before[N].scalar; i++)
        if (narrow[i] != wide[i]) {
            REJECT(finding, "inaccurate", "pivot %lld is %d in 32 bits, but %lld in 64", (long long)i,
                   narrow[i], (long long)wide[i]);
            return;
        }
}

const struct judge JUDGE = {"n narrow wide", .fill = fill, .judge = judge};
