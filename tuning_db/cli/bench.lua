local Builder = require("tuning_db.compile.builder")
local Pool = require("tuning_db.gate.pool")
local Prediction = require("tuning_db.queries.prediction")
local Survey = require("tuning_db.gate.survey")
local add_imported = require("tuning_db.families.imported")
local calls = require("tuning_db.cli.calls")
local choices = require("tuning_db.cli.common.choices")
local cli_options = require("tuning_db.cli.common.options")
local elements = require("generator.elements")
local errors = require("tuning_db.support.errors")
local families = require("tuning_db.families")
local lists = require("generator.lists")
local output = require("tuning_db.cli.common.output")
local records = require("tuning_db.store.records")
local shipped = require("tuning_db.gate.shipped")
local sizes = require("generator.families.sizes")
local space = require("generator.space")
local targets = require("generator.targets")
local tasks = require("tuning_db.support.tasks")

local SAMPLES, MOST_CALLS = 15, 10000
local PRECISIONS = { f16_r = "h", bf16_r = "b", f32_r = "s", f64_r = "d", f32_c = "c", f64_c = "z" }

---@type Column[]
local COLUMNS = {
    { key = "device" },
    { key = "routine", heading = "routine" },
    { key = "type", heading = "type" },
    { key = "shape", heading = "shape" },
    { key = "time_us", heading = ">time us", format = "%.1f" },
    { key = "spread_us", heading = ">spread", format = "%.1f" },
    { key = "gb_per_s", heading = ">GB/s", format = "%.4g" },
    { key = "gflop_per_s", heading = ">Gflop/s", format = "%.4g" },
    { key = "error", heading = ">error", format = "%.2g" },
    { key = "bound", heading = ">bound", format = "%.2g" },
    { key = "status", heading = "status" },
    { key = "provenance", heading = "provenance" },
    { key = "name", heading = "variant" },
    { key = "detail" },
}

--- Every combination of the sizes.
---@param options table
---@return Shape[]
local function shapes_of(options)
    local shapes = { options.shape or {} }
    for _, name in ipairs(lists.keys(options.sweep or {})) do
        local more = {}
        if #shapes * #options.sweep[name] > MOST_CALLS then
            errors.usage("a sweep has at most %d shapes", MOST_CALLS)
        end
        for _, shape in ipairs(shapes) do
            for _, value in ipairs(options.sweep[name]) do
                table.insert(more, lists.merge(shape, { [name] = value }))
            end
        end
        shapes = more
    end
    return shapes
end

--- A row for each call to time.
---@param options table
---@return table[]
local function calls_of(options)
    local shapes, list = shapes_of(options), {}
    local named = options.routine and options.routine:gsub("_strided_batched$", ""):gsub("_batched$", "")
    local filters = { routines = lists.extend(options.routines, { named }), shape = shapes[1] }
    local family = lists.find(families, "routine", filters.routines[1])
    filters.type = options.type
        and lists.map(options.type, function(name)
            return PRECISIONS[name] and choices.type_in(family, PRECISIONS[name]) or name
        end)
    if #filters.routines == 0 then
        errors.usage("name a routine")
    end
    for _, typed in ipairs(choices.typed_families(filters, true)) do
        for _, shape in ipairs(shapes) do
            local call = { typed = typed, routine = typed.family.routine, type = typed.type }
            table.insert(list, lists.merge(call, { shape = calls.whole_shape(typed.family, shape) }))
        end
    end
    return list
end

---@alias Timer fun(call: table, request: table): table[] findings with their variants' names

---@param survey Survey
---@param options table
---@return Timer
local function library_timer(survey, options)
    survey:take_inventory()
    return function(call, request)
        return lists.map(survey:kernels_for(call.routine, call.type, call.shape, options.variant), function(kernel)
            local finding
            tasks.run(1, function()
                finding = survey:ask(lists.merge(request, { variant = kernel.id }))
            end)
            return lists.merge(finding, { name = kernel.name, provenance = kernel.provenance })
        end)
    end
end

--- Builds what a library would pick, or the variants that are named.
---@param builder Builder
---@param pool Pool
---@param facts DeviceFacts
---@param options table
---@return Timer
local function building_timer(builder, pool, facts, options)
    local target, kept, predictions = targets.of_device(facts), records.chosen(options), {}
    ---@param call table
    ---@return Variant[]
    ---@return string provenance
    local function variants_for(call)
        local typed = call.typed
        if options.variant then
            local filters = { routines = { call.routine }, type = { call.type } }
            return choices.variants(builder, filters, target, options.variant), "forced"
        elseif not predictions[typed] then
            local store <close> = calls.store(options)
            add_imported(store, { typed.family })
            local known = Prediction.records_for(kept, store, typed, target)
            predictions[typed] =
                Prediction.new(known, builder, space.variants(typed.family, typed.type, target), facts.units)
        end
        local choice = predictions[typed]:choose(call.shape)
        return { lists.find(predictions[typed].variants, "name", choice.name) }, choice.provenance
    end
    return function(call, request)
        local variants, provenance = variants_for(call)
        local findings = {}
        tasks.each(variants, 2 * builder.jobs, function(variant)
            findings[variant] = space.covers(variant.serves, call.shape)
                and lists.merge(pool:ask(builder, variant, request), { name = variant.name, provenance = provenance })
        end)
        return lists.map(variants, function(variant)
            return findings[variant]
        end)
    end
end

---@param time Timer
---@param list table[] calls
---@param facts DeviceFacts
---@param options table
---@return table[] rows
local function measure(time, list, facts, options)
    local rows = {}
    local indirect = options.routine and options.routine:find("_batched$") and not options.routine:find("_strided_")
    for _, call in ipairs(list) do
        local request =
            { action = "screen", shape = call.shape, samples = options.iters or SAMPLES, indirect = indirect }
        for _, finding in
            ipairs(time(call, lists.merge(request, { gentle = facts.integrated and not options.no_gentle })))
        do
            local row, family = lists.merge(call, finding, { device = facts.name }), call.typed.family
            row.time_us = row.status == "passed" and row.time_us or nil
            row.gb_per_s = row.time_us and sizes.bytes(family, call.shape, elements[call.type]) / row.time_us / 1000
            row.gflop_per_s = row.time_us and sizes.flops(family, call.shape, elements[call.type]) / row.time_us / 1000
            table.insert(rows, row)
        end
    end
    return errors.check(rows[1] and rows, "none of these variants serves these shapes")
end

---@param options table
---@return integer
local function bench(options)
    local format, list = output.format(options), calls_of(options)
    local facts = choices.device(options.device)
    local rows
    if options.library then
        local settings = lists.merge(options, { seed = 1, shape = {} })
        local survey <close> = Survey.open(shipped.file(options.library), facts, settings)
        rows = measure(library_timer(survey, options), list, facts, options)
    else
        local builder <close> = Builder.new(options)
        local pool <close> = Pool.new(facts.name, 1, options)
        rows = measure(building_timer(builder, pool, facts, options), list, facts, options)
    end
    if format == "table" then
        print(("On %s (%s)%s"):format(facts.name, facts.model, facts.backend == "host" and ", in CPU time" or ""))
    end
    output.print(format, COLUMNS, rows)
    for _, row in ipairs(rows) do
        if row.status ~= "passed" then
            errors.warn("%s: %s: %s", row.name, row.status, row.detail)
        end
    end
    return #lists.pluck(rows, "time_us") == #rows and 0 or 1
end

---@type Command
return {
    summary = "Time and check the variant that the library picks, for one call or a list of sizes. Stores nothing.",
    operands = "ROUTINE...",
    sweeps = true,
    options = cli_options.of(
        { "routine", "library", "variant", "iters", "format", "db", "records", "no-records", "max-memory", "timeout" },
        { "no-gentle" },
        cli_options.FILTERS,
        cli_options.COMPILING
    ),
    aliases = { ["-f"] = "routine", ["-r"] = "type", ["-i"] = "iters", ["--batch_count"] = "batch" },
    helps = {
        routine = "the routine, as in rocblas-bench (also -f); add _batched to pass arrays of pointers",
        type = "the types, such as s,d or f32_r (also -r)",
        library = "time this shipped library (its file, its directory or a pack); needs no compiler",
        NAME = "any other size, choice or leading dimension, such as --nrhs 4, --uplo U, --lda 64 or --incx 2",
        n = "the size n; any size may be a list (8,16), a range with a step (8:64:8) or a factor (8:1024:x2)",
    },
    example = "hone bench dot --type s -n 8:64:8 --batch 1000",
    run = bench,
}
