#include "declaration.h"

#include "formula.h"

#include <string.h>

struct declaration declaration_of(const struct pack *pack, const struct pack_family *family) {
    static const struct family_interface implied_by_format_5;
    static const struct argument_interface each_implied_by_format_5[PACK_MAX_ARGUMENTS];
    const uint32_t first = family->arguments.first;
    struct declaration declared = {
        pack,
        family,
        pack->plans ? &pack->family_interfaces[family - pack->families] : &implied_by_format_5,
        &pack->arguments[first],
        &pack->argument_recipes[first],
        pack->plans ? &pack->argument_interfaces[first] : each_implied_by_format_5,
        .count = family->arguments.count,
    };
    for (; declared.given < declared.count; declared.given++) {
        const uint32_t i = declared.given;
        const uint64_t bit = UINT64_C(1) << i;
        if (declared.arguments[i].direction == PACK_DERIVED)
            break;
        if (declared.arguments[i].direction != PACK_SCALAR) {
            declared.operands |= bit;
            declared.by_pointer_mode |= declared.interfaces[i].traits & PACK_BY_POINTER_MODE ? bit : 0;
            declared.optional |= declared.interfaces[i].presence ? bit : 0;
        } else {
            declared.choices |= declared.interfaces[i].options.count > 0 ? bit : 0;
            declared.sizes |= declared.recipes[i].multiple > 0 ? bit : 0;
            declared.narrow |= declared.arguments[i].element_bytes == 4 ? bit : 0;
        }
    }
    return declared;
}

const struct pack_family *built_in_family(const char *routine, const char *type) {
    for (size_t low = 0, high = built_in_pack.count->families; low < high;) {
        const size_t middle = (low + high) / 2;
        const int order = pack_family_order(&built_in_pack.families[middle], routine, type);
        if (order == 0)
            return &built_in_pack.families[middle];
        *(order < 0 ? &low : &high) = middle + (order < 0);
    }
    return NULL;
}

int32_t declaration_position(const struct pack *pack, const struct pack_family *family, const char *name) {
    for (uint32_t i = 0; i < family->arguments.count; i++)
        if (strcmp(pack_arguments(pack, family)[i].name, name) == 0)
            return (int32_t)i;
    return PACK_NONE;
}

int32_t declaration_batch(const struct declaration *declared) {
    FOR_EACH_BIT (i, declared->sizes)
        if (declared->interfaces[i].traits & PACK_COUNTS_ITEMS)
            return (int32_t)i;
    return PACK_NONE;
}

int64_t declaration_element_bytes(const struct declaration *declared, size_t position,
                                  const union argument *arguments) {
    const struct pack_argument *operand = &declared->arguments[position];
    return extent_at(arguments, declared->interfaces[position].real_if - 1, 0) ? operand->alignment
                                                                               : operand->element_bytes;
}

int32_t declaration_derive(const struct declaration *declared, union argument *arguments) {
    for (uint32_t i = declared->given; i < declared->count; i++)
        if (!formula_evaluate(declared->pack->steps, declared->recipes[i].formula, arguments,
                              &arguments[i].scalar) ||
            arguments[i].scalar < 0)
            return (int32_t)i;
    return PACK_NONE;
}

/* An output that an empty call clears says nothing. Where all are like that, the inputs decide. */
bool declaration_has_work(const struct declaration *declared, const union argument *arguments) {
    bool has_deciding_output = false, writes = false, reads = false;
    FOR_EACH_BIT (i, declaration_present(declared, arguments)) {
        const struct pack_argument *operand = &declared->arguments[i];
        const int32_t step = operand->leading;
        if (step != PACK_NONE && declared->interfaces[step].traits & PACK_EMPTIES_BELOW_ONE &&
            arguments[step].scalar < 1)
            return false;
        const bool has_elements = rows_of(operand, arguments) > 0 &&
                                  extent_at(arguments, operand->columns, 1) > 0 &&
                                  extent_at(arguments, operand->count, 1) > 0;
        if (operand->direction == PACK_IN) {
            reads = reads || has_elements;
        } else if (!(declared->interfaces[i].traits & PACK_CLEARED_IF_EMPTY)) {
            has_deciding_output = true;
            writes = writes || has_elements;
        }
    }
    return has_deciding_output ? writes : reads;
}
