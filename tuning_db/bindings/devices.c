/* Devices. */
#include "devices.h"
#include "backends/host/executor.h"
#include "check/bindings.h"
#include "tuner/sharing.h"
#include "tuner/speeds.h"
#include <device.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DEVICE "hone.device"

struct arena *check_arena(lua_State *lua) {
    return check_object(lua, 1, DEVICE);
}

hone_handle check_handle(lua_State *lua) {
    return check_arena(lua)->handle;
}

int raise_failure(lua_State *lua, const struct failure *failure) {
    lua_pushstring(lua, failure->text);
    return lua_error(lua);
}

void read_scalars(lua_State *lua, union argument *arguments) {
    for (lua_Integer i = 0; i < PACK_MAX_ARGUMENTS; i++, lua_pop(lua, 1)) {
        lua_geti(lua, -1, i + 1);
        arguments[i].scalar = luaL_optinteger(lua, -1, 0);
    }
}

static void push_facts(lua_State *lua, const struct backend *backend, const struct device_facts *facts) {
    lua_newtable(lua);
    set_text(lua, "name", facts->name);
    set_text(lua, "backend", backend->name);
    set_text(lua, "architecture", facts->architecture);
    set_text(lua, "model", facts->model);
    set_text(lua, "pci", facts->pci);
    set_integer(lua, "driver_version", facts->driver_version);
    set_integer(lua, "units", facts->units);
    set_integer(lua, "wave", facts->wave);
    set_integer(lua, "shared_bytes", facts->shared_bytes);
    set_integer(lua, "l2_bytes", facts->l2_bytes);
    set_boolean(lua, "integrated", facts->integrated);
}

static int list_devices(lua_State *lua) {
    lua_settop(lua, 0);
    lua_newtable(lua);
    lua_newtable(lua);
    for (const struct backend *const *backend = device_backends; *backend; backend++) {
        struct failure failure;
        struct device_facts facts;
        int count, current;
        hone_status status = (*backend)->count_devices(&count, &current, &failure);
        for (int ordinal = 0; status == HONE_SUCCESS && ordinal < count; ordinal++) {
            status = device_describe(*backend, ordinal, &facts, &failure);
            if (status == HONE_SUCCESS) {
                push_facts(lua, *backend, &facts);
                lua_rawseti(lua, 1, luaL_len(lua, 1) + 1);
            }
        }
        if (status != HONE_SUCCESS) {
            lua_pushstring(lua, failure.text);
            lua_rawseti(lua, 2, luaL_len(lua, 2) + 1);
        }
    }
    return 2;
}

static int find_device(lua_State *lua) {
    struct device device;
    const hone_status status = device_find(&device, luaL_optstring(lua, 1, NULL));
    if (status == HONE_SUCCESS) {
        push_facts(lua, device.backend, &device.facts);
        return 1;
    }
    lua_pushnil(lua);
    lua_pushstring(lua, device.failure.text);
    lua_pushboolean(lua, status == HONE_INVALID_VALUE);
    return 3;
}

static int open_device(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    void **object = push_object(lua, DEVICE);
    struct arena *arena = *object = calloc(1, sizeof *arena);
    if (!arena)
        return luaL_error(lua, "out of memory");
    return handle_open(&arena->handle, name) == HONE_SUCCESS ? 1
                                                             : raise_failure(lua, failure_without_handle());
}

static int close_device(lua_State *lua) {
    struct arena *arena = take_object(lua, DEVICE);
    if (arena && arena->handle) {
        arena_release(arena);
        hone_destroy(arena->handle);
    }
    free(arena);
    return 0;
}

static int join_sharing(lua_State *lua) {
    const char *directory = luaL_checkstring(lua, 1);
    if (!sharing_join(directory, (int)luaL_checkinteger(lua, 2)))
        return luaL_error(lua, "cannot lock files in %s: %s", directory, strerror(errno));
    return 0;
}

static int share(lua_State *lua) {
    sharing_watch(&check_handle(lua)->device);
    return 0;
}

static int claim_gpu(lua_State *lua) {
    (void)lua;
    sharing_claim();
    return 0;
}

static int leave_gpu(lua_State *lua) {
    (void)lua;
    sharing_leave();
    return 0;
}

static int free_memory(lua_State *lua) {
    struct device *device = &check_handle(lua)->device;
    size_t bytes;
    if (device->backend->free_memory(device, &bytes) != HONE_SUCCESS)
        return raise_failure(lua, &device->failure);
    lua_pushinteger(lua, (lua_Integer)bytes);
    return 1;
}

static int copy_speed(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    double bytes_per_microsecond;
    if (measure_copy_speed(handle, (size_t)luaL_checkinteger(lua, 2), &bytes_per_microsecond) != HONE_SUCCESS)
        return raise_failure(lua, &handle->device.failure);
    lua_pushnumber(lua, bytes_per_microsecond);
    return 1;
}

static int time_arithmetic(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    double microseconds;
    if (measure_arithmetic(handle, luaL_checkstring(lua, 2), luaL_checkinteger(lua, 3),
                           luaL_checkinteger(lua, 4), &microseconds) != HONE_SUCCESS)
        return raise_failure(lua, &handle->device.failure);
    lua_pushnumber(lua, microseconds);
    return 1;
}

static int verify_results(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    const int checks = lua_toboolean(lua, 2) ? HONE_CHECK_VERIFY : HONE_CHECK_NONE;
    lua_pushstring(lua, hone_last_warning(handle));
    hone_set_check_numerics(handle, checks);
    return 1;
}

static int limit_grid(lua_State *lua) {
    check_handle(lua)->max_grid = (uint32_t)luaL_optinteger(lua, 2, UINT32_MAX);
    return 0;
}

static int force_parts(lua_State *lua) {
    check_handle(lua)->forced_parts = luaL_optinteger(lua, 2, 0);
    return 0;
}

static int schedule(lua_State *lua) {
    static const char *const orders[] = {
        [ORDER_FORWARD] = "forward", [ORDER_REVERSE] = "reverse", [ORDER_SEEDED] = "seeded", NULL};
    hone_handle handle = check_handle(lua);
    luaL_argcheck(lua, handle->device.backend == &host_backend, 1, "only the host has schedules");
    const struct schedule chosen = {.lanes = (enum order)luaL_checkoption(lua, 2, NULL, orders),
                                    .waves = (enum order)luaL_checkoption(lua, 3, NULL, orders),
                                    .blocks = (enum order)luaL_checkoption(lua, 4, NULL, orders),
                                    .seed = (uint64_t)luaL_checkinteger(lua, 5)};
    executor_set_schedule(host_executor(&handle->device), chosen);
    return 0;
}

static int choose_blocks(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    luaL_argcheck(lua, handle->device.backend == &host_backend, 1, "only the host can leave blocks out");
    struct chosen_blocks chosen = {.count = (size_t)lua_gettop(lua) - 1};
    luaL_argcheck(lua, chosen.count <= MOST_CHOSEN_BLOCKS, 2, "too many");
    for (size_t i = 0; i < chosen.count; i++)
        chosen.tasks[i] = luaL_checkinteger(lua, (int)i + 2);
    executor_choose_blocks(host_executor(&handle->device), &chosen);
    return 0;
}

static int launch_twin(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    luaL_argcheck(lua, handle->device.backend == &host_backend, 1, "only the host runs twins");
    return push_launch_outcome(lua, &handle->device);
}

void bind_device(lua_State *lua) {
    static const luaL_Reg device_methods[] = {{"close", close_device},
                                              {"share", share},
                                              {"free_memory", free_memory},
                                              {"copy_speed", copy_speed},
                                              {"time_arithmetic", time_arithmetic},
                                              {"attach", device_attach},
                                              {"inventory", device_inventory},
                                              {"choose", device_choose},
                                              {"pretend", device_pretend},
                                              {"tuned_units", device_tuned_units},
                                              {"verify_results", verify_results},
                                              {"pin", device_pin},
                                              {"needs", device_needs},
                                              {"limit_grid", limit_grid},
                                              {"force_parts", force_parts},
                                              {"schedule", schedule},
                                              {"choose_blocks", choose_blocks},
                                              {"launch_twin", launch_twin},
                                              {"new_trial", device_new_trial},
                                              {"probe", device_probe},
                                              {"new_rival", device_new_rival},
                                              {"require_vendor", device_require_vendor},
                                              {0}};
    static const luaL_Reg functions[] = {{"list_devices", list_devices},   {"find_device", find_device},
                                         {"open_device", open_device},     {"join_sharing", join_sharing},
                                         {"claim_gpu", claim_gpu},         {"leave_gpu", leave_gpu},
                                         {"pack_families", pack_families}, {0}};
    bind_class(lua, DEVICE, device_methods);
    bind_trials(lua);
    luaL_setfuncs(lua, functions, 0);
}
