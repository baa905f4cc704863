/* The records of a pack, for the Lua that writes them. Their layout is whatever the compiler makes of the
 * structs that the library reads, so only their fields' names are repeated here. */
#include "base/pack.h"
#include "bindings.h"
#include "linked_packs.h"

#include <string.h>

enum field_kind { FIELD_TEXT, FIELD_REAL, FIELD_UNSIGNED, FIELD_SIGNED, FIELD_LIST };

struct field {
    const char *name;
    size_t offset, bytes;
    enum field_kind kind;
};

struct record {
    const char *name;
    size_t bytes;
    const struct field *fields;
};

/* clang-format off */
/* Spans and arrays of words are lists of uint32_t. */
#define KIND_OF(value)                                                                                       \
    _Generic(value, char *: FIELD_TEXT, double: FIELD_REAL, int32_t: FIELD_SIGNED, int64_t: FIELD_SIGNED,    \
             uint8_t: FIELD_UNSIGNED, uint16_t: FIELD_UNSIGNED, uint32_t: FIELD_UNSIGNED,                    \
             uint64_t: FIELD_UNSIGNED, struct pack_span: FIELD_LIST, uint32_t *: FIELD_LIST)
#define MEMBER(type, name) ((struct type *)NULL)->name
#define FIELD(type, name) {#name, offsetof(struct type, name), sizeof(MEMBER(type, name)), KIND_OF(MEMBER(type, name))}
#define RECORD(type, ...) {#type, sizeof(struct type), (const struct field[]){__VA_ARGS__, {0}}}
#define CONSTANT(name) {#name, name}

/* NOLINTBEGIN(bugprone-sizeof-expression): the sizes of members are what is wanted. */
static const struct record records[] = {
    RECORD(pack_header, FIELD(pack_header, magic), FIELD(pack_header, checksum), FIELD(pack_header, version),
           FIELD(pack_header, families), FIELD(pack_header, arguments), FIELD(pack_header, variants),
           FIELD(pack_header, conditions), FIELD(pack_header, rules), FIELD(pack_header, tables),
           FIELD(pack_header, is_compressed), FIELD(pack_header, has_recipes)),
    RECORD(pack_family, FIELD(pack_family, routine), FIELD(pack_family, type), FIELD(pack_family, arguments)),
    RECORD(pack_argument, FIELD(pack_argument, name), FIELD(pack_argument, direction),
           FIELD(pack_argument, content), FIELD(pack_argument, triangle), FIELD(pack_argument, element_bytes),
           FIELD(pack_argument, alignment), FIELD(pack_argument, rows), FIELD(pack_argument, columns),
           FIELD(pack_argument, leading), FIELD(pack_argument, stride), FIELD(pack_argument, count),
           FIELD(pack_argument, indirect), FIELD(pack_argument, fixed_rows)),
    RECORD(pack_variant, FIELD(pack_variant, id), FIELD(pack_variant, name), FIELD(pack_variant, architecture),
           FIELD(pack_variant, family), FIELD(pack_variant, is_baseline), FIELD(pack_variant, threads),
           FIELD(pack_variant, items_per_block), FIELD(pack_variant, extent), FIELD(pack_variant, wave),
           FIELD(pack_variant, shared_limit), FIELD(pack_variant, span), FIELD(pack_variant, blocks_per_unit),
           FIELD(pack_variant, serves), FIELD(pack_variant, image_offset), FIELD(pack_variant, image_bytes),
           FIELD(pack_variant, image_checksum)),
    RECORD(pack_condition, FIELD(pack_condition, argument), FIELD(pack_condition, low),
           FIELD(pack_condition, high)),
    RECORD(pack_rule, FIELD(pack_rule, variant), FIELD(pack_rule, provenance), FIELD(pack_rule, origin),
           FIELD(pack_rule, yields), FIELD(pack_rule, conditions)),
    RECORD(pack_table, FIELD(pack_table, architecture), FIELD(pack_table, units), FIELD(pack_table, family),
           FIELD(pack_table, rules)),
    RECORD(recipes_header, FIELD(recipes_header, steps)),
    RECORD(family_recipe, FIELD(family_recipe, signature), FIELD(family_recipe, tolerance)),
    RECORD(argument_recipe, FIELD(argument_recipe, least), FIELD(argument_recipe, most),
           FIELD(argument_recipe, multiple), FIELD(argument_recipe, formula)),
    RECORD(pack_step, FIELD(pack_step, operation), FIELD(pack_step, value)),
    RECORD(plans_header, FIELD(plans_header, options), FIELD(plans_header, kernels), FIELD(plans_header, actions),
           FIELD(plans_header, formulas), FIELD(plans_header, fields), FIELD(plans_header, variables),
           FIELD(plans_header, callees), FIELD(plans_header, dictionaries)),
    RECORD(family_interface, FIELD(family_interface, convention), FIELD(family_interface, verification),
           FIELD(family_interface, takes_workspace), FIELD(family_interface, amplifies_errors),
           FIELD(family_interface, is_users), FIELD(family_interface, check_bytes),
           FIELD(family_interface, file)),
    RECORD(argument_interface, FIELD(argument_interface, name), FIELD(argument_interface, forms),
           FIELD(argument_interface, traits), FIELD(argument_interface, real_if), FIELD(argument_interface, presence),
           FIELD(argument_interface, unit_diagonal), FIELD(argument_interface, scaled_by),
           FIELD(argument_interface, by_value), FIELD(argument_interface, bits),
           FIELD(argument_interface, options), FIELD(argument_interface, identity)),
    RECORD(variant_plan, FIELD(variant_plan, kernels), FIELD(variant_plan, actions), FIELD(variant_plan, fields),
           FIELD(variant_plan, variables), FIELD(variant_plan, rehearsed), FIELD(variant_plan, makes_calls)),
    RECORD(pack_option, FIELD(pack_option, name), FIELD(pack_option, value)),
    RECORD(pack_kernel, FIELD(pack_kernel, symbol), FIELD(pack_kernel, block), FIELD(pack_kernel, loops),
           FIELD(pack_kernel, is_required)),
    RECORD(pack_action, FIELD(pack_action, verb), FIELD(pack_action, length), FIELD(pack_action, target),
           FIELD(pack_action, formulas)),
    RECORD(pack_span, FIELD(pack_span, first), FIELD(pack_span, count)),
    RECORD(pack_field, FIELD(pack_field, name), FIELD(pack_field, least), FIELD(pack_field, most),
           FIELD(pack_field, offset), FIELD(pack_field, bytes), FIELD(pack_field, parameter_bytes),
           FIELD(pack_field, parameter_alignment)),
    RECORD(pack_variable, FIELD(pack_variable, symbol), FIELD(pack_variable, array)),
    RECORD(pack_callee, FIELD(pack_callee, routine), FIELD(pack_callee, type), FIELD(pack_callee, signature)),
    RECORD(pack_dictionary, FIELD(pack_dictionary, id), FIELD(pack_dictionary, offset),
           FIELD(pack_dictionary, bytes), FIELD(pack_dictionary, checksum)),
    RECORD(linked_directory, FIELD(linked_directory, magic), FIELD(linked_directory, version),
           FIELD(linked_directory, count)),
    RECORD(linked_pack, FIELD(linked_pack, architecture), FIELD(linked_pack, offset), FIELD(linked_pack, bytes)),
    {0},
};
/* NOLINTEND(bugprone-sizeof-expression) */

static const struct constant {
    const char *name;
    lua_Integer value;
} constants[] = {
    CONSTANT(PACK_VERSION), CONSTANT(PACK_NONE), CONSTANT(PACK_SUMMED_FROM),
    CONSTANT(PACK_SCALAR), CONSTANT(PACK_IN), CONSTANT(PACK_OUT), CONSTANT(PACK_INOUT), CONSTANT(PACK_DERIVED),
    CONSTANT(PACK_OPAQUE), CONSTANT(PACK_NUMBERS), CONSTANT(PACK_STATUS), CONSTANT(PACK_BFLOAT16),
    CONSTANT(PACK_MEASURED), CONSTANT(PACK_CARRIED), CONSTANT(PACK_BASELINE),
    CONSTANT(PACK_SAME_ARCHITECTURE), CONSTANT(PACK_OTHER_BUILD), CONSTANT(PACK_RELATED_ARCHITECTURE),
    CONSTANT(PACK_WRITTEN_DOWN), CONSTANT(PACK_IMPORTED),
    CONSTANT(PACK_CONSTANT), CONSTANT(PACK_ARGUMENT), CONSTANT(PACK_ADD), CONSTANT(PACK_SUBTRACT),
    CONSTANT(PACK_MULTIPLY), CONSTANT(PACK_FLOOR_DIVIDE), CONSTANT(PACK_CEILING_DIVIDE), CONSTANT(PACK_MODULO),
    CONSTANT(PACK_LEAST), CONSTANT(PACK_GREATEST), CONSTANT(PACK_LESS), CONSTANT(PACK_EQUAL),
    CONSTANT(PACK_SHIFT_LEFT), CONSTANT(PACK_DOUBLINGS),
    CONSTANT(PACK_STRICT), CONSTANT(PACK_LEVEL1), CONSTANT(PACK_LAPACK),
    CONSTANT(PACK_BY_TOLERANCE), CONSTANT(PACK_BY_EQUAL_BITS), CONSTANT(PACK_BY_CHECK_KERNEL),
    CONSTANT(PACK_COUNTS_ITEMS), CONSTANT(PACK_EMPTIES_BELOW_ONE), CONSTANT(PACK_CLEARED_IF_EMPTY),
    CONSTANT(PACK_ALWAYS_REQUIRED), CONSTANT(PACK_BY_POINTER_MODE), CONSTANT(PACK_HAS_IDENTITY),
    CONSTANT(PACK_ROW_MAJOR),
    CONSTANT(PACK_LET), CONSTANT(PACK_SPLIT), CONSTANT(PACK_RESERVE), CONSTANT(PACK_COUNTERS),
    CONSTANT(PACK_REPEAT), CONSTANT(PACK_CLEAR), CONSTANT(PACK_LAUNCH), CONSTANT(PACK_CALL),
    CONSTANT(PACK_LAUNCH_FIELDS), CONSTANT(PACK_SET_VARIABLE),
    {0},
};
/* clang-format on */

static const struct record *check_record(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    const struct record *record = records;
    while (record->name && strcmp(record->name, name) != 0)
        record++;
    luaL_argcheck(lua, record->name, 1, "a pack has no such record");
    return record;
}

static bool fits(lua_Integer value, size_t bytes, bool is_signed) {
    const lua_Integer range = bytes < sizeof value ? (lua_Integer)1 << 8 * bytes : 0;
    return range == 0 || (is_signed ? value >= -range / 2 && value < range / 2 : value >= 0 && value < range);
}

/* These take the value on top of the stack, and are false if the field cannot hold it. */
static bool store_integer(lua_State *lua, char *place, size_t bytes, bool is_signed) {
    int is_whole = lua_isboolean(lua, -1);
    const lua_Integer value = is_whole ? lua_toboolean(lua, -1) : lua_tointegerx(lua, -1, &is_whole);
    memcpy(place, &value, bytes);
    return is_whole && fits(value, bytes, is_signed);
}

static bool store_list(lua_State *lua, char *place, size_t count) {
    bool stored = lua_istable(lua, -1) && lua_rawlen(lua, -1) == count;
    for (size_t i = 0; stored && i < count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        stored = store_integer(lua, place + i * sizeof(uint32_t), sizeof(uint32_t), false);
    }
    return stored;
}

static bool store(lua_State *lua, const struct field *field, char *place) {
    if (field->kind == FIELD_TEXT) {
        const bool is_short = lua_type(lua, -1) == LUA_TSTRING && lua_rawlen(lua, -1) <= field->bytes;
        return is_short && strncpy(place, lua_tostring(lua, -1), field->bytes);
    }
    if (field->kind == FIELD_REAL) {
        int is_number;
        const double value = lua_tonumberx(lua, -1, &is_number);
        memcpy(place, &value, sizeof value);
        return is_number;
    }
    return field->kind == FIELD_LIST ? store_list(lua, place, field->bytes / sizeof(uint32_t))
                                     : store_integer(lua, place, field->bytes, field->kind == FIELD_SIGNED);
}

static int write_record(lua_State *lua) {
    const struct record *record = check_record(lua);
    luaL_checktype(lua, 2, LUA_TTABLE);
    char *bytes = memset(lua_newuserdatauv(lua, record->bytes, 0), 0, record->bytes);
    size_t written = 0;
    for (const struct field *field = record->fields; field->name; field++, lua_pop(lua, 1)) {
        lua_getfield(lua, 2, field->name);
        if (!store(lua, field, bytes + field->offset))
            return luaL_error(lua, "%s.%s cannot hold %s", record->name, field->name,
                              luaL_tolstring(lua, -1, NULL));
        written += field->bytes;
    }
    if (written != record->bytes)
        return luaL_error(lua, "struct %s has padding, or a field that is not listed", record->name);
    lua_pushlstring(lua, bytes, record->bytes);
    return 1;
}

static int read_record(lua_State *lua) {
    const struct record *record = check_record(lua);
    size_t size;
    const char *bytes = luaL_checklstring(lua, 2, &size);
    const size_t start = (size_t)luaL_checkinteger(lua, 3) - 1;
    if (start > size || record->bytes > size - start)
        return 0;
    lua_newtable(lua);
    for (const struct field *field = record->fields; field->name; field++) {
        const char *place = bytes + start + field->offset;
        lua_Integer value = 0;
        luaL_argcheck(lua, field->kind == FIELD_TEXT || field->kind == FIELD_UNSIGNED, 1, "only written");
        if (field->kind == FIELD_TEXT) {
            lua_pushlstring(lua, place, strnlen(place, field->bytes));
        } else {
            memcpy(&value, place, field->bytes);
            lua_pushinteger(lua, value);
        }
        lua_setfield(lua, -2, field->name);
    }
    return 1;
}

static int record_bytes(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)check_record(lua)->bytes);
    return 1;
}

static int constant(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    const struct constant *found = constants;
    while (found->name && strcasecmp(found->name + strlen("PACK_"), name) != 0)
        found++;
    luaL_argcheck(lua, found->name, 1, "a pack has no such constant");
    lua_pushinteger(lua, found->value);
    return 1;
}

int open_native_pack(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"write", write_record}, {"read", read_record}, {"bytes", record_bytes}, {"constant", constant}, {0}};
    luaL_newlib(lua, functions);
    set_text(lua, "magic", PACK_MAGIC);
    return 1;
}
