/* What the methods of a device object share. */
#ifndef HONE_BINDINGS_DEVICES_H
#define HONE_BINDINGS_DEVICES_H

#include "bindings.h"
#include "gate/arena.h"
#include "handle.h"

/* Of the device that is the first argument. A device object holds an arena, and through it the handle. */
struct arena *check_arena(lua_State *lua);
hone_handle check_handle(lua_State *lua);
int raise_failure(lua_State *lua, const struct failure *failure);

/* Fills PACK_MAX_ARGUMENTS from the list on top of the stack. */
void read_scalars(lua_State *lua, union argument *arguments);

/* In packs.c. */
int device_attach(lua_State *lua);
int device_inventory(lua_State *lua);
int device_choose(lua_State *lua);
int device_pretend(lua_State *lua);
int device_tuned_units(lua_State *lua);
int device_pin(lua_State *lua);
int device_needs(lua_State *lua);
int pack_families(lua_State *lua);

/* In trials.c. */
void bind_trials(lua_State *lua);
int device_new_trial(lua_State *lua);
int device_probe(lua_State *lua);
int device_new_rival(lua_State *lua);
int device_require_vendor(lua_State *lua);

#endif
