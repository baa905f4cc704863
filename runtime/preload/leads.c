#include "leads.h"

static bool holds(const struct pack *pack, const struct pack_rule *rule, const union argument *arguments) {
    for (uint32_t i = 0; i < rule->conditions.count; i++) {
        const struct pack_condition *condition = &pack->conditions[rule->conditions.first + i];
        const int64_t value = arguments[condition->argument].scalar;
        if (value < condition->low || value > condition->high)
            return false;
    }
    return true;
}

/* The leads are the last of a family's tables for an architecture, straight after the one for any units. */
bool has_lead(const struct family_selector *family, const union argument *arguments) {
    const struct pack *pack = family->pack;
    const struct pack_table *table = family->table, *end = pack->tables + pack->count->tables;
    while (table < end && table->units != 0)
        table++;
    if (end - table < 2 || (++table)->units != PACK_LEADS || table->family != family->table->family)
        return false;
    for (uint32_t i = 0; i < table->rules.count; i++)
        if (holds(pack, &pack->rules[table->rules.first + i], arguments))
            return true;
    return false;
}
