#include "pack_soundness.h"

#include "formula.h"

#include <string.h>

#define IS_TEXT(field) (memchr(field, 0, sizeof(field)) != NULL)

static bool within(struct pack_span span, uint32_t count) {
    return (uint64_t)span.first + span.count <= count;
}

static bool conditions_are_sound(const struct pack *pack, struct pack_span span, uint32_t family) {
    if (!within(span, pack->count->conditions))
        return false;
    for (uint32_t i = 0; i < span.count; i++)
        if ((uint64_t)pack->conditions[span.first + i].argument >= pack->families[family].arguments.count)
            return false;
    return true;
}

static bool family_is_sound(const struct pack *pack, const struct pack_family *family) {
    if (!IS_TEXT(family->routine) || !IS_TEXT(family->type) || family->arguments.count > PACK_FIRST_FACT ||
        !within(family->arguments, pack->count->arguments))
        return false;
    for (uint32_t i = 0; i < family->arguments.count; i++) {
        const struct pack_argument *argument = &pack->arguments[family->arguments.first + i];
        const int32_t extents[] = {argument->rows,   argument->columns, argument->leading,
                                   argument->stride, argument->count,   argument->indirect};
        for (size_t e = 0; e < sizeof extents / sizeof *extents; e++)
            if (extents[e] < PACK_NONE || extents[e] >= (int32_t)family->arguments.count)
                return false;
        if (!IS_TEXT(argument->name) || argument->direction > PACK_DERIVED - !pack->steps ||
            argument->content > PACK_BFLOAT16 || argument->triangle > family->arguments.count)
            return false;
    }
    return true;
}

static bool variant_is_sound(const struct pack *pack, const struct pack_variant *variant) {
    return IS_TEXT(variant->id) && IS_TEXT(variant->name) && IS_TEXT(variant->architecture) &&
           variant->family < pack->count->families && variant->threads > 0 && variant->items_per_block > 0 &&
           variant->wave > 0 && conditions_are_sound(pack, variant->serves, variant->family);
}

static bool table_is_sound(const struct pack *pack, const struct pack_table *table) {
    if (!IS_TEXT(table->architecture) || table->family >= pack->count->families ||
        !within(table->rules, pack->count->rules))
        return false;
    for (uint32_t i = 0; i < table->rules.count; i++) {
        const struct pack_rule *rule = &pack->rules[table->rules.first + i];
        if (rule->variant >= pack->count->variants || rule->provenance > PACK_BASELINE ||
            rule->origin > PACK_IMPORTED || pack->variants[rule->variant].family != table->family ||
            !conditions_are_sound(pack, rule->conditions, table->family))
            return false;
    }
    return true;
}

static bool is_a_block(const uint32_t *block) {
    return block[0] > 0 && block[1] > 0 && block[2] > 0;
}

static bool recipes_are_sound(const struct pack *pack) {
    bool sound = true;
    for (uint32_t i = 0; sound && i < pack->count->arguments; i++)
        sound = formula_is_sound(pack, pack->argument_recipes[i].formula) &&
                pack->argument_recipes[i].multiple >= 0;
    for (uint32_t i = 0; sound && pack->variant_recipes && i < pack->count->variants; i++) {
        const struct variant_recipe *recipe = &pack->variant_recipes[i];
        sound = IS_TEXT(recipe->symbol) && is_a_block(recipe->block);
        for (int part = 0; part < PACK_GEOMETRY; part++)
            sound = sound && formula_is_sound(pack, recipe->geometry[part]);
    }
    return sound;
}

static bool argument_interface_is_sound(const struct pack *pack, const struct pack_family *family,
                                        uint32_t i) {
    const struct argument_interface *interface = &pack->argument_interfaces[family->arguments.first + i];
    const struct pack_argument *argument = &pack_arguments(pack, family)[i];
    const uint32_t count = family->arguments.count;
    if (!IS_TEXT(interface->name) || !within(interface->options, pack->plan_count->options) ||
        interface->real_if > count || interface->presence > count || interface->by_value > count ||
        interface->unit_diagonal > count || interface->scaled_by > count ||
        !interface->by_value != !interface->bits)
        return false;
    if (interface->scaled_by &&
        !pack->argument_interfaces[family->arguments.first + interface->scaled_by - 1].bits)
        return false;
    if (interface->presence &&
        (pack_arguments(pack, family)[interface->presence - 1].direction != PACK_SCALAR ||
         interface->traits & (PACK_BY_POINTER_MODE | PACK_CLEARED_IF_EMPTY)))
        return false;
    if (!(interface->traits & PACK_BY_POINTER_MODE))
        return interface->bits == 0;
    const uint64_t bytes =
        (uint64_t)(argument->fixed_rows ? argument->fixed_rows : 1) * argument->element_bytes;
    return (argument->alignment == 4 || argument->alignment == 8) && argument->rows == PACK_NONE &&
           bytes > 0 && (!interface->bits || interface->bits - 1 + bytes / argument->alignment <= count);
}

static bool interfaces_are_sound(const struct pack *pack, const struct pack_family *family) {
    const struct family_interface *interface = &pack->family_interfaces[family - pack->families];
    bool sound = interface->convention <= PACK_LAPACK && interface->verification <= PACK_BY_CHECK_KERNEL &&
                 formula_is_sound(pack, interface->check_bytes) &&
                 memchr(interface->file, 0, sizeof interface->file);
    for (uint32_t i = 0; sound && i < family->arguments.count; i++)
        sound = argument_interface_is_sound(pack, family, i);
    return sound;
}

/* Each lies within its parameter, and those fit into a launch. */
static bool fields_are_sound(const struct pack_field *fields, uint32_t count) {
    const struct pack_field *first = NULL;
    size_t slots = 0;
    for (const struct pack_field *field = fields; field < fields + count; field++) {
        if (field->offset == 0) {
            first = field;
            slots += pack_parameter_slots(field);
        }
        if (!first || !IS_TEXT(field->name) || field->bytes == 0 || field->bytes > sizeof(union argument) ||
            field->offset + field->bytes > first->parameter_bytes || first->parameter_alignment == 0 ||
            first->parameter_bytes % first->parameter_alignment != 0)
            return false;
    }
    return slots <= PACK_MAX_PARAMETER_SLOTS;
}

/* `left` actions follow it in its plan. */
static bool action_is_sound(const struct pack *pack, const struct variant_plan *plan,
                            const struct pack_action *action, uint32_t left) {
    const uint32_t formulas = action->formulas.count;
    if (!within(action->formulas, pack->plan_count->formulas))
        return false;
    switch (action->verb) {
    case PACK_LET:
    case PACK_RESERVE:
    case PACK_COUNTERS:
    case PACK_REPEAT:
        return formulas == 1 && action->target < PACK_FIRST_FACT && action->length <= left;
    case PACK_SPLIT:
        return formulas == 4 && action->target < PACK_FIRST_FACT;
    case PACK_CLEAR:
        return formulas == 2;
    case PACK_LAUNCH:
        return action->target < plan->kernels.count && formulas >= PACK_GEOMETRY &&
               (uint64_t)action->length + formulas - PACK_GEOMETRY <= PACK_MAX_ARGUMENTS;
    case PACK_LAUNCH_FIELDS:
        return action->target < plan->kernels.count && formulas >= PACK_GEOMETRY &&
               within((struct pack_span){action->length, formulas - PACK_GEOMETRY}, plan->fields.count) &&
               fields_are_sound(&pack->fields[plan->fields.first + action->length], formulas - PACK_GEOMETRY);
    case PACK_SET_VARIABLE:
        return formulas == 2 && action->target < plan->variables.count;
    case PACK_CALL:
        return action->target < pack->plan_count->callees && formulas <= PACK_FIRST_FACT;
    default:
        return false;
    }
}

static bool plan_is_sound(const struct pack *pack, const struct variant_plan *plan) {
    const uint32_t count = plan->actions.count;
    bool sound = within(plan->kernels, pack->plan_count->kernels) &&
                 within(plan->actions, pack->plan_count->actions) && count <= PACK_MAX_ACTIONS &&
                 within(plan->fields, pack->plan_count->fields) &&
                 within(plan->variables, pack->plan_count->variables) && plan->rehearsed <= count;
    for (uint32_t i = 0; sound && i < count; i++)
        sound = action_is_sound(pack, plan, &pack->actions[plan->actions.first + i], count - 1 - i);
    return sound;
}

static bool plans_are_sound(const struct pack *pack) {
    const struct plans_header *count = pack->plan_count;
    bool sound = true;
    for (uint32_t i = 0; sound && i < pack->count->families; i++)
        sound = interfaces_are_sound(pack, &pack->families[i]);
    for (uint32_t i = 0; sound && i < pack->count->variants; i++)
        sound = plan_is_sound(pack, &pack->plans[i]);
    for (uint32_t i = 0; sound && i < count->options; i++)
        sound = IS_TEXT(pack->options[i].name);
    for (uint32_t i = 0; sound && i < count->kernels; i++)
        sound = IS_TEXT(pack->kernels[i].symbol) && is_a_block(pack->kernels[i].block);
    for (uint32_t i = 0; sound && i < count->formulas; i++)
        sound = formula_is_sound(pack, pack->formulas[i]);
    for (uint32_t i = 0; sound && i < count->variables; i++)
        sound = IS_TEXT(pack->variables[i].symbol) && IS_TEXT(pack->variables[i].array);
    for (uint32_t i = 0; sound && i < count->callees; i++)
        sound = IS_TEXT(pack->callees[i].routine) && IS_TEXT(pack->callees[i].type);
    return sound;
}

bool pack_index_is_sound(const struct pack *pack) {
    bool sound = true;
    for (uint32_t i = 0; sound && i < pack->count->families; i++)
        sound = family_is_sound(pack, &pack->families[i]);
    for (uint32_t i = 0; sound && i < pack->count->variants; i++)
        sound = variant_is_sound(pack, &pack->variants[i]);
    for (uint32_t i = 0; sound && i < pack->count->tables; i++)
        sound = table_is_sound(pack, &pack->tables[i]);
    return sound && (!pack->steps || recipes_are_sound(pack)) && (!pack->plans || plans_are_sound(pack));
}
