-- What the families of the QR factorisation share.

local matrices = import("../solver/matrices.lua")

local qr = {}

qr.HEADERS = { "../solver/arithmetic.h", "../level3/scalars.h", "../qr/reflectors.kc" }

--- What such a family starts from.
qr.FAMILY = lists.merge(matrices.FAMILY, {
    section = [[QR factorisation and least squares. Matrices are column-major. All arrays are in device memory, the
        _batched forms' arrays of pointers too, and strides are in elements. Q = H(1) H(2) ... H(k) is kept as in
        LAPACK: H(j) = I - tau(j) v v^H, where v is 0 above row j, 1 in it, and below it column j of A. The taus lie a
        stride apart even in the _batched forms. No call waits for the stream.]],
    workspace = true,
    headers = qr.HEADERS,
    judge = { "judge.c", "../qr/judge/reflectors.c", "../level3/judge/entries.c", "../level3/judge/dense.c" },
    cases = "../qr/cases.lua",
    is_checkable = function(sizes)
        local shape = lists.merge(sizes) -- in which a size that the family lacks is nil, and no error
        return 1.0 * math.max(shape.m, shape.n) * math.max(math.min(shape.m, shape.n), shape.k or shape.nrhs or 1)
            <= 1 << 28
    end,
})

---@param direction "in"|"out"
---@param rows string|fun(size: table): integer
---@return table
function qr.taus(direction, rows)
    local taus = { name = "tau", direction = direction, rows = rows }
    return lists.merge(taus, { stride = "stride_tau", count = "batch", indirect = false })
end

--- The names of a routine that is called otherwise in the complex types.
---@param real string
---@param complex string
---@return table[]
function qr.functions(real, complex)
    return { { name = { s = "s" .. real, d = "d" .. real, c = "c" .. complex, z = "z" .. complex } } }
end

--- Its workspace holds a second copy of the result.
---@param headers string[]
---@return table
function qr.check(headers)
    return {
        template = "../qr/check.kc",
        headers = lists.extend(lists.extend({}, headers), { "../qr/norms.h" }),
        workspace = function(size, element)
            return size.m * size.n * size.batch * element.bytes
        end,
    }
end

--- Of making or multiplying out `k` reflectors in an m x n matrix.
---@param size table
---@param k integer
---@param element Element
---@return integer
function qr.flops(size, k, element)
    local per_item = 4 * size.m * size.n * k - 2 * (size.m + size.n) * k * k + 4 * k * k * k // 3
    return per_item * size.batch * (element.complex and 4 or 1)
end

return qr
