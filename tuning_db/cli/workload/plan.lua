-- Turns a workload's calls into shapes to tune, whose winners the library will pick for them and for little else.

local groups = require("tuning_db.cli.workload.groups")
local in_force = require("tuning_db.ship.in_force")
local lists = require("generator.lists")
local native = require("native")
local space = require("generator.space")

local covering = in_force.covering

-- More than any device holds, and far from where counts of bytes would overflow.
local MOST_BYTES = 2 ^ 42

--- A group of calls, and the search for its winner.
---@class Errand: Group
---@field workload? Workload with that one shape
---@field left_out? string why it is not tuned
---@field spent_us? number all its calls at a measured time
---@field has_started? boolean
---@field search? ShapeSearch once the run is over

--- The least ranges that hold the shapes, and any earlier ranges.
---@param shapes Shape[]
---@param earlier? Ranges
---@return Ranges
local function around(shapes, earlier)
    local ranges = lists.merge(earlier or {})
    for _, shape in ipairs(shapes) do
        for name, size in pairs(shape) do
            local range = ranges[name] or { size, size }
            ranges[name] = { math.min(range[1], size), math.max(range[2], size) }
        end
    end
    return ranges
end

--- A shape has one winner, so one that has been tuned keeps what it covered. Where another rule would come first,
--- the new winner covers only the timed call itself.
---@param errand Errand
---@param standard TuningShape[] the narrowest first
---@param rules RuleInForce[]
---@param baseline Variant
---@return TuningShape
local function tuning_for(errand, standard, rules, baseline)
    local call = errand.calls[1]
    local shape, homes, serving = assert(call.shape), covering(standard, call.shape), covering(rules, call.shape)
    local incumbent = serving[1] and serving[1].variant or baseline
    ---@param rule {shape: Shape}
    ---@return boolean
    local function is_timed_here(rule)
        return native.encode(rule.shape) == native.encode(shape)
    end
    local same = lists.filter(standard, is_timed_here)[1]
    if same then
        return lists.merge(same, { incumbent = space.serves_all(incumbent, same.covers) and incumbent or baseline })
    end
    local own = lists.filter(serving, function(rule)
        return rule.is_own
    end)
    local earlier = lists.filter(own, is_timed_here)[1]
    local covers = around(lists.pluck(errand.calls, "shape"), earlier and earlier.covers)
    local rivals = lists.filter(lists.extend(own, homes), function(rule)
        return rule ~= earlier and space.volume(rule) <= space.volume({ covers = covers })
    end)
    if rivals[1] or not space.serves_all(incumbent, covers) then
        covers = around({ shape })
    end
    -- The size class does not depend on the number of items.
    local item, extent = lists.merge(shape), call.family.batch or ""
    item[extent] = nil
    local class = lists.sort_by(covering(standard, item), function(tuning)
        return space.volume({ covers = lists.merge(tuning.covers, { [extent] = { 1, 1 } }) })
    end)[1]
    return {
        shape = shape,
        covers = covers,
        fixed = class and class.fixed or {},
        quick = true,
        without_baseline = homes[1] and homes[1].without_baseline,
        incumbent = incumbent,
        is_unproven = true,
    }
end

---@param run TuningRun
---@param workloads Workload[] with their variants
---@param calls Call[]
---@return Errand[] errands the heaviest first, by a guess
return function(run, workloads, calls)
    local rules_of, errands, possible = in_force.rules(run), {}, {}
    for _, call in ipairs(calls) do
        local is_checkable = call.family.is_checkable
        if groups.work(call) > MOST_BYTES or is_checkable and not is_checkable(call.shape) then
            local left_out = "too large to be checked"
            table.insert(errands, { calls = { call }, count = call.calls, guess_us = 0, left_out = left_out })
        else
            table.insert(possible, call)
        end
    end
    local grouped = groups.of(possible, run.facts) --[[@as Errand[] ]]
    for _, workload in ipairs(workloads) do
        local variants = assert(workload.variants)
        local standard = lists.sort_by(workload.family.shapes(run.facts), space.volume)
        local rules, baseline = rules_of(variants), space.baseline(variants)
        for _, errand in ipairs(grouped) do
            if errand.is_too_light then
                errand.left_out = "one run tunes only the shapes that take the most time"
            elseif errand.calls[1].family == workload.family and errand.calls[1].type == workload.type then
                errand.workload = lists.merge(workload, { shapes = { tuning_for(errand, standard, rules, baseline) } })
            end
        end
    end
    return lists.extend(grouped, errands)
end
