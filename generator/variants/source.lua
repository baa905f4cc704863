-- The text of a compilation unit: a prelude for the target and type, the family's headers, then one or more kernels.

local algorithms = require("generator.families.algorithms")
local arguments = require("generator.families.arguments")
local extras_in = require("generator.variants.extras")
local hosted_source = require("generator.variants.hosted_source")
local lists = require("generator.lists")
local paths = require("generator.paths")
local plans = require("generator.variants.plans")
local sandbox = require("generator.families.sandbox")
local template = require("generator.template")
local tiles = require("generator.targets.tiles")
local value_types = require("generator.value_types")
local vendor_source = require("generator.variants.vendor_source")

local PRELUDES = { hip = "prelude/amd.h", cuda = "prelude/nvidia.h", host = "prelude/host.h" }
local RESIDENT_KERNEL = 'extern "C" __global__ __launch_bounds__(%d, %d) void'
local UNTYPED = { bytes = "void", counters = "unsigned" }

--- Gives the text of a file of templates/, and the name that messages have for it if that is another.
---@alias TemplateReader fun(name: string): string, string?

---@class Source
---@field private read TemplateReader
---@field private templates table<string, Template>
---@field private preludes table<string, string>
---@field private headers_of table<Target, table<string, string>>
local Source = {}
Source.__index = Source

---@param read TemplateReader
---@return Source
function Source.new(read)
    local headers_of = setmetatable({}, { __mode = "k" })
    return setmetatable({ read = read, templates = {}, preludes = {}, headers_of = headers_of }, Source)
end

---@private
---@param name string
---@return Template
function Source:template(name)
    if not self.templates[name] then
        local text, shown = self.read(name)
        self.templates[name] = template.compile(shown or name, text, {
            library = sandbox.globals(),
            find = function(other)
                return self:template(paths.plain(paths.beside(name, other)))
            end,
        })
    end
    return self.templates[name]
end

---@private
---@param name string
---@param values table
---@param family? Family whose template it is
---@return string
function Source:expand(name, values, family)
    if not family then
        return self:template(name)(values)
    end
    local element, target = algorithms.facts(values.element, values.target)
    if family.sources and not family.sources.origin.is_templates then
        return family.sources:expand(name, setmetatable({ element = element, target = target }, { __index = values }))
    end
    return self:template(name)(lists.merge(values, { target = lists.merge(values.target, target) }))
end

---@private
---@param name string of a part of the prelude
---@return string
function Source:expand_once(name)
    self.preludes[name] = self.preludes[name] or self:expand(name, {})
    return self.preludes[name]
end

--- What a template is told of a twin's target is what it would be told of the original's.
---@param variant Variant
---@return Target
local function target_of(variant)
    return variant.target.original or variant.target
end

--- The part of the prelude that only the variant's backend reads.
---@param variant Variant
---@return string
function Source:backend_prelude(variant)
    return self:expand_once(variant.algorithm.vendor and "prelude/vendor.h" or PRELUDES[variant.target.backend])
end

---@param variant Variant
---@return string
function Source:prelude(variant)
    local target, element = variant.target, variant.element
    if variant.algorithm.vendor then
        local hosted = target.backend == "host" and hosted_source.prelude(variant) or ""
        return ("%s%s\n%s"):format(hosted, self:backend_prelude(variant), variant.predefined or "")
    end
    return table.concat({
        ("typedef %s real;\n"):format(element.real),
        ("#define HONE_REAL_MAX %s\n"):format(
            element.real == "float" and "0x1.fffffep127f" or "0x1.fffffffffffffp1023"
        ),
        ("#define HONE_COMPLEX %d\n"):format(element.complex and 1 or 0),
        ("#define HONE_WAVE %d\n"):format(target.wave),
        self:backend_prelude(variant),
        target.original and self:expand_once("prelude/observed.h") or "",
        self:expand_once("prelude/scalar.h"),
        arguments.has_halves(variant.family.arguments, element) and self:expand_once("prelude/halves.h") or "",
        variant.predefined or "",
    })
end

--- What follows the prelude; the same for all variants of one family, type and target.
---@param variant Variant
---@return string
function Source:headers(variant)
    local target, element, family = target_of(variant), variant.element, variant.family
    self.headers_of[target] = self.headers_of[target] or {}
    local known, key = self.headers_of[target], family.routine .. " " .. element.name
    if not known[key] then
        local values, parts = { routine = family.routine, element = element, target = target }, {}
        for _, name in ipairs(family.shared_headers or {}) do
            parts[#parts + 1] = self:expand(name, values)
        end
        for _, name in ipairs(variant.algorithm.vendor and {} or family.headers) do
            parts[#parts + 1] = self:expand(name, values, family)
        end
        known[key] = table.concat(parts)
    end
    return known[key]
end

---@param argument Argument
---@param element Element
---@return string
local function declaration(argument, element)
    local held = value_types(argument.type, element)
    if not argument.direction then
        return ("const %s %s"):format(held and held.c or "i64", argument.name)
    elseif argument.indirect or not held then
        return ("%s *const %s"):format(UNTYPED[argument.type] or "void", argument.name)
    end
    return ("%s%s *const %s"):format(argument.direction == "in" and "const " or "", held.c, argument.name)
end

--- The executor calls every kernel alike, through a function that unpacks the arguments.
---@param variant Variant
---@param symbol string
---@param taken Argument[]
---@return string
local function host_entry(variant, symbol, taken)
    local values = {}
    for i, argument in ipairs(taken) do
        local slot, held = ("arguments[%d]"):format(i - 1), value_types(argument.type, variant.element)
        if argument.by_value and argument.type ~= "index" then
            values[i] = ("(union { i64 bits; %s value; }){%s.scalar}.value"):format(assert(held).c, slot)
        else
            values[i] = slot .. (argument.direction and ".pointer" or ".scalar")
        end
    end
    -- Its own accesses are not the kernel's.
    local exemption = variant.target.original and '__attribute__((no_sanitize("thread"))) ' or ""
    return ([[
#line 1 "prelude/entry"
%svoid %s(struct hone_host_block *block, const union hone_host_argument *arguments) {
    hone_host = block;
    %s_body(%s);
}
]]):format(exemption, symbol, symbol, table.concat(values, ", "))
end

--- Defines HONE_SHARED_POOL for a kernel whose launch has `shared_bytes`.
---@param kernel PlanKernel
---@param backend string
---@return string
local function pool_macro(kernel, backend)
    local body = backend == "cuda" and "extern __shared__ int4 hone_pool[]; type *const name = (type *)hone_pool"
        or ("HONE_SHARED(type, name, %s / sizeof(type))"):format(kernel.pool_bytes)
    return kernel.pool_bytes and ("#define HONE_SHARED_POOL(type, name) %s\n"):format(body) or ""
end

--- Of a template's kernel.
---@param variant Variant
---@param kernel PlanKernel
---@return string
function Source.symbol_of(variant, kernel)
    return kernel.name == "" and variant.name or variant.name .. "_" .. kernel.name
end

---@private
---@param variant Variant
---@param kernel PlanKernel
---@return string
function Source:kernel(variant, kernel)
    local on_host, symbol = variant.target.backend == "host", Source.symbol_of(variant, kernel)
    local taken = lists.extend(arguments.given(variant.family.arguments), kernel.takes)
    local declarations, has = {}, {}
    for i, argument in ipairs(taken) do
        declarations[i], has[argument.name] = declaration(argument, variant.element), true
    end
    local form = kernel.resident and variant.target.backend == "cuda" and RESIDENT_KERNEL or "HONE_KERNEL(%d)"
    local head = ("%s %s%s"):format(form:format(kernel.block[1], kernel.resident), symbol, on_host and "_body" or "")
    local values = lists.merge({ block_threads = kernel.block[1] }, variant.parameters, {
        kernel = ("%s(%s)"):format(head, table.concat(declarations, ", ")),
        routine = variant.family.checked or variant.family.routine,
        has = has,
        items_per_block = variant.items_per_block,
        element = variant.element,
        target = target_of(variant),
    })
    local name = variant.algorithm.kernels[kernel.name]
    local text = self:expand(name, values, variant.family)
    if not text:find(values.kernel, 1, true) then
        error(name .. ": defines no kernel; expected UTF-8 text that uses ${kernel}", 0)
    end
    return pool_macro(kernel, variant.target.backend)
        .. text
        .. (kernel.pool_bytes and "#undef HONE_SHARED_POOL\n" or "")
        .. (on_host and host_entry(variant, symbol, taken) or "")
end

--- All that its plan launches.
---@param variant Variant
---@return string
function Source:kernels(variant)
    if variant.algorithm.vendor then
        return vendor_source(variant)
    end
    return table.concat(lists.map(plans.of(variant).kernels, function(kernel)
        return self:kernel(variant, kernel)
    end))
end

---@param variant Variant
---@param extras Extras
---@return string
function Source:extra_prelude(variant, extras)
    return table.concat(lists.map(extras.headers, function(name)
        return name:find("%.h$") and self:expand_once(name)
            or self:expand(name, {
                element = variant.element,
                tile = tiles.of(variant.target, variant.element),
                instruction = extras.instruction,
                has_async_copies = variant.target.has_async_copies,
                has_wave_max = variant.target.backend == "cuda" and variant.target.has_async_copies, -- both from sm_80
                backend = variant.target.backend,
                is_modelled = variant.target.backend == "host",
            })
    end))
end

--- AMD's instructions differ in what they read from a lane that the block lacks, so its prelude must know of any.
---@param variants Variant[]
---@return string
local function partial_waves_macro(variants)
    local target = variants[1].target
    for _, variant in ipairs(target.backend == "hip" and not variants[1].algorithm.vendor and variants or {}) do
        for _, kernel in ipairs(plans.of(variant).kernels) do
            if kernel.block[1] % target.wave ~= 0 then
                return "#define HONE_HAS_PARTIAL_WAVES\n"
            end
        end
    end
    return ""
end

--- Of a unit that holds these variants, which share a family, a type and a target.
---@param variants Variant[]
---@return string text
---@return Extras
function Source:unit(variants)
    local parts = { self:headers(variants[1]) }
    for _, variant in ipairs(variants) do
        parts[#parts + 1] = self:kernels(variant)
    end
    local own = table.concat(parts)
    local extras = extras_in(variants[1], variants[1].algorithm.vendor and "" or own)
    local prelude = self:prelude(variants[1]) .. self:extra_prelude(variants[1], extras)
    return partial_waves_macro(variants) .. prelude .. own, extras
end

return Source
