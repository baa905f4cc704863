-- rot and rotm: one kernel, with the rotation in each family's header.

local vectors = require("generator.families.vectors")

local TEMPLATE = "blas1/rotate.kc"

---@type Algorithm
local split = {
    name = "split",
    template = TEMPLATE,
    parameters = {
        { name = "packs", values = { 1, 2, 4 } },
        vectors.STREAMING,
        { name = "threads", values = { 64, 128, 256, 512 } },
    },
    -- Parts share nothing, so each gets a single turn.
    split = function(p, element)
        return vectors.span(p, element), 0
    end,
    penalty = vectors.distance_from({ threads = 128, packs = 1, streaming = 1 }),
    is_small = vectors.always,
}

---@param routine string
---@param types string[]
---@param rotation Argument[] those that are named _bits hold it if it is passed `by_value`
---@return Family
local function family(routine, types, rotation)
    local arguments = {
        { name = "n" },
        { name = "batch" },
        { name = "indirect" },
        { name = "parts", supplied = "parts", columns = "n" },
        vectors.arguments("x", "inout"),
    }
    for _, more in ipairs({ { vectors.arguments("y", "inout") }, { { name = "by_value" } }, rotation }) do
        table.move(more, 1, #more, #arguments + 1, arguments)
    end
    return {
        routine = routine,
        types = types,
        arguments = arguments,
        extent = "batch",
        headers = { "blas1/vector.h", "blas1/" .. routine .. ".h" },
        algorithms = { split, vectors.wave(TEMPLATE) },
        baseline = { algorithm = "split", packs = 1, streaming = 0, threads = 256 },
        shapes = vectors.shapes,
    }
end

---@type Family[]
return {
    family("rot", { "s", "d", "c", "z" }, {
        { name = "c", direction = "in", type = "real" },
        { name = "s", direction = "in", type = "element" },
        { name = "real_sine" },
        { name = "c_bits" },
        { name = "s_re_bits" },
        { name = "s_im_bits" },
    }),
    family("rotm", { "s", "d" }, {
        {
            name = "param",
            direction = "in",
            type = "real",
            content = "opaque", -- what the flag implies may hold anything
            rows = 5,
            stride = "stride_param",
            count = "batch",
            indirect = "indirect_param",
        },
        { name = "stride_param" },
        { name = "indirect_param" },
        { name = "flag_bits" },
        { name = "h11_bits" },
        { name = "h21_bits" },
        { name = "h12_bits" },
        { name = "h22_bits" },
    }),
}
