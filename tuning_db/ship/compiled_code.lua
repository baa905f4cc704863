-- What a variant's code on a target needs for one call, read from its code object.

local approval = require("tuning_db.ship.approval")
local count_instructions = require("tuning_db.compile.instruction_counts")
local lists = require("generator.lists")
local native = require("native")
local plans = require("generator.variants.plans")
local resources = require("tuning_db.compile.resources")
local sizes = require("generator.families.sizes")

--- Of a plan with several kernels, all but `scratch_bytes` are of the one that the call launches the most threads of.
---@class CompiledCode
---@field registers integer
---@field shared_bytes integer
---@field occupancy integer waves per SIMD
---@field scratch_bytes integer for each thread
---@field spills boolean it has more scratch memory than the tuner would accept
---@field code_bytes integer
---@field waves number of that kernel's launch
---@field callees string the routines that it calls
---@field instructions fun(): integer? counted when first asked for

---@param kernel Kernel
---@param shape Shape
---@return PlanKernel? launched nothing if it only calls other routines
---@return number waves
local function main_launch(kernel, shape)
    local values = lists.map(kernel.arguments, function(argument)
        return shape[argument.name]
            or argument.formula and sizes.evaluate(kernel.arguments, argument.formula, shape)
            or 0
    end)
    local main, main_waves, most = nil, 0, 0
    for _, launch in ipairs(select(3, plans.blocks(kernel.plan, values))) do
        local block = launch.kernel and launch.kernel.block or { 0, 0, 0 }
        local waves = 1.0 * launch.blocks * math.ceil(block[1] * block[2] * block[3] / kernel.wave)
        if waves * launch.repeats > most then
            main, main_waves, most = launch.kernel, waves, waves * launch.repeats
        end
    end
    return main, main_waves
end

--- Nothing where the object does not tell: hipcc's bundles have no metadata, and a source's launch may ask for any
--- amount of shared memory.
---@param object string its bytes
---@param launched PlanKernel
---@param target Target
---@return table?
local function needs_of(object, launched, target)
    if launched.asks_for_shared and not launched.pool_bytes then
        return nil
    elseif target.backend == "cuda" then
        return resources.in_cubin(object, launched, target)
    end
    return target.unit and native.amd_metadata(object) and resources.of_symbol(object, launched.symbol, target) or nil
end

--- As a task.
---@param builder Builder
---@param variant Variant
---@param shape Shape
---@return CompiledCode? code nothing if it cannot ship, or cannot be read
---@return string? objection if it cannot ship
return function(builder, variant, shape)
    local built, objection = approval.build(builder, variant)
    if not built then
        return nil, objection
    end
    local kernel, object, scratch_bytes = built.kernel, built.object, 0
    local main, waves = main_launch(kernel, shape)
    local needs = main and needs_of(object, main, variant.target)
    if not (main and needs) then
        return nil
    end
    for _, launched in ipairs(kernel.plan.kernels) do
        scratch_bytes = math.max(scratch_bytes, (needs_of(object, launched, variant.target) or {}).scratch_bytes or 0)
    end
    local count
    return {
        registers = needs.registers,
        shared_bytes = needs.shared_bytes,
        occupancy = needs.occupancy,
        scratch_bytes = scratch_bytes,
        spills = scratch_bytes > (kernel.most_spilled_bytes or 0) and not kernel.may_use_scratch,
        code_bytes = native.code_functions(object)[main.symbol].code_bytes,
        waves = waves,
        callees = table.concat(lists.pluck(kernel.plan.callees, "routine"), " "),
        instructions = function()
            count = count or count_instructions(builder, variant, kernel.object, main.symbol)
            return count
        end,
    }
end
