local Builder = require("tuning_db.compile.builder")
local HostGate = require("tuning_db.gate.host_gate")
local Pool = require("tuning_db.gate.pool")
local calls = require("tuning_db.cli.calls")
local choices = require("tuning_db.cli.common.choices")
local cli_options = require("tuning_db.cli.common.options")
local declarations = require("tuning_db.compile.declarations")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local notes = require("tuning_db.gate.notes")
local problems = require("tuning_db.gate.problems")
local space = require("generator.space")
local targets = require("generator.targets")
local tasks = require("tuning_db.support.tasks")
local verify_library = require("tuning_db.cli.verify_library")

--- As much of a kernel as a family's cases can ask about before it is built.
---@param variant Variant
---@return Kernel
local function described(variant)
    return lists.merge(variant, declarations.describe(variant.family, variant.element))
end

--- What the variant serves of a --shape; nil if that is nothing. Without `cases` a shape may be too large for the
--- host, so that gets the whole gate.
---@param variant Variant
---@param shape Shape
---@return Ranges?
local function narrowed(variant, shape)
    if not space.covers(variant.serves, shape) then
        return nil
    elseif not variant.family.cases then
        return variant.serves
    end
    local serves = lists.merge(variant.serves)
    for name, value in pairs(shape) do
        serves[name] = { value, value }
    end
    local kernel = described(variant)
    return shape[variant.family.batch] ~= 0 and problems.of(kernel).sweep(serves, kernel)[1] and serves or nil
end

---@class Verifier
---@field options table
---@field builder Builder
---@field host_gate HostGate
---@field pool? Pool

--- In the tuner's order: the timed call if the shape is whole, then the host, then the device.
---@param verifier Verifier
---@param variant Variant
---@param serves Ranges
---@return Finding
local function examine(verifier, variant, serves)
    local options, finding = verifier.options, { status = "passed" }
    local gate = { action = "gate", serves = serves, schedule = options.schedule }
    local family = variant.family
    if verifier.pool and options.shape and (not family.cases or options.shape[family.batch]) then
        local kernel = described(variant)
        local shape = family.cases and lists.merge(problems.of(kernel).corners(serves, kernel)[1], options.shape)
            or calls.whole_shape(family, options.shape)
        finding = verifier.pool:ask(verifier.builder, variant, { action = "screen", shape = shape })
    else
        gate.asked = options.shape
    end
    if finding.status == "passed" then
        finding = verifier.host_gate:run(variant, gate)
    end
    if finding.status == "passed" and verifier.pool and variant.target.backend ~= "host" then
        return notes.after_twin(verifier.pool:ask(verifier.builder, variant, gate), finding)
    elseif finding.status == "passed" and finding.needs_gpu then
        local detail = "%s, so it ships only after passing on a %s"
        return { status = "needs_gpu", detail = detail:format(finding.needs_gpu, variant.target.name) }
    end
    return finding
end

---@param finding Finding
---@return string?
local function summarise(finding)
    if finding.status ~= "passed" then
        return finding.detail
    end
    local is_qualified = finding.notes and (finding.notes.answers or finding.notes.sampled)
    local accuracy = finding.bound and (", error %.3g, bound %.3g"):format(finding.error, finding.bound)
        or is_qualified and ""
        or ", all exact"
    return ("%d cases%s%s"):format(finding.cases, accuracy, finding.detail and "; " .. finding.detail or "")
end

---@param options table
---@param names string[]
---@param objection string
local function refuse(options, names, objection)
    for _, name in ipairs(names) do
        if options[name] then
            errors.usage("--%s %s", name, objection)
        end
    end
end

---@param options table
---@return integer
local function verify(options)
    if options.library or options.replay then
        refuse(options, { "target", "schedule", "templates" }, "is for variants built here, not for a shipped library")
        refuse(options, options.replay and { "variant", "type", "shape", "light" } or {}, "does not go with --replay")
        refuse(options, options.light and { "shape", "budget" } or {}, "does not go with --light")
        return verify_library(options)
    end
    refuse(options, { "budget", "seed", "out" }, "needs --library or --replay")
    refuse(options, { "light" }, "needs --library")
    if options.target and options.device then
        errors.usage("give --target or --device, not both")
    end
    local facts = not options.target and choices.device(options.device) or nil
    local target = facts and targets.of_device(facts) or choices.targets({ options.target })[1]
    local builder <close> = Builder.new(options)
    local named = choices.variants(builder, options, target, options.variant or { "baseline" })
    local variants = lists.filter(named, function(variant)
        return narrowed(variant, options.shape or {})
    end)
    if #variants == 0 then
        errors.usage("none of these variants serves %s", lists.assignments(options.shape))
    end
    local host_gate <close> = HostGate.new(builder, options)
    local pool <close> = facts and not options.schedule and Pool.new(facts.name, 1, options) or nil
    local verifier, passed = { options = options, builder = builder, host_gate = host_gate, pool = pool }, 0
    tasks.each(variants, 2 * builder.jobs, function(variant)
        local finding = examine(verifier, variant, assert(narrowed(variant, options.shape or {})))
        print(("%s: %s: %s"):format(variant.name, finding.status, summarise(finding)))
        passed = passed + (finding.status == "passed" and 1 or 0)
    end)
    local place = pool and target.backend ~= "host" and assert(facts).name or "the host executor"
    print(("%d of %d variants for %s passed on %s."):format(passed, #variants, target.name, place))
    return passed == #variants and 0 or 1
end

---@type Command
return {
    summary = "Run the gate (the correctness checks) on a shipped --library, or on variants that it compiles.",
    takes_routines = true,
    options = cli_options.of(
        { "library", "replay", "light", "out", "budget", "seed" },
        { "variant", "target", "schedule", "max-memory", "timeout" },
        cli_options.FILTERS,
        cli_options.COMPILING
    ),
    helps = {
        out = "with --library or --replay, the report to write (default with --library: hone-verify.json)",
        budget = "with --library, stop after this long (default: 1m)",
        variant = "variants by name or id, or baseline, defaults or all (default without --library: baseline)",
    },
    example = "hone verify nrm2 --library dist/lib/libhone.so --type s --shape n=50,batch=1000",
    run = verify,
}
