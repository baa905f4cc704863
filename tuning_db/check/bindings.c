#include "bindings.h"

#include "debug_types.h"
#include "kernel_names.h"
#include "launch.h"
#include "numbers.h"
#include "support/lua_objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of the table on top of the stack, which keeps the text alive. */
static const char *text_field(lua_State *lua, const char *key, size_t *length) {
    lua_getfield(lua, -1, key);
    const char *text = lua_tolstring(lua, -1, length);
    lua_pop(lua, 1);
    return text;
}

/* 0 if it is absent. */
static size_t count_field(lua_State *lua, const char *key) {
    lua_getfield(lua, -1, key);
    const lua_Integer count = lua_isboolean(lua, -1) ? lua_toboolean(lua, -1) : lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return (size_t)count;
}

/* Pushes zeroed room for each item of a table's list, and then that list. */
static void *push_list(lua_State *lua, int table, const char *key, size_t item_bytes, size_t *count) {
    lua_getfield(lua, table, key);
    *count = lua_rawlen(lua, -1);
    /* Lua aligns its memory only for a double. */
    enum { ALIGNMENT = _Alignof(long double) };
    char *room = lua_newuserdatauv(lua, *count * item_bytes + ALIGNMENT, 0);
    lua_insert(lua, -2);
    return memset(room + -(uintptr_t)room % ALIGNMENT, 0, *count * item_bytes);
}

#define FOR_EACH_ITEM(i, count)                                                                              \
    for (size_t i = 0; (i) < (count) && lua_rawgeti(lua, -1, (lua_Integer)(i) + 1); (i)++, lua_pop(lua, 1))

static struct number_field read_field(lua_State *lua) {
    return (struct number_field){count_field(lua, "offset"), count_field(lua, "bytes"),
                                 (int)count_field(lua, "exponent_bits"), count_field(lua, "is_signed"),
                                 count_field(lua, "is_boolean")};
}

/* Leaves the fields' memory on the stack. */
static struct element_layout read_layout(lua_State *lua, int table) {
    struct element_layout layout;
    lua_pushvalue(lua, table);
    layout.bytes = count_field(lua, "bytes");
    struct number_field *fields = push_list(lua, -1, "fields", sizeof *fields, &layout.field_count);
    FOR_EACH_ITEM (i, layout.field_count)
        fields[i] = read_field(lua);
    layout.fields = fields;
    return layout;
}

static int make_numbers(lua_State *lua) {
    static const char *const kinds[] = {
        [NUMBERS_USUAL] = "usual", [NUMBERS_IN_RANGE] = "range", [NUMBERS_COUNTING] = "counting",
        [NUMBERS_LISTED] = "list", [NUMBERS_STORED] = "stored",  NULL};
    lua_settop(lua, 5);
    const size_t count = (size_t)luaL_checkinteger(lua, 2);
    struct number_source source = {.seed = (uint64_t)luaL_checkinteger(lua, 4)};
    const struct element_layout layout = read_layout(lua, 1);
    lua_getfield(lua, 3, "kind");
    source.kind = (unsigned)luaL_checkoption(lua, -1, NULL, kinds);
    long double *values = push_list(lua, 3, "values", sizeof *values, &source.value_count);
    FOR_EACH_ITEM (i, source.value_count)
        values[i] = strtold(luaL_checkstring(lua, -1), NULL);
    source.values = values;
    if (source.kind == NUMBERS_STORED) {
        source.stored = (const unsigned char *)luaL_checkstring(lua, 5);
        lua_getfield(lua, 3, "format");
        source.format = read_field(lua);
        source.stored += source.format.offset;
        luaL_argcheck(lua,
                      source.format.offset + count * layout.field_count * source.format.bytes <=
                          lua_rawlen(lua, 5),
                      5, "the file has shrunk");
    }
    luaL_Buffer buffer;
    if (!numbers_fill((unsigned char *)luaL_buffinitsize(lua, &buffer, count * layout.bytes), count, &layout,
                      &source))
        return 0;
    luaL_pushresultsize(&buffer, count * layout.bytes);
    return 1;
}

static void push_kernel(void *lua, const char *name, bool is_template) {
    lua_newtable(lua);
    set_text(lua, "name", name);
    set_boolean(lua, "is_template", is_template);
    lua_rawseti(lua, -2, luaL_len(lua, -2) + 1);
}

static int list_kernels(lua_State *lua) {
    const char *text = luaL_checkstring(lua, 1);
    const size_t count = tokens_scan(text, NULL);
    struct token *tokens = lua_newuserdatauv(lua, count * sizeof *tokens, 0);
    tokens_scan(text, tokens);
    lua_newtable(lua);
    kernel_names_visit(tokens, count, push_kernel, lua);
    return 1;
}

int open_native_check(lua_State *lua) {
    static const luaL_Reg functions[] = {{"make_numbers", make_numbers},
                                         {"list_kernels", list_kernels},
                                         {"find_declarations", debug_types_find},
                                         {0}};
    luaL_newlib(lua, functions);
    return 1;
}

/* Places on the stack during a launch. */
enum { SETTINGS = 2 };

static void read_axes(lua_State *lua, const char *key, uint32_t *axes) {
    lua_getfield(lua, SETTINGS, key);
    FOR_EACH_ITEM (axis, 3)
        axes[axis] = (uint32_t)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
}

static struct launch_memory read_memory(lua_State *lua) {
    static const char *const uses[] = {[REGION_ABSENT] = "",
                                       [REGION_INPUT] = "in",
                                       [REGION_OUTPUT] = "out",
                                       [REGION_UPDATED] = "inout",
                                       NULL};
    lua_getfield(lua, -1, "direction");
    const enum region_use use = (enum region_use)luaL_checkoption(lua, -1, "", uses);
    lua_pop(lua, 1);
    return (struct launch_memory){.name = text_field(lua, "label", NULL),
                                  .use = use,
                                  .symbol = count_field(lua, "symbol"),
                                  .element_bytes = count_field(lua, "bytes"),
                                  .count = count_field(lua, "count"),
                                  .contents = text_field(lua, "contents", NULL)};
}

static void read_launch(lua_State *lua, struct launch *launch) {
    size_t image_bytes = 0;
    lua_getfield(lua, SETTINGS, "seconds");
    launch->log.seconds = luaL_checknumber(lua, -1);
    lua_pushvalue(lua, SETTINGS);
    launch->image = text_field(lua, "image", &image_bytes);
    launch->variant = (struct pack_variant){.wave = (uint32_t)count_field(lua, "wave"),
                                            .shared_limit = (uint32_t)count_field(lua, "shared_limit"),
                                            .image_bytes = image_bytes};
    launch->geometry.shared_bytes = (uint32_t)count_field(lua, "shared_bytes");
    launch->is_in_lockstep = count_field(lua, "is_in_lockstep");
    read_axes(lua, "grid", launch->geometry.grid);
    read_axes(lua, "block", launch->geometry.block);
    launch->memories = push_list(lua, SETTINGS, "memories", sizeof *launch->memories, &launch->memory_count);
    FOR_EACH_ITEM (i, launch->memory_count)
        launch->memories[i] = read_memory(lua);
    struct launch_pointer *pointers =
        push_list(lua, SETTINGS, "pointers", sizeof *pointers, &launch->pointer_count);
    FOR_EACH_ITEM (i, launch->pointer_count)
        pointers[i] = (struct launch_pointer){count_field(lua, "holder") - 1, count_field(lua, "offset"),
                                              count_field(lua, "target") - 1};
    launch->pointers = pointers;
}

static void append_line(void *lua, const char *file, int line) {
    if (!*file)
        return;
    lua_newtable(lua);
    set_text(lua, "file", file);
    set_integer(lua, "line", line);
    lua_rawseti(lua, -2, luaL_len(lua, -2) + 1);
}

static void set_lines(lua_State *lua, const struct source_line *lines, size_t count) {
    lua_newtable(lua);
    for (size_t i = 0; i < count; i++)
        append_line(lua, lines[i].file, lines[i].number);
    lua_setfield(lua, -2, "lines");
}

static void set_findings(lua_State *lua, const struct finding_log *log) {
    lua_newtable(lua);
    for (size_t i = 0; i < log->count; i++) {
        lua_newtable(lua);
        set_text(lua, "kind", log->findings[i].status);
        set_text(lua, "message", log->findings[i].detail.text);
        set_text(lua, "memory", log->findings[i].memory);
        set_lines(lua, log->findings[i].lines, 2);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, "findings");
}

static void set_printed(lua_State *lua, const char *key, long double number) {
    char text[32];
    snprintf(text, sizeof text,
             number > -0x1p64L && number < 0x1p64L && number == (long double)(__int128_t)number ? "%.0Lf"
                                                                                                : "%.7Lg",
             number);
    set_text(lua, key, text);
}

/* The table of a memory is on top of the stack, and the result's below it. */
static void set_difference(lua_State *lua, const struct launch_memory *memory) {
    const int top = lua_gettop(lua);
    const unsigned char *expected = (const unsigned char *)text_field(lua, "expected", NULL);
    const struct element_layout layout = read_layout(lua, top);
    struct difference difference;
    if (expected && numbers_differ(expected, memory->start, memory->count, &layout, &difference)) {
        const struct source_line writer = observer_last_writer(memory->start + difference.offset);
        lua_newtable(lua);
        set_integer(lua, "element", (lua_Integer)difference.element);
        set_printed(lua, "expected", difference.one);
        set_printed(lua, "actual", difference.other);
        set_lines(lua, &writer, 1);
        lua_setfield(lua, top - 1, "difference");
    }
    lua_settop(lua, top);
}

static void set_results(lua_State *lua, const struct launch *launch) {
    lua_getfield(lua, SETTINGS, "memories");
    lua_newtable(lua);
    for (size_t i = 0; i < launch->memory_count; i++) {
        const struct launch_memory *memory = &launch->memories[i];
        if (memory->use != REGION_OUTPUT && memory->use != REGION_UPDATED)
            continue;
        lua_newtable(lua);
        lua_pushlstring(lua, (const char *)memory->start, memory->count * memory->element_bytes);
        lua_setfield(lua, -2, "contents");
        lua_rawgeti(lua, -3, (lua_Integer)i + 1);
        set_difference(lua, memory);
        lua_pop(lua, 1);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -3, "results");
    lua_pop(lua, 1);
}

static void push_outcome(lua_State *lua, const struct launch *launch) {
    lua_newtable(lua);
    set_findings(lua, &launch->log);
    set_boolean(lua, "has_overflowed", launch->log.has_overflowed);
    set_boolean(lua, "has_run_to_the_end", launch->has_run_to_the_end);
    if (launch->has_run_to_the_end && !launch->log.has_ended_threads)
        set_results(lua, launch);
    lua_newtable(lua);
    observer_visit_unreached(append_line, lua);
    lua_setfield(lua, -2, "unreached");
}

int push_launch_outcome(lua_State *lua, struct device *host) {
    luaL_checktype(lua, SETTINGS, LUA_TTABLE);
    luaL_checkstack(lua, 32, NULL);
    struct launch *launch = memset(lua_newuserdatauv(lua, sizeof *launch, 0), 0, sizeof *launch);
    launch->device = host;
    read_launch(lua, launch);
    observer_forget_coverage();
    const bool has_run = launch_open(launch) == HONE_SUCCESS && launch_run(launch) == HONE_SUCCESS;
    if (has_run)
        push_outcome(lua, launch);
    observer_forget_coverage();
    launch_close(launch);
    if (has_run)
        return 1;
    lua_pushnil(lua);
    lua_pushstring(lua, host->failure.text);
    return 2;
}
