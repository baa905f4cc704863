#include "debug_types.h"

#include "support/lua_objects.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <libelf.h>
#include <string.h>

/* Places on Lua's stack. An entry is read once, so a type may refer to itself. */
enum { IMAGE = 1, WANTED, FOUND, KNOWN };

/* Others are left out as children, and as types have the tag "other". */
static const struct {
    int tag;
    const char *name;
} TAGS[] = {
    {DW_TAG_base_type, "base"},           {DW_TAG_pointer_type, "pointer"},
    {DW_TAG_reference_type, "reference"}, {DW_TAG_const_type, "const"},
    {DW_TAG_volatile_type, "volatile"},   {DW_TAG_restrict_type, "restrict"},
    {DW_TAG_typedef, "typedef"},          {DW_TAG_array_type, "array"},
    {DW_TAG_structure_type, "struct"},    {DW_TAG_class_type, "struct"},
    {DW_TAG_union_type, "union"},         {DW_TAG_enumeration_type, "enum"},
    {DW_TAG_subroutine_type, "function"}, {DW_TAG_subprogram, "subprogram"},
    {DW_TAG_variable, "variable"},        {DW_TAG_member, "member"},
    {DW_TAG_inheritance, "member"},       {DW_TAG_enumerator, "enumerator"},
    {DW_TAG_subrange_type, "subrange"},   {DW_TAG_formal_parameter, "parameter"},
};

static const struct {
    unsigned attribute;
    const char *name;
} NUMBERS[] = {
    {DW_AT_byte_size, "bytes"},     {DW_AT_bit_size, "bits"},    {DW_AT_data_member_location, "offset"},
    {DW_AT_encoding, "encoding"},   {DW_AT_upper_bound, "last"}, {DW_AT_const_value, "value"},
    {DW_AT_alignment, "alignment"},
};

static const char *tag_of(Dwarf_Die *entry) {
    for (size_t i = 0; i < sizeof TAGS / sizeof *TAGS; i++)
        if (TAGS[i].tag == dwarf_tag(entry))
            return TAGS[i].name;
    return "other";
}

static bool is_part(Dwarf_Die *entry) {
    const int tag = dwarf_tag(entry);
    return (tag == DW_TAG_member && !dwarf_hasattr(entry, DW_AT_declaration)) || tag == DW_TAG_inheritance ||
           tag == DW_TAG_enumerator || tag == DW_TAG_subrange_type || tag == DW_TAG_formal_parameter;
}

static void append(lua_State *lua, int list) {
    lua_rawseti(lua, list, (lua_Integer)lua_rawlen(lua, list) + 1);
}

static void push_entry(lua_State *lua, Dwarf_Die *entry) {
    const lua_Integer key = (lua_Integer)dwarf_dieoffset(entry);
    luaL_checkstack(lua, 4, "a type is nested too deeply");
    if (lua_rawgeti(lua, KNOWN, key) != LUA_TNIL)
        return;
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, KNOWN, key);
    set_text(lua, "tag", tag_of(entry));
    set_text(lua, "name", dwarf_diename(entry));
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    Dwarf_Die other;
    for (size_t i = 0; i < sizeof NUMBERS / sizeof *NUMBERS; i++)
        if (dwarf_formudata(dwarf_attr(entry, NUMBERS[i].attribute, &attribute), &number) == 0)
            set_integer(lua, NUMBERS[i].name, (lua_Integer)number);
    if (dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), &other)) {
        push_entry(lua, &other);
        lua_setfield(lua, -2, "type");
    }
    for (int ended = dwarf_child(entry, &other); !ended; ended = dwarf_siblingof(&other, &other))
        if (is_part(&other)) {
            push_entry(lua, &other);
            append(lua, lua_absindex(lua, -2));
        }
}

static bool is_wanted(lua_State *lua, Dwarf_Die *entry) {
    const char *name = dwarf_diename(entry);
    lua_pushlstring(lua, name, name ? strcspn(name, "<") : 0);
    const bool is_listed = lua_rawget(lua, WANTED) != LUA_TNIL;
    lua_pop(lua, 1);
    return is_listed;
}

static void search(lua_State *lua, Dwarf_Die *scope) {
    Dwarf_Die entry;
    for (int ended = dwarf_child(scope, &entry); !ended; ended = dwarf_siblingof(&entry, &entry)) {
        const int tag = dwarf_tag(&entry);
        if (tag == DW_TAG_namespace) {
            search(lua, &entry);
        } else if ((tag == DW_TAG_subprogram || tag == DW_TAG_variable) && is_wanted(lua, &entry)) {
            push_entry(lua, &entry);
            append(lua, FOUND);
        }
    }
}

int debug_types_find(lua_State *lua) {
    size_t bytes;
    const char *image = luaL_checklstring(lua, IMAGE, &bytes);
    luaL_checktype(lua, WANTED, LUA_TTABLE);
    lua_settop(lua, WANTED);
    lua_newtable(lua);
    lua_newtable(lua);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(memcpy(lua_newuserdatauv(lua, bytes, 0), image, bytes), bytes);
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    Dwarf_CU *next;
    Dwarf_Die unit;
    if (dwarf && dwarf_get_units(dwarf, NULL, &next, NULL, NULL, &unit, NULL) == 0)
        search(lua, &unit);
    dwarf_end(dwarf);
    elf_end(elf);
    lua_settop(lua, FOUND);
    return 1;
}
