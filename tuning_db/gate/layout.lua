-- The leading dimensions, strides and alignments of a case. Each operand gets its own, so that none can stand in for
-- another.

local lists = require("generator.lists")
local problems = require("tuning_db.gate.problems")
local sizes = require("generator.families.sizes")
local value_types = require("generator.value_types")

-- A far step is this many elements longer, or as near as its type and the host's addresses allow.
local FAR, FAR_INT, MOST_ADDRESSES = 1 << 32, 1 << 30, 1 << 43

local LARGEST_ELEMENT_BYTES = 16

local layout = {}

--- With the extents that only their problem knows.
---@param kernel Kernel
---@param shape Shape
---@return Argument[]
function layout.operands(kernel, shape)
    local amend = problems.of(kernel).amend
    return lists.map(kernel.arguments, function(argument)
        return argument.direction and (amend and amend(argument, shape) or argument)
    end)
end

---@param kernel Kernel
---@param values Shape
---@param extent? string|integer
---@return integer
local function value_of(kernel, values, extent)
    local formula = (lists.find(kernel.arguments, "name", extent) or {}).formula
    return formula and math.floor(sizes.evaluate(kernel.arguments, formula, values))
        or math.tointeger(extent)
        or values[extent]
        or 1
end

--- The next that keeps every operand aligned which has this step.
---@param kernel Kernel
---@param operands Argument[]
---@param name string
---@param step integer
---@return integer
local function aligned_step(kernel, operands, name, step)
    for _, operand in ipairs(operands) do
        local is_bound = operand.alignment and (operand.leading == name or operand.stride == name)
        local bytes = is_bound and (value_types(operand.type, kernel.element) or { alignment = 1 }).alignment
        local unit = bytes and math.max(1, operand.alignment // bytes) or 1
        step = -(-step // unit) * unit
    end
    return step
end

--- Sets the steps that are not set yet, each to the least that its operands allow plus what `extra` gives.
---@param kernel Kernel
---@param given Shape
---@param extra fun(operand: Argument, key: "leading"|"stride", rank: integer): integer
---@return Shape
local function with_steps(kernel, given, extra)
    local values = lists.merge(given)
    local stepped = lists.filter(layout.operands(kernel, given), function(operand)
        return operand.leading or operand.stride
    end)
    for _, key in ipairs({ "leading", "stride" }) do
        for rank, operand in ipairs(stepped) do
            local name, rows = operand[key], value_of(kernel, given, operand.rows)
            if name and not given[name] then
                local columns = key == "stride" and value_of(kernel, given, operand.columns) or 0
                local least = math.max(rows, math.abs(values[operand.leading] or rows) * columns)
                local step = math.max(values[name] or 0, least + extra(operand, key, rank))
                values[name] = aligned_step(kernel, stepped, name, step)
            end
        end
    end
    return values
end

---@param case Case
---@param operand Argument
---@return boolean
local function concerns(case, operand)
    return not case.only or case.only == operand.name
end

---@param kernel Kernel
---@param operand Argument
---@param key "leading"|"stride"
---@param shape Shape
---@return integer
local function far_distance(kernel, operand, key, shape)
    local function is_int(name)
        return (lists.find(kernel.arguments, "name", name) or {}).type == "int"
    end
    local columns = key == "leading" and value_of(kernel, shape, operand.columns) or 1
    local bytes = (value_types(operand.type, kernel.element) or {}).bytes or LARGEST_ELEMENT_BYTES
    local distance = math.min(
        is_int(operand[key]) and FAR_INT or FAR,
        is_int(operand.stride) and FAR_INT // columns or FAR,
        MOST_ADDRESSES // (columns * value_of(kernel, shape, operand.count) * bytes)
    )
    -- Whole packs, so that a far operand is aligned as the near one is.
    return distance // 16 * 16
end

---@param kernel Kernel
---@param case Case
---@param shape Shape
---@param far? "leading"|"stride"
---@return Shape
local function scalars(kernel, case, shape, far)
    local values = with_steps(kernel, lists.merge(shape, case.numbers or {}), function(operand, key, rank)
        local padding = concerns(case, operand) and (case.padding or 0) * rank or 0
        return padding + (key == far and far_distance(kernel, operand, key, shape) or 0)
    end)
    for _, operand in ipairs(layout.operands(kernel, shape)) do
        if operand.stride and concerns(case, operand) and case.stride_sign then
            local is_kept = case.stride_sign == 0 and (operand.direction ~= "in" or case.indirect and operand.indirect)
            values[operand.stride] = values[operand.stride] * (is_kept and 1 or case.stride_sign)
        end
        if operand.indirect then
            values[operand.indirect] = case.indirect and 1 or 0
        end
    end
    return values
end

--- Every scalar argument, as the host lays the operands out and as the call gets them.
---@param kernel Kernel
---@param case Case
---@return Shape on_host
---@return Shape placed
function layout.scalars(kernel, case)
    local grow = problems.of(kernel).grow
    local shape = grow and grow(kernel, case.shape, case.items or 1)
        or lists.merge(case.shape, kernel.extent and { [kernel.extent] = case.items } or {})
    local on_host = scalars(kernel, case, shape)
    local placed = case.far and scalars(kernel, case, shape, case.far) or on_host
    return on_host, case.live and lists.merge(placed, { [kernel.extent] = case.live.batch }) or placed
end

--- For each argument, how many of its words it starts past a boundary of 16 bytes.
---@param kernel Kernel
---@param case Case
---@return integer[]
function layout.shifts(kernel, case)
    local shift = case.misaligned
    return lists.map(kernel.arguments, function(argument)
        local own = shift and argument.direction and concerns(case, argument) and shift
        shift = own and own % 3 + 1 or shift
        return own or 0
    end)
end

return layout
