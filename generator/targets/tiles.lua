-- The 16 x 16 tile that templates multiply: how much of it each lane holds. docs/tiles.md describes it.

---@class Tile
---@field has_instruction boolean otherwise each lane has its own factors, and multiplies and adds them
---@field depth integer the columns of A, and rows of B, that one product takes
---@field run integer how many of those a lane holds, side by side
---@field rows integer of A that a lane holds
---@field columns integer of B that a lane holds
---@field sums integer

local SIDE = 16

local tiles = {}

---@param target Target
---@param element Element
---@return MatrixInstruction?
function tiles.instruction(target, element)
    return target.matrix and target.matrix[element.stored or element.real]
end

---@param target Target
---@param element Element
---@return Tile
function tiles.of(target, element)
    local instruction, sums = tiles.instruction(target, element), SIDE * SIDE // target.wave
    if not instruction then
        return { has_instruction = false, depth = 1, run = 1, rows = sums // 2, columns = 2, sums = sums }
    end
    local lines = SIDE // instruction.columns
    return {
        has_instruction = true,
        depth = instruction.depth,
        run = instruction.b.count,
        rows = lines,
        columns = lines,
        sums = sums,
    }
end

return tiles
