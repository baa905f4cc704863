-- Times questions and a merge on a database of a million made-up results, in a directory that it is given:
--
--   build/tests/lua_runner tests/bench/scale_bench.lua build/hone DIRECTORY
--
-- GPUs of every AMD target in turn get each of their shapes, with a winner among up to 200 candidates, as
-- in a run without a budget.

local Process = require("tuning_db.support.process")
local Store = require("tuning_db.store.database")
local elements = require("generator.elements")
local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local sizes = require("generator.families.sizes")
local space = require("generator.space")
local targets = require("generator.targets")

local RESULTS, CANDIDATES, REPEATS = 1000000, 200, 11

local function add_shape(store, keys, variants, tuning)
    local routine, element = variants[1].family.routine, elements[variants[1].element.name]
    local problem = { routine = routine, type = element.name, shape = native.encode(tuning.shape) }
    problem.bytes, problem.flops =
        sizes.bytes(variants[1].family, tuning.shape, element), sizes.flops(variants[1].family, tuning.shape, element)
    local row = lists.merge(keys, { problem = store:run("add_problem", problem)[1].id, spread_us = 0.1, samples = 5 })
    local candidates, best = space.candidates(variants, tuning), { time_us = math.huge }
    for i = 1, math.min(#candidates, CANDIDATES) do
        local variant = candidates[i]
        row.variant = ("%016x"):format(native.hash(variant.target.name .. variant.name))
        row.status = i > 1 and native.hash(row.variant) % 50 == 0 and "spills" or "passed"
        row.time_us = row.status == "passed" and 10 + 90 * math.random() or nil
        variant.is_stored = variant.is_stored
            or store:run(
                "add_variant",
                lists.merge(problem, {
                    id = row.variant,
                    name = variant.name,
                    target = variant.target.name,
                    parameters = native.encode(variant.parameters),
                    is_baseline = variant.is_baseline,
                })
            )
        store:run("import_result", row)
        row.baseline = row.baseline or row.variant
        best = row.time_us and row.time_us < best.time_us and lists.merge(row) or best
    end
    best =
        lists.merge(best, { covers = native.encode(tuning.covers), field = "", gate_version = 1, error = 1, bound = 9 })
    for _, statement in ipairs({ "put_verdict", "put_title", "put_standing" }) do
        store:run(statement, best)
    end
    return math.min(#candidates, CANDIDATES)
end

local function fill(path)
    local store <close> = Store.open(path, "write")
    local count, devices = 0, 0
    store:transaction(function()
        while count < RESULTS do
            local target = targets.listed[devices % 25 + 1]
            local facts = lists.merge(target, { architecture = target.name, units = 8 + devices })
            facts.stored_name, devices = ("%s-%dcu"):format(target.name, facts.units), devices + 1
            local keys = { device = store:run("add_device", facts)[1].id }
            keys.run = store:run("import_run", lists.merge(keys, { bytes_per_us = 1e6 }))[1].id
            for _, family in ipairs(families) do
                for _, type_name in ipairs(family.types) do
                    local variants = space.variants(family, type_name, target)
                    for _, tuning in ipairs(family.shapes(facts)) do
                        count = count + add_shape(store, keys, variants, tuning)
                    end
                end
            end
        end
    end)
    print(("%d results on %d devices, with %d winners\n"):format(count, devices, #store:run("winners")))
end

local function time(program, directory, command, repeats)
    local times = {}
    for i = 1, repeats do
        local started = native.now()
        local words = { "sh", "-c", 'cd "$0" && exec "$@" >/dev/null', directory, program }
        assert(Process.run(lists.extend(words, lists.words(command))))
        times[i] = native.now() - started
    end
    table.sort(times)
    print(("| `hone %s` | %.2f |"):format(command, times[(repeats + 1) // 2]))
end

return function(program, directory)
    program = assert(native.real_path(program))
    files.make_directories(directory)
    math.randomseed(1)
    if not native.file_kind(directory .. "/hone.db") then
        fill(directory .. "/hone.db")
    end
    os.remove(directory .. "/new.db")
    print("| Command | Seconds |\n|---|---|")
    for _, command in ipairs({
        "best potrf --type s -n 50",
        "best --device gfx90a",
        "best",
        "why potrf --type s -n 50 --batch 1000 --device gfx90a",
        "why potrf -n 50 --device gfx90a",
    }) do
        time(program, directory, command, REPEATS)
    end
    for _, command in ipairs({
        "failures",
        "report --device gfx90a",
        "merge hone.db --db new.db",
        "merge hone.db hone.db --db new.db",
    }) do
        time(program, directory, command, 1)
    end
end
