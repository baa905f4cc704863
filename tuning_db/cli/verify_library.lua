-- `hone verify --library` and `--replay`.

local Survey = require("tuning_db.gate.survey")
local calls = require("tuning_db.cli.calls")
local choices = require("tuning_db.cli.common.choices")
local errors = require("tuning_db.support.errors")
local families = require("tuning_db.families")
local lists = require("generator.lists")
local native = require("native")
local report = require("tuning_db.gate.report")
local shipped = require("tuning_db.gate.shipped")

local BUDGET_SECONDS = 60

-- What has not yet passed on a device like this one comes first.
local URGENCY = { carried = 1, baseline = 2, measured = 3 }

---@param survey Survey
---@param options table
---@return PackedRule[]
local function kernels_named(survey, options)
    local wanted = {}
    for _, typed in ipairs(choices.typed_families(options, true)) do
        wanted[typed.type .. typed.family.routine] = true
    end
    local kernels = lists.filter(survey.kernels, function(kernel)
        return wanted[kernel.type .. kernel.routine] and Survey.is_among(kernel, options.variant or { "all" })
    end)
    errors.check(kernels[1], ("%s has no such kernel for %s"):format(survey.library, survey.facts.architecture))
    return kernels
end

--- A brief check of every kernel, and then the full gate for as long as the budget lasts.
---@param survey Survey
---@param kernels PackedRule[]
---@param deadline number
local function check_all(survey, kernels, deadline)
    lists.sort_by(kernels, function(kernel)
        -- Another seed reaches other kernels in the time.
        return URGENCY[kernel.provenance] + native.hash(kernel.id .. survey.seed) % 1000 / 1000
    end)
    local has_failed = {}
    for _, round in ipairs({ { "brief", "brief check" }, { "gate", "full gate", deadline } }) do
        local list = lists.map(kernels, function(kernel)
            return not has_failed[kernel.id] and Survey.check_of(kernel, round[1]) or nil
        end)
        survey:run(round[2], list, round[3])
        for _, check in ipairs(survey.done) do
            has_failed[check.variant] = report.is_failure(check)
        end
    end
end

---@param routine string
---@param given Shape
---@return Shape
local function whole_shape(routine, given)
    return calls.whole_shape(assert(lists.find(families, "routine", routine)), given)
end

--- In each routine and type, the kernel that the library picks; with --variant, those that are named.
---@param survey Survey
---@param kernels PackedRule[]
---@param options table
local function check_shape(survey, kernels, options)
    local seen, list = {}, {}
    for _, kernel in ipairs(kernels) do
        local shape, family = whole_shape(kernel.routine, options.shape), kernel.type .. kernel.routine
        for _, chosen in
            ipairs(seen[family] and {} or survey:kernels_for(kernel.routine, kernel.type, shape, options.variant))
        do
            table.insert(list, Survey.check_of(chosen, "call", shape))
        end
        seen[family] = true
    end
    if #list == 0 then
        errors.usage("none of these variants serves %s", lists.assignments(options.shape))
    end
    survey:run("calls", list)
end

--- The checks that failed, or all if none did. In another build a variant is known by its name.
---@param survey Survey
---@param earlier Report
local function replay(survey, earlier)
    for what, pair in pairs({
        library = { earlier.version, survey.version },
        device = { earlier.device.model, survey.facts.model },
        driver = { earlier.device.driver_version, survey.facts.driver_version },
    }) do
        if pair[1] ~= pair[2] then
            errors.warn("the report's %s was %s; this one is %s", what, pair[1], pair[2])
        end
    end
    local failures = lists.filter(earlier.checks, report.is_failure)
    local list = lists.map(failures[1] and failures or earlier.checks, function(check)
        local kernel = lists.find(survey.kernels, "id", check.variant) or lists.find(survey.kernels, "name", check.name)
        if not kernel then
            return errors.warn("%s no longer runs %s on this device", survey.library, check.name)
        end
        local shape = check.action == "call" and whole_shape(kernel.routine, check.shape or {}) or nil
        local is_known = shape or check.action == "brief" or check.action == "light"
        return Survey.check_of(kernel, is_known and check.action or "gate", shape)
    end)
    errors.check(list[1], "nothing in the report can run with this library on this device")
    survey:run("replay", list)
end

---@param survey Survey
---@return boolean passed
local function print_outcome(survey)
    local kernels, unsound, gated = {}, {}, 0
    for _, check in ipairs(survey.done) do
        kernels[check.variant] = true
        gated = gated + (check.action == "gate" and check.status == "passed" and 1 or 0)
        unsound[check.variant] = unsound[check.variant] or check.status ~= "passed" or nil
        if check.status ~= "passed" or check.shape then
            local detail = check.detail or lists.assignments(check.shape)
            print(("%s (%s, %s): %s: %s"):format(check.name, check.variant, check.provenance, check.status, detail))
        end
    end
    local total, facts = #lists.keys(kernels), survey.facts
    local summary = "%d of %d kernels of libhone %s passed on %s (%s)"
    summary = summary:format(total - #lists.keys(unsound), total, survey.version, facts.name, facts.model)
    print(summary .. (survey.done[1].action == "call" and "." or ("; %d got the full gate."):format(gated)))
    return next(unsound) == nil
end

---@param options table
---@return integer code
return function(options)
    local deadline = native.now() + (options.budget or BUDGET_SECONDS)
    local earlier = options.replay and report.read(options.replay)
    options.seed = options.seed or earlier and earlier.seed or 1
    if earlier and not options.library and not native.file_kind(earlier.library) then
        errors.fail("the report's library, %s, is not here: name it with --library", earlier.library)
    end
    options.shape = options.shape or earlier and earlier.checks[1].shape
    local same_device = earlier and earlier.device.backend == "host" and "host" or nil
    local library = shipped.file(options.library or earlier.library)
    local survey <close> = Survey.open(library, choices.device(options.device or same_device), options)
    survey:take_inventory()
    if earlier then
        replay(survey, earlier)
    elseif options.shape then
        check_shape(survey, kernels_named(survey, options), options)
    elseif options.light then
        survey:run(
            "light check",
            lists.map(kernels_named(survey, options), function(kernel)
                return Survey.check_of(kernel, "light")
            end)
        )
    else
        check_all(survey, kernels_named(survey, options), deadline)
    end
    local passed, out = print_outcome(survey), options.out or not earlier and "hone-verify.json"
    if out then
        report.write(out, survey)
        print(("The report is %s; `hone verify --replay` runs it again."):format(out))
    end
    return passed and 0 or 1
end
