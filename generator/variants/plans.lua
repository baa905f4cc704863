-- A variant's plan. Its algorithm's function runs once, on unknown sizes, and the verbs that it calls are recorded as
-- the actions of runtime/base/pack.h.

local arguments = require("generator.families.arguments")
local errors = require("generator.errors")
local family_operands = require("generator.families.operands")
local formula = require("generator.formula")
local kernel_parameters = require("generator.variants.kernel_parameters")
local lists = require("generator.lists")
local names = require("generator.names")
local operands = require("generator.variants.plan_operands")
local optional = require("generator.families.optional")
local passing = require("generator.families.passing")
local sandbox = require("generator.families.sandbox")
local value_types = require("generator.value_types")

-- As in pack.h. The facts are the last slots of a frame, here counted from 1.
local MOST_ACTIONS, FIRST_FACT = 256, 60
local FACTS = { "threads", "items_per_block", "span", "blocks_per_unit", "units" }

local LAUNCH_FIELDS = lists.words("kernel grid block resident shared_bytes with takes is_required")
local WORKSPACE_TYPES = family_operands.TYPES
local WORKSPACE_FIELDS = lists.words("type rows columns count")

---@class PlanKernel
---@field name string "" for an algorithm's only one
---@field block integer[]
---@field resident? integer the blocks that need to fit into a compute unit
---@field pool_bytes? integer of a template's shared pool
---@field asks_for_shared? boolean it may go beyond what static arrays can have
---@field takes Argument[] after the family's
---@field loops boolean
---@field is_required boolean
---@field symbol? string in the code object, once that is built

---@class Action
---@field verb string
---@field target integer from 0
---@field length integer
---@field formulas Formula[]
---@field fields? ParameterField[] of a launch with `takes`: where the values after its geometry go
---@field parameters? KernelParameter[] of the same

---@class Plan
---@field kernels PlanKernel[]
---@field actions Action[]
---@field callees {routine: string, type: string, signature?: integer}[]
---@field variables? {symbol: string, array: string}[] that it sets
---@field rehearsed integer

---@class Recorder
---@field variant Variant
---@field plan Plan
---@field slots integer that are taken
---@field depth integer of loops
local Recorder = {}
Recorder.__index = Recorder

---@param fields any
---@param known string[]
---@return table
local function only(fields, known)
    for key in pairs(type(fields) == "table" and fields or { fields }) do
        if not lists.has(known, key) then
            error(("unknown field `%s`; %s"):format(key, names.advice(tostring(key), known)), 0)
        end
    end
    return fields
end

--- A number or a size stands for itself, 1, 1.
---@param value any
---@return any[]
local function triple(value)
    local list = type(value) == "table" and not getmetatable(value) and value or { value }
    return { list[1] or error("a launch needs a `grid`", 0), list[2] or 1, list[3] or 1 }
end

---@param verb string
---@param target integer
---@param values any[]
---@return Action
function Recorder:add(verb, target, values)
    local action = { verb = verb, target = target, length = 0, formulas = lists.map(values, formula.of) }
    table.insert(self.plan.actions, action)
    return #self.plan.actions <= MOST_ACTIONS and action or error("the plan has too many steps: use plan.loop", 0)
end

---@param verb string
---@param values any[]
---@return any value of the new slot that the action sets
---@return Action
function Recorder:set(verb, values)
    self.slots = self.slots + 1
    if self.slots >= FIRST_FACT then
        error("the plan and the arguments together have too many values", 0)
    end
    return formula.argument(self.slots), self:add(verb, self.slots - 1, values)
end

---@param count any
---@param body fun(turn: any)
function Recorder:loop(count, body)
    local slots, turn, action = self.slots, self:set("repeat", { count })
    local first = #self.plan.actions
    self.depth = self.depth + 1
    body(turn)
    self.depth, self.slots, action.length = self.depth - 1, slots, #self.plan.actions - first
end

---@param verb "reserve"|"counters"
---@param amount any
---@param meaning table
---@return table handle
function Recorder:reserve(verb, amount, meaning)
    if self.depth > 0 then
        error("declare scratch memory only once, outside plan.loop and plan.when", 0)
    end
    local address = self:set(verb, { amount })
    self.plan.rehearsed = #self.plan.actions
    return operands.handle(lists.merge({ address = address, leading = 1, stride = 0, indirect = 0 }, meaning))
end

---@param fields table
---@return table handle
function Recorder:workspace(fields)
    local type_name = only(fields, WORKSPACE_FIELDS).type or "element"
    if not lists.has(WORKSPACE_TYPES, type_name) then
        error(("%q is not a type; %s"):format(type_name, names.advice(tostring(type_name), WORKSPACE_TYPES)), 0)
    end
    local rows, held = fields.rows or 1, value_types(type_name, self.variant.element) or { bytes = 1 }
    local stride = rows * (fields.columns or 1)
    return self:reserve(
        "reserve",
        stride * (fields.count or 1) * held.bytes,
        { type = type_name, leading = rows, stride = stride }
    )
end

--- What a kernel takes beside the family's arguments, in the order of their names.
---@param with table<string, any>
---@return Argument[]
---@return any[] values
function Recorder:extras(with)
    local takes, values = {}, {}
    for i, name in ipairs(lists.keys(with)) do
        local array = operands.meaning(with[name])
        if
            type(name) ~= "string"
            or not name:find("^%a[%w_]*$")
            or lists.find(self.variant.family.arguments, "name", name)
        then
            error(("`with` has '%s', which is already in use or is not a valid name"):format(name), 0)
        elseif array and array.indirect ~= 0 then
            error(("`%s` may be an array of pointers, so the kernel must find its items itself"):format(name), 0)
        end
        takes[i] = { name = name, type = array and array.type, direction = array and "inout" }
        values[i] = array and array.address or with[name]
    end
    return takes, values
end

--- A template's launch has one dimension.
---@param launch table
---@return any[] grid
---@return integer[] block
function Recorder:geometry(launch)
    local variant = self.variant
    local algorithm, grid = variant.algorithm, triple(launch.grid)
    local block = triple(launch.block or variant.threads)
    local threads = math.tointeger(block[1] * block[2] * block[3])
    if not threads or math.min(table.unpack(block)) < 1 or threads > variant.target.max_threads then
        error(("a `block` must have 1 to %d threads, whatever the sizes"):format(variant.target.max_threads), 0)
    elseif algorithm.vendor then
        return grid, block
    end
    return { grid[1] * grid[2] * grid[3], 1, 1 }, { threads, 1, 1 }
end

--- A template's pool is an array like any other, but on NVIDIA, where a launch must ask for it.
---@param launch table
---@return any asked bytes
---@return integer? pool_bytes
function Recorder:shared_memory(launch)
    local target, bytes = self.variant.target, launch.shared_bytes
    if self.variant.algorithm.vendor or not bytes then
        return bytes or 0
    end
    local most, pool_bytes = target.most_shared_bytes or target.shared_bytes, math.tointeger(bytes)
    if not pool_bytes or pool_bytes < 1 or pool_bytes > most then
        error(("a template's `shared_bytes` must be 1 to %d on this target, whatever the sizes"):format(most), 0)
    end
    return target.backend == "cuda" and pool_bytes or 0, pool_bytes
end

---@param kernel PlanKernel
---@return string
local function outline_of(kernel)
    local words = lists.extend(lists.pluck(kernel.takes, "name"), lists.pluck(kernel.takes, "type"))
    lists.extend(lists.extend(words, kernel.block), { kernel.resident })
    return table.concat(lists.extend(words, { kernel.pool_bytes and "pool" .. kernel.pool_bytes }), " ")
end

--- What a launch passes, if it or its algorithm has `takes`.
---@param launch table
---@return ParameterList?
function Recorder:listed(launch)
    local variant, with = self.variant, launch.with or {}
    local own = variant.algorithm.passing
    if launch.takes == nil and own and own.takes then
        return own.blaming(kernel_parameters.lay_out, own.takes, variant, with)
    elseif launch.takes == nil then
        -- A source tells by the pointer alone that an optional array is missing.
        local taken = variant.algorithm.vendor and optional.without_choices(arguments.given(variant.family.arguments))
        local entries = taken and passing.entries(lists.extend(lists.pluck(taken, "name"), lists.keys(with)))
        return entries and kernel_parameters.lay_out(entries, variant, with) or nil
    elseif not variant.algorithm.vendor then
        error("`takes` is only for a `source`: a template has every argument by its name", 0)
    end
    return kernel_parameters.lay_out(passing.entries(launch.takes), variant, with)
end

---@param launch table
function Recorder:launch(launch)
    local algorithm, kernels = self.variant.algorithm, self.plan.kernels
    local name = only(launch, LAUNCH_FIELDS).kernel or ""
    if not algorithm.kernels[name] then
        error(
            ("there is no kernel '%s'; %s"):format(name, names.advice(tostring(name), lists.keys(algorithm.kernels))),
            0
        )
    end
    local takes, values = self:extras(launch.with or {})
    local grid, block = self:geometry(launch)
    local shared_bytes, pool_bytes = self:shared_memory(launch)
    local kernel = {
        name = name,
        block = block,
        pool_bytes = pool_bytes,
        asks_for_shared = launch.shared_bytes and true,
        takes = takes,
        loops = algorithm.loops,
        is_required = launch.is_required or false,
    }
    kernel.resident = launch.resident
        and (math.tointeger(launch.resident) or error("`resident` must be a whole number", 0))
    local position = 1
    while kernels[position] and kernels[position].name ~= name do
        position = position + 1
    end
    if kernels[position] and outline_of(kernels[position]) ~= outline_of(kernel) then
        error("all launches of a kernel must have the same `block` and pool, and the same names in `with`", 0)
    end
    kernels[position] = kernel
    local geometry, listed = lists.extend(grid, { shared_bytes }), self:listed(launch)
    local action = self:add("launch", position - 1, lists.extend(geometry, listed and listed.values or values))
    if listed then
        action.fields, action.parameters = listed.fields, listed.parameters
    else
        action.length = #arguments.given(self.variant.family.arguments)
    end
end

--- Copies an array into a variable of the code object.
---@param constant Constant
function Recorder:set_variable(constant)
    local array, variables = constant.array, self.plan.variables or {}
    table.insert(variables, { symbol = constant.symbol, array = array.public_name or array.name })
    self.plan.variables = variables
    local range = { operands.range(self.variant.family.arguments, array, self.variant.element) }
    self:add("set_variable", #variables - 1, range)
end

---@param routine string
---@param given table<string, any>
function Recorder:call(routine, given)
    local variant, callees = self.variant, self.plan.callees
    local callee = variant.family.find(routine)
    if not callee or not lists.has(callee.types, variant.element.name) or callee.declarations then
        error(
            ("there is no family %s in type %s to call; one of your own needs its --family"):format(
                routine,
                variant.element.name
            ),
            0
        )
    elseif callee.routine == variant.family.routine and variant.is_baseline then
        error("the baseline must not call its own family", 0)
    end
    local position = 1
    while callees[position] and callees[position].routine ~= routine do
        position = position + 1
    end
    callees[position] = { routine = routine, type = variant.element.name }
    self:add("call", position - 1, {}).formulas = operands.bind(callee, given, variant.element)
end

--- What a family's code gets. docs/plans.md describes each.
---@return table
function Recorder:verbs()
    return {
        units = formula.argument(FIRST_FACT + #FACTS - 1),
        arguments = sandbox.view(operands.of_call(self.variant.family.arguments), "array or number"),
        let = function(value)
            return type(value) == "number" and value or (self:set("let", { value }))
        end,
        parts = function(items, columns, span, blocks_per_unit)
            return (self:set("split", { items, columns, span, blocks_per_unit or 0 }))
        end,
        workspace = function(fields)
            return self:workspace(fields)
        end,
        counters = function(count)
            return self:reserve("counters", count, { type = "counters" })
        end,
        loop = function(count, body)
            self:loop(count, body)
        end,
        when = function(truth, body)
            self:loop(truth, body)
        end,
        part = function(array, row, column)
            return operands.part(array, self.variant.element, row, column or 0)
        end,
        in_form_of = operands.in_form_of,
        clear = function(array, bytes)
            local meaning = operands.meaning(array)
            self:add("clear", 0, {
                meaning and meaning.indirect == 0 and meaning.address or error("expected an array in one piece", 0),
                bytes,
            })
        end,
        launch = function(launch)
            self:launch(launch)
        end,
        call = function(routine, given)
            self:call(routine, given)
        end,
    }
end

local plans = {}

--- Only a plan with one step on the device can be refused at that step without harm.
---@param plan Plan
---@return boolean
local function needs_whole_rehearsal(plan)
    local steps = lists.filter(plan.actions, function(action)
        return action.verb == "launch" or action.verb == "clear" or action.verb == "repeat"
    end)
    return #steps > 1 or plan.callees[1] ~= nil
end

---@param variant Variant
---@param tell fun(verbs: table, recorder: Recorder)
---@return Plan
function plans.record(variant, tell)
    local plan = { kernels = {}, actions = {}, callees = {}, rehearsed = 0 }
    local recorder =
        setmetatable({ variant = variant, plan = plan, slots = #variant.family.arguments, depth = 0 }, Recorder)
    tell(recorder:verbs(), recorder)
    plan.rehearsed = needs_whole_rehearsal(plan) and #plan.actions or plan.rehearsed
    return plan
end

--- The variant's own facts as unknowns, for a plan that serves many variants.
---@return table<string, any>
function plans.facts()
    local facts = {}
    for i, name in ipairs(FACTS) do
        facts[name] = formula.argument(FIRST_FACT + i - 1)
    end
    return facts
end

--- The same for equal plans.
---@param plan Plan
---@return string
function plans.key(plan)
    local words = lists.pluck(plan.callees, "routine")
    for _, kernel in ipairs(plan.kernels) do
        table.insert(words, ("%s %s %s %s"):format(kernel.name, outline_of(kernel), kernel.loops, kernel.is_required))
    end
    for _, action in ipairs(plan.actions) do
        local formulas = table.concat(lists.map(action.formulas, formula.key), ",")
        table.insert(words, ("%s %d %d %s"):format(action.verb, action.target, action.length, formulas))
        lists.extend(words, lists.map(action.fields or {}, lists.assignments))
    end
    lists.extend(words, lists.map(plan.variables or {}, lists.assignments))
    return table.concat(words, ";")
end

---@type table<Variant, Plan>
local recorded = setmetatable({}, { __mode = "k" })

---@param variant Variant
---@return Plan
function plans.of(variant)
    recorded[variant] = recorded[variant]
        or plans.record(variant, function(verbs, recorder)
            for _, constant in ipairs(variant.algorithm.passing and variant.algorithm.passing.constants or {}) do
                recorder:set_variable(constant)
            end
            variant.algorithm.plan(verbs, variant.parameters, variant.element, variant.target)
        end)
    if not (recorded[variant].kernels[1] or recorded[variant].callees[1]) then
        errors.fail("the plan of %s launches no kernel, and calls no family", variant.name)
    end
    return recorded[variant]
end

--- What each algorithm calls. One of its variants stands for the others.
---@param variants Variant[]
---@return table<Algorithm, string[]> routines
function plans.calls_by_algorithm(variants)
    local routines = {}
    for _, variant in ipairs(variants) do
        routines[variant.algorithm] = routines[variant.algorithm] or lists.pluck(plans.of(variant).callees, "routine")
    end
    return routines
end

--- The blocks of the largest launch and of all together, with a loop's first turn standing for the others. A call
--- counts for a block.
---@param plan Plan
---@param values number[] of the arguments
---@return number largest
---@return number total
---@return {grid: number[], blocks: number, repeats: number, kernel?: PlanKernel}[] launches a call has no kernel
function plans.blocks(plan, values)
    local launches = {}
    local frame, largest, total, turns = lists.merge(values, { [FIRST_FACT + #FACTS - 1] = 1 }), 0, 0, {}
    for i, action in ipairs(plan.actions) do
        local repeats, results = turns[i] or 1, {}
        for j = 1, math.min(#action.formulas, action.verb == "call" and 0 or 3) do
            results[j] = formula.evaluate(action.formulas[j], frame)
        end
        if action.verb == "launch" or action.verb == "call" then
            local blocks = repeats > 0 and (results[1] or 1) * (results[2] or 1) * (results[3] or 1) or 0
            largest, total = math.max(largest, blocks), total + repeats * blocks
            local kernel = action.verb == "launch" and plan.kernels[action.target + 1] or nil
            launches[#launches + 1] = blocks > 0
                    and { grid = results, blocks = blocks, repeats = repeats, kernel = kernel }
                or nil
        elseif action.verb == "repeat" then
            for inner = i + 1, i + action.length do
                turns[inner] = repeats * math.max(results[1], 0)
            end
            frame[action.target + 1] = 0
        elseif action.verb ~= "clear" and action.verb ~= "set_variable" then
            frame[action.target + 1] = action.verb == "split" and math.max(1, -(-results[2] // results[3]))
                or results[1]
        end
    end
    return largest, total, launches
end

return plans
