-- Reads the algorithms of a family file, and its baseline.

local arguments = require("generator.families.arguments")
local elements = require("generator.elements")
local flags = require("generator.families.flags")
local formula = require("generator.formula")
local lists = require("generator.lists")
local parameters = require("generator.families.parameters")
local passing = require("generator.families.passing")
local sandbox = require("generator.families.sandbox")
local tiles = require("generator.targets.tiles")

---@alias Shape table<string, integer> values of scalar arguments
---@alias Ranges table<string, integer[]> the lowest and highest values of scalar arguments

---@class VendorKernel
---@field path string as the family names it
---@field text string
---@field defines fun(p: table, element: Element): table<string, Setting>
---@field flags fun(p: table, target: Target): string[]
---@field includes string[] directories

---@class Algorithm
---@field passing? Passing how a `source` gets its arguments, if not all in their order
---@field name string
---@field kernels table<string, string> by name, each one's template, or its name in the `vendor`'s source
---@field vendor? VendorKernel in place of templates
---@field parameters Parameter[] `threads`, the size of a block, is one of them unless `block` gives that
---@field block? fun(p: table, target: Target): integer[] of a launch that does not say
---@field allows? fun(p: table, element: Element, target: Target): boolean
---@field items_per_block? fun(p: table, target: Target): integer 1 if absent
---@field serves? fun(p: table): Ranges every shape if absent
---@field span? fun(p: table, element: Element): integer the columns of a part or a panel, for the gate's cases
---@field penalty? fun(p: table, element: Element, shape: Shape, target: Target): number the lowest is tried first
---@field is_small? fun(p: table): boolean compiles so fast that it may share a unit
---@field may_spill? boolean on NVIDIA, a few words
---@field loops boolean its kernels cover whatever a clamped grid leaves out
---@field plan fun(plan: table, p: table, element: Element, target: Target) calls the verbs of a plan

local FIELDS = "name parameters allows block grid serves penalty plan kernels span "
local TEMPLATE_FIELDS = lists.words(FIELDS .. "template items_per_block is_small may_spill")
local VENDOR_FIELDS = lists.words(FIELDS .. "source kernel defines flags includes shared_bytes loops takes constants")
local BLOCK_SIZES = { "block_size_x", "block_size_y", "block_size_z" }
local MOST_IN_BLOCK, MOST_SPAN = 1 << 20, (1 << 16) - 1

local algorithms = {}

---@param value any
---@return integer
local function positive(value)
    local whole = type(value) == "number" and math.tointeger(value)
    return whole and whole >= 1 and whole <= MOST_IN_BLOCK and whole
        or error(("expected a whole number from 1 to %d, not %s"):format(MOST_IN_BLOCK, value), 0)
end

--- A check of up to three results, as a list in which the missing ones are 1.
---@param check fun(value: any): any
---@return fun(...): any[]
local function triple(check)
    return function(x, y, z)
        if type(x) == "table" and not getmetatable(x) then
            error("expected x, y, z without braces", 0)
        end
        return { check(x), check(y or 1), check(z or 1) }
    end
end

---@param p table
---@return table
local function view_of(p)
    return sandbox.view(p, "parameter")
end

---@param element Element
---@return table
local function view_of_type(element)
    return sandbox.view(lists.merge({ stored = false }, element), "fact of the type")
end

algorithms.view_of_type = view_of_type

--- Of a twin, those of the target that it stands for: it must be the same variant.
---@param target Target
---@return table
local function view_of_target(target)
    target = target.original or target
    return sandbox.view({
        backend = target.backend,
        wave = target.wave,
        shared_bytes = target.shared_bytes,
        most_shared_bytes = target.most_shared_bytes or target.shared_bytes,
        registers = target.registers,
        max_threads = target.max_threads,
        has_async_copies = target.has_async_copies == true,
        tile = function(element)
            return tiles.of(target, assert(elements[element.name]))
        end,
    }, "fact of the target")
end

--- What a family's code may know of the variant's type and target.
---@param element Element
---@param target Target
---@return table element
---@return table target
function algorithms.facts(element, target)
    return view_of_type(element), view_of_target(target)
end

---@param macros any
---@return table<string, Setting>
local function checked_macros(macros)
    for name, value in pairs(type(macros) == "table" and macros or { macros }) do
        local is_text = type(value) == "string" and not value:find("[\n\\]")
            or type(value) == "number"
            or type(value) == "boolean"
        if not (type(name) == "string" and name:find("^[%a_][%w_]*$") and is_text) then
            error('expected macros by name, as in { TYPE = "float", RADIUS = 2 }', 0)
        end
    end
    return macros
end

---@param declared Declared
---@param sources Sources
---@return VendorKernel
local function read_vendor(declared, sources)
    local flags_of = flags.read(declared, function(p, target)
        return view_of(p), view_of_target(target)
    end)
    local includes = lists.map(declared:texts("includes"), function(name)
        return sources:directory(declared, "includes", name)
    end)
    local defines = declared:get("defines", "table|function?") or {}
    local compute = type(defines) == "function" and declared:callback("defines", checked_macros)
    local is_right, mistake = pcall(checked_macros, compute and {} or defines)
    if not is_right then
        declared:fail("defines", "%s", mistake)
    end
    local source = sources:read_c(declared, "source", includes)
    return {
        path = source.name,
        text = source.text,
        flags = flags_of,
        includes = source.includes,
        defines = function(p, element)
            return compute and compute(view_of(p), view_of_type(element)) or defines
        end,
    }
end

---@param declared Declared
---@param list Argument[]
---@return (fun(p: table): Ranges)?
local function read_serves(declared, list)
    local serves = declared:callback("serves", function(ranges)
        local copy = {}
        for name, range in pairs(type(ranges) == "table" and ranges or { ranges }) do
            local size = lists.find(arguments.of_shape(list), "name", name)
            local low, high = table.unpack(type(range) == "table" and lists.map(range, math.tointeger) or {})
            copy[name] = size and high and { low, high } or error("expected ranges by size, as in { n = { 1, 64 } }", 0)
        end
        return copy
    end)
    return serves and function(p)
        return serves(view_of(p))
    end
end

---@param declared Declared
---@param key any
---@return string
local function read_kernel_name(declared, key)
    local kernel = declared:get(key, "string")
    if not (kernel:find("^[%a_][%w_:]*$") or kernel:find("^[%a_][%w_:]*<[^\n;]*>$")) then
        declared:fail(key, "expected `%s` to be the name of a __global__ function, as in scale or scale<float>", key)
    end
    return kernel
end

--- The `template` or `kernel` has no name. A plan that only calls other families has none.
---@param declared Declared
---@param is_vendor boolean
---@return table<string, string>
local function read_kernels(declared, is_vendor)
    local only = is_vendor and "kernel" or "template"
    ---@param holder Declared
    ---@param key string
    ---@return string
    local function read(holder, key)
        return is_vendor and read_kernel_name(holder, key) or declared.sources:add_template(holder, key)
    end
    if declared.fields.plan and not (is_vendor or declared.fields.kernels or declared.fields.template) then
        return {}
    elseif not declared.fields.kernels then
        return { [""] = read(declared, only) }
    elseif not declared.fields.plan then
        declared:fail("kernels", "`kernels` need a `plan`")
    end
    local named, kernels = declared:record("kernels"), { [""] = declared.fields[only] and read(declared, only) }
    for name in pairs(named.fields) do
        if type(name) ~= "string" or not name:find("^%l[%l%d_]*$") or #name > 23 then
            declared:fail("kernels", 'expected kernels by name, as in { update = "update.kc" }')
        end
        kernels[name] = read(named, name)
    end
    return kernels
end

--- One launch. Without a `grid`, each block takes `items_per_block` of the family's `extent`.
---@param declared Declared
---@param algorithm Algorithm
---@param list Argument[]
---@param extent? string
---@return fun(plan: table, p: table, element: Element, target: Target)
local function read_launch(declared, algorithm, list, extent)
    local sizes = arguments.unknown_sizes(list)
    local grid = declared:callback(
        "grid",
        triple(function(blocks)
            return formula.of(blocks) and blocks
        end)
    )
    local shared_bytes = declared:callback("shared_bytes", function(bytes)
        return formula.of(bytes) and bytes
    end)
    if not grid and not extent then
        local objection = "%s needs a `grid`: function(p, size) return math.ceil(size.n / p.threads) end"
        declared:fail("name", objection, algorithm.name)
    end
    return function(plan, p, element, target)
        local items = algorithm.items_per_block and algorithm.items_per_block(p, target) or 1
        local facts = { algorithms.facts(element, target) }
        plan.launch({
            block = algorithm.block and algorithm.block(p, target),
            grid = grid and grid(view_of(p), sizes, table.unpack(facts)) or formula.math.ceil(sizes[extent] / items),
            shared_bytes = shared_bytes and shared_bytes(view_of(p), sizes, table.unpack(facts)),
            is_required = true,
        })
    end
end

---@param declared Declared
---@param algorithm Algorithm
---@param list Argument[]
---@return fun(plan: table, p: table, element: Element, target: Target)
local function read_plan(declared, algorithm, list)
    local body, sizes = assert(declared:callback("plan", function() end)), arguments.unknown_sizes(list, true)
    for _, key in ipairs({ "grid", "shared_bytes" }) do
        if declared.fields[key] then
            declared:fail(key, "with a `plan`, each launch has its own `%s`", key)
        end
    end
    return function(plan, p, element, target)
        -- `block` is asked first, since one function of a family cannot be called while another runs.
        local usual = { block = algorithm.block and algorithm.block(p, target) }
        local verbs = sandbox.view(plan, "part of a plan")
        verbs.launch = function(launch)
            return plan.launch(type(launch) == "table" and lists.merge(usual, launch) or launch)
        end
        body(verbs, view_of(p), sizes, algorithms.facts(element, target))
    end
end

--- Kernel Tuner's parameters give the block. Its kernels expect all three as macros.
---@param algorithm Algorithm
---@return boolean has_any
local function take_block_sizes(algorithm)
    local missing, vendor = {}, algorithm.vendor
    for _, name in ipairs(BLOCK_SIZES) do
        missing[name] = not lists.find(algorithm.parameters, "name", name) and 1 or nil
    end
    algorithm.block = function(p)
        return lists.map(BLOCK_SIZES, function(name)
            return missing[name] or p[name]
        end)
    end
    if vendor then
        local defines = vendor.defines
        vendor.defines = function(p, element)
            return lists.merge(missing, defines(p, element))
        end
    end
    return #lists.keys(missing) < #BLOCK_SIZES
end

---@param verdict any
---@return boolean
local function truth(verdict)
    return type(verdict) ~= "boolean" and error(("expected true or false, not %s"):format(verdict), 0) or verdict
end

---@param declared Declared
---@param list Argument[]
---@param extent? string
---@return Algorithm
function algorithms.read(declared, list, extent)
    local is_vendor = declared.fields.source ~= nil
    declared:only(is_vendor and VENDOR_FIELDS or lists.extend({ "source" }, TEMPLATE_FIELDS))
    local allows, is_small = declared:callback("allows", truth), declared:callback("is_small", truth)
    local block, items_per_block =
        declared:callback("block", triple(positive)), declared:callback("items_per_block", positive)
    local span = declared:callback("span", function(columns)
        return positive(columns) <= MOST_SPAN and positive(columns) or error("expected at most " .. MOST_SPAN, 0)
    end)
    local penalty = declared:callback("penalty", function(guess)
        return type(guess) == "number" and guess or error("expected a number", 0)
    end)
    local algorithm = {
        name = declared:get("name", "name"):lower(),
        kernels = read_kernels(declared, is_vendor),
        vendor = is_vendor and read_vendor(declared, declared.sources) or nil,
        passing = is_vendor and passing.read(declared, list) or nil,
        loops = not is_vendor or declared:get("loops", "boolean?") or false,
        may_spill = declared:get("may_spill", "boolean?"),
        parameters = parameters.read(declared),
        serves = read_serves(declared, list),
        allows = allows and function(p, element, target)
            return allows(view_of(p), algorithms.facts(element, target))
        end,
        is_small = is_small and function(p)
            return is_small(view_of(p))
        end,
        block = block and function(p, target)
            return block(view_of(p), view_of_target(target))
        end,
        items_per_block = items_per_block and function(p, target)
            return items_per_block(view_of(p), view_of_target(target))
        end,
        span = span and function(p, element)
            return span(view_of(p), view_of_type(element))
        end,
        penalty = penalty and function(p, element, shape, target)
            return penalty(view_of(p), view_of_type(element), sandbox.view(shape, "size"), view_of_target(target))
        end,
    }
    local has_block = block or lists.find(algorithm.parameters, "name", "threads") or take_block_sizes(algorithm)
    if not has_block and next(algorithm.kernels) then
        declared:fail("parameters", "%s needs a parameter called threads, or a function `block`", algorithm.name)
    end
    algorithm.plan = declared.fields.plan and read_plan(declared, algorithm, list)
        or read_launch(declared, algorithm, list, extent)
    return algorithm
end

--- Of its variants, with only a hash for their parameters.
---@param routine string
---@param algorithm Algorithm
---@return integer characters
function algorithms.longest_name(routine, algorithm)
    return #routine + #algorithm.name + #"_s__0123456789ab"
end

--- What it leaves out is the first that is listed.
---@param family Declared
---@param list Algorithm[]
---@return Parameters
function algorithms.read_baseline(family, list)
    local declared = family:inner(family:get("baseline", "table?") or {}, "baseline")
    local algorithm =
        assert(lists.find(list, "name", declared:choice("algorithm", lists.pluck(list, "name"), list[1].name)))
    declared:only(lists.extend({ "algorithm" }, lists.pluck(algorithm.parameters, "name")))
    local baseline = parameters.read_chosen(declared, algorithm.parameters, {}, "the baseline's")
    baseline.algorithm = algorithm.name
    if algorithm.serves and next(algorithm.serves(baseline)) then
        declared:fail(nil, "the baseline must serve every size, but %s has `serves`", algorithm.name)
    end
    return baseline
end

return algorithms
