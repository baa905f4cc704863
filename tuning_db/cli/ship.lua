local Builder = require("tuning_db.compile.builder")
local HostGate = require("tuning_db.gate.host_gate")
local Store = require("tuning_db.store.database")
local choices = require("tuning_db.cli.choices")
local cli_options = require("tuning_db.cli.options")
local library = require("tuning_db.ship.library")
local lists = require("tuning_db.support.lists")
local native = require("native")
local pack = require("tuning_db.ship.pack")
local plan = require("tuning_db.ship.plan")
local tables = require("tuning_db.cli.tables")
local targets = require("generator.targets")

--- Each kernel once, with the best provenance that any rule gives it.
---@param decision_tables DecisionTable[]
---@return Kernel[] kernels
---@return table<string, string> provenances by id
local function kernels_of(decision_tables)
    local kernels, provenances = {}, {}
    for _, decisions in ipairs(decision_tables) do
        for _, rule in ipairs(decisions.rules) do
            local id = rule.kernel.id
            kernels[#kernels + 1] = not provenances[id] and rule.kernel or nil
            provenances[id] = rule.kernel.is_baseline and "baseline"
                or provenances[id] == "measured" and "measured"
                or rule.provenance
        end
    end
    return kernels, provenances
end

---@param shipped Target[]
---@param kernels Kernel[]
---@param provenances table<string, string>
local function print_contents(shipped, kernels, provenances)
    local columns = { "measured", "carried", "baseline" }
    tables.print(
        { "target", ">measured", ">carried", ">baseline" },
        lists.map(shipped, function(target)
            return lists.extend(
                { target.name },
                lists.map(columns, function(provenance)
                    return tostring(#lists.filter(kernels, function(kernel)
                        return kernel.architecture == target.name and provenances[kernel.id] == provenance
                    end))
                end)
            )
        end)
    )
end

---@param options table
local function ship(options)
    local families = choices.families(options.routines)
    local database = options.db or native.file_kind("hone.db") and "hone.db"
    local store <close> = database and Store.open(database, "read")
    local names = options.targets or lists.pluck(store and store:run("devices") or {}, "architecture")
    -- The host is where the library runs on a machine without a GPU.
    local shipped = choices.targets(lists.extend(names, { "host" }), store)
    local builder <close> = Builder.new(options)
    for _, target in ipairs(shipped) do
        builder:compiler(target)
    end
    local host_gate <close> = HostGate.new(builder, options)
    local planner = { store = store, builder = builder, host_gate = host_gate, warnings = {} }
    local decision_tables = plan(planner, families, shipped)
    for _, warning in ipairs(lists.unique(planner.warnings)) do
        io.stderr:write("hone: left out: ", warning, "\n")
    end
    local kernels, provenances = kernels_of(decision_tables)
    local bytes = library.link(builder:compiler(targets.host).command[1], pack.write(kernels, decision_tables))
    local path = library.install(options.out or "dist", bytes)
    print_contents(shipped, kernels, provenances)
    print(("Shipped %d kernels in %s (%.1f MB)."):format(#kernels, path, #bytes / 1e6))
end

---@type Command
return {
    summary = "Link the winners and the baselines into DIR/lib/libhone.so, with DIR/include/hone.h (default: dist).",
    takes_routines = true,
    options = lists.extend({ "targets", "out", "db", "timeout" }, cli_options.COMPILING),
    example = "hone ship --targets gfx90a,gfx1152 --out dist",
    run = ship,
}
