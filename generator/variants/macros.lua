-- A `source` with a variant's parameters as macros. They are put aside around each #include of a system's or a
-- vendor's header, whose own names they would replace. A header of the user's that has such an #include is written out
-- in place, so that the same can be done there.

local lists = require("generator.lists")
local own_headers = require("generator.variants.own_headers")
local settings = require("generator.settings")

-- Kernel Tuner makes a constant of a parameter with this in its name, and takes 0 to mean no `#pragma unroll`.
local UNROLL_FACTOR = "loop_unroll_factor"

-- A #line in a group that is skipped does not count, so after these the line must be set again.
local ENDS_GROUP = { elif = true, elifdef = true, elifndef = true, ["else"] = true, endif = true }

---@class Unfolding
---@field macros table<string, Setting>
---@field defines table<string, Setting> those of them that are not parameters
---@field parameters Parameters
---@field unfolds_headers? boolean

--- One of the `defines` may be meant for the header, as NDEBUG, __CUDA_NO_HALF_OPERATORS__ or, for <cub/cub.cuh>,
--- CUB_STDERR is.
---@param name string
---@param header string
---@return boolean
local function configures(name, header)
    local library = header:match("%w+") or ""
    return name == "NDEBUG" or name:find("^_") ~= nil or name:lower():find("^" .. library:lower() .. "_") ~= nil
end

--- nvcc expands no macro in this pragma, so the parameters' values are written into it.
---@param unfolding Unfolding
---@param factor string
---@return string? pragma unless it stays as it is
local function unrolling(unfolding, factor)
    local name = factor:match("^[%s(]*([%w_]+)[%s)]*$")
    if name and name:find(UNROLL_FACTOR, 1, true) and unfolding.parameters[name] == 0 then
        return ""
    end
    local expanded = factor:gsub("[%w_]+", function(word)
        return unfolding.macros[word] ~= nil and settings.literal(unfolding.macros[word])
    end)
    return expanded ~= factor and ("#pragma unroll%s\n"):format(expanded) or nil
end

---@param unfolding Unfolding
---@param file OwnFile
---@param stretch Stretch
---@return string? text in its place, unless it stays as it is
local function amended(unfolding, file, stretch)
    local operand = stretch.operand or ""
    local factor = stretch.directive == "pragma" and operand:match("^unroll([%s(].*)")
    if factor then
        return unrolling(unfolding, factor)
    elseif stretch.directive ~= "include" or file.headers[stretch] or not operand:find('^[<"]') then
        return nil
    end
    local before, after = "", ""
    for _, name in ipairs(lists.keys(unfolding.macros)) do
        if unfolding.defines[name] == nil or not configures(name, operand) then
            before = before .. ('#pragma push_macro("%s")\n#undef %s\n'):format(name, name)
            after = after .. ('#pragma pop_macro("%s")\n'):format(name)
        end
    end
    return ("%s#line %d %q\n#include %s\n%s"):format(before, stretch.next_line - 1, file.name, operand, after)
end

---@param files OwnFile[]
---@param test fun(stretch: Stretch, file: OwnFile): any
---@return boolean
local function any_stretch(files, test)
    for _, file in ipairs(files) do
        for _, stretch in ipairs(file.stretches) do
            if test(stretch, file) then
                return true
            end
        end
    end
    return false
end

--- Whether an #if or its like asks about a name.
---@param files OwnFiles
---@param name string
---@return boolean
local function is_tested(files, name)
    return any_stretch(files.all, function(stretch)
        return (stretch.directive or ""):find("^e?l?if") and stretch.operand:find("%f[%w_]" .. name .. "%f[^%w_]")
    end)
end

---@param stretch Stretch
---@return boolean
local function is_once(stretch)
    return stretch.directive == "pragma" and stretch.operand == "once"
end

--- A header that includes itself does so behind its guard, to no effect.
---@param unfolding Unfolding
---@param file OwnFile
---@param open OwnFile[] it, and those that include it
---@return string
local function unfolded(unfolding, file, open)
    local parts, has_moved = { ("#line 1 %q\n"):format(file.name) }, false
    for _, stretch in ipairs(file.stretches) do
        local header, text = unfolding.unfolds_headers and file.headers[stretch], amended(unfolding, file, stretch)
        if header then
            text = lists.has(open, header) and "" or unfolded(unfolding, header, lists.extend({ header }, open))
        elseif open[2] and is_once(stretch) then
            text = ""
        end
        has_moved = has_moved or text ~= nil
        table.insert(parts, text or stretch.text)
        if text or has_moved and ENDS_GROUP[stretch.directive] then
            table.insert(parts, ("#line %d %q\n"):format(stretch.next_line, file.name))
        end
    end
    if open[2] and any_stretch({ file }, is_once) then
        return ("#ifndef HONE_ONCE_%d\n#define HONE_ONCE_%d\n%s#endif\n"):format(
            file.number,
            file.number,
            table.concat(parts)
        )
    end
    return table.concat(parts)
end

---@param variant Variant
---@return string
return function(variant)
    local algorithm, files = variant.algorithm, own_headers(variant)
    local defines = assert(algorithm.vendor).defines(variant.parameters, variant.element)
    -- Files that were written for Kernel Tuner set their own parameters unless it is defined.
    local macros, lines = { kernel_tuner = is_tested(files, "kernel_tuner") or nil }, {}
    for _, parameter in ipairs(algorithm.parameters) do
        local name, value = parameter.name, variant.parameters[parameter.name]
        local is_constant = name:find(UNROLL_FACTOR, 1, true) and math.type(value) == "integer"
        lines[#lines + 1] = is_constant and ("constexpr int %s = %d;\n"):format(name, value) or nil
        if not is_constant or is_tested(files, name) then
            macros[name] = value
        end
    end
    macros = lists.merge(macros, defines)
    for _, name in ipairs(lists.keys(macros)) do
        table.insert(lines, ("#define %s %s\n"):format(name, settings.literal(macros[name])))
    end
    local unfolding = { macros = macros, defines = defines, parameters = variant.parameters }
    unfolding.unfolds_headers = files.can_unfold
        and any_stretch(files.all, function(stretch, file)
            return file ~= files.main and amended(unfolding, file, stretch)
        end)
    return table.concat(lines) .. unfolded(unfolding, files.main, { files.main })
end
