/* The packs of a device object, through the library's own reader and selection. */
#include "devices.h"
#include "log.h"
#include "plan.h"

#include <string.h>

int device_attach(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    struct pack_places places = {.named = luaL_optstring(lua, 3, NULL),
                                 .directory = luaL_optstring(lua, 4, NULL)};
    places.linked = luaL_optlstring(lua, 2, NULL, &places.linked_bytes);
    if (handle_attach(handle, places) != HONE_SUCCESS)
        return raise_failure(lua, &handle->device.failure);
    /* The handle points into the string. */
    lua_settop(lua, 2);
    lua_setiuservalue(lua, 1, 1);
    return 0;
}

static void push_ranges(lua_State *lua, const struct family_selector *family, struct pack_span conditions) {
    lua_newtable(lua);
    for (uint32_t i = 0; i < conditions.count; i++) {
        const struct pack_condition *range = &family->pack->conditions[conditions.first + i];
        lua_newtable(lua);
        lua_pushinteger(lua, range->low);
        lua_rawseti(lua, -2, 1);
        lua_pushinteger(lua, range->high);
        lua_rawseti(lua, -2, 2);
        lua_setfield(lua, -2, pack_arguments(family->pack, family->family)[range->argument].name);
    }
}

static void push_rule(lua_State *lua, hone_handle handle, const struct family_selector *family,
                      const struct pack_rule *rule) {
    const struct pack_variant *variant = &family->pack->variants[rule->variant];
    lua_newtable(lua);
    set_text(lua, "routine", family->family->routine);
    set_text(lua, "type", family->family->type);
    set_text(lua, "source", pack_set_source(&handle->packs, family->pack));
    set_text(lua, "provenance", provenance_name(rule->provenance));
    set_text(lua, "id", variant->id);
    set_text(lua, "name", variant->name);
    set_integer(lua, "threads", variant->threads);
    set_integer(lua, "items_per_block", variant->items_per_block);
    set_integer(lua, "wave", variant->wave);
    set_integer(lua, "span", variant->span);
    push_ranges(lua, family, variant->serves);
    lua_setfield(lua, -2, "serves");
}

int device_inventory(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    if (selector_require_code(&handle->selector, &handle->device.failure) != HONE_SUCCESS)
        return raise_failure(lua, &handle->device.failure);
    lua_newtable(lua);
    for (size_t i = 0; i < handle->selector.count; i++) {
        const struct family_selector *family = &handle->selector.families[i];
        for (uint32_t r = 0; family->table && r < family->table->rules.count; r++) {
            push_rule(lua, handle, family, &family->pack->rules[family->table->rules.first + r]);
            lua_rawseti(lua, -2, luaL_len(lua, -2) + 1);
        }
    }
    return 1;
}

/* As if nothing had been pinned. */
int device_choose(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    union argument arguments[PACK_MAX_ARGUMENTS];
    struct choice choice;
    read_scalars(lua, arguments);
    for (size_t i = 0; i < handle->selector.count; i++)
        handle->selector.families[i].forced = NULL;
    if (selector_choose(&handle->selector, luaL_checkstring(lua, 2), luaL_checkstring(lua, 3), arguments,
                        &choice, &handle->device.failure) != HONE_SUCCESS)
        return raise_failure(lua, &handle->device.failure);
    char reason[1024];
    describe_reason(&choice, reason, sizeof reason);
    lua_newtable(lua);
    set_text(lua, "id", choice.variant->id);
    set_text(lua, "name", choice.variant->name);
    set_text(lua, "provenance", provenance_name(choice.provenance));
    set_text(lua, "reason", reason);
    return 1;
}

int device_pretend(lua_State *lua) {
    struct device_facts *facts = &check_handle(lua)->device.facts;
    snprintf(facts->architecture, sizeof facts->architecture, "%s", luaL_checkstring(lua, 2));
    facts->units = (int)luaL_checkinteger(lua, 3);
    return 0;
}

int device_tuned_units(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    for (const struct pack *pack = handle->packs.packs; pack < handle->packs.packs + handle->packs.count;
         pack++)
        for (const struct pack_table *table = pack->tables; table < pack->tables + pack->count->tables;
             table++)
            if (table->units > 0 && strcmp(table->architecture, handle->device.facts.architecture) == 0) {
                lua_pushinteger(lua, table->units);
                return 1;
            }
    return 0;
}

int device_pin(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    const char *id = luaL_checkstring(lua, 2);
    int scratch_bytes = -1;
    hone_status status = selector_force(&handle->selector, id, &handle->device.failure);
    for (size_t i = 0; status == HONE_SUCCESS && i < handle->selector.count; i++) {
        const struct family_selector *family = &handle->selector.families[i];
        if (family->forced && strcmp(family->forced->id, id) == 0)
            status =
                plan_load(handle, (struct choice){family->pack, family->family, .variant = family->forced},
                          &scratch_bytes);
    }
    if (status != HONE_SUCCESS || scratch_bytes < 0) {
        lua_pushnil(lua);
        lua_pushstring(lua, hone_last_error(handle));
        lua_pushboolean(lua, status == HONE_MEMORY_ERROR);
        return 3;
    }
    lua_pushinteger(lua, scratch_bytes);
    return 1;
}
