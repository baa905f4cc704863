-- The variants that a family allows on a target, and which of them compete for a shape.

local combinations = require("generator.combinations")
local elements = require("generator.elements")
local lists = require("generator.lists")
local settings = require("generator.settings")

---@class Variant
---@field name string
---@field family Family
---@field algorithm Algorithm
---@field element Element
---@field target Target
---@field parameters Parameters
---@field threads integer
---@field items_per_block integer
---@field span integer 0 unless items are split
---@field serves Ranges
---@field is_baseline boolean
---@field good_for? Ranges[] the calls for which it is known to be good on its target
---@field baseline? Variant of a twin: the twin of its baseline, if that gives the answers
---@field predefined? string in a twin, directives that give it its original target's macros

local space = {}

---@param parameters Parameters
---@param wanted Parameters
---@return boolean
local function agrees(parameters, wanted)
    for name, value in pairs(wanted) do
        if parameters[name] ~= nil and parameters[name] ~= value then
            return false
        end
    end
    return true
end

---@param algorithm Algorithm
---@param values Parameters
---@param target Target
---@return integer
local function threads_of(algorithm, values, target)
    local block = algorithm.block and algorithm.block(values, target)
    return block and block[1] * block[2] * block[3] or values.threads --[[@as integer]]
end

---@param algorithm Algorithm
---@param values Parameters
---@param element Element
---@param target Target
---@return boolean
local function is_allowed(algorithm, values, element, target)
    return (not algorithm.allows or algorithm.allows(values, element, target))
        and threads_of(algorithm, values, target) <= target.max_threads
end

---@param family Family
---@param algorithm Algorithm
---@param element Element
---@return string
local function stem_of(family, algorithm, element)
    return ("%s_%s_%s"):format(family.routine, element.name, algorithm.name)
end

---@param family Family
---@param algorithm Algorithm
---@param element Element
---@param target Target
---@param values Parameters
---@return Variant
local function fix(family, algorithm, element, target, values)
    ---@type Parameters
    local parameters = { algorithm = algorithm.name }
    for _, parameter in ipairs(algorithm.parameters) do
        parameters[parameter.name] = values[parameter.name]
    end
    return {
        name = settings.name(stem_of(family, algorithm, element), algorithm.parameters, values, family.sources),
        family = family,
        algorithm = algorithm,
        element = element,
        target = target,
        parameters = parameters,
        threads = threads_of(algorithm, values, target),
        items_per_block = algorithm.items_per_block and algorithm.items_per_block(parameters, target) or 1,
        span = algorithm.span and algorithm.span(parameters, element) or 0,
        serves = algorithm.serves and algorithm.serves(parameters) or {},
        is_baseline = agrees(parameters, family.baseline),
    }
end

--- The variant with these parameters, if they are allowed and their algorithm has not given way with a family that it
--- calls. It is added to a sample that lacks it.
---@param variants Variant[] of one family, type and target
---@param values Parameters
---@return Variant?
function space.admit(variants, values)
    local family, element, target = variants[1].family, variants[1].element, variants[1].target
    local algorithm = lists.find(family.algorithms, "name", values.algorithm)
    if algorithm and is_allowed(algorithm, values, element, target) then
        local variant = fix(family, algorithm, element, target, values)
        local present = lists.find(variants, "name", variant.name)
        variants[#variants + 1] = not present and variant or nil
        return present or variant
    end
end

--- Likewise by its name.
---@param variants Variant[]
---@param name string
---@return Variant?
function space.named(variants, name)
    local family, found = variants[1].family, lists.find(variants, "name", name)
    for _, algorithm in ipairs(family.algorithms) do
        if not found and combinations.count(algorithm.parameters) > combinations.MOST then
            local stem = stem_of(family, algorithm, variants[1].element)
            local values = settings.of_name(name, stem, algorithm.parameters, family.sources)
            found = values and space.admit(variants, lists.merge(values, { algorithm = algorithm.name }))
        end
    end
    return found
end

--- The variants that differ from the one with this name by one step in one parameter. That one itself may be allowed
--- only on another target.
---@param variants Variant[] of one family, type and target
---@param name string
---@return Variant[]
function space.neighbours(variants, name)
    local family, neighbours = variants[1].family, {}
    for _, algorithm in ipairs(family.algorithms) do
        local stem = stem_of(family, algorithm, variants[1].element)
        local values = settings.of_name(name, stem, algorithm.parameters, family.sources)
        for _, parameter in ipairs(values and algorithm.parameters or {}) do
            local listed, own = parameter.values, assert(values)[parameter.name]
            for position, value in ipairs(listed) do
                if listed[position - 1] == own or listed[position + 1] == own then
                    local stepped = lists.merge(values, { [parameter.name] = value })
                    local stepped_name = settings.name(stem, algorithm.parameters, stepped, family.sources)
                    neighbours[#neighbours + 1] = space.named(variants, stepped_name)
                end
            end
        end
    end
    return neighbours
end

--- What is known of a variant's family in its type and on its target.
---@param variant Variant
---@return Known[]
function space.known_for(variant)
    return lists.filter(variant.family.known or {}, function(known)
        return lists.has(known.targets, variant.target.name) and lists.has(known.types, variant.element.name)
    end)
end

--- What is good on another target is worth a place in a sample too.
---@param variants Variant[]
local function admit_known(variants)
    local own = space.known_for(variants[1])
    for _, known in ipairs(variants[1].family.known) do
        local variant
        for _, choice in ipairs(known.choices) do
            variant = variant or space.admit(variants, choice.parameters)
        end
        if variant and lists.has(own, known) then
            variant.good_for = lists.extend(variant.good_for or {}, { known.covers })
        end
    end
end

--- Every allowed variant, or a sample of too many, in a fixed order.
---@param family Family
---@param type_name string
---@param target Target
---@return Variant[]
function space.variants(family, type_name, target)
    local element, variants = elements[type_name], {}
    for _, algorithm in ipairs(family.algorithms) do
        local allowed = combinations.allowed(algorithm.parameters, function(values)
            return is_allowed(algorithm, values, element, target)
        end, algorithm.name == family.baseline.algorithm and family.baseline or nil)
        for _, values in ipairs(allowed) do
            variants[#variants + 1] = fix(family, algorithm, element, target, values)
        end
    end
    if family.check_space then
        family.check_space(variants, element, target)
    end
    if family.known then
        admit_known(variants)
    end
    return variants
end

--- Without going through the others.
---@param family Family
---@param type_name string
---@param target Target
---@return Variant
function space.baseline_of(family, type_name, target)
    local algorithm, values = assert(lists.find(family.algorithms, "name", family.baseline.algorithm)), {}
    for _, parameter in ipairs(algorithm.parameters) do
        values[parameter.name] = parameter.values[1]
    end
    return fix(family, algorithm, elements[type_name], target, lists.merge(values, family.baseline))
end

--- The same parameters for another target, whether or not its constraints would choose them.
---@param variant Variant
---@param target Target
---@return Variant
function space.retarget(variant, target)
    return fix(variant.family, variant.algorithm, variant.element, target, variant.parameters)
end

--- An argument without a range may have any value.
---@param ranges Ranges
---@param shape Shape
---@return boolean
function space.covers(ranges, shape)
    for name, value in pairs(shape) do
        local range = ranges[name]
        if range and (value < range[1] or value > range[2]) then
            return false
        end
    end
    return true
end

---@param variant {serves: Ranges}
---@param ranges Ranges
---@return boolean
function space.serves_all(variant, ranges)
    for name, served in pairs(variant.serves) do
        local range = ranges[name]
        if not range or range[1] < served[1] or range[2] > served[2] then
            return false
        end
    end
    return true
end

---@param variants Variant[]
---@param tuning TuningShape
---@return Variant[]
function space.candidates(variants, tuning)
    local candidates = {}
    for _, variant in ipairs(variants) do
        if
            (variant.is_baseline or agrees(variant.parameters, tuning.fixed))
            and space.serves_all(variant, tuning.covers)
        then
            candidates[#candidates + 1] = variant
        end
    end
    return candidates
end

--- The family's guess at how slow a variant is, beside the others of its algorithm.
---@param variant Variant
---@param shape Shape
---@return number
function space.penalty(variant, shape)
    local guess = variant.algorithm.penalty
    return guess and guess(variant.parameters, variant.element, shape, variant.target) or 0
end

--- What is tried first on a shape: the baseline, the variants that are known to be good, and each algorithm's default
--- variant, which is the one with the lowest penalty. The last-declared algorithm comes first.
---@param candidates Variant[]
---@param shape Shape
---@return Variant[]
function space.defaults(candidates, shape)
    local defaults, position, lowest = {}, {}, {}
    for i = #candidates, 1, -1 do
        local variant = candidates[i]
        local algorithm, penalty = variant.algorithm, space.penalty(variant, shape)
        if not variant.is_baseline and penalty <= (lowest[algorithm] or math.huge) then
            position[algorithm] = position[algorithm] or #defaults + 1
            defaults[position[algorithm]], lowest[algorithm] = variant, penalty
        end
    end
    local good = lists.filter(candidates, function(variant)
        return variant.good_for
            and lists.filter(variant.good_for, function(ranges)
                return space.covers(ranges, shape)
            end)[1]
    end)
    return lists.unique(lists.extend(lists.extend({ space.baseline(candidates) }, good), defaults))
end

---@param variants Variant[]
---@return Variant
function space.baseline(variants)
    for _, variant in ipairs(variants) do
        if variant.is_baseline then
            return variant
        end
    end
    error("the family's baseline is not one of its variants")
end

--- A narrower rule comes first, or a wider one would hide it.
---@param rule {covers: Ranges}
---@return number logarithm of the share of all shapes that it covers
function space.volume(rule)
    local sum = 0
    for _, range in ipairs(lists.values(rule.covers)) do
        sum = sum + math.log((range[2] + 1.0 - range[1]) / 2 ^ 63)
    end
    return sum
end

return space
