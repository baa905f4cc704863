-- Tells families of the parameters that did best in the results that were imported from other tuners.

local architecture_of = require("generator.targets.models")
local errors = require("tuning_db.support.errors")
local known = require("generator.families.known")
local lists = require("generator.lists")
local native = require("native")
local parameters = require("generator.families.parameters")
local text = require("tuning_db.support.text")

-- The best may be no variant on the target, or be refused there.
local MOST_CHOICES = 8

--- A configuration must have every parameter that varies. Other tuners may write a truth as 1 or 0.
---@param algorithm Algorithm
---@param configuration table
---@return Parameters?
local function values_in(algorithm, configuration)
    ---@type Parameters, boolean
    local values, is_named = { algorithm = algorithm.name }, false
    for _, parameter in ipairs(algorithm.parameters) do
        local given, first = configuration[parameter.name], parameter.values[1]
        is_named = is_named or given ~= nil
        if given == nil and #parameter.values == 1 then
            given = first
        elseif type(first) == "boolean" and (given == 0 or given == 1) then
            given = given == 1
        end
        values[parameter.name] = parameters.listed(parameter, given)
        if values[parameter.name] == nil then
            return nil
        end
    end
    return is_named and (configuration.algorithm or algorithm.name) == algorithm.name and values or nil
end

---@param store Store
---@param family Family
---@param problem table a row of imported_problems
---@return table[] choices the fastest first
local function best_of(store, family, problem)
    local choices, is_chosen = {}, {}
    for row in store:each("imported_times", problem) do
        local configuration = native.decode(row.parameters)
        local values = lists.map(family.algorithms, function(algorithm)
            return type(configuration) == "table" and values_in(algorithm, configuration) or nil
        end)[1]
        if values and not is_chosen[native.encode(values)] then
            choices[#choices + 1], is_chosen[native.encode(values)] =
                { parameters = values, time_us = row.time_us }, true
        end
        if #choices == MOST_CHOICES then
            break
        end
    end
    return choices
end

--- Other tuners know a family by its kernel's name.
---@param family Family
---@return string[]
local function names_of(family)
    local names = { family.routine }
    for _, algorithm in ipairs(family.algorithms) do
        for _, kernel in ipairs(algorithm.vendor and lists.values(algorithm.kernels) or {}) do
            lists.extend(names, { kernel, kernel:match("^[%w_:]*") })
        end
    end
    return names
end

--- Another tuner's sizes cannot be matched with the family's, so a device's largest problem speaks for all calls.
---@param store Store
---@param family Family
---@return table[] problems one for each device
local function largest_problems(store, family)
    local problems = store:run("imported_problems", { routines = native.encode(names_of(family)) })
    local by_device = {}
    lists.sort_by(problems, function(problem)
        local product = 1.0
        for _, size in pairs(native.decode(problem.shape)) do
            product = product * size
        end
        return product
    end)
    for _, problem in ipairs(problems) do
        by_device[problem.name] = problem
    end
    return lists.values(by_device)
end

---@param store? Store
---@param families Family[]
return function(store, families)
    for _, family in ipairs(store and lists.unique(families) or {}) do
        family.known = lists.filter(family.known, function(entry)
            return not entry.device
        end)
        for _, problem in ipairs(largest_problems(assert(store), family)) do
            local choices, architecture = best_of(assert(store), family, problem), architecture_of(problem.name)
            local subject = text.printable(("the imported results of %s on %s"):format(problem.routine, problem.name))
            if not choices[1] then
                errors.warn("%s are not used: none has the parameters of a variant of %s", subject, family.routine)
            elseif not architecture then
                errors.warn("%s name no target; to ship them, import them with --device gfx90a or the like", subject)
            end
            family.known[#family.known + 1] = choices[1]
                and {
                    targets = { architecture },
                    types = family.types,
                    covers = known.all_sizes(family),
                    choices = choices,
                    device = problem.name,
                    shape = native.decode(problem.shape),
                }
        end
    end
end
