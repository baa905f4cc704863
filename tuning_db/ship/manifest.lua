-- The list of every shipped kernel, with where it comes from and what it has passed. It names no path and no time of
-- shipping, so it is as reproducible as the library.

local GATE_VERSION = require("tuning_db.gate.version")
local contents = require("tuning_db.ship.contents")
local lists = require("generator.lists")
local native = require("native")
local settings = require("generator.settings")

local FORMAT = 1

-- Enough for a time; a parameter may need more.
local USUAL_DIGITS = 6

---@param claim Claim
---@return table?
local function describe_known(claim)
    local known = claim.known
    return known
        and {
            covers = claim.contest.covers,
            entry = known.entry,
            device = known.device,
            time_us = claim.chosen.time.time_us,
        }
end

---@param shipped Shipped
---@return table
local function describe_kernel(shipped)
    local approved = shipped.approved
    local known = lists.map(shipped.claims, describe_known)
    local wins = lists.map(shipped.claims, function(claim)
        if claim.known then
            return nil
        end
        local contest, time = claim.contest, claim.chosen.time
        return {
            device = claim.device.name,
            shape = contest.shape,
            covers = contest.covers,
            variant = time.variant,
            time_us = time.time_us,
            winner_us = contest.times[1].time_us,
            baseline_us = contest.baseline_us,
            vendor_function = contest.vendor_function,
            vendor_us = contest.vendor_us,
            vendor_ceilings = contest.vendor_ceilings,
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
