-- What the rotations of vectors share: one kernel, with the rotation in each family's header.

local vectors = import("vectors.lua")

local TEMPLATE = "../blas1/rotate.kc"

local split = {
    name = "split",
    template = TEMPLATE,
    parameters = {
        { name = "packs", values = { 1, 2, 4 } },
        vectors.STREAMING,
        { name = "threads", values = { 64, 128, 256, 512 } },
    },
    span = vectors.span,
    -- Parts share nothing, so each gets a single turn.
    plan = function(plan, p, size, element)
        local parts = plan.parts(size.batch, size.n, vectors.span(p, element))
        plan.launch({ grid = size.batch * parts, with = { parts = parts } })
    end,
    penalty = vectors.distance_from({ threads = 128, packs = 1, streaming = 1 }),
    is_small = vectors.always,
}

-- A short vector takes as long as the kernel's instructions take to arrive, so this kernel has very few.
local elements = {
    name = "elements",
    template = "../blas1/rotate_elements.kc",
    parameters = { { name = "threads", values = { 128, 256, 512 } } },
    serves = vectors.within_one_block,
    span = function(p)
        return p.threads
    end,
    plan = function(plan, p, size)
        -- With an increment of 0 each step needs the one before it, so one thread takes them all.
        local is_serial = plan.let(math.max(formula.equal(size.incx, 0), formula.equal(size.incy, 0)))
        local parts = plan.let(formula.choose(is_serial, 1, plan.parts(size.batch, size.n, p.threads)))
        local lanes = formula.choose(is_serial, 1, p.threads)
        plan.launch({ grid = size.batch * parts, with = { parts = parts, lanes = lanes } })
    end,
    penalty = vectors.distance_from({ threads = 256 }),
    is_small = vectors.always,
}

--- A vector that is shorter than a block's tile takes other instructions than the usual shapes, which fill theirs.
---@param device {backend: string, units: integer}
---@return TuningShape[]
local function shapes(device)
    local covers = { n = { 1, 511 }, batch = { 1, 7 } }
    local short = { shape = { n = 200, batch = 1 }, covers = covers, fixed = {}, quick = false }
    return lists.extend(vectors.shapes(device), { device.backend ~= "host" and short or nil })
end

---@param rotation table[] the arguments that give it
---@param own table the rest of the family
---@return table
return function(rotation, own)
    local arguments = { { name = "n" }, vectors.operand("x", "inout"), vectors.operand("y", "inout") }
    return lists.merge(vectors.FAMILY, {
        arguments = lists.extend(lists.extend(arguments, rotation), { { name = "batch" } }),
        headers = { "../blas1/vector.h", own.routine .. ".h" },
        algorithms = { split, vectors.wave(TEMPLATE), elements },
        baseline = { algorithm = "split", packs = 1, streaming = 0, threads = 256 },
        shapes = shapes,
        flops = vectors.flops(6, 20),

        judge = { "../blas1/judge/rotations.c", "../blas1/judge/vector_inputs.c" },
        cases = "../blas1/rotation_cases.lua",
    }, own)
end
