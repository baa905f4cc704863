-- What the reductions share: one kernel, with the operation in each family's headers.

local vectors = import("vectors.lua")

local TEMPLATE = "../blas1/reduce.kc"
local PACKS = { name = "packs", values = { 1, 2, 4, 8 } }

-- nrm2's three sums, in double precision.
local LARGEST_PARTIAL_BYTES = 24

---@param p table
---@return boolean
local function has_modest_tile(p)
    return p.threads * p.packs <= 2048
end

local block = {
    name = "block",
    template = TEMPLATE,
    parameters = { PACKS, vectors.STREAMING, { name = "threads", values = { 64, 128, 256, 512, 1024 } } },
    allows = has_modest_tile,
    serves = vectors.within_one_block,
    penalty = function(p, element, shape)
        local threads = math.min(512, shape.n * element.bytes // 32)
        return vectors.distance_from({ threads = threads, packs = 2, streaming = 0 })(p)
    end,
    is_small = vectors.always,
}

local split = {
    name = "split",
    template = TEMPLATE,
    parameters = {
        { name = "blocks", values = { 1, 2, 4, 8, 32 } },
        PACKS,
        vectors.STREAMING,
        { name = "threads", values = { 128, 256, 512 } },
    },
    allows = function(p)
        return has_modest_tile(p) and p.blocks * p.threads >= 512
    end,
    span = vectors.span,
    -- A vector that one block takes whole needs no scratch memory.
    plan = function(plan, p, size, element)
        local parts = plan.parts(size.batch, size.n, vectors.span(p, element), p.blocks)
        local shared_items = plan.let(math.min(parts - 1, 1) * size.batch)
        local with = {
            parts = parts,
            workspace = plan.workspace({ type = "bytes", rows = LARGEST_PARTIAL_BYTES * parts, count = shared_items }),
            counters = plan.counters(shared_items),
        }
        plan.launch({ grid = size.batch * parts, with = with })
    end,
    penalty = vectors.distance_from({ threads = 256, packs = 4, blocks = 4, streaming = 1 }),
    is_small = vectors.always,
}

--- Each thread of the check leaves three doubles. CHECK_PARTS in checks/protocol.h counts them.
---@param size table
---@return integer
local function check_bytes(size)
    return size.batch * math.min(size.n // 256 + 1, 1 << 14) * 24
end

---@class Reduction
---@field result "real"|"element"|"index" an element is made of two vectors
---@field operation string[] headers

---@param reduction Reduction
---@param own table the rest of the family
---@return table
return function(reduction, own)
    local has_two = reduction.result == "element"
    local result = { name = "result", direction = "out", type = reduction.result, count = "batch" }
    return lists.merge(vectors.FAMILY, {
        arguments = {
            { name = "n" },
            vectors.operand("x", "in"),
            { name = "incx", least = not has_two and 1 or nil },
            { name = "stride_x" },
            table.unpack(lists.extend({ has_two and vectors.operand("y", "in") or nil }, {
                { name = "batch" },
                lists.merge(result, { by_pointer_mode = true, is_cleared = true, is_required = not has_two }),
            })),
        },
        headers = lists.extend(lists.extend({ "../blas1/vector.h" }, reduction.operation), { "../blas1/tree.h" }),
        algorithms = { split, block, vectors.wave(TEMPLATE) },
        baseline = { algorithm = "split", blocks = 4, packs = 4, streaming = 0, threads = 256 },
        shapes = vectors.shapes,

        judge = { "../blas1/judge/reductions.c", "../blas1/judge/vector_inputs.c" },
        cases = "../blas1/reduction_cases.lua",
        check = { template = "../blas1/check.kc", headers = { "../blas1/vector.h" }, workspace = check_bytes },
    }, own)
end
