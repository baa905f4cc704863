#include "selection.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool selector_open(struct selector *selector, const struct pack *pack, const struct device_facts *facts) {
    struct family_selector *families = calloc((size_t)pack->count->families + 1, sizeof *families);
    if (!families)
        return false;
    for (uint32_t i = 0; i < pack->count->tables; i++) {
        const struct pack_table *table = &pack->tables[i];
        if (strcmp(table->architecture, facts->architecture) == 0 &&
            (table->units == (uint32_t)facts->units || (table->units == 0 && !families[table->family].table)))
            families[table->family].table = table;
    }
    *selector = (struct selector){pack, facts, families};
    return true;
}

void selector_close(struct selector *selector) {
    free(selector->families);
    *selector = (struct selector){0};
}

hone_status selector_require_code(const struct selector *selector, struct failure *failure) {
    for (uint32_t i = 0; i < selector->pack->count->families; i++)
        if (selector->families[i].table)
            return HONE_SUCCESS;
    const struct device_facts *facts = selector->facts;
    return FAIL(failure, HONE_NO_CODE,
                "this library has no code for %s (%s): run `hone tune --device %s && hone ship --targets %s "
                "--out DIR`",
                facts->architecture, facts->model, facts->name, facts->architecture);
}

hone_status selector_force(struct selector *selector, const char *name, struct failure *failure) {
    const bool baselines = strcmp(name, "baseline") == 0;
    bool found = false;
    for (uint32_t i = 0; i < selector->pack->count->variants; i++) {
        const struct pack_variant *variant = &selector->pack->variants[i];
        const bool named = baselines ? variant->is_baseline
                                     : strcmp(variant->id, name) == 0 || strcmp(variant->name, name) == 0;
        if (named && strcmp(variant->architecture, selector->facts->architecture) == 0) {
            selector->families[variant->family].forced = variant;
            found = true;
        }
    }
    if (!found)
        return FAIL(failure, HONE_INVALID_VALUE,
                    "HONE_VARIANT is '%.96s', but this library has no such variant for %s; expected "
                    "'baseline', or an id or name from `hone best`",
                    name, selector->facts->architecture);
    return HONE_SUCCESS;
}

static const struct pack_condition *first_unmet(const struct pack *pack, struct pack_span conditions,
                                                const union argument *arguments) {
    for (uint32_t i = 0; i < conditions.count; i++) {
        const struct pack_condition *condition = &pack->conditions[conditions.first + i];
        const int64_t value = arguments[condition->argument].scalar;
        if (value < condition->low || value > condition->high)
            return condition;
    }
    return NULL;
}

static hone_status choose_forced(const struct pack *pack, const struct pack_variant *variant,
                                 const union argument *arguments, struct choice *choice,
                                 struct failure *failure) {
    const struct pack_condition *unmet = first_unmet(pack, variant->serves, arguments);
    if (unmet)
        return FAIL(failure, HONE_NO_CODE,
                    "HONE_VARIANT forces %s, which serves %s from %" PRId64 " to %" PRId64 ", not %" PRId64,
                    variant->name,
                    pack->arguments[pack->families[variant->family].arguments.first + unmet->argument].name,
                    unmet->low, unmet->high, arguments[unmet->argument].scalar);
    *choice = (struct choice){variant, variant->is_baseline ? PACK_BASELINE : PACK_FORCED};
    return HONE_SUCCESS;
}

hone_status selector_choose(const struct selector *selector, const char *routine, const char *type,
                            const union argument *arguments, struct choice *choice, struct failure *failure) {
    const struct pack *pack = selector->pack;
    const int position = pack_find_family(pack, routine, type);
    const struct family_selector family =
        position == PACK_NONE ? (struct family_selector){0} : selector->families[position];
    if (family.forced)
        return choose_forced(pack, family.forced, arguments, choice, failure);
    for (uint32_t i = 0; family.table && i < family.table->rules.count; i++) {
        const struct pack_rule *rule = &pack->rules[family.table->rules.first + i];
        if (!first_unmet(pack, rule->conditions, arguments)) {
            *choice = (struct choice){&pack->variants[rule->variant], rule->provenance};
            return HONE_SUCCESS;
        }
    }
    const char *architecture = selector->facts->architecture;
    return FAIL(failure, HONE_NO_CODE,
                "this library has no %s%s for %s: run `hone ship %s --targets %s --out DIR`", type, routine,
                architecture, routine, architecture);
}
