-- The text of a compilation unit: a prelude for the target and type, the family's headers, then one or more kernels.

local template = require("generator.template")
local value_types = require("generator.value_types")
local vendor_source = require("generator.vendor_source")

local PRELUDES = { hip = "prelude/amd.h", cuda = "prelude/nvidia.h", host = "prelude/host.h" }
local UNTYPED = { bytes = "void", workspace = "void", counters = "unsigned" }

---@class Source
---@field private read fun(name: string): string
---@field private templates table<string, Template>
---@field private preludes table<string, string>
---@field private headers_of table<Target, table<string, string>>
local Source = {}
Source.__index = Source

---@param read fun(name: string): string gives a template's text by its relative path
---@return Source
function Source.new(read)
    local headers_of = setmetatable({}, { __mode = "k" })
    return setmetatable({ read = read, templates = {}, preludes = {}, headers_of = headers_of }, Source)
end

---@private
---@param name string
---@param values table
---@param family? Family whose template it is
---@return string
function Source:expand(name, values, family)
    if family and family.own then
        return family.own.expand(name, values)
    end
    self.templates[name] = self.templates[name] or template.compile(name, self.read(name))
    return self.templates[name](values)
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
        return self:backend_prelude(variant) .. "\n"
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
        variant.predefined or "",
    })
end

--- What follows the prelude; the same for all variants of one family, type and target.
---@param variant Variant
---@return string
function Source:headers(variant)
    local target, element, family = target_of(variant), variant.element, variant.family
    self.headers_of[target] = self.headers_of[target] or {}
    local known, key, parts = self.headers_of[target], family.routine .. " " .. element.name, {}
    for i, name in ipairs(not known[key] and not variant.algorithm.vendor and family.headers or {}) do
        parts[i] = self:expand(name, { routine = family.routine, element = element, target = target }, family)
    end
    known[key] = known[key] or table.concat(parts)
    return known[key]
end

---@param variant Variant
---@return Argument[]
local function taken_arguments(variant)
    local taken = {}
    for i, argument in ipairs(variant.family.arguments) do
        taken[i] = not argument.formula and argument or nil
    end
    return taken
end

---@param argument Argument
---@param variant Variant
---@return string
local function declaration(argument, variant)
    local held = value_types(argument.type, variant.element)
    local pointee = argument.indirect and "void" or held and held.c or UNTYPED[argument.type or argument.supplied]
    if argument.by_value or not pointee then
        return ("const %s %s"):format(pointee or "i64", argument.name)
    end
    local is_constant = variant.family.own and argument.direction == "in"
    return ("%s%s *const %s"):format(is_constant and "const " or "", pointee, argument.name)
end

--- The executor calls every kernel alike, through a function that unpacks the arguments.
---@param variant Variant
---@return string
local function host_entry(variant)
    local values = {}
    for i, argument in ipairs(taken_arguments(variant)) do
        local slot, held = ("arguments[%d]"):format(i - 1), value_types(argument.type, variant.element)
        if argument.by_value then
            values[i] = ("(union { i64 bits; %s value; }){%s.scalar}.value"):format(assert(held).c, slot)
        else
            values[i] = slot
                .. ((argument.type or argument.supplied and UNTYPED[argument.supplied]) and ".pointer" or ".scalar")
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
]]):format(exemption, variant.name, variant.name, table.concat(values, ", "))
end

---@param variant Variant
---@return string
function Source:kernel(variant)
    if variant.algorithm.vendor then
        return vendor_source(variant)
    end
    local on_host = variant.target.backend == "host"
    local declarations, has = {}, {}
    for i, argument in ipairs(taken_arguments(variant)) do
        declarations[i], has[argument.name] = declaration(argument, variant), true
    end
    local symbol = variant.name .. (on_host and "_body" or "")
    local values = setmetatable({
        kernel = ("HONE_KERNEL(%d) %s(%s)"):format(variant.threads, symbol, table.concat(declarations, ", ")),
        routine = variant.family.checked or variant.family.routine,
        has = has,
        items_per_block = variant.items_per_block,
        element = variant.element,
        target = target_of(variant),
    }, { __index = variant.parameters })
    local text = self:expand(variant.algorithm.template --[[@as string]], values, variant.family)
    if not text:find(values.kernel, 1, true) then
        error(variant.algorithm.template .. ": defines no kernel; expected UTF-8 text that uses ${kernel}", 0)
    end
    return text .. (on_host and host_entry(variant) or "")
end

return Source
