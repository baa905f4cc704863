-- The list of every shipped kernel, with where it comes from and what it has passed. It names no path and no time of
-- shipping, so it is as reproducible as the library.

local GATE_VERSION = require("tuning_db.gate.version")
local code_comparison = require("tuning_db.ship.code_comparison")
local contents = require("tuning_db.ship.contents")
local lists = require("generator.lists")
local native = require("native")
local settings = require("generator.settings")

local FORMAT = 1

-- Enough for a time; a parameter may need more.
local USUAL_DIGITS = 6

---@param tuned TunedShape
---@return table?
local function describe_known(tuned)
    local known = tuned.known
    return known
        and {
            covers = tuned.recorded.covers,
            entry = known.entry,
            device = known.device,
            time_us = tuned.chosen.time.time_us,
        }
end

--- Why this variant serves a related GPU's shape.
---@param tuned TunedShape
---@return table
local function describe_choice(tuned)
    local comparison = assert(tuned.comparison)
    local compared = comparison.others[1] and lists.extend({ comparison.winner }, comparison.others)
    local refused = lists.map(tuned.objections or {}, function(objection)
        return objection:match("[^\n]*")
    end)
    -- Gates end in any order.
    table.sort(refused)
    return {
        reason = comparison.reason,
        compared = compared and lists.map(compared, code_comparison.figures),
        refused = refused[1] and refused,
    }
end

---@param shipped Shipped
---@return table
local function describe_kernel(shipped)
    local approved = shipped.approved
    local known = lists.map(shipped.shapes, describe_known)
    local wins = lists.map(shipped.shapes, function(tuned)
        if tuned.known then
            return nil
        end
        local recorded, time = tuned.recorded, tuned.chosen.time
        return {
            device = tuned.device.name,
            shape = recorded.shape,
            covers = recorded.covers,
            variant = time.variant,
            time_us = time.time_us,
            winner_us = recorded.times[1].time_us,
            baseline_us = recorded.baseline_us,
            vendor_function = recorded.vendor_function,
            vendor_us = recorded.vendor_us,
            vendor_ceilings = recorded.vendor_ceilings,
            choice = tuned.comparison and describe_choice(tuned),
        }
    end)
    return {
        name = approved.kernel.name,
        variant = approved.kernel.id,
        routine = approved.kernel.routine,
        type = approved.kernel.element.name,
        parameters = approved.variant.parameters,
        provenance = shipped.provenance,
        gate = approved.gate,
        resources = approved.resources,
        packed_bytes = #approved.compressed,
        won = wins[1] and wins,
        known = known[1] and known,
    }
end

---@param plans Shipment[]
---@return integer
local function digits_for(plans)
    local digits = USUAL_DIGITS
    for _, plan in ipairs(plans) do
        for _, shipped in ipairs(contents.kernels(plan)) do
            for _, value in pairs(shipped.approved.variant.parameters) do
                digits = math.max(digits, math.type(value) == "float" and settings.digits(value) or 0)
            end
        end
    end
    return digits
end

---@param plans Shipment[]
---@param builder Builder
---@param version string
---@return string
return function(plans, builder, version)
    local targets = lists.map(plans, function(plan)
        local left_out = lists.unique(lists.map(plan.left_out, function(objection)
            return objection:match("[^\n]*")
        end))
        table.sort(left_out)
        return {
            target = plan.target.name,
            wave = plan.target.wave,
            compiler = builder:compiler(plan.target).version,
            kernels = lists.map(contents.kernels(plan), describe_kernel),
            left_out = left_out[1] and left_out,
        }
    end)
    local manifest = { format = FORMAT, version = version, gate_version = GATE_VERSION, targets = targets }
    return native.present(manifest, 1, digits_for(plans)) .. "\n"
end
