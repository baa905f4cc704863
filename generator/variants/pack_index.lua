-- The index of a pack, as the records of runtime/base/pack.h by their fields' names. A field that holds one of that
-- header's constants has its name, without PACK_, or a list of those for their bits together.

local arguments = require("generator.families.arguments")
local formula = require("generator.formula")
local functions = require("generator.families.functions")
local lists = require("generator.lists")
local value_types = require("generator.value_types")

local NONE = -1
local LONGEST_FILE_NAME = 79
local NAME_MARK = "*"
local NO_LIMITS = { least = 0, most = 0, multiple = 0 }

---@class (partial) Family
---@field has_built_in_name? boolean it is a user's folder in a copy of the templates that is older than that routine

---@class FamilyInterface
---@field file string
---@field is_users? boolean the family is no folder of the templates, or one that only shares a built-in one's name
---@field convention string
---@field verification string
---@field takes_workspace boolean
---@field amplifies_errors boolean

--- What a pack holds of a family in one type.
---@class Declaration
---@field routine string
---@field element Element
---@field arguments Argument[]
---@field signature integer
---@field tolerance number
---@field interface FamilyInterface
---@field check_bytes? Formula

---@class Rule
---@field kernel Kernel
---@field provenance "measured"|"carried"|"baseline"
---@field origin? "same_architecture"|"other_build"|"related_architecture"|"written_down"|"imported" if carried
---@field yields? boolean the vendor's library was faster for these calls
---@field covers Ranges

---@class DecisionTable
---@field units integer 0 for any device of the architecture
---@field rules Rule[] of one family and architecture; the first that holds wins

---@class PackIndex
---@field arrays table<string, table[]> by the names in struct pack
---@field private positions table<string, integer> of families by name, and of variants by id
---@field private spans table<string, integer[]> of the formulas so far
---@field private shared table<string, integer[]> spans by the text of their records
local PackIndex = {}
PackIndex.__index = PackIndex

--- In the order in which a pack has them, each with its struct. The first six follow its header.
PackIndex.ARRAYS = lists.map(
    lists.words([[families:pack_family arguments:pack_argument variants:pack_variant conditions:pack_condition
        rules:pack_rule tables:pack_table family_recipes:family_recipe argument_recipes:argument_recipe steps:pack_step
        family_interfaces:family_interface argument_interfaces:argument_interface plans:variant_plan
        options:pack_option kernels:pack_kernel actions:pack_action formulas:pack_span fields:pack_field
        variables:pack_variable callees:pack_callee dictionaries:pack_dictionary]]),
    function(pair)
        return { name = pair:match("[^:]*"), record = pair:match(":(.*)") }
    end
)

---@return PackIndex
function PackIndex.new()
    local arrays = {}
    for _, array in ipairs(PackIndex.ARRAYS) do
        arrays[array.name] = {}
    end
    return setmetatable({ arrays = arrays, positions = {}, spans = {}, shared = {} }, PackIndex)
end

--- What to ask a user for. Of a folder under --templates it is NAME/NAME.lua, and a path would not be reproducible.
---@param family Family
---@return string
local function file_of(family)
    local sources = family.sources
    if not (sources and sources.origin.absolute) then
        return ""
    end
    local name = sources.origin.is_templates and sources.file or sources.file:match("[^/]*$")
    return utf8.len(name) and #name <= LONGEST_FILE_NAME and name or ""
end

---@param family Family
---@param element Element
---@param signature integer
---@return Declaration
function PackIndex.declaration_of(family, element, signature)
    local facts = family.in_type[element.name]
    return {
        routine = family.routine,
        element = element,
        arguments = family.arguments,
        signature = signature,
        tolerance = facts.tolerance or 0,
        check_bytes = facts.check_bytes,
        interface = {
            file = file_of(family),
            is_users = family.sources ~= nil and not family.sources.origin.is_templates
                or family.has_built_in_name,
            convention = family.convention,
            verification = family.check and "by_check_kernel" or facts.tolerance and "by_tolerance" or "by_equal_bits",
            takes_workspace = family.takes_workspace or false,
            amplifies_errors = family.check and family.check.amplifies_errors or false,
        },
    }
end

---@private
---@param name string
---@param records table[]
---@return integer[] span
function PackIndex:append(name, records)
    local first = #self.arrays[name]
    lists.extend(self.arrays[name], records)
    return { first, #records }
end

---@param value any
---@return string
local function text_of(value)
    if type(value) ~= "table" then
        return ("%q"):format(value)
    end
    local fields = lists.map(lists.keys(value), function(key)
        return key .. "=" .. text_of(value[key])
    end)
    return "{" .. table.concat(fields, ",") .. "}"
end

--- The same records recur in each type, variant and table, and are stored once.
---@private
---@param columns table<string, table[]> by the names of arrays that run side by side
---@return integer[] span
function PackIndex:append_once(columns)
    local key = text_of(columns)
    if not self.shared[key] then
        for name, records in pairs(columns) do
            self.shared[key] = self:append(name, records)
        end
    end
    return self.shared[key]
end

---@private
---@param steps? Formula
---@return integer[] span
function PackIndex:add_formula(steps)
    local key = formula.key(steps or {})
    self.spans[key] = self.spans[key]
        or self:append(
            "steps",
            lists.map(steps or {}, function(step)
                return { operation = { step.operation }, value = step.value or 0 }
            end)
        )
    return self.spans[key]
end

---@param declaration Declaration
---@param argument Argument
---@return table
local function argument_record(declaration, argument)
    local held, list = value_types(argument.type, declaration.element), declaration.arguments
    local direction = argument.direction or argument.formula and "derived" or "scalar"
    local numbers = held == value_types("bfloat16") and "bfloat16" or "numbers"
    local record = {
        name = argument.name,
        direction = { lists.has(argument.unchanged_in or {}, declaration.element.name) and "in" or direction },
        content = { argument.content or held and held.is_floating and numbers or "opaque" },
        triangle = arguments.position(list, argument.triangle) or 0,
        element_bytes = held and held.bytes or 8,
        alignment = held and held.alignment or 8,
        fixed_rows = type(argument.rows) == "number" and argument.rows or 0,
    }
    for _, extent in ipairs({ "rows", "columns", "leading", "stride", "count", "indirect" }) do
        record[extent] = type(argument[extent]) == "string" and arguments.position(list, argument[extent]) - 1 or NONE
    end
    return record
end

---@private
---@param list Argument[]
---@param argument Argument
---@return table
function PackIndex:interface_record(list, argument)
    local forms = 0
    for position, form in ipairs(functions.FORMS) do
        forms = forms | ((argument.forms or {})[form] and 1 << position - 1 or 0)
    end
    local options = lists.map(argument.choice and argument.choice.options or {}, function(option)
        return { name = option.name, value = option.value }
    end)
    local traits = {
        counts_items = lists.find(list, "count", argument.name),
        empties_below_one = argument.empties,
        cleared_if_empty = argument.is_cleared,
        always_required = argument.is_required,
        by_pointer_mode = argument.by_pointer_mode,
        has_identity = argument.identity,
        row_major = argument.dimensions,
    }
    return {
        name = argument.public_name or "",
        forms = forms,
        traits = lists.filter(lists.keys(traits), function(trait)
            return traits[trait]
        end),
        real_if = arguments.position(list, argument.real_if) or 0,
        unit_diagonal = arguments.position(list, argument.unit_diagonal) or 0,
        scaled_by = arguments.position(list, argument.scaled_by) or 0,
        presence = arguments.position(list, argument.presence) or 0,
        by_value = arguments.position(list, argument.value_flag) or 0,
        bits = arguments.position(list, argument.bits and argument.bits[1]) or 0,
        options = self:append_once({ options = options }),
        identity = argument.identity or 0,
    }
end

---@param declaration Declaration
---@return integer position
function PackIndex:add_family(declaration)
    local key, arrays = declaration.element.name .. " " .. declaration.routine, self.arrays
    if self.positions[key] then
        return self.positions[key]
    end
    self.positions[key] = #arrays.families
    local columns = { arguments = {}, argument_recipes = {}, argument_interfaces = {} }
    for position, argument in ipairs(declaration.arguments) do
        local recipe = lists.merge(argument.limits or NO_LIMITS, { formula = self:add_formula(argument.formula) })
        recipe.multiple = argument.alignment or recipe.multiple
        columns.arguments[position], columns.argument_recipes[position] = argument_record(declaration, argument), recipe
        columns.argument_interfaces[position] = self:interface_record(declaration.arguments, argument)
    end
    local span, interface = self:append_once(columns), declaration.interface
    table.insert(arrays.families, { routine = declaration.routine, type = declaration.element.name, arguments = span })
    table.insert(arrays.family_recipes, { signature = declaration.signature, tolerance = declaration.tolerance })
    table.insert(arrays.family_interfaces, {
        file = interface.file,
        is_users = interface.is_users or false,
        convention = { interface.convention },
        verification = { interface.verification },
        takes_workspace = interface.takes_workspace,
        amplifies_errors = interface.amplifies_errors,
        check_bytes = self:add_formula(declaration.check_bytes),
    })
    return self.positions[key]
end

---@private
---@param declaration Declaration
---@param ranges Ranges
---@return integer[] span
function PackIndex:add_conditions(declaration, ranges)
    local conditions = lists.map(lists.keys(ranges), function(name)
        local position = arguments.position(declaration.arguments, name)
        return { argument = position - 1, low = ranges[name][1], high = ranges[name][2] }
    end)
    return self:append_once({ conditions = conditions })
end

--- Without the variant's name, most variants of an algorithm have the same kernels.
---@param symbol string
---@param variant_name string
---@return string
local function shortened(symbol, variant_name)
    if symbol:sub(1, #variant_name) ~= variant_name then
        return symbol
    end
    return symbol == variant_name and "" or NAME_MARK .. symbol:sub(#variant_name + 1)
end

---@private
---@param plan Plan
---@param variant_name string
function PackIndex:add_plan(plan, variant_name)
    local first_callee = self:append_once({ callees = plan.callees })[1]
    local fields = {}
    local actions = lists.map(plan.actions, function(action)
        local formulas = lists.map(action.formulas, function(steps)
            local span = self:add_formula(steps)
            return { first = span[1], count = span[2] }
        end)
        local first_field = action.fields and #fields
        lists.extend(fields, action.fields or {})
        return {
            verb = { first_field and "launch_fields" or action.verb },
            length = first_field or action.length,
            target = action.target + (action.verb == "call" and first_callee or 0),
            formulas = self:append_once({ formulas = formulas }),
        }
    end)
    local kernels = lists.map(plan.kernels, function(kernel)
        return {
            symbol = shortened(kernel.symbol or "", variant_name),
            block = kernel.block,
            loops = kernel.loops,
            is_required = kernel.is_required,
        }
    end)
    table.insert(self.arrays.plans, {
        kernels = self:append_once({ kernels = kernels }),
        actions = self:append_once({ actions = actions }),
        fields = self:append("fields", fields),
        variables = self:append("variables", plan.variables or {}),
        rehearsed = plan.rehearsed,
        makes_calls = plan.callees[1] ~= nil,
    })
end

--- Leaves out the fields that say where the image is.
---@param kernel Kernel
---@return table record
function PackIndex:add_variant(kernel)
    local record = {
        id = kernel.id,
        name = kernel.name,
        architecture = kernel.architecture,
        family = self:add_family(kernel),
        is_baseline = kernel.is_baseline or false,
        threads = kernel.threads,
        items_per_block = kernel.items_per_block,
        extent = 0,
        wave = kernel.wave,
        shared_limit = kernel.shared_limit,
        span = kernel.span,
        blocks_per_unit = 0,
        serves = self:add_conditions(kernel, kernel.serves),
    }
    self.positions[kernel.id] = self:append("variants", { record })[1]
    self:add_plan(kernel.plan, kernel.name)
    return record
end

---@param decisions DecisionTable
function PackIndex:add_table(decisions)
    local sample = decisions.rules[1].kernel
    local rules = lists.map(decisions.rules, function(rule)
        return {
            variant = self.positions[rule.kernel.id],
            provenance = { rule.provenance },
            origin = { rule.origin or "same_architecture" },
            yields = rule.yields or false,
            conditions = self:add_conditions(rule.kernel, rule.covers),
        }
    end)
    table.insert(self.arrays.tables, {
        architecture = sample.architecture,
        units = decisions.units,
        family = self:add_family(sample),
        rules = self:append("rules", rules),
    })
end

--- The lengths of the arrays, for the headers.
---@return table<string, integer>
function PackIndex:counts()
    local counts = {}
    for name, records in pairs(self.arrays) do
        counts[name] = #records
    end
    return counts
end

return PackIndex
