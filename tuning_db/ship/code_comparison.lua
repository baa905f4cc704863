-- Chooses among a related GPU's winner and its near-winners, by the code that they compile to on a target where the
-- shape has not been measured. The winner stays unless its code has a drawback there that a near-winner's is free of.
--
-- Kernels loop and are unrolled differently, so fewer instructions do not mean fewer that run. A count matters here
-- only where the static size is itself the trouble: when the code does not fit into the instruction cache.

local compiled_code = require("tuning_db.ship.compiled_code")
local gpu_passes = require("tuning_db.ship.gpu_passes")
local lists = require("generator.lists")
local recorded_shapes = require("tuning_db.store.recorded_shapes")
local resources = require("tuning_db.compile.resources")
local text = require("tuning_db.support.text")

-- With this many waves on a SIMD, more are no clear gain.
local ENOUGH_WAVES = 4

-- A near-winner must have this many times the waves, or this fraction of the instructions.
local CLEAR_FACTOR = 2

-- In KiB, on AMD. NVIDIA does not publish its sizes.
local INSTRUCTION_CACHES, USUAL_INSTRUCTION_CACHE = { gfx942 = 64, gfx950 = 64 }, 32

---@class Compared
---@field candidate Candidate
---@field code? CompiledCode
---@field objection? string why it cannot ship

---@class CodeComparison
---@field winner Compared the variant that the measurements alone would choose
---@field others Compared[] the near-winners, fastest first; none unless the winner has a drawback
---@field chosen Candidate
---@field is_replaced boolean
---@field reason string

---@class ComparedShape
---@field tuned TunedShape
---@field target Target
---@field cache_kib number of instructions
---@field winner Candidate
---@field code CompiledCode the winner's

--- Whether a launch keeps so many waves on every SIMD. The target's size is unknown, so the measured GPU's stands in.
---@param shape ComparedShape
---@param code CompiledCode
---@param waves integer
---@return boolean
local function fills(shape, code, waves)
    return code.waves >= waves * resources.SIMDS * shape.tuned.device.units
end

--- In a call that is resident all at once, neither occupancy nor the cache's size holds anything up.
---@param shape ComparedShape
---@return boolean
local function is_large_call(shape)
    return fills(shape, shape.code, CLEAR_FACTOR * shape.code.occupancy)
end

---@param shape ComparedShape
---@param code CompiledCode
---@return boolean
local function fits_cache(shape, code)
    return code.code_bytes <= shape.cache_kib * 1024
end

---@param count integer
---@return string
local function waves_per_simd(count)
    return text.count(count, "wave") .. " per SIMD"
end

---@class Drawback
---@field find fun(shape: ComparedShape): string? what the winner suffers from, if it does
---@field remedy string what a near-winner must do
---@field is_remedied fun(shape: ComparedShape, other: CompiledCode): boolean

--- The gravest first.
---@type Drawback[]
local DRAWBACKS = {
    {
        -- On AMD such a variant cannot ship at all.
        find = function(shape)
            local sentence = "spills %d bytes of registers per thread"
            return shape.code.spills and sentence:format(shape.code.scratch_bytes) or nil
        end,
        remedy = "is free of spills",
        is_remedied = function()
            return true
        end,
    },
    {
        -- A variant that won with as few threads as it has here does not depend on more.
        find = function(shape)
            local here, there, device = shape.code.occupancy, shape.winner.measured_occupancy, shape.tuned.device
            local has_lost_threads = not there or here * shape.target.wave < there * device.wave
            local before = there and (", against %d on %s"):format(there, device.name) or ""
            local is_starved = here < ENOUGH_WAVES and has_lost_threads and is_large_call(shape)
            return is_starved and ("has room for only %s%s"):format(waves_per_simd(here), before) or nil
        end,
        remedy = "keeps at least twice as many waves running",
        is_remedied = function(shape, other)
            local wanted = CLEAR_FACTOR * shape.code.occupancy
            return other.occupancy >= wanted
                and fills(shape, other, wanted)
                and (fits_cache(shape, other) or not fits_cache(shape, shape.code))
        end,
    },
    {
        find = function(shape)
            local sentence = "has %.1f KiB of instructions for a cache of %d KiB"
            local overflows = not fits_cache(shape, shape.code) and is_large_call(shape)
            return overflows and sentence:format(shape.code.code_bytes / 1024, shape.cache_kib) or nil
        end,
        remedy = "fits into that cache with at most half the instructions and as many waves",
        is_remedied = function(shape, other)
            return fits_cache(shape, other)
                and other.occupancy >= shape.code.occupancy
                and CLEAR_FACTOR * (other.instructions() or math.huge) <= (shape.code.instructions() or 0)
        end,
    },
}

---@param tuned TunedShape
---@param winner Candidate
---@return Candidate[] the fastest first
local function near_winners(tuned, winner)
    local near = lists.filter(lists.extend(lists.extend({}, tuned.candidates), tuned.fallbacks), function(other)
        local are_timed = not (other.is_neighbour or winner.is_neighbour)
        return other ~= winner
            and are_timed
            and other.time.time_us <= recorded_shapes.NEAR_WINNER_RANGE * winner.time.time_us
    end)
    return lists.sort_by(near, function(other)
        return other.time.time_us
    end)
end

---@param planner {records: Record[], builder: Builder, refusals: Refusals}
---@param tuned TunedShape
---@param candidate Candidate
---@return Compared
local function compile(planner, tuned, candidate)
    local variant = candidate.variant
    local ids = { [planner.builder:identify(variant)] = true }
    local refusal = planner.refusals:objection(variant, variant.target.name, ids)
        or gpu_passes.foreseen_objection(planner, variant)
    if refusal then
        return { candidate = candidate, objection = refusal }
    end
    local code, objection = compiled_code(planner.builder, variant, tuned.recorded.shape)
    return { candidate = candidate, code = code, objection = objection }
end

--- Compiles near-winners only until one is found. The figures leave out the routines that a variant calls, so both
--- must call the same.
---@param planner {records: Record[], builder: Builder, refusals: Refusals}
---@param shape ComparedShape
---@param drawback Drawback
---@param others Compared[] those that have been compiled; it adds to them
---@return Candidate?
local function first_to_remedy(planner, shape, drawback, others)
    for position, candidate in ipairs(near_winners(shape.tuned, shape.winner)) do
        others[position] = others[position] or compile(planner, shape.tuned, candidate)
        local code = others[position].code
        if code and not code.spills and code.callees == shape.code.callees and drawback.is_remedied(shape, code) then
            return candidate
        end
    end
end

---@param tuned TunedShape
---@param candidate Candidate
---@return "winner"|"fallback"|"neighbour"
local function role_of(tuned, candidate)
    return candidate.is_neighbour and "neighbour"
        or lists.has(tuned.recorded.times, candidate.time) and "winner"
        or "fallback"
end

---@param planner {records: Record[], builder: Builder, refusals: Refusals}
---@param shape ComparedShape
---@param others Compared[] gets the near-winners that were compiled
---@return Candidate chosen
---@return string reason
local function choose(planner, shape, others)
    local role, target, reason = role_of(shape.tuned, shape.winner), shape.target.name, nil
    for _, drawback in ipairs(DRAWBACKS) do
        local trouble = drawback.find(shape)
        local better = trouble and first_to_remedy(planner, shape, drawback, others)
        if better then
            local sentence = "The %s is replaced: on %s it %s. The pick is the fastest near-winner that %s."
            return better, sentence:format(role, target, trouble, drawback.remedy)
        elseif trouble then
            local lack = others[1] and "no near-winner " .. drawback.remedy or "there is no near-winner to compare"
            reason = reason or ("The %s stays. On %s it %s. However, %s."):format(role, target, trouble, lack)
        end
    end
    local stays =
        "The %s stays. On %s, its registers, occupancy and instructions do not count against it at this shape."
    return shape.winner, reason or stays:format(role, target)
end

local code_comparison = {}

--- A baseline ships anyway, and is left in its place.
---@param tuned TunedShape
---@return boolean
function code_comparison.is_needed(tuned)
    return tuned.is_related and tuned.chosen ~= nil and not tuned.chosen.variant.is_baseline
end

--- After pruning, gives a shape the choice of its earlier comparison, if that was of the same winner.
---@param tuned TunedShape
---@return boolean is_due it needs a new comparison
function code_comparison.restore(tuned)
    local earlier = tuned.comparison
    if earlier and earlier.winner.candidate == tuned.chosen then
        tuned.chosen = earlier.chosen
        return false
    end
    tuned.comparison = nil
    return code_comparison.is_needed(tuned)
end

--- Sets the `comparison` of a shape that has been pruned, and its `chosen` by that. As a task.
---@param planner {records: Record[], builder: Builder, refusals: Refusals}
---@param tuned TunedShape
function code_comparison.apply(planner, tuned)
    local winner, others = compile(planner, tuned, assert(tuned.chosen)), {}
    local target = winner.candidate.variant.target
    local reason = ("The %s stays. Its code gives no figures to compare."):format(role_of(tuned, winner.candidate))
    if winner.code then
        local cache_kib = target.backend == "hip" and (INSTRUCTION_CACHES[target.name] or USUAL_INSTRUCTION_CACHE)
        local shape = { tuned = tuned, target = target, winner = winner.candidate, code = winner.code }
        shape.cache_kib = cache_kib or math.huge
        tuned.chosen, reason = choose(planner, shape, others)
    end
    local is_replaced = tuned.chosen ~= winner.candidate
    tuned.comparison =
        { winner = winner, others = others, chosen = tuned.chosen, is_replaced = is_replaced, reason = reason }
end

--- The figures of a compared variant, for the manifest and for `hone why`.
---@param compared Compared
---@return table
function code_comparison.figures(compared)
    local code = compared.code or {}
    return {
        name = compared.candidate.variant.name,
        time_us = compared.candidate.time.time_us,
        registers = code.registers,
        shared_bytes = code.shared_bytes,
        scratch_bytes = code.scratch_bytes,
        occupancy = code.occupancy,
        code_bytes = code.code_bytes,
        instructions = code.instructions and code.instructions(),
        objection = compared.objection and compared.objection:match("[^\n]*"),
    }
end

return code_comparison
