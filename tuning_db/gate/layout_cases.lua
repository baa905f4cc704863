-- Cases that lay ordinary inputs out in every way that a routine takes, and further apart than 32 bits can count.

local layout = require("tuning_db.gate.layout")
local lists = require("generator.lists")
local problems = require("tuning_db.gate.problems")

-- No GPU holds more, so no batch is larger.
local MOST_BYTES = 1 << 40

local layout_cases = {}

--- The plain function, the strided one, and the one that takes arrays of pointers.
---@param kernel Kernel
---@return table[]
local function forms_of(kernel)
    local has_forms = lists.pluck(kernel.arguments, "indirect")[1]
    return has_forms and { {}, { items = 1 }, { indirect = true } } or { {} }
end

---@param kernel Kernel
---@return boolean
local function may_run_backwards(kernel)
    return kernel.interface.convention ~= "strict"
end

--- Whether all its items may be one.
---@param kernel Kernel
---@param operand Argument
---@return boolean
local function may_repeat(kernel, operand)
    local sharers = lists.filter(kernel.arguments, function(other)
        return other.stride == operand.stride
    end)
    return operand.direction == "in" and #sharers == 1 and not kernel.judging.makes_inputs
end

--- What one operand can differ in while the others are packed, aligned and forward.
---@param kernel Kernel
---@param operand Argument
---@param form table
---@param shift integer
---@return table[]
local function changes_to(kernel, operand, form, shift)
    local has_items = operand.stride and form.items ~= 1
    local changes = { { misaligned = shift } }
    changes[#changes + 1] = (operand.leading or has_items) and { padding = shift } or nil
    changes[#changes + 1] = has_items and may_run_backwards(kernel) and { stride_sign = -1 } or nil
    local has_stride = has_items and not (form.indirect and operand.indirect)
    changes[#changes + 1] = has_stride and may_repeat(kernel, operand) and { stride_sign = 0 } or nil
    return changes
end

---@param kernel Kernel
---@param serves Ranges
---@return Case[]
function layout_cases.near(kernel, serves)
    local samples, cases = problems.of(kernel).typical(serves, kernel), {}
    for shift, form in ipairs(samples[1] and forms_of(kernel) or {}) do
        for _, sample in ipairs(samples) do
            table.insert(cases, lists.merge(sample, form, { padding = 4 - shift, misaligned = shift }))
        end
        local operands = layout.operands(kernel, samples[1].shape)
        for _, operand in ipairs(operands) do
            for _, change in ipairs(changes_to(kernel, operand, form, shift)) do
                local sample = samples[#cases % #samples + 1]
                table.insert(cases, lists.merge(sample, form, change, { only = operand.name }))
            end
        end
        if form.items ~= 1 and may_run_backwards(kernel) and lists.pluck(operands, "stride")[2] then
            table.insert(cases, lists.merge(samples[1], form, { stride_sign = -1, padding = 1 }))
            table.insert(cases, lists.merge(samples[#samples], form, { stride_sign = 0, padding = 1 }))
        end
    end
    return cases
end

--- One block of the largest grid takes its turns at a batch that ends in its own items.
---@param kernel Kernel
---@param sample Case
---@param item_bytes integer
---@return Case
local function far_batch(kernel, sample, item_bytes)
    local least = 1 << 32
    while least * item_bytes > MOST_BYTES do
        least = least >> 8
    end
    local run = kernel.items_per_block
    -- Odd, so that an index which wraps round meets another block's items.
    local grid = math.min(((1 << 32) - 1) // kernel.threads, least // run) - 1 | 1
    local turns = least // (grid * run) + 2
    return lists.merge(sample, {
        items = turns * run,
        live = { first = (grid - 1) * run, run = run, period = grid * run, batch = turns * grid * run },
        grid = grid,
        blocks = { grid - 1 },
        parts = 1,
    })
end

--- Only a twin can run these: the observer keeps them to what they touch.
---@param bench Bench
---@param serves Ranges
---@return Case[]
function layout_cases.far(bench, serves)
    local kernel, problem, cases = bench.kernel, problems.of(bench.kernel), {}
    for _, sample in ipairs((problem.narrow or problem.typical)(serves, kernel)) do
        local operands = layout.operands(kernel, sample.shape)
        for padding = 0, lists.pluck(operands, "leading")[1] and 1 or -1 do
            table.insert(cases, lists.merge(sample, { far = "leading", padding = padding }))
        end
        if lists.pluck(operands, "stride")[1] then
            local is_backwards = may_run_backwards(kernel) and #cases % 2 == 1
            table.insert(cases, lists.merge(sample, { far = "stride", stride_sign = is_backwards and -1 or nil }))
        end
    end
    -- A callee gives the items to other blocks than its caller, and has met such a batch in its own gate.
    local makes_calls = kernel.plan.callees[1] ~= nil
    for i, sample in ipairs(problem.smallest and not makes_calls and problem.smallest(serves) or {}) do
        local case = lists.merge(sample, { indirect = i % 2 == 0, items = 1 })
        table.insert(cases, far_batch(kernel, case, bench:bytes_per_item(case)))
    end
    return lists.extend(cases, problem.long and problem.long(serves, kernel) or {})
end

return layout_cases
