/* What a code object says of its kernels, through libelf. AMD's metadata is a note, which msgpack-c reads. */
#include "bindings.h"

#include <gelf.h>
#include <msgpack.h>
#include <stdbool.h>
#include <string.h>

enum { NT_AMDGPU_METADATA = 32 };

static void push_message(lua_State *lua, const msgpack_object *object) {
    luaL_checkstack(lua, 3, "nested too deeply");
    if (object->type == MSGPACK_OBJECT_MAP) {
        lua_newtable(lua);
        for (uint32_t i = 0; i < object->via.map.size; i++) {
            push_message(lua, &object->via.map.ptr[i].key);
            push_message(lua, &object->via.map.ptr[i].val);
            lua_rawset(lua, -3);
        }
    } else if (object->type == MSGPACK_OBJECT_ARRAY) {
        lua_newtable(lua);
        for (uint32_t i = 0; i < object->via.array.size; i++) {
            push_message(lua, &object->via.array.ptr[i]);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
    } else if (object->type == MSGPACK_OBJECT_STR) {
        lua_pushlstring(lua, object->via.str.ptr, object->via.str.size);
    } else if (object->type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        lua_pushinteger(lua, (lua_Integer)object->via.u64);
    } else {
        /* The metadata has no other kind of value. */
        lua_pushboolean(lua, object->type == MSGPACK_OBJECT_BOOLEAN && object->via.boolean);
    }
}

static bool unpack_note(Elf_Data *notes, msgpack_unpacked *message) {
    static const char owner[] = "AMDGPU";
    const char *bytes = notes->d_buf;
    GElf_Nhdr note;
    for (size_t next = 0, name, content; (next = gelf_getnote(notes, next, &note, &name, &content)) > 0;)
        if (note.n_type == NT_AMDGPU_METADATA && note.n_namesz == sizeof owner &&
            memcmp(bytes + name, owner, sizeof owner) == 0)
            return msgpack_unpack_next(message, bytes + content, note.n_descsz, NULL) ==
                   MSGPACK_UNPACK_SUCCESS;
    return false;
}

/* The message points into the ELF's data. */
static bool unpack_metadata(Elf *elf, msgpack_unpacked *message) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        Elf_Data *data = elf_getdata(section, NULL);
        if (data && data->d_type == ELF_T_NHDR && unpack_note(data, message))
            return true;
    }
    return false;
}

/* Of the first argument. It leaves a copy of that on the stack, since libelf may write to its image. */
static Elf *open_elf(lua_State *lua) {
    size_t size;
    const char *bytes = luaL_checklstring(lua, 1, &size);
    elf_version(EV_CURRENT);
    return elf_memory(memcpy(lua_newuserdatauv(lua, size, 0), bytes, size), size);
}

static int amd_metadata(lua_State *lua) {
    Elf *elf = open_elf(lua);
    msgpack_unpacked message;
    msgpack_unpacked_init(&message);
    const bool found = unpack_metadata(elf, &message);
    if (found) {
        push_message(lua, &message.data);
    } else {
        lua_pushnil(lua);
        lua_pushstring(lua, "the compiler's output is no AMD code object, or its metadata is damaged");
    }
    msgpack_unpacked_destroy(&message);
    elf_end(elf);
    return found ? 1 : 2;
}

/* Sets a field of the named function in the table on top of the stack, unless that has a greater value. */
static void raise_field(lua_State *lua, const char *function, const char *field, uint64_t value) {
    luaL_getsubtable(lua, -1, function);
    lua_getfield(lua, -1, field);
    const lua_Integer earlier = lua_tointeger(lua, -1);
    lua_pushinteger(lua, earlier > (lua_Integer)value ? earlier : (lua_Integer)value);
    lua_setfield(lua, -3, field);
    lua_pop(lua, 2);
}

/* Gives its name, or NULL past the table's end. */
static const char *symbol_at(Elf *elf, Elf_Scn *table, uint32_t index, GElf_Sym *symbol) {
    GElf_Shdr header;
    return gelf_getshdr(table, &header) && gelf_getsym(elf_getdata(table, NULL), (int)index, symbol)
               ? elf_strptr(elf, header.sh_link, symbol->st_name)
               : NULL;
}

/* A cubin's section .nv.info is a list of these. One of the format SIZED is followed by `value` bytes. */
struct attribute {
    uint8_t format, kind;
    uint16_t value;
};
enum { SIZED = 4, FRAME_SIZE = 0x11, LEAST_STACK_SIZE = 0x12, REGISTER_COUNT = 0x2f };

static void add_attributes(lua_State *lua, Elf *elf, Elf_Scn *symbols, const Elf_Data *data) {
    struct attribute attribute;
    struct {
        uint32_t symbol, amount;
    } content;
    for (size_t at = 0; data && data->d_buf && at + sizeof attribute + sizeof content <= data->d_size;) {
        memcpy(&attribute, (const char *)data->d_buf + at, sizeof attribute);
        memcpy(&content, (const char *)data->d_buf + at + sizeof attribute, sizeof content);
        at += sizeof attribute + (attribute.format == SIZED ? attribute.value : 0);
        const bool is_stack = attribute.kind == FRAME_SIZE || attribute.kind == LEAST_STACK_SIZE;
        GElf_Sym symbol;
        const char *name = attribute.format == SIZED && (is_stack || attribute.kind == REGISTER_COUNT)
                               ? symbol_at(elf, symbols, content.symbol, &symbol)
                               : NULL;
        if (name)
            raise_field(lua, name, is_stack ? "scratch_bytes" : "registers", content.amount);
    }
}

static void add_cubin_sections(lua_State *lua, Elf *elf, Elf_Scn *symbols) {
    static const char shared[] = ".nv.shared.";
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        const char *name = elf_strptr(elf, names, header.sh_name);
        if (name && strcmp(name, ".nv.info") == 0)
            add_attributes(lua, elf, symbols, elf_rawdata(section, NULL));
        else if (name && strncmp(name, shared, strlen(shared)) == 0)
            raise_field(lua, name + strlen(shared), "shared_bytes", header.sh_size);
    }
}

static int code_functions(lua_State *lua) {
    Elf *elf = open_elf(lua);
    lua_newtable(lua);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        if (header.sh_type != SHT_SYMTAB)
            continue;
        GElf_Sym symbol;
        const char *name;
        for (uint32_t i = 0; (name = symbol_at(elf, section, i, &symbol)); i++)
            if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC) {
                raise_field(lua, name, "address", symbol.st_value);
                raise_field(lua, name, "code_bytes", symbol.st_size);
            }
        add_cubin_sections(lua, elf, section);
    }
    elf_end(elf);
    return 1;
}

void bind_code_objects(lua_State *lua) {
    luaL_setfuncs(
        lua, (const luaL_Reg[]){{"amd_metadata", amd_metadata}, {"code_functions", code_functions}, {0}}, 0);
}
