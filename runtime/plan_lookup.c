#include "plan_lookup.h"

#include <string.h>

static void take_stored(struct plan *plan, const struct pack *pack, size_t variant) {
    plan->pack = pack;
    plan->record = pack->plans[variant];
    plan->kernels = &pack->kernels[plan->record.kernels.first];
    plan->actions = &pack->actions[plan->record.actions.first];
    plan->formulas = pack->formulas;
}

static void take_recipe(struct plan *plan, const struct choice *choice) {
    const struct pack *pack = choice->pack;
    const struct variant_recipe *recipe = &pack->variant_recipes[choice->variant - pack->variants];
    const uint32_t given = declaration_of(pack, choice->family).given;
    plan->only_kernel = (struct pack_kernel){.loops = recipe->loops != 0, .is_required = true};
    memcpy(plan->only_kernel.symbol, recipe->symbol, sizeof recipe->symbol);
    memcpy(plan->only_kernel.block, recipe->block, sizeof recipe->block);
    plan->only_action = (struct pack_action){PACK_LAUNCH, (uint16_t)given, .formulas = {0, PACK_GEOMETRY}};
    plan->pack = pack;
    plan->record = (struct variant_plan){.kernels = {0, 1}, .actions = {0, 1}};
    plan->kernels = &plan->only_kernel;
    plan->actions = &plan->only_action;
    plan->formulas = recipe->geometry;
}

/* templates/released/plans.lua has what the library did with these kernels before it had plans. */
static hone_status take_released(struct plan *plan, const struct choice *choice, struct failure *failure) {
    const struct pack_family *own = built_in_family(choice->family->routine, choice->family->type);
    for (uint32_t i = 0; own && i < built_in_pack.count->variants; i++)
        if (&built_in_pack.families[built_in_pack.variants[i].family] == own) {
            take_stored(plan, &built_in_pack, i);
            plan->most_arguments = choice->family->arguments.count;
            return HONE_SUCCESS;
        }
    return FAIL(failure, HONE_INVALID_PACK, "%s has no plan: ship it again", choice->variant->name);
}

hone_status plan_look_up(const struct choice *choice, struct plan *plan, struct failure *failure) {
    const struct pack *pack = choice->pack;
    plan->most_arguments = PACK_MAX_ARGUMENTS;
    if (pack->plans)
        take_stored(plan, pack, (size_t)(choice->variant - pack->variants));
    else if (pack_signature(pack, choice->family))
        take_recipe(plan, choice);
    else
        return take_released(plan, choice, failure);
    return HONE_SUCCESS;
}
