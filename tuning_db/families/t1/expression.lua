-- Gives a T1 file's expressions their values, by walking their trees. No part of the file is ever run as code.

local lists = require("generator.lists")
local names = require("generator.names")
local operations = require("tuning_db.families.t1.operations")
local parse = require("tuning_db.families.t1.syntax")

--- What the names stand for, and under the key 1 how many more items its lists may have between them.
---@alias Bindings table<string|integer, any>

local truth = operations.truth

---@type table<string, fun(tree: Tree, scope: Bindings): any>
local EVALUATE = {}

---@param tree Tree
---@param scope Bindings
---@return any
local function evaluate(tree, scope)
    local special = EVALUATE[tree.kind]
    local value
    if special then
        value = special(tree, scope)
    else
        value = operations.operators[tree.kind](evaluate(tree[1], scope), evaluate(tree[2], scope))
    end
    if type(value) == "table" then
        scope[1] = scope[1] >= #value and scope[1] - #value or error("its lists are too long", 0)
    end
    return value
end

function EVALUATE.constant(tree)
    return tree.value
end

function EVALUATE.name(tree, scope)
    return scope[tree.name]
end

function EVALUATE.list(tree, scope)
    local list = {}
    for position, item in ipairs(tree) do
        list[position] = evaluate(item, scope)
    end
    return list
end

function EVALUATE.call(tree, scope)
    return operations.functions[tree.name][1](table.unpack(EVALUATE.list(tree, scope)))
end

function EVALUATE.comparison(tree, scope)
    local left = evaluate(tree[1], scope)
    for position, operator in ipairs(tree.operators) do
        local right = evaluate(tree[position + 1], scope)
        if not operations.operators[operator](left, right) then
            return false
        end
        left = right
    end
    return true
end

function EVALUATE.comprehension(tree, scope)
    local list = {}
    ---@param position integer of a clause
    local function gather(position)
        local clause = tree.clauses[position]
        if not clause then
            list[#list + 1] = evaluate(tree[1], scope)
        elseif clause.name then
            local outer = scope[clause.name]
            for _, item in ipairs(operations.list(evaluate(clause.tree, scope))) do
                scope[clause.name] = item
                gather(position + 1)
            end
            scope[clause.name] = outer
        elseif truth(evaluate(clause.tree, scope)) then
            gather(position + 1)
        end
    end
    gather(1)
    return list
end

EVALUATE["if"] = function(tree, scope)
    return evaluate(truth(evaluate(tree[2], scope)) and tree[1] or tree[3], scope)
end

EVALUATE["not"] = function(tree, scope)
    return not truth(evaluate(tree[1], scope))
end

for word, decisive in pairs({ ["and"] = false, ["or"] = true }) do
    EVALUATE[word] = function(tree, scope)
        local left = evaluate(tree[1], scope)
        if truth(left) == decisive then
            return left
        end
        return evaluate(tree[2], scope)
    end
end

--- So that a misspelling is told even if no evaluation reaches it.
---@param tree Tree
---@param known string[]
---@param used table<string, boolean> gains the names that it has
local function check_names(tree, known, used)
    local called = tree.kind == "call" and operations.functions[tree.name]
    if tree.kind == "name" then
        used[tree.name] = lists.has(known, tree.name)
            or error(("%s is not known here; %s"):format(tree.name, names.advice(tree.name, known)), 0)
    elseif tree.kind == "call" and not called then
        local advice = names.advice(tree.name, lists.keys(operations.functions))
        error(("hone has no function %s; %s"):format(tree.name, advice), 0)
    elseif called and (#tree < called[2] or #tree > called[3]) then
        error(("%s cannot take %d arguments"):format(tree.name, #tree), 0)
    end
    for _, clause in ipairs(tree.clauses or {}) do
        check_names(clause.tree, known, used)
        known = lists.extend({ clause.name }, known)
    end
    for _, part in ipairs(tree) do
        check_names(part, known, used)
    end
end

---@class Expression
---@field member Member
---@field names string[] that it uses
---@field private tree Tree
---@field private results table by the value of each name in turn
local Expression = {}
Expression.__index = Expression

--- A member that is no text stands for itself.
---@param member Member
---@param known string[] the names that it may use
---@return Expression
function Expression.of(member, known)
    local value, used = member:required().value, {}
    local is_right, tree = pcall(function()
        local parsed = type(value) == "string" and parse(value) or { kind = "constant", value = value }
        check_names(parsed, known, used)
        return parsed
    end)
    if not is_right then
        member:fail("%s cannot be read: %s", member.name, tree)
    end
    local own = lists.filter(lists.keys(used), function(name)
        return lists.has(known, name)
    end)
    return setmetatable({ member = member, tree = tree, names = own, results = {} }, Expression)
end

--- Names the values with which it has gone wrong.
---@param values table<string, any>
---@param cause string
function Expression:fail(values, cause)
    local given = lists.map(self.names, function(name)
        local value = values[name]
        return value ~= nil and type(value) ~= "table" and ("%s = %s"):format(name, operations.shown(value)) or nil
    end)
    self.member:fail("in %s%s: %s", self.member.name, given[1] and ", at " .. table.concat(given, ", ") or "", cause)
end

--- A condition has few of the parameters, so among all their combinations it meets the same values again and again.
---@param values table<string, any> of its names
---@return any
function Expression:value(values)
    local known = self.results
    for _, name in ipairs(self.names) do
        known[values[name]] = known[values[name]] or {}
        known = known[values[name]]
    end
    if known.result == nil then
        ---@type Bindings
        local scope = lists.merge(values, { 4 * operations.MOST_ITEMS })
        local is_right, result = pcall(evaluate, self.tree, scope)
        if not is_right then
            self:fail(values, result)
        end
        known.result = result
    end
    return known.result
end

--- Its value as a whole number from 1.
---@param values table<string, any>
---@param round? fun(value: number): number without this, a fraction is a mistake
---@return integer
function Expression:count(values, round)
    local value = self:value(values)
    local count = type(value) == "number" and math.tointeger(round and round(value) or value)
    if not count or count < 1 then
        self:fail(values, "expected a whole number from 1, not " .. operations.shown(value))
    end
    return count --[[@as integer]]
end

return Expression
