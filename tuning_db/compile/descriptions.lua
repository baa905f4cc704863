-- Describes a built variant, and the families that it calls, as the plain data that packs and workers take.

local Source = require("generator.variants.source")
local declarations = require("tuning_db.compile.declarations")
local hosted_source = require("generator.variants.hosted_source")
local lists = require("generator.lists")
local plans = require("generator.variants.plans")
local symbol_in = require("tuning_db.compile.symbols")

--- A variant as plain data: what a pack holds of it, and all that a worker is told.
---@class Kernel: Described
---@field id string
---@field name string
---@field architecture string
---@field threads integer
---@field items_per_block integer
---@field span integer
---@field wave integer
---@field shared_limit integer
---@field serves Ranges
---@field is_baseline boolean
---@field plan Plan
---@field object string the path of its code object
---@field callees? DecisionTable[] of the families that it calls, and that those call
---@field may_use_scratch? boolean its author cannot be asked to keep everything in registers
---@field most_spilled_bytes? integer otherwise, for each thread; 0 if absent
---@field is_twin? boolean it runs only under the observer
---@field has_passed_as_twin? boolean so it has no race

-- NVIDIA's driver keeps more stack than this for every thread anyway, so such a frame costs only what the timer sees.
local SMALL_FRAME_BYTES = 128

local descriptions = {}

---@param variant Variant
---@param object string "" if it has not been built
---@return Plan
local function plan_of(variant, object)
    local plan, vendor, kernels = plans.of(variant), variant.algorithm.vendor, {}
    for number, kernel in ipairs(plan.kernels) do
        local symbol = not vendor and Source.symbol_of(variant, kernel)
            or variant.target.backend == "host" and hosted_source.symbol(number)
            or object ~= "" and symbol_in(object, assert(vendor).path, variant.algorithm.kernels[kernel.name])
        kernels[number] = lists.merge(kernel, { symbol = symbol or "" })
    end
    return lists.merge(plan, {
        kernels = kernels,
        callees = lists.map(plan.callees, function(callee)
            return lists.merge(
                callee,
                { signature = declarations.signature(assert(variant.family.find(callee.routine))) }
            )
        end),
    })
end

---@param builder Builder
---@param variant Variant
---@param object string
---@return Kernel
function descriptions.kernel(builder, variant, object)
    local is_on_nvidia = variant.target.backend == "cuda"
    local has_frame = is_on_nvidia and builder:has_long_math(variant)
    local asks_for_shared = lists.find(plans.of(variant).kernels, "asks_for_shared", true)
    return lists.merge(declarations.describe(variant.family, variant.element), {
        id = builder:identify(variant),
        name = variant.name,
        architecture = variant.target.name,
        threads = variant.threads,
        -- The gate's own cases count blocks, not items.
        items_per_block = variant.family.cases and variant.items_per_block or 1,
        span = variant.span,
        wave = variant.target.wave,
        shared_limit = asks_for_shared and variant.target.most_shared_bytes or variant.target.shared_bytes,
        serves = variant.serves,
        is_baseline = variant.is_baseline,
        plan = plan_of(variant, object),
        object = object,
        may_use_scratch = (variant.algorithm.vendor or has_frame) and true or nil,
        most_spilled_bytes = variant.algorithm.may_spill and is_on_nvidia and SMALL_FRAME_BYTES or nil,
        is_twin = variant.target.original and true,
    })
end

--- A twin's verdict is remembered, so it calls only baselines. On a device a plan meets what has won there so far.
---@param builder Builder
---@param baseline Variant
---@return CalleeRule[]
local function callee_rules(builder, baseline)
    local is_tuned = builder.rules_for and not baseline.target.original
    local rules = is_tuned and builder.rules_for(baseline.family, baseline.element, baseline.target) or {}
    return lists.extend(rules, { { variant = baseline, covers = {} } })
end

--- Of the families that a variant calls, and that those call.
---@param builder Builder
---@param variant Variant
---@return DecisionTable[]?
---@return Finding? rejection
function descriptions.callee_tables(builder, variant)
    local baselines, tables = builder:callees(variant), {}
    for position, baseline in ipairs(baselines) do
        local rules = callee_rules(builder, baseline)
        builder:order_all(lists.pluck(rules, "variant"))
        for i, rule in ipairs(rules) do
            local object, message = builder:object(rule.variant)
            if not object then
                local detail = ("it calls %s: %s"):format(rule.variant.name, message)
                return nil, { status = "compile_error", detail = detail }
            end
            local provenance = rule.variant.is_baseline and "baseline" or "measured"
            local kernel = descriptions.kernel(builder, rule.variant, object)
            rules[i] = { kernel = kernel, covers = rule.covers, provenance = provenance }
            for _, further in ipairs(builder:callees(rule.variant)) do
                baselines[#baselines + 1] = not lists.has(baselines, further) and further or nil
            end
        end
        tables[position] = { units = 0, rules = rules }
    end
    return tables
end

return descriptions
