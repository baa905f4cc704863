local Builder = require("tuning_db.compile.builder")
local Prediction = require("tuning_db.queries.prediction")
local add_imported = require("tuning_db.families.imported")
local calls = require("tuning_db.cli.calls")
local choices = require("tuning_db.cli.common.choices")
local cli_options = require("tuning_db.cli.common.options")
local device_names = require("tuning_db.support.device_names")
local errors = require("tuning_db.support.errors")
local explain = require("tuning_db.queries.explanation")
local lists = require("generator.lists")
local names = require("generator.names")
local output = require("tuning_db.cli.common.output")
local records = require("tuning_db.store.records")
local shipped = require("tuning_db.gate.shipped")
local space = require("generator.space")
local targets = require("generator.targets")
local text = require("tuning_db.support.text")
local wrapped = require("tuning_db.cli.manual.wrapped")

local TEXT_COLUMNS = 100

---@type Column[]
local COLUMNS = {
    { key = "device" },
    { key = "routine" },
    { key = "type" },
    { key = "shape" },
    { key = "role", heading = "role" },
    { key = "name", heading = "variant" },
    { key = "variant" },
    { key = "time_us", heading = ">time us", format = "%.1f" },
    { key = "timed_on" },
    { key = "timed_shape" },
    { key = "provenance", heading = "provenance" },
    { key = "reason", heading = "reason" },
    { key = "registers" },
    { key = "shared_bytes" },
    { key = "occupancy" },
    { key = "instructions" },
    { key = "choice" },
}

---@type Column[]
local CODE_COLUMNS = {
    { key = "name", heading = "variant" },
    { key = "registers", heading = ">registers" },
    { key = "shared_bytes", heading = ">shared bytes" },
    { key = "occupancy", heading = ">waves per SIMD" },
    { key = "instructions", heading = ">instructions" },
}

--- A stored name, ARCHITECTURE-UNITScu, or an architecture or a model, which stands for its first tuned device.
---@param name? string
---@param own table[] the database's devices
---@param tuned table[] those, and then the records'
---@return table device
local function device_called(name, own, tuned)
    local known = lists.extend(device_names.all(tuned), lists.pluck(targets.listed, "name"))
    if not name then
        if #own ~= 1 then
            errors.usage("name a --device; %s", names.advice("", known))
        end
        return own[1]
    end
    local architecture, units = name:match("^(.-)%-(%d+)cu$")
    local device = lists.find(tuned, "name", name) or device_names.matching(tuned, name)[1]
    local like = lists.find(tuned, "architecture", architecture) or targets.find(architecture or name)
    if not (device or like) then
        errors.usage("unknown device '%s'; %s", name, names.advice(name, known))
    end
    return device
        or lists.merge(like, { name = name, architecture = architecture or name, units = math.tointeger(units) })
end

--- An architecture alone stands for the first of its devices that the library was tuned on.
---@param path string
---@param device table
---@return Device selector
local function selector_of_library(path, device)
    local selector = Prediction.selector_for(device.architecture, device.units or 0)
    shipped.attach(selector, device.architecture, path)
    if not device.units and selector:tuned_units() then
        device.units = selector:tuned_units()
        device.name = device_names.stored(device)
        return selector_of_library(path, device)
    end
    return selector
end

--- Where a call gets a related GPU's result, the pick depends on the code that the candidates compile to.
---@param prediction Prediction
---@param shape Shape
---@param options table
---@return string? note if that cannot be had here
local function compare_code(prediction, shape, options)
    if not prediction:awaiting_comparison(shape) then
        return nil
    end
    local target = prediction.variants[1].target
    local can_compile, outcome = pcall(function()
        local builder = Builder.new(options)
        return builder:compiler(target) and builder
    end)
    if not can_compile then
        local note = "The code for %s was not compared (%s). `hone ship` does that, and may pick a runner-up."
        return note:format(target.name, errors.message(outcome):match("[^\n]*"))
    end
    local builder <close> = outcome
    prediction:compare_code(builder, shape)
end

---@param paragraph string
local function print_paragraph(paragraph)
    print("\n" .. table.concat(wrapped(lists.words(text.printable(paragraph)), TEXT_COLUMNS), "\n"))
end

---@param rows table[]
local function print_comparison(rows)
    local compared = lists.filter(rows, function(row)
        return row.registers
    end)
    if compared[1] then
        local heading = "This shape has not been measured on %s, so hone looked at the code that it would run there. "
        print_paragraph(heading:format(rows[1].device) .. "These figures are read from that code, and are not speeds.")
        output.print("table", CODE_COLUMNS, compared)
    end
    print_paragraph(rows[1].choice)
end

---@param rows table[]
local function print_answer(rows)
    local first = rows[1]
    local heading = ("%s%s at %s on %s"):format(first.type, first.routine, lists.assignments(first.shape), first.device)
    if first.timed_on then
        local note = first.timed_on == "host" and ", by the CPU" or ""
        local timed_shape = lists.assignments(first.timed_shape)
        local place = timed_shape == "" and "of" or ("at %s on"):format(timed_shape)
        heading = ("%s; the times are %s %s%s"):format(heading, place, first.timed_on, note)
    end
    print(text.printable(heading))
    output.print("table", COLUMNS, rows)
    if first.choice then
        print_comparison(rows)
    end
end

---@param options table
local function why(options)
    local format, typed_families, all = output.format(options), choices.typed_families(options), {}
    if #options.routines == 0 then
        errors.usage("name a routine")
    end
    local store <close> = calls.store(options)
    add_imported(store, lists.pluck(typed_families, "family"))
    local kept, own = records.chosen(options), store and store:run("tuned_devices") or {}
    for _, tuned in ipairs(own) do
        tuned.model = (assert(store):run("last_run", { device = tuned.id })[1] or {}).model
    end
    local device = device_called(options.device, own, lists.extend(lists.extend({}, own), lists.pluck(kept, "device")))
    local is_architecture = options.device == device.architecture
    if options.library and is_architecture then
        device = lists.merge(device, { name = device.architecture, units = false })
    end
    local library = options.library and selector_of_library(shipped.file(options.library), device)
    for position, typed in ipairs(typed_families) do
        local shape, target = calls.whole_shape(typed.family, options.shape or {}), targets.of_device(device)
        local known = Prediction.records_for(kept, store, typed, target)
        local recorded = lists.pluck(known, "device")
        local same = lists.find(recorded, "name", device.name)
            or lists.find(recorded, "architecture", device.architecture)
        local builder = Builder.describing(options, target, same and same.compiler)
        local variants = space.variants(typed.family, typed.type, target)
        local prediction = Prediction.new(known, builder, variants, device.units or 0, options.deny)
        local note = compare_code(prediction, shape, options)
        local choice = library
                and library:choose(typed.family.routine, typed.type, Prediction.arguments(typed.family, shape))
            or prediction:choose(shape)
        choice.id = (library or choice.provenance == "measured") and choice.id or nil
        local explained = explain(store, prediction, device, shape, choice)
        explained[1].choice = explained[1].choice or not library and note or nil
        local rows = lists.map(explained, function(row)
            return lists.merge(
                row,
                { device = device.name, routine = typed.family.routine, type = typed.type, shape = shape }
            )
        end)
        lists.extend(all, rows)
        if format == "table" then
            io.write(position > 1 and "\n" or "")
            print_answer(rows)
        end
    end
    if format ~= "table" then
        output.print(format, COLUMNS, all)
    end
end

---@type Command
return {
    summary = "Show what the library would pick for a call, and why; the runners-up; and what was rejected.",
    operands = "ROUTINE...",
    options = cli_options.of(
        { "db", "format", "library", "records", "no-records", "deny" },
        { "family", "templates", "cache", "hip-compiler", "cuda-compiler" },
        cli_options.FILTERS
    ),
    helps = lists.merge(cli_options.STORED, { library = "ask this shipped library, tree or pack" }),
    example = "hone why nrm2 --type s -n 50 --batch 1000 --device gfx1152",
    run = why,
}
