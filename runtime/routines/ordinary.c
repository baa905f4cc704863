#include "ordinary.h"

/* Any step fits a narrow argument, and a batch's bytes cannot overflow. */
static const int64_t MOST_STEP = INT32_MAX, MOST_ELEMENTS = INT64_C(1) << 52;

static bool size_is_ordinary(const struct argument_recipe *limits, int64_t size) {
    return size >= 1 && size >= limits->least && size <= limits->most &&
           (limits->multiple == 1 || size % limits->multiple == 0);
}

/* Turns the `elements` of one column or item into those of `count`, a step apart. */
static bool steps_clear(int64_t step, int64_t count, int64_t *elements) {
    return step >= *elements && step <= MOST_STEP && !__builtin_mul_overflow(step, count, elements);
}

/* In level 1 most vectors may run backwards, or repeat one element. */
static int64_t leading_of(const struct declaration *declared, int32_t position,
                          const union argument *arguments) {
    const int64_t step = arguments[position].scalar;
    const bool may_turn = step < 1 && step > -MOST_STEP && declared->interface->convention == PACK_LEVEL1 &&
                          !(declared->interfaces[position].traits & PACK_EMPTIES_BELOW_ONE);
    return may_turn ? (step ? -step : 1) : step;
}

static bool operand_is_ordinary(const struct declaration *declared, size_t position,
                                const union argument *arguments) {
    const struct pack_argument *operand = &declared->arguments[position];
    const uintptr_t address = (uintptr_t)arguments[position].pointer;
    const int64_t count = extent_at(arguments, operand->count, 1);
    const bool is_indirect = extent_at(arguments, operand->indirect, 0);
    int64_t elements = rows_of(operand, arguments);
    if (!steps_clear(operand->leading == PACK_NONE ? elements
                                                   : leading_of(declared, operand->leading, arguments),
                     extent_at(arguments, operand->columns, 1), &elements))
        return false;
    if (count > 1 && !steps_clear(is_indirect ? elements : extent_at(arguments, operand->stride, elements),
                                  count, &elements))
        return false;
    return elements <= MOST_ELEMENTS && address && !declaration_alignment(declared, position) &&
           !(address & ((is_indirect ? _Alignof(void *) : operand->alignment) - 1));
}

bool call_is_ordinary(const struct declaration *declared, union argument *arguments) {
    FOR_EACH_BIT (i, declared->sizes)
        if (!size_is_ordinary(&declared->recipes[i], arguments[i].scalar))
            return false;
    if (declared->given < declared->count && declaration_derive(declared, arguments) != PACK_NONE)
        return false;
    for (uint32_t i = declared->given; i < declared->count; i++)
        if (arguments[i].scalar == 0)
            return false;
    FOR_EACH_BIT (i, declared->operands)
        if (!operand_is_ordinary(declared, i, arguments))
            return false;
    return true;
}
