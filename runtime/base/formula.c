#include "formula.h"

bool formula_is_sound(const struct pack *pack, struct pack_span formula) {
    int depth = 0;
    if ((uint64_t)formula.first + formula.count > pack->step_count)
        return false;
    for (uint32_t i = 0; i < formula.count; i++) {
        const struct pack_step step = pack->steps[formula.first + i];
        depth += step.operation <= PACK_ARGUMENT ? 1 : -1;
        if ((uint64_t)step.operation > PACK_DOUBLINGS || depth < 1 || depth > PACK_MAX_DEPTH ||
            (step.operation == PACK_ARGUMENT && (uint64_t)step.value >= PACK_MAX_ARGUMENTS))
            return false;
    }
    return depth <= 1;
}

/* As Lua does, which rounds down where C rounds toward zero. */
static bool divide(int64_t operation, int64_t *a, int64_t b) {
    if (b <= 0)
        return false;
    /* Most divisors are powers of two, and a division takes as long as ten steps. */
    const bool is_power = (b & (b - 1)) == 0;
    const int64_t quotient = is_power ? *a >> __builtin_ctzll((unsigned long long)b) : *a / b;
    const int64_t remainder = *a - quotient * b;
    if (operation == PACK_MODULO)
        *a = remainder < 0 ? remainder + b : remainder;
    else
        *a = operation == PACK_FLOOR_DIVIDE ? quotient - (remainder < 0) : quotient + (remainder > 0);
    return true;
}

static inline bool combine(int64_t operation, int64_t *a, int64_t b) {
    switch (operation) {
    case PACK_ADD:
        return !__builtin_add_overflow(*a, b, a);
    case PACK_SUBTRACT:
        return !__builtin_sub_overflow(*a, b, a);
    case PACK_MULTIPLY:
        return !__builtin_mul_overflow(*a, b, a);
    case PACK_LEAST:
    case PACK_GREATEST:
        *a = (b < *a) == (operation == PACK_LEAST) ? b : *a;
        return true;
    case PACK_LESS:
        *a = *a < b;
        return true;
    case PACK_EQUAL:
        *a = *a == b;
        return true;
    case PACK_SHIFT_LEFT:
        return b >= 0 && b < 63 && !__builtin_mul_overflow(*a, INT64_C(1) << b, a);
    case PACK_DOUBLINGS:
        if (!divide(PACK_CEILING_DIVIDE, &b, *a))
            return false;
        *a = b <= 1 ? 0 : 64 - __builtin_clzll((unsigned long long)b - 1);
        return true;
    default:
        return divide(operation, a, b);
    }
}

static inline int64_t operand_of(const struct pack_step *step, const union argument *arguments) {
    return step->operation == PACK_CONSTANT ? step->value : arguments[step->value].scalar;
}

/* Every call of a routine comes through here, so the top of the stack stays in a register, and an operand
 * that is used at once never gets onto it. */
bool formula_compute(const struct pack_step *step, uint32_t count, const union argument *arguments,
                     int64_t *value) {
    int64_t stack[PACK_MAX_DEPTH], *below = stack, top = operand_of(step, arguments);
    for (const struct pack_step *end = step++ + count; step < end; step++) {
        int64_t right;
        if (step->operation <= PACK_ARGUMENT) {
            right = operand_of(step, arguments);
            if (step[1].operation <= PACK_ARGUMENT) {
                *below++ = top;
                top = right;
                continue;
            }
            step++;
        } else if (below > stack) {
            right = top;
            top = *--below;
        } else {
            return false;
        }
        if (!combine(step->operation, &top, right))
            return false;
    }
    *value = top;
    return true;
}
