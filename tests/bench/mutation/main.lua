-- Mutates the built-in templates, and counts the mutants that the gate lets through. docs/detection-rates.md has
-- the method.
--
--   build/tests/lua_runner tests/bench/mutation/main.lua build/hone [SEED [COUNT]]

local here = debug.getinfo(1, "S").source:match("^@(.*/)")
local Process = require("tuning_db.support.process")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local sample = dofile(here .. "sample.lua")
local tasks = require("tuning_db.support.tasks")

local GOAL = 0.98

-- harmless.jsonl covers the mutants of this seed.
local ARGUED_SEED = "3"

-- A line may be dead in one variant and not in the next.
local VARIANTS_TRIED = 4

local OUTCOMES = { "rejected", "same code", "argued harmless", "survived" }

local function run(words)
    local process <const> = Process.start(words)
    local _ <close> = tasks.on_close(function()
        process:stop("KILL")
    end)
    tasks.wait(function()
        return process:poll()
    end, process.socket)
    return process.output
end

local function hone(bench, command, variant, options)
    local words = { bench.program, command, variant.family.routine, "--type", variant.element.name }
    lists.extend(words, { "--variant", variant.name, "--jobs", "1", "--cache", bench.scratch.path .. "/cache" })
    return run(lists.extend(words, options))
end

-- The status that the gate gives, and its detail.
local function verify(bench, variant, options)
    local output = hone(bench, "verify", variant, lists.extend({ "--target", variant.target.name }, options))
    local status, detail = output:match(variant.name .. ": ([%w_]+): ([^\n]*)")
    -- Such a variant has passed every case on the model of its matrix instruction.
    local is_modelled = status == "needs_gpu" and detail:find("more than the layout of", 1, true)
    return is_modelled and "passed" or assert(status, output), detail
end

local function code_object(bench, variant, options)
    local scratch <close> = files.scratch()
    hone(bench, "build", variant, lists.extend({ "--targets", variant.target.name, "--out", scratch.path }, options))
    local path = ("%s/%s/%s.hsaco"):format(scratch.path, variant.target.name, variant.name)
    return native.file_kind(path) and files.read(path)
end

local function copy_with(scratch, mutation)
    for _, path in ipairs(native.list_embedded()) do
        local name = path:match("^templates/(.*)")
        if name then
            files.make_directories(scratch.path .. "/" .. name:match("(.*)/"))
            scratch:write(name, name == mutation.file and mutation.text() or native.embedded(path))
        end
    end
    return { "--templates", scratch.path }
end

-- Sets its `outcome`, unless it does not compile.
local function judge(bench, mutation)
    local scratch <close> = files.scratch()
    local templates = copy_with(scratch, mutation)
    local variants = lists.sort_by(lists.extend({}, mutation.variants), function(variant)
        return native.hash(mutation.key .. variant.name .. variant.target.name)
    end)
    for _, variant in ipairs(table.move(variants, 1, VARIANTS_TRIED, 1, {})) do
        local status, detail = verify(bench, variant, lists.extend({ "--timeout", "5s" }, templates))
        local mutated = status == "passed" and code_object(bench, variant, templates)
        mutation.variant, mutation.status, mutation.detail = variant, status, detail
        if status == "compile_error" or status == "needs_gpu" or status == "passed" and not mutated then
            return
        elseif status ~= "passed" then
            mutation.outcome = "rejected"
            return
        elseif mutated ~= code_object(bench, variant, {}) then
            mutation.outcome = bench.is_argued(mutation) and "argued harmless" or "survived"
            return
        end
    end
    mutation.outcome = "same code"
end

-- An argument holds for every variant, unless it has a pattern for "TARGET NAME" of those that it does.
local function read_arguments()
    local arguments = lists.map(files.lines(files.read(here .. "harmless.jsonl")), function(line)
        return native.decode(line.text)
    end)
    return function(mutation)
        return lists.filter(arguments, function(argument)
            local is_same = argument.file == mutation.file and argument.was == mutation.was
            local label = mutation.variant.target.name .. " " .. mutation.variant.name
            return is_same and argument.now == mutation.now and label:find(argument.variants or "")
        end)[1]
    end
end

-- The first so many that compile. Those after them that were already under way are dropped.
local function judge_enough(bench, order, count)
    local taken, compiled = 0, 0
    tasks.run(native.cores, function()
        while compiled < count and taken < #order do
            taken = taken + 1
            local mutation = order[taken]
            judge(bench, mutation)
            compiled = compiled + (mutation.outcome and 1 or 0)
            local facts = { outcome = mutation.outcome or "does not compile", variant = mutation.variant.name }
            for _, key in ipairs(lists.words("kind file number was now status detail")) do
                facts[key] = mutation[key]
            end
            io.stderr:write(native.encode(lists.merge(facts, { target = mutation.variant.target.name })), "\n")
        end
    end)
    local judged = lists.filter(order, function(mutation)
        return mutation.outcome
    end)
    return table.move(judged, 1, math.min(count, #judged), 1, {})
end

-- A rejection says nothing if the variant is rejected without its mutation too.
local function count_wrongly_rejected(bench, mutants)
    local variants, count = lists.unique(lists.pluck(mutants, "variant")), 0
    tasks.each(variants, native.cores, function(variant)
        local status, detail = verify(bench, variant, { "--timeout", "5s" })
        if status ~= "passed" then
            count = count + 1
            print(("Unchanged, %s for %s: %s: %s"):format(variant.name, variant.target.name, status, detail))
        end
    end)
    return count, #variants
end

local function print_row(label, mutants)
    local counts = lists.map(OUTCOMES, function(outcome)
        return #lists.filter(mutants, function(mutant)
            return mutant.outcome == outcome
        end)
    end)
    print(("| %s | %d | %s |"):format(label, #mutants, table.concat(counts, " | ")))
    return counts[#counts]
end

return function(program, seed, count)
    local scratch <close> = files.scratch()
    local bench = { program = assert(native.real_path(program)), scratch = scratch, is_argued = read_arguments() }
    local mutants = judge_enough(bench, sample(seed or ARGUED_SEED), math.tointeger(count or 500))
    print("| Mutation | Mutants | Rejected | Same code | Argued harmless | Survived |\n|---|---|---|---|---|---|")
    for _, kind in ipairs(lists.unique(lists.pluck(mutants, "kind"))) do
        print_row(
            kind,
            lists.filter(mutants, function(mutant)
                return mutant.kind == kind
            end)
        )
    end
    local share = 1 - print_row("all", mutants) / #mutants
    for _, mutant in ipairs(mutants) do
        if mutant.outcome == "survived" then
            print(("\n%s:%d in %s"):format(mutant.file, mutant.number, mutant.variant.name))
            print(("- %s\n+ %s"):format(mutant.was, mutant.now))
        end
    end
    local wrongly_rejected, controls = count_wrongly_rejected(bench, mutants)
    print(("\n%.1f%% are rejected or harmless."):format(100 * share))
    print(("Unchanged, %d of their %d variants pass."):format(controls - wrongly_rejected, controls))
    return share >= GOAL and wrongly_rejected == 0 and 0 or 1
end
