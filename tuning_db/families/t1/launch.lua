-- Reads the block and the grid of a T1 file's kernel.

local Expression = require("tuning_db.families.t1.expression")
local lists = require("generator.lists")

local AXES = { "X", "Y", "Z" }

-- More than any block has, so that a larger one is no variant instead of a mistake.
local MOST_IN_BLOCK = 1 << 20

---@alias Extents fun(p: Parameters): integer, integer, integer

local launch = {}

---@param member Member with an X, and perhaps a Y and a Z
---@param problem T1Problem
---@param round? fun(value: number): number
---@return Extents
local function read_extents(member, problem, round)
    local expressions = {}
    for position, axis in ipairs(AXES) do
        local extent = member:required():get(axis)
        expressions[position] = (position == 1 or extent.value ~= nil) and Expression.of(extent, problem.names)
    end
    return function(p)
        local values, extents = lists.merge(problem.constants, p), {}
        for position, expression in ipairs(expressions) do
            extents[position] = expression and expression:count(values, round) or 1
        end
        return extents[1], extents[2], extents[3]
    end
end

---@param kernel Member
---@param problem T1Problem
---@return Extents
function launch.block(kernel, problem)
    local extents = read_extents(kernel:get("LocalSize"), problem)
    return function(p)
        local x, y, z = extents(p)
        return math.min(x, MOST_IN_BLOCK), math.min(y, MOST_IN_BLOCK), math.min(z, MOST_IN_BLOCK)
    end
end

--- Kernel Tuner divides the ProblemSize by the product of each axis's GridDiv, or else by the block.
---@param kernel Member
---@param problem T1Problem
---@return Expression[][] divisors by axis
---@return boolean has_any
local function read_divisors(kernel, problem)
    local divisors, has_any = {}, false
    for position, axis in ipairs(AXES) do
        divisors[position] = lists.map(kernel:get("GridDiv" .. axis):items(), function(member)
            return Expression.of(member, problem.names)
        end)
        has_any = has_any or divisors[position][1] ~= nil
    end
    return divisors, has_any
end

--- A file that has Kernel Tuner's divisors may have anything as its GlobalSize, which that tuner does not read.
---@param kernel Member
---@param problem T1Problem
---@param block Extents
---@return Extents
function launch.grid(kernel, problem, block)
    local divisors, has_divisors = read_divisors(kernel, problem)
    local sizes, global = problem.constants.ProblemSize, kernel:get("GlobalSize")
    if has_divisors then
        kernel:get("ProblemSize"):required()
    end
    local extents = not (sizes and (has_divisors or global.value == nil)) and read_extents(global, problem, math.ceil)
    if extents and kernel:get("GlobalSizeType"):choice({ "CUDA", "OpenCL", "Vulkan" }, "CUDA") ~= "OpenCL" then
        return extents
    end
    return function(p)
        local values, whole, blocks =
            lists.merge(problem.constants, p), extents and { extents(p) } or sizes, { block(p) }
        for position, threads in ipairs(blocks) do
            local divisor = divisors[position][1] and 1.0 or threads
            for _, expression in ipairs(divisors[position]) do
                divisor = divisor * expression:count(values, math.floor)
            end
            blocks[position] = math.ceil((whole[position] or 1) / divisor)
        end
        return blocks[1], blocks[2], blocks[3]
    end
end

return launch
