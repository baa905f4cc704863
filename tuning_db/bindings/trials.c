/* The trials and probes that run on a device, and what the observer has seen of them. */
#include "devices.h"
#include "gate/observer/observer.h"
#include "gate/probe.h"
#include "tuner/vendor/rival.h"

#define TRIAL "hone.trial"
#define RIVAL "hone.rival"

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

/* Leaves the field on the stack, which keeps its text alive. */
static const char *text_field(lua_State *lua, int table, const char *key) {
    lua_getfield(lua, table, key);
    return luaL_checkstring(lua, -1);
}

static lua_Integer integer_field(lua_State *lua, int table, const char *key) {
    lua_getfield(lua, table, key);
    const lua_Integer value = lua_isboolean(lua, -1) ? lua_toboolean(lua, -1) : luaL_optinteger(lua, -1, 0);
    lua_pop(lua, 1);
    return value;
}

static void scalars_field(lua_State *lua, int table, const char *key, union argument *arguments) {
    lua_getfield(lua, table, key);
    read_scalars(lua, arguments);
    lua_pop(lua, 1);
}

int device_new_trial(lua_State *lua) {
    hone_handle handle = check_handle(lua);
    struct trial_plan plan = {
        .routine = text_field(lua, 2, "routine"),
        .type = text_field(lua, 2, "type"),
        .input = text_field(lua, 2, "input"),
        .seed = (uint64_t)integer_field(lua, 2, "seed"),
        .poison = (unsigned char)integer_field(lua, 2, "poison"),
        .live = {(size_t)integer_field(lua, 2, "first_live"), (size_t)integer_field(lua, 2, "live_run"),
                 (size_t)integer_field(lua, 2, "live_period")},
        .sparse = integer_field(lua, 2, "sparse"),
        .has_duplicates = integer_field(lua, 2, "has_duplicates"),
        .may_read_unwritten_shared = integer_field(lua, 2, "may_read_unwritten_shared"),
        .skips_blocks = integer_field(lua, 2, "skips_blocks"),
        .is_sampled = integer_field(lua, 2, "is_sampled"),
        .has_stages = integer_field(lua, 2, "has_stages"),
        .tight = integer_field(lua, 2, "tight"),
        .flush_bytes = (size_t)integer_field(lua, 2, "flush_bytes"),
        .max_bytes = (size_t)integer_field(lua, 2, "max_bytes"),
    };
    union argument shifts[PACK_MAX_ARGUMENTS];
    scalars_field(lua, 2, "scalars", plan.arguments);
    scalars_field(lua, 2, "placed", plan.placed);
    scalars_field(lua, 2, "shifts", shifts);
    for (size_t i = 0; i < PACK_MAX_ARGUMENTS; i++)
        plan.shifts[i] = (unsigned)shifts[i].scalar;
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

int device_new_rival(lua_State *lua) {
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

int device_require_vendor(lua_State *lua) {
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
    if (lua_isnoneornil(lua, 2)) {
        trial_run(trial, &microseconds, &finding);
    } else {
        const struct substitute rival = rival_as_substitute(check_object(lua, 2, RIVAL));
        trial_run_substitute(trial, &rival, &microseconds, &finding);
    }
    push_finding(lua, &finding);
    set_number(lua, "time_us", microseconds);
    return 1;
}

static int observe_trial(lua_State *lua) {
    struct finding finding = {0};
    struct observation observation = {.ignores_accesses = !lua_toboolean(lua, 2),
                                      .most_steps = (uint64_t)luaL_optinteger(lua, 3, 0),
                                      .ignores_lines = lua_toboolean(lua, 4)};
    trial_observe(check_object(lua, 1, TRIAL), &observation, &finding);
    push_finding(lua, &finding);
    lua_pushinteger(lua, (lua_Integer)observation.steps);
    lua_pushboolean(lua, observation.has_global_atomics);
    return 3;
}

static int forget_results(lua_State *lua) {
    trial_forget_results(check_object(lua, 1, TRIAL));
    return 0;
}

static int inspect_trial(lua_State *lua) {
    struct finding finding = {0};
    const uint64_t digest = trial_inspect(check_object(lua, 1, TRIAL), lua_toboolean(lua, 2), &finding);
    push_finding(lua, &finding);
    set_integer(lua, "digest", (lua_Integer)digest);
    return 1;
}

int device_probe(lua_State *lua) {
    struct probe probe = {.routine = text_field(lua, 2, "routine"),
                          .type = text_field(lua, 2, "type"),
                          .input = text_field(lua, 2, "input"),
                          .launches = {(size_t)integer_field(lua, 2, "only_launch"),
                                       (size_t)integer_field(lua, 2, "skipped_launch"),
                                       integer_field(lua, 2, "unclamped")},
                          .may_read_unwritten_shared = integer_field(lua, 2, "may_read_unwritten_shared")};
    union argument fillings[PACK_MAX_ARGUMENTS];
    scalars_field(lua, 2, "scalars", probe.arguments);
    scalars_field(lua, 2, "fillings", fillings);
    for (size_t i = 0; i < PACK_MAX_ARGUMENTS; i++)
        probe.fillings[i] = (uint64_t)fillings[i].scalar;
    struct finding finding = {0};
    probe_run(check_handle(lua), &probe, &finding);
    push_finding(lua, &finding);
    lua_newtable(lua);
    for (int i = 0; !probe.gave_up && i < PACK_MAX_ARGUMENTS; i++) {
        lua_newtable(lua);
        set_integer(lua, "furthest", (lua_Integer)probe.reaches[i].furthest);
        set_integer(lua, "extent", (lua_Integer)probe.reaches[i].extent);
        lua_rawseti(lua, -2, i + 1);
    }
    return 2;
}

static void push_line(void *context, const char *file, int line) {
    lua_State *lua = context;
    lua_newtable(lua);
    set_text(lua, "file", file);
    set_integer(lua, "number", line);
    lua_rawseti(lua, -2, luaL_len(lua, -2) + 1);
}

static int unreached_lines(lua_State *lua) {
    lua_newtable(lua);
    return observer_visit_unreached(push_line, lua);
}

static int forget_lines(lua_State *lua) {
    (void)lua;
    observer_forget_coverage();
    return 0;
}

static int take_doubt(lua_State *lua) {
    const struct failure doubt = observer_take_doubt();
    lua_pushstring(lua, *doubt.text ? doubt.text : NULL);
    return 1;
}

void bind_trials(lua_State *lua) {
    static const luaL_Reg trial_methods[] = {{"close", close_trial},
                                             {"run", run_trial},
                                             {"observe", observe_trial},
                                             {"inspect", inspect_trial},
                                             {"forget_results", forget_results},
                                             {0}};
    bind_class(lua, TRIAL, trial_methods);
    bind_class(lua, RIVAL, (const luaL_Reg[]){{"close", close_rival}, {0}});
    luaL_setfuncs(lua,
                  (const luaL_Reg[]){{"unreached_lines", unreached_lines},
                                     {"forget_lines", forget_lines},
                                     {"take_doubt", take_doubt},
                                     {0}},
                  0);
}
