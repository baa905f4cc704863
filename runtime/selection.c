#include "selection.h"

#include "bans.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A user's family may have a name that hone has taken since. It then comes before the built-in one. */
static int order_of(const struct family_selector *selected, const char *routine, const char *type,
                    bool is_users) {
    const int order = pack_family_order(selected->family, routine, type);
    return order ? order : is_users - pack_family_is_users(selected->pack, selected->family);
}

/* Where the family is, or would go. */
static size_t position_of(const struct selector *selector, const char *routine, const char *type,
                          bool is_users) {
    size_t low = 0, high = selector->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (order_of(&selector->families[middle], routine, type, is_users) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const struct pack_table *table_for(const struct pack *pack, uint32_t family,
                                          const struct device_facts *facts) {
    const struct pack_table *best = NULL;
    for (const struct pack_table *table = pack->tables; table < pack->tables + pack->count->tables; table++)
        if (table->family == family && strcmp(table->architecture, facts->architecture) == 0 &&
            (table->units == (uint32_t)facts->units || (table->units == 0 && !best)))
            best = table;
    return best;
}

/* A pack without plans has a built-in family's arguments in another order. In any other, they must be the
 * library's own. */
static void match_built_in(struct family_selector *selected) {
    const struct pack_family *own = selected->built_in;
    const uint32_t count = selected->family->arguments.count;
    selected->is_foreign = own && selected->pack->plans && count != own->arguments.count;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = pack_arguments(selected->pack, selected->family)[i].name;
        const int32_t position = own ? declaration_position(&built_in_pack, own, name) : (int32_t)i;
        selected->positions[i] = (uint8_t)(position == PACK_NONE ? 0 : position);
        selected->is_foreign = selected->is_foreign || (selected->pack->plans && position != (int32_t)i);
    }
}

static void add_family(struct selector *selector, const struct pack *pack, uint32_t index) {
    const struct pack_family *family = &pack->families[index];
    const bool is_users = pack_family_is_users(pack, family);
    const size_t position = position_of(selector, family->routine, family->type, is_users);
    struct family_selector *place = &selector->families[position];
    const bool found =
        position < selector->count && !order_of(place, family->routine, family->type, is_users);
    if (!found)
        memmove(place + 1, place, (selector->count++ - position) * sizeof *place);
    if (found && place->table)
        return;
    *place = (struct family_selector){pack, family, table_for(pack, index, selector->facts),
                                      .built_in =
                                          is_users ? NULL : built_in_family(family->routine, family->type)};
    if (place->built_in)
        place->declared = declaration_of(&built_in_pack, place->built_in);
    else if (pack->steps)
        place->declared = declaration_of(pack, family);
    match_built_in(place);
}

bool selector_add(struct selector *selector, const struct pack *pack) {
    const size_t room = selector->count + pack->count->families + 1;
    if (!selector->of_built_in)
        selector->of_built_in = calloc(built_in_pack.count->families, sizeof *selector->of_built_in);
    struct family_selector *families =
        selector->of_built_in ? realloc(selector->families, room * sizeof *families) : NULL;
    if (!families)
        return false;
    selector->families = families;
    for (uint32_t family = 0; family < pack->count->families; family++)
        add_family(selector, pack, family);
    for (uint32_t i = 0; i < selector->count; i++)
        if (families[i].built_in)
            selector->of_built_in[families[i].built_in - built_in_pack.families] = i + 1;
    return true;
}

bool selector_open(struct selector *selector, const struct pack *packs, size_t count,
                   const struct device_facts *facts) {
    *selector = (struct selector){.facts = facts};
    for (size_t i = 0; i < count; i++)
        if (!selector_add(selector, &packs[i]))
            return false;
    return true;
}

void selector_close(struct selector *selector) {
    free(selector->families);
    free(selector->of_built_in);
    *selector = (struct selector){0};
}

static const struct family_selector *family_at(const struct selector *selector, size_t position,
                                               const char *routine, const char *type) {
    const bool is_there = position < selector->count &&
                          pack_family_order(selector->families[position].family, routine, type) == 0;
    return is_there ? &selector->families[position] : NULL;
}

const struct family_selector *selector_family(const struct selector *selector, const char *routine,
                                              const char *type) {
    return family_at(selector, position_of(selector, routine, type, true), routine, type);
}

const struct family_selector *selector_family_with(const struct selector *selector, const char *routine,
                                                   const char *type, uint64_t signature) {
    const size_t position = position_of(selector, routine, type, true);
    const struct family_selector *first = family_at(selector, position, routine, type);
    if (!first || pack_signature(first->pack, first->family) == signature)
        return first;
    const struct family_selector *second = family_at(selector, position + 1, routine, type);
    return second && pack_signature(second->pack, second->family) == signature ? second : first;
}

hone_status selector_require_code(const struct selector *selector, struct failure *failure) {
    for (size_t i = 0; i < selector->count; i++)
        if (selector->families[i].table)
            return HONE_SUCCESS;
    const struct device_facts *facts = selector->facts;
    return FAIL(failure, HONE_NO_CODE,
                "this library has no code for %s (%s): run `hone tune --device %s && hone ship --targets %s "
                "--out DIR`, or put hone-%s.pack beside the library",
                facts->architecture, facts->model, facts->name, facts->architecture, facts->architecture);
}

/* `name` is "baseline", an id or a name. */
static const struct pack_variant *variant_called(const struct pack *pack, const struct pack_family *family,
                                                 const char *architecture, const char *name) {
    const bool baselines = strcmp(name, "baseline") == 0;
    for (uint32_t i = 0; i < pack->count->variants; i++) {
        const struct pack_variant *variant = &pack->variants[i];
        if (&pack->families[variant->family] == family && strcmp(variant->architecture, architecture) == 0 &&
            (baselines ? variant->is_baseline
                       : strcmp(variant->id, name) == 0 || strcmp(variant->name, name) == 0))
            return variant;
    }
    return NULL;
}

hone_status selector_force(struct selector *selector, const char *name, struct failure *failure) {
    bool found = false;
    for (size_t i = 0; i < selector->count; i++) {
        struct family_selector *family = &selector->families[i];
        const struct pack_variant *variant =
            variant_called(family->pack, family->family, selector->facts->architecture, name);
        family->forced = variant ? variant : family->forced;
        found = found || variant;
    }
    if (!found)
        return FAIL(failure, HONE_INVALID_VALUE,
                    "HONE_VARIANT is '%.96s', but this library has no such variant for %s; expected "
                    "'baseline', or an id or name from `hone best`",
                    name, selector->facts->architecture);
    return HONE_SUCCESS;
}

hone_status selector_fall_back(struct choice *choice, struct failure *failure) {
    const struct pack_variant *avoided = choice->variant;
    const struct pack_variant *baseline =
        variant_called(choice->pack, choice->family, avoided->architecture, "baseline");
    if (!baseline)
        return FAIL(failure, HONE_NO_CODE, "the pack of %s has no baseline to take its place", avoided->name);
    *choice = (struct choice){choice->pack, choice->family, baseline, NULL, avoided, PACK_BASELINE};
    return HONE_SUCCESS;
}

static const struct pack_condition *first_unmet(const struct family_selector *family,
                                                struct pack_span conditions,
                                                const union argument *arguments) {
    for (uint32_t i = 0; i < conditions.count; i++) {
        const struct pack_condition *condition = &family->pack->conditions[conditions.first + i];
        const int64_t value = arguments[family->positions[condition->argument]].scalar;
        if (value < condition->low || value > condition->high)
            return condition;
    }
    return NULL;
}

static hone_status choose_forced(const struct family_selector *family, const union argument *arguments,
                                 struct choice *choice, struct failure *failure) {
    const struct pack_variant *variant = family->forced;
    const struct pack_condition *unmet = first_unmet(family, variant->serves, arguments);
    if (unmet)
        return FAIL(failure, HONE_NO_CODE,
                    "HONE_VARIANT forces %s, which serves %s from %" PRId64 " to %" PRId64 ", not %" PRId64,
                    variant->name, pack_arguments(choice->pack, choice->family)[unmet->argument].name,
                    unmet->low, unmet->high, arguments[family->positions[unmet->argument]].scalar);
    choice->variant = variant;
    choice->provenance = variant->is_baseline ? PACK_BASELINE : PACK_FORCED;
    return bans_include(variant) ? selector_fall_back(choice, failure) : HONE_SUCCESS;
}

static bool choose_by_rule(const struct family_selector *family, const union argument *arguments,
                           struct choice *choice) {
    const struct pack *pack = choice->pack;
    for (uint32_t i = 0; i < family->table->rules.count; i++) {
        const struct pack_rule *rule = &pack->rules[family->table->rules.first + i];
        const struct pack_variant *variant = &pack->variants[rule->variant];
        if (first_unmet(family, rule->conditions, arguments))
            continue;
        if (!bans_include(variant)) {
            choice->variant = variant;
            choice->rule = rule;
            choice->provenance = rule->provenance;
            return true;
        }
        choice->avoided = variant;
    }
    return false;
}

/* `family` may be NULL. */
static hone_status choose(const struct selector *selector, const struct family_selector *family,
                          const struct pack_family *wanted, bool obeys_force, const union argument *arguments,
                          struct choice *choice, struct failure *failure) {
    const char *architecture = selector->facts->architecture;
    if (family && family->is_foreign)
        return FAIL(failure, HONE_INVALID_PACK,
                    "a pack has a family called %s whose arguments are not this library's: ship it again",
                    wanted->routine);
    if (family) {
        *choice = (struct choice){.pack = family->pack, .family = family->family};
        if (family->forced && obeys_force)
            return choose_forced(family, arguments, choice, failure);
        if (family->table && choose_by_rule(family, arguments, choice))
            return HONE_SUCCESS;
    }
    return FAIL(failure, HONE_NO_CODE,
                "this library has no %s%s for %s: run `hone ship %s --targets %s --out DIR`", wanted->type,
                wanted->routine, architecture, wanted->routine, architecture);
}

hone_status selector_choose(const struct selector *selector, const char *routine, const char *type,
                            const union argument *arguments, struct choice *choice, struct failure *failure) {
    struct pack_family wanted;
    snprintf(wanted.routine, sizeof wanted.routine, "%s", routine);
    snprintf(wanted.type, sizeof wanted.type, "%s", type);
    return choose(selector, selector_family(selector, routine, type), &wanted, true, arguments, choice,
                  failure);
}

hone_status selector_choose_declared(const struct selector *selector, const struct declaration *declared,
                                     const union argument *arguments, struct choice *choice,
                                     struct failure *failure) {
    const struct pack_family *wanted = declared->family;
    const struct family_selector *family =
        declared->pack == &built_in_pack
            ? selector_built_in(selector, (size_t)(wanted - built_in_pack.families))
            : selector_family(selector, wanted->routine, wanted->type);
    return choose(selector, family, wanted, true, arguments, choice, failure);
}

hone_status selector_choose_callee(const struct selector *selector, const struct family_selector *family,
                                   bool is_running, const union argument *arguments, struct choice *choice,
                                   struct failure *failure) {
    const bool obeys_force =
        family->forced && !is_running && !first_unmet(family, family->forced->serves, arguments);
    return choose(selector, family, family->family, obeys_force, arguments, choice, failure);
}

const char *provenance_name(enum pack_provenance provenance) {
    static const char *const names[] = {[PACK_MEASURED] = "measured",
                                        [PACK_CARRIED] = "carried",
                                        [PACK_BASELINE] = "baseline",
                                        [PACK_FORCED] = "forced"};
    return names[provenance];
}
