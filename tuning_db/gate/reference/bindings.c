#include "bindings.h"

#include "comparison.h"
#include "families/guard.h"
#include "support/lua_objects.h"
#include "tallies.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* These read a field of the table on top of the stack. */
static lua_Integer integer(lua_State *lua, const char *key) {
    lua_getfield(lua, -1, key);
    const lua_Integer value = lua_isboolean(lua, -1) ? lua_toboolean(lua, -1) : luaL_checkinteger(lua, -1);
    lua_pop(lua, 1);
    return value;
}

static double number(lua_State *lua, const char *key) {
    lua_getfield(lua, -1, key);
    const double value = luaL_checknumber(lua, -1);
    lua_pop(lua, 1);
    return value;
}

/* The table keeps it alive. */
static const char *text(lua_State *lua, const char *key) {
    lua_getfield(lua, -1, key);
    const char *value = luaL_checkstring(lua, -1);
    lua_pop(lua, 1);
    return value;
}

/* Returns its length, which is 0 if it is absent. */
static size_t integers(lua_State *lua, const char *key, int64_t *list) {
    size_t count = 0;
    if (lua_getfield(lua, -1, key) == LUA_TTABLE)
        for (; count < MOST_DIMENSIONS && count < lua_rawlen(lua, -1); lua_pop(lua, 1)) {
            lua_geti(lua, -1, (lua_Integer)count + 1);
            list[count++] = luaL_checkinteger(lua, -1);
        }
    lua_pop(lua, 1);
    return count;
}

static void read_file(lua_State *lua, const char *key, struct npy_array *file) {
    if (lua_getfield(lua, -1, key) == LUA_TTABLE) {
        *file = (struct npy_array){.path = text(lua, "path"),
                                   .hash = (uint64_t)integer(lua, "hash"),
                                   .kind = *text(lua, "kind"),
                                   .is_big_endian = integer(lua, "is_big_endian"),
                                   .element_bytes = (size_t)integer(lua, "element_bytes"),
                                   .offset = (size_t)integer(lua, "offset")};
        file->rank = integers(lua, "extents", file->extents);
        integers(lua, "steps", file->steps);
    }
    lua_pop(lua, 1);
}

static struct reference_operand read_operand(lua_State *lua) {
    struct reference_operand operand = {.position = (size_t)integer(lua, "position"),
                                        .is_read = integer(lua, "is_read"),
                                        .is_written = integer(lua, "is_written"),
                                        .is_floating = integer(lua, "is_floating"),
                                        .is_unsigned = integer(lua, "is_unsigned"),
                                        .exponent_bits = integer(lua, "exponent_bits"),
                                        .is_batched = integer(lua, "is_batched"),
                                        .word_bytes = integer(lua, "word_bytes"),
                                        .element_words = integer(lua, "element_words"),
                                        .columns = integer(lua, "columns"),
                                        .low = number(lua, "low"),
                                        .high = number(lua, "high")};
    operand.rows = operand.element_words * integer(lua, "rows");
    operand.leading = operand.element_words * integer(lua, "leading");
    snprintf(operand.name, sizeof operand.name, "%s", text(lua, "name"));
    operand.rank = integers(lua, "dimensions", operand.dimensions);
    read_file(lua, "input", &operand.input);
    read_file(lua, "output", &operand.output);
    return operand;
}

static reference_function *function_in(void *library, const char *name) {
    void *address = library ? dlsym(library, name) : NULL;
    reference_function *function;
    memcpy(&function, &address, sizeof function);
    return function;
}

/* A reference stays loaded, so its address tells it from any other. */
static int prepare(lua_State *lua) {
    lua_settop(lua, 1);
    /* The paths of its files are used until the next one. */
    lua_pushvalue(lua, 1);
    lua_setfield(lua, LUA_REGISTRYINDEX, "hone.reference_call");
    const char *object = text(lua, "object");
    void *library = *object ? dlopen(object, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (*object && !library)
        return luaL_error(lua, "%s", dlerror());
    struct reference_call call = {.tolerance = number(lua, "tolerance"),
                                  .poison = (unsigned char)integer(lua, "poison"),
                                  .is_speculative = integer(lua, "is_speculative"),
                                  .most_tries = integer(lua, "most_tries"),
                                  .speculation_seconds = integer(lua, "speculation_seconds"),
                                  .is_sampled = integer(lua, "is_sampled"),
                                  .is_example = integer(lua, "is_example"),
                                  .source = (uint64_t)integer(lua, "source"),
                                  .reference =
                                      function_in(integer(lua, "solves") ? library : NULL, "hone_reference"),
                                  .make_inputs = function_in(library, "hone_inputs"),
                                  .count = (int32_t)integer(lua, "count")};
    snprintf(call.routine, sizeof call.routine, "%s", text(lua, "routine"));
    lua_getfield(lua, 1, "operands");
    for (; call.operand_count < PACK_MAX_ARGUMENTS && lua_geti(lua, 2, (lua_Integer)call.operand_count + 1);
         lua_pop(lua, 1))
        call.operands[call.operand_count++] = read_operand(lua);
    comparison_prepare(&call);
    return 0;
}

static int adopt_judge(lua_State *lua) {
    void *library = dlopen(luaL_checkstring(lua, 2), RTLD_NOW | RTLD_LOCAL);
    const struct judge *judge = library ? dlsym(library, "hone_judge") : NULL;
    if (!judge)
        return luaL_error(lua, "the judge of %s does not load; it must define JUDGE: %s",
                          lua_tostring(lua, 1), dlerror());
    subject_adopt(luaL_checkstring(lua, 1), judge);
    return 0;
}

static int fault(lua_State *lua) {
    lua_pushstring(lua, comparison_fault());
    return 1;
}

static int lacks_answers(lua_State *lua) {
    lua_pushboolean(lua, comparison_lacks_answers());
    return 1;
}

static int learn(lua_State *lua) {
    comparison_learn(lua_toboolean(lua, 1));
    return 0;
}

static int sample_counts(lua_State *lua) {
    lua_pushinteger(lua, comparison_counts().written);
    lua_pushinteger(lua, comparison_counts().judged);
    return 2;
}

static int list_tallies(lua_State *lua) {
    lua_newtable(lua);
    for (const struct tally *tally = tallies; tally < tallies + TALLIES; tally++)
        if (tally->results > 0) {
            lua_newtable(lua);
            set_text(lua, "name", tally->name);
            set_boolean(lua, "is_unchanged", tally->is_unchanged);
            set_integer(lua, "results", tally->results);
            set_integer(lua, "blind", tally->blind);
            set_integer(lua, "wrong", tally->wrong);
            lua_rawseti(lua, -2, luaL_len(lua, -2) + 1);
        }
    return 1;
}

static int forget_tallies(lua_State *lua) {
    (void)lua;
    memset(tallies, 0, sizeof tallies);
    return 0;
}

int open_native_family(lua_State *lua) {
    static const luaL_Reg functions[] = {{"guard", guard_call},
                                         {"place_of", guard_place_of},
                                         {"prepare", prepare},
                                         {"adopt_judge", adopt_judge},
                                         {"fault", fault},
                                         {"lacks_answers", lacks_answers},
                                         {"learn", learn},
                                         {"sample_counts", sample_counts},
                                         {"tallies", list_tallies},
                                         {"forget_tallies", forget_tallies},
                                         {0}};
    luaL_newlib(lua, functions);
    return 1;
}
