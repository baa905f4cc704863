/* Devices, and the trials that run on them. */
#include "devices.h"
#include "backends/host/executor.h"
#include "gate/speeds.h"
#include "gate/trial.h"
#include "vendor/rival.h"
#include <device.h>

#include <stdlib.h>

#define DEVICE "hone.device"
#define TRIAL "hone.trial"
#define RIVAL "hone.rival"

/* A device object holds an arena, and through it the handle. */
static struct arena *check_arena(lua_State *lua) {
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
        arena_reset(arena, 0, 0);
        hone_destroy(arena->handle);
    }
    free(arena);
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

static void push_finding(lua_State *lua, const struct finding *finding) {
    lua_newtable(lua);
    set_text(lua, "status", finding->rejection ? finding->rejection : "passed");
    if (finding->rejection)
        set_text(lua, "detail", finding->detail.text);
    if (finding->bound > 0) {
        set_number(lua, "error", finding->error);
        set_number(lua, "bound", finding->bound);
    }
}

/* These leave the field on the stack, which keeps its text alive. */
static const char *text_field(lua_State *lua, int table, const char *key) {
    lua_getfield(lua, table, key);
    return luaL_checkstring(lua, -1);
}

static lua_Integer integer_field(lua_State *lua, int table, const char *key) {
    lua_getfield(lua, table, key);
    return lua_isboolean(lua, -1) ? lua_toboolean(lua, -1) : luaL_optinteger(lua, -1, 0);
}

static int new_trial(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    struct trial_plan plan = {
        .routine = text_field(lua, 2, "routine"),
        .type = text_field(lua, 2, "type"),
        .input = text_field(lua, 2, "input"),
        .seed = (uint64_t)integer_field(lua, 2, "seed"),
        .poison = (unsigned char)integer_field(lua, 2, "poison"),
        .misaligned = integer_field(lua, 2, "misaligned"),
        .tight = integer_field(lua, 2, "tight"),
        .flush_bytes = (size_t)integer_field(lua, 2, "flush_bytes"),
        .max_bytes = (size_t)integer_field(lua, 2, "max_bytes"),
    };
    lua_getfield(lua, 2, "scalars");
    read_scalars(lua, plan.arguments);
    void **trial = push_object(lua, TRIAL);
    /* The device must outlive the trial. */
    lua_pushvalue(lua, 1);
    lua_setiuservalue(lua, -2, 1);
    const hone_status status = trial_create((struct trial **)trial, check_arena(lua), &plan);
    if (status != HONE_SUCCESS && status != HONE_MEMORY_ERROR)
        return raise_failure(lua, &handle->device.failure);
    if (status == HONE_SUCCESS)
        return 1;
    lua_pushnil(lua);
    lua_pushstring(lua, hone_last_error(handle));
    return 2;
}

static int new_rival(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    const char *routine = luaL_checkstring(lua, 2), *type = luaL_checkstring(lua, 3);
    union argument scalars[PACK_MAX_ARGUMENTS];
    lua_settop(lua, 4);
    read_scalars(lua, scalars);
    struct rival **rival = (struct rival **)push_object(lua, RIVAL);
    lua_pushvalue(lua, 1);
    lua_setiuservalue(lua, -2, 1);
    if (rival_create(rival, handle, routine, type, scalars) != HONE_SUCCESS)
        return raise_failure(lua, &handle->device.failure);
    if (!*rival)
        return 0;
    lua_pushstring(lua, (*rival)->function->name);
    lua_pushboolean(lua, ((*rival)->function->traits & INDIRECT) != 0);
    return 3;
}

static int close_rival(lua_State *lua) {
    rival_destroy(take_object(lua, RIVAL));
    return 0;
}

static int require_vendor(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    return rival_require_vendor(handle) == HONE_SUCCESS ? 0 : raise_failure(lua, &handle->device.failure);
}

static int close_trial(lua_State *lua) {
    trial_destroy(take_object(lua, TRIAL));
    return 0;
}

static int run_trial(lua_State *lua) {
    struct finding finding = {0};
    double microseconds = 0;
    struct trial *trial = check_object(lua, 1, TRIAL);
    if (lua_isnoneornil(lua, 2))
        trial_run(trial, &microseconds, &finding);
    else
        trial_run_rival(trial, check_object(lua, 2, RIVAL), &microseconds, &finding);
    push_finding(lua, &finding);
    set_number(lua, "time_us", microseconds);
    return 1;
}

static int inspect_trial(lua_State *lua) {
    struct finding finding = {0};
    const uint64_t digest = trial_inspect(check_object(lua, 1, TRIAL), lua_toboolean(lua, 2), &finding);
    push_finding(lua, &finding);
    set_integer(lua, "digest", (lua_Integer)digest);
    return 1;
}

void bind_device(lua_State *lua) {
    static const luaL_Reg device_methods[] = {{"close", close_device},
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
                                              {"limit_grid", limit_grid},
                                              {"force_parts", force_parts},
                                              {"schedule", schedule},
                                              {"new_trial", new_trial},
                                              {"new_rival", new_rival},
                                              {"require_vendor", require_vendor},
                                              {0}};
    static const luaL_Reg trial_methods[] = {
        {"close", close_trial}, {"run", run_trial}, {"inspect", inspect_trial}, {0}};
    static const luaL_Reg functions[] = {
        {"list_devices", list_devices}, {"find_device", find_device}, {"open_device", open_device}, {0}};
    bind_class(lua, DEVICE, device_methods);
    bind_class(lua, TRIAL, trial_methods);
    bind_class(lua, RIVAL, (const luaL_Reg[]){{"close", close_rival}, {0}});
    luaL_setfuncs(lua, functions, 0);
}
