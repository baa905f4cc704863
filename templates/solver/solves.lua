-- What the families share that solve with the factors of a batch of matrices.

local matrices = import("matrices.lua")

-- Addresses, bounds and counters.
local OVERHEAD_REGISTERS = 56

-- An algorithm for a size class takes the right-hand sides in turn, so many of them may have another winner.
local MOST_SIDES_IN_TURN = 15

local block = {
    name = "block",
    template = "../solver/solve_block.kc",
    parameters = {
        { name = "panel", values = { 8, 16 } },
        { name = "sides", values = { 1, 2, 4, 8 } },
        { name = "threads", values = { 64, 128, 256, 512 } },
    },
    allows = function(p, element, target)
        local held = p.panel * (p.sides + 1) * element.bytes // 4
        return p.panel * p.sides <= p.threads and held + OVERHEAD_REGISTERS <= matrices.registers(p.threads, target)
    end,
    span = function(p)
        return p.sides
    end,
    plan = function(plan, p, size)
        local parts = plan.parts(size.batch, size.nrhs, p.sides)
        plan.launch({ grid = size.batch * parts, with = { parts = parts } })
    end,
    -- Right-hand sides share a block's loads only once there are enough to fill the device without.
    penalty = function(p, _, shape)
        local columns = shape.nrhs * shape.batch
        return 2 * matrices.doublings(p.sides, columns > 256 and math.min(shape.nrhs, 4) or 1)
            + matrices.doublings(p.threads, columns > 256 and shape.n / 2 or shape.n) / 2
            + matrices.doublings(p.panel, 16)
    end,
}

---@class Solve
---@field pivots? table the argument
---@field small integer[][] the bands that are timed as large batches only
---@field large integer[][] those above them, on a GPU
---@field has_classes? boolean an algorithm is compiled for each of the small ones
---@field algorithms table[] beside `block`

--- One right-hand side and many. A kernel serves both triangles, and only the lower is timed.
---@param solve Solve
---@return fun(device: {backend: string, units: integer}): TuningShape[]
local function shapes(solve)
    local small, large, has_classes = solve.small, solve.large, solve.has_classes
    -- A solve that copies its factors is best for one large matrix, but not for a batch of them.
    local batches_of = solve.pivots and matrices.batches or matrices.batches_or_one
    return function(device)
        local list, on_host = {}, device.backend == "host"
        local function add(band, batch, many, quick, sides)
            local ranges = { n = { band.low, band.high }, batch = batch.covers }
            ranges.nrhs = sides or many > 1 and { 2, math.maxinteger } or { 1, 1 }
            list[#list + 1] = {
                shape = { n = band.n, nrhs = many, upper = 0, batch = batch.count },
                covers = ranges,
                fixed = { size = has_classes and band.high or nil },
                quick = quick,
            }
        end
        for _, band in ipairs(matrices.bands(1, small)) do
            local batch, many = matrices.batches(device, band.n)[1], device.units + 1
            add(band, batch, 1, true)
            -- A few matrices with many right-hand sides are better shared among blocks.
            local crowded = { count = math.max(batch.count, many), covers = { many, math.maxinteger } }
            local splits = has_classes and not on_host
            add(band, crowded, 8, false, splits and { 2, MOST_SIDES_IN_TURN } or nil)
            if splits then
                crowded = lists.merge(crowded, { count = math.max(batch.count // 4, many) })
                add(band, crowded, math.max(band.n, 32), false, { MOST_SIDES_IN_TURN + 1, math.maxinteger })
            end
        end
        local above = small[#small][2] + 1
        add({ n = 64, low = 1, high = above - 1 }, { count = 1, covers = { 1, device.units } }, 64, false)
        for _, band in ipairs(matrices.bands(above, on_host and { { math.max(96, above) } } or large)) do
            local batches = batches_of(device, band.n)
            for position, batch in ipairs(batches) do
                local is_last = position == #batches
                add(band, batch, 1, is_last)
                add(band, batch, is_last and not on_host and 64 or 8, is_last)
            end
        end
        return list
    end
end

---@param solve Solve
---@param own table the rest of the family
---@return table
return function(solve, own)
    local arguments =
        { matrices.UPLO, { name = "n" }, { name = "nrhs", default = 1 }, matrices.operand("a", "in", "n") }
    lists.extend(arguments, { solve.pivots })
    return lists.merge(matrices.FAMILY, {
        arguments = lists.extend(arguments, { matrices.operand("b", "inout", "nrhs"), { name = "batch" } }),
        headers = { "../solver/arithmetic.h" },
        algorithms = lists.extend({ block }, solve.algorithms),
        baseline = { algorithm = "block", panel = 8, sides = 1, threads = 64 },
        shapes = shapes(solve),
        flops = function(size, element)
            return 2 * size.batch * size.n * size.n * size.nrhs * (element.complex and 4 or 1)
        end,

        judge = matrices.judge("../solver/judge/solves.c"),
        cases = "cases.lua",
        check = matrices.check(matrices.factors_in(solve.pivots ~= nil), true),
        is_checkable = function(shape)
            return matrices.is_checkable(shape.n, shape.nrhs)
        end,
    }, own)
end
