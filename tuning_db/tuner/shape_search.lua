-- The search for one shape's winner, in one type: its candidates, what is known of them, and which to try next.

local lists = require("generator.lists")
local native = require("native")
local sizes = require("generator.families.sizes")
local space = require("generator.space")

-- Without a budget, a space up to this size is searched exhaustively, and a larger one this far.
local MOST_EVALUATIONS = 200

-- Shards divide that number, but a search needs this many results to learn from.
local LEAST_OF_A_SHARD = 50

-- Even at the memory limit, a few percent may be left to gain.
local LEAST_HEADROOM = 0.05

-- What a candidate costs beside its time on the device: about its share of the compilers.
local CANDIDATE_SECONDS = 0.1

---@class ShapeSearch
---@field problem integer its id in the database
---@field routine string
---@field element Element
---@field tuning TuningShape
---@field candidates Variant[]
---@field baseline Variant
---@field defaults_left integer the default variants, which are tried before the strategy chooses
---@field tried integer proposed in this run, or known from earlier ones
---@field best? {variant: Variant, time_us: number}
---@field is_exhausted? boolean
---@field knows_neighbours? boolean
---@field weight number scales its promise, against that of the other shapes
---@field device_seconds number for which its last candidate held the device, with its inputs and checks
---@field private limit integer beyond this many candidates, only the default variants are tried
---@field private pending integer
---@field private is_default table<Variant, boolean>
---@field private fruitless integer results since the last improvement
---@field private strategy Search the Bayesian search of search.c
---@field private positions table<Variant, integer>
---@field private bytes integer that a call must move
---@field private is_known table<Variant, boolean>
local ShapeSearch = {}
ShapeSearch.__index = ShapeSearch

--- A row of numbers per candidate. A text or a truth stands as the position of the first candidate that has it, and a
--- parameter that the candidate's algorithm lacks is 0.
---@param candidates Variant[]
---@return number[][] points
---@return integer dimensions
local function coordinates(candidates)
    local first_with = {}
    for position, variant in ipairs(candidates) do
        for name, value in pairs(variant.parameters) do
            first_with[name] = first_with[name] or {}
            first_with[name][value] = first_with[name][value] or position
        end
    end
    local names = lists.keys(first_with)
    local points = lists.map(candidates, function(variant)
        return lists.map(names, function(name)
            local value = variant.parameters[name]
            return math.type(value) and value or first_with[name][value] or 0
        end)
    end)
    return points, #names
end

---@param options TuningOptions
---@return number
local function most_evaluations(options)
    if options.quick or options.finals or options.remeasure then
        return 0
    end
    local shards = options.shard and options.shard.count or 1
    if options.evaluations then
        return math.ceil(options.evaluations / shards)
    end
    return options.budget and math.huge or math.max(LEAST_OF_A_SHARD, math.ceil(MOST_EVALUATIONS / shards))
end

--- The variants to try first. Earlier winners replace the defaults, unless the fastest is no longer a candidate.
---@param candidates Variant[]
---@param tuning TuningShape
---@return Variant[] the baseline first
local function defaults_of(candidates, tuning)
    local earlier = lists.map(tuning.earlier or {}, function(name)
        return lists.find(candidates, "name", name)
    end)
    local has_winner = earlier[1] and earlier[1].name == tuning.earlier[1]
    local first = has_winner and { space.baseline(candidates) } or space.defaults(candidates, tuning.shape)
    return lists.unique(lists.extend(first, earlier))
end

---@param problem integer
---@param variants Variant[] of one family, type and target
---@param tuning TuningShape
---@param options TuningOptions
---@param hand? table<Variant, boolean> a shard's part of the candidates
---@return ShapeSearch
function ShapeSearch.new(problem, variants, tuning, options, hand)
    local candidates = space.candidates(variants, tuning)
    local defaults = defaults_of(candidates, tuning)
    if tuning.incumbent then
        candidates = lists.unique(lists.extend(candidates, { tuning.incumbent }))
        defaults = lists.unique(lists.extend(defaults, { tuning.incumbent }))
    end
    local baseline = defaults[1]
    ---@param variant Variant
    ---@return boolean
    local function is_held(variant)
        return not hand or hand[variant]
    end
    candidates, defaults = lists.filter(candidates, is_held), lists.filter(defaults, is_held)
    local points, dimensions = coordinates(candidates)
    local search = setmetatable({
        problem = problem,
        routine = variants[1].family.routine,
        element = variants[1].element,
        tuning = tuning,
        candidates = candidates,
        baseline = baseline,
        defaults_left = #defaults,
        is_default = {},
        weight = 1,
        device_seconds = 0,
        limit = math.min(#candidates, most_evaluations(options)),
        tried = 0,
        pending = 0,
        fruitless = 0,
        strategy = native.new_search(points, dimensions, problem),
        positions = {},
        is_known = {},
        bytes = sizes.bytes(variants[1].family, tuning.shape, variants[1].element),
    }, ShapeSearch)
    for position, variant in ipairs(candidates) do
        search.positions[variant] = position
    end
    for _, variant in ipairs(defaults) do
        search.strategy:hint(search.positions[variant])
        search.is_default[variant] = true
    end
    return search
end

--- Has the candidate that is most like a winner elsewhere tried early.
---@param parameters Parameters
function ShapeSearch:suggest(parameters)
    local alike = lists.filter(self.candidates, function(variant)
        return variant.parameters.algorithm == parameters.algorithm
    end)
    local nearest = lists.sort_by(alike, function(variant)
        local differences = 0
        for name, value in pairs(variant.parameters) do
            differences = differences + (value == parameters[name] and 0 or 1)
        end
        return differences
    end)[1]
    if nearest then
        self.strategy:hint(self.positions[nearest])
    end
end

--- Lets other devices' results guide the search.
---@param history table<integer, number>[] the times of each device, by the candidates' positions
function ShapeSearch:learn_from(history)
    for _, times in ipairs(history) do
        self.strategy:add_history(times)
    end
end

--- How far another type and shape are from this search's, in doublings of a size.
---@param type_name string
---@param shape Shape
---@return number
function ShapeSearch:distance(type_name, shape)
    local distance = type_name == self.element.name and 0 or 1
    for name, value in pairs(self.tuning.shape) do
        distance = distance + math.abs(math.log((value + 1) / ((shape[name] or 0) + 1), 2))
    end
    return distance
end

--- A rejection holds for every shape, and of a baseline stops all shipping. Mere size must not cause one.
---@param finding Finding
---@return Finding
function ShapeSearch:excuse(finding)
    if finding.status ~= "timeout" or not self.tuning.is_unproven then
        return finding
    end
    return lists.merge(finding, { status = "skipped", detail = finding.detail .. "; see --timeout" })
end

---@return integer candidates still to try
function ShapeSearch:remaining()
    return math.max(self.defaults_left, self.limit - self.tried)
end

---@private
---@param variant Variant
function ShapeSearch:count_as_tried(variant)
    self.tried, self.is_known[variant] = self.tried + 1, true
    self.defaults_left = self.defaults_left - (self.is_default[variant] and 1 or 0)
end

---@return Variant?
function ShapeSearch:propose()
    local variant = self:remaining() > 0 and self.candidates[self.strategy:propose()] or nil
    self.is_exhausted = not variant
    if variant then
        self:count_as_tried(variant)
        self.pending = self.pending + 1
    end
    return variant
end

--- Takes the result of a proposal, or one from an earlier run.
---@param variant Variant
---@param time_us? number nil unless it passed
function ShapeSearch:report(variant, time_us)
    if self.is_known[variant] then
        self.pending = self.pending - 1
    else
        self:count_as_tried(variant)
    end
    self.strategy:report(self.positions[variant], time_us or math.huge)
    self.fruitless = self.fruitless + 1
    if time_us and (not self.best or time_us < self.best.time_us) then
        self.best, self.fruitless = { variant = variant, time_us = time_us }, 0
    end
end

--- What another candidate is worth here. Every shape tries its default variants first. After that, the worth is
--- the share of the best time that lies above the hardware's limit (a launch plus the memory traffic). It is lower
--- where candidates are slow to time or have stopped improving.
---@param copy_bytes_per_us number
---@param launch_us number
---@return number
function ShapeSearch:promise(copy_bytes_per_us, launch_us)
    if self.defaults_left > 0 then
        return 2 + 1 / (1 + self.tried // 2)
    end
    local floor_us = launch_us + self.bytes / copy_bytes_per_us
    local headroom = self.best and math.max(LEAST_HEADROOM, 1 - floor_us / self.best.time_us) or 1
    local cost = 1 + self.device_seconds / CANDIDATE_SECONDS
    return self.weight * headroom / cost / (1 + self.fruitless + self.pending)
end

return ShapeSearch
