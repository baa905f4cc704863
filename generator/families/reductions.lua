-- asum, nrm2, iamax, iamin and the dot products: one kernel, with the operation in each family's headers.

local vectors = require("generator.families.vectors")

local TEMPLATE = "blas1/reduce.kc"
local PACKS = { name = "packs", values = { 1, 2, 4, 8 } }

-- nrm2's three sums, in double precision.
local LARGEST_PARTIAL_BYTES = 24

---@param p table
---@return boolean
local function has_modest_tile(p)
    return p.threads * p.packs <= 2048
end

---@type Algorithm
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

---@type Algorithm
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
    split = function(p, element)
        return vectors.span(p, element), p.blocks
    end,
    penalty = vectors.distance_from({ threads = 256, packs = 4, blocks = 4, streaming = 1 }),
    is_small = vectors.always,
}

local ALGORITHMS = { split, block, vectors.wave(TEMPLATE) }

---@param routine string
---@param types string[]
---@param result "real"|"element"|"index"
---@param operation string[] headers
---@return Family
local function family(routine, types, result, operation)
    local arguments = {
        { name = "n" },
        { name = "batch" },
        { name = "indirect" },
        { name = "result", direction = "out", type = result, count = "batch" },
        { name = "parts", supplied = "parts", columns = "n" },
        { name = "workspace", supplied = "workspace", bytes = LARGEST_PARTIAL_BYTES },
        { name = "counters", supplied = "counters" },
        vectors.arguments("x", "in"),
    }
    if result == "element" then
        table.move({ vectors.arguments("y", "in") }, 1, 3, #arguments + 1, arguments)
    end
    local headers = { "blas1/vector.h", table.unpack(operation) }
    table.insert(headers, "blas1/tree.h")
    return {
        routine = routine,
        types = types,
        arguments = arguments,
        extent = "batch",
        headers = headers,
        algorithms = ALGORITHMS,
        baseline = { algorithm = "split", blocks = 4, packs = 4, streaming = 0, threads = 256 },
        check = { template = "checks/reduction.kc", headers = { "blas1/vector.h" } },
        shapes = vectors.shapes,
    }
end

local ALL, DOT = { "s", "d", "c", "z" }, { "blas1/dot.kc", "blas1/sums.h" }

---@type Family[]
return {
    family("asum", ALL, "real", { "blas1/asum.h", "blas1/sums.h" }),
    family("nrm2", ALL, "real", { "blas1/nrm2.h", "blas1/sums.h" }),
    family("dot", { "s", "d" }, "element", DOT),
    family("dotu", { "c", "z" }, "element", DOT),
    family("dotc", { "c", "z" }, "element", DOT),
    family("iamax", ALL, "index", { "blas1/extreme.kc" }),
    family("iamin", ALL, "index", { "blas1/extreme.kc" }),
}
