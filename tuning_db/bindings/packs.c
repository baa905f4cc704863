/* The packs of a device object, through the library's own reader and selection. */
#include "devices.h"
#include "launch.h"
#include "log.h"
#include "plan.h"
#include "plan_lookup.h"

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

static void set_family(lua_State *lua, const struct pack *pack, const struct pack_family *family) {
    set_text(lua, "routine", family->routine);
    set_text(lua, "type", family->type);
    set_text(lua, "file", pack->plans ? pack->family_interfaces[family - pack->families].file : "");
    lua_pushboolean(lua, pack_family_is_users(pack, family));
    lua_setfield(lua, -2, "is_users");
}

int pack_families(lua_State *lua) {
    size_t size;
    const char *bytes = luaL_checklstring(lua, 1, &size);
    struct pack pack;
    struct failure failure;
    if (pack_open(&pack, bytes, size, &failure) != HONE_SUCCESS)
        return 0;
    lua_newtable(lua);
    for (uint32_t i = 0; i < pack.count->families; i++) {
        lua_newtable(lua);
        set_family(lua, &pack, &pack.families[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static void push_rule(lua_State *lua, hone_handle handle, const struct family_selector *family,
                      const struct pack_rule *rule) {
    const struct pack_variant *variant = &family->pack->variants[rule->variant];
    lua_newtable(lua);
    set_family(lua, family->pack, family->family);
    set_text(lua, "source", pack_set_source(&handle->packs, family->pack));
    set_text(lua, "provenance", provenance_name(rule->provenance));
    set_text(lua, "id", variant->id);
    set_text(lua, "name", variant->name);
    set_boolean(lua, "is_baseline", variant->is_baseline != 0);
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
            if (table->units > 0 && table->units != PACK_LEADS &&
                strcmp(table->architecture, handle->device.facts.architecture) == 0) {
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

/* Of each kernel of the pinned variant, if the backend can tell. */
int device_needs(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    struct device *device = &handle->device;
    const struct family_selector *family =
        selector_family(&handle->selector, luaL_checkstring(lua, 2), luaL_checkstring(lua, 3));
    luaL_checktype(lua, 4, LUA_TTABLE);
    lua_newtable(lua);
    if (!device->backend->needs || !family || !family->forced)
        return 1;
    const struct choice choice = {family->pack, family->family, .variant = family->forced};
    const struct kernel *kernels;
    struct plan plan;
    if (plan_look_up(&choice, &plan, &device->failure) != HONE_SUCCESS ||
        launch_load(handle, &choice, plan.kernels, plan.record.kernels.count, &kernels) != HONE_SUCCESS)
        return raise_failure(lua, &device->failure);
    for (uint32_t i = 0; i < plan.record.kernels.count; i++) {
        const uint32_t *block = plan.kernels[i].block;
        const int threads = (int)(block[0] ? block[0] * block[1] * block[2] : choice.variant->threads);
        lua_geti(lua, 4, (lua_Integer)i + 1);
        const size_t pool_bytes = (size_t)lua_tointeger(lua, -1);
        lua_pop(lua, 1);
        struct kernel_needs needs;
        if (device->backend->needs(device, &kernels[i], threads, pool_bytes, &needs) != HONE_SUCCESS)
            return raise_failure(lua, &device->failure);
        lua_newtable(lua);
        set_integer(lua, "threads", threads);
        set_integer(lua, "registers", needs.registers);
        set_integer(lua, "shared_bytes", needs.shared_bytes);
        set_integer(lua, "blocks_per_unit", needs.blocks_per_unit);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}
