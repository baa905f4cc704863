/* The metadata of an AMD code object: its note through libelf, and what that says through msgpack-c. */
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

static int amd_metadata(lua_State *lua) {
    size_t size;
    const char *bytes = luaL_checklstring(lua, 1, &size);
    /* libelf may write to the image that it is given. */
    char *copy = memcpy(lua_newuserdatauv(lua, size, 0), bytes, size);
    msgpack_unpacked message;
    msgpack_unpacked_init(&message);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(copy, size);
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

void bind_code_objects(lua_State *lua) {
    luaL_setfuncs(lua, (const luaL_Reg[]){{"amd_metadata", amd_metadata}, {0}}, 0);
}
