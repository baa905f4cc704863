/* A user's program, run as if hone were not between it and its parent. */
#ifndef HONE_BINDINGS_PROGRAMS_H
#define HONE_BINDINGS_PROGRAMS_H

#include "bindings.h"

void bind_programs(lua_State *lua);

#endif
