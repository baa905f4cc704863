-- The variants that a family allows on a target, and which of them compete for a shape.

local elements = require("generator.elements")

---@class Variant
---@field name string also the kernel's symbol
---@field family Family
---@field algorithm Algorithm
---@field element Element
---@field target Target
---@field parameters Parameters
---@field threads integer
---@field items_per_block integer
---@field span integer 0 unless items are split
---@field blocks_per_unit integer
---@field serves Ranges
---@field is_baseline boolean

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

---@param family Family
---@param algorithm Algorithm
---@param element Element
---@param target Target
---@param values Parameters
---@return Variant
local function fix(family, algorithm, element, target, values)
    ---@type Parameters
    local parameters = { algorithm = algorithm.name }
    local words = { family.routine, element.name, algorithm.name }
    for _, parameter in ipairs(algorithm.parameters) do
        parameters[parameter.name] = values[parameter.name]
        words[#words + 1] = parameter.name .. values[parameter.name]
    end
    local span, blocks_per_unit = 0, 0
    if algorithm.split then
        span, blocks_per_unit = algorithm.split(parameters, element)
    end
    return {
        name = table.concat(words, "_"),
        family = family,
        algorithm = algorithm,
        element = element,
        target = target,
        parameters = parameters,
        threads = parameters.threads --[[@as integer]],
        items_per_block = algorithm.items_per_block and algorithm.items_per_block(parameters, target) or 1,
        span = span,
        blocks_per_unit = blocks_per_unit,
        serves = algorithm.serves and algorithm.serves(parameters) or {},
        is_baseline = agrees(parameters, family.baseline),
    }
end

--- Every allowed variant, in a fixed order.
---@param family Family
---@param type_name string
---@param target Target
---@return Variant[]
function space.variants(family, type_name, target)
    local element, variants = elements[type_name], {}
    for _, algorithm in ipairs(family.algorithms) do
        local values = {}
        local function assign(depth)
            local parameter = algorithm.parameters[depth]
            if parameter then
                for _, value in ipairs(parameter.values) do
                    values[parameter.name] = value
                    assign(depth + 1)
                end
            elseif
                values.threads <= target.max_threads
                and (not algorithm.allows or algorithm.allows(values, element, target))
            then
                variants[#variants + 1] = fix(family, algorithm, element, target, values)
            end
        end
        assign(1)
    end
    return variants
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
        if agrees(variant.parameters, tuning.fixed) and space.serves_all(variant, tuning.covers) then
            candidates[#candidates + 1] = variant
        end
    end
    return candidates
end

--- Each algorithm's best guess among the candidates: the baseline, then the last-declared algorithm first.
---@param candidates Variant[]
---@param shape Shape
---@return Variant[]
function space.starters(candidates, shape)
    local starters, position, lowest = {}, {}, {}
    for i = #candidates, 1, -1 do
        local variant = candidates[i]
        local algorithm = variant.algorithm
        local penalty = algorithm.penalty and algorithm.penalty(variant.parameters, variant.element, shape) or 0
        if not variant.is_baseline and penalty <= (lowest[algorithm] or math.huge) then
            position[algorithm] = position[algorithm] or #starters + 1
            starters[position[algorithm]], lowest[algorithm] = variant, penalty
        end
    end
    table.insert(starters, 1, space.baseline(candidates))
    return starters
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

return space
