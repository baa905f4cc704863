-- A workspace that gemm and trsm can take beside the caller's matrices. Either all matrices of such a call are behind
-- pointers or none is. The algorithm needs pointers.kc as its kernel `pointers`.

local THREADS = 128

---@class SharedWorkspace
---@field whole table for the algorithm's own kernels, and for calls that take only workspaces
---@field alike table the same items in the form of the caller's matrices

---@param plan table
---@param element Element
---@param model {array: table, indirect: any, batch: any} the caller's matrices
---@param rows any
---@param columns any
---@return SharedWorkspace
return function(plan, element, model, rows, columns)
    local whole = plan.workspace({ rows = rows, columns = columns, count = model.batch })
    local pointers = plan.workspace({ type = "index", count = model.batch })
    plan.launch({
        kernel = "pointers",
        grid = model.indirect * math.ceil(model.batch / THREADS),
        block = THREADS,
        with = { items = whole, item_bytes = rows * columns * element.bytes, pointers = pointers },
    })
    return { whole = whole, alike = plan.in_form_of(model.array, whole, pointers) }
end
