-- The parts of a template's prelude that it gets only if it uses them, so that they change no other variant.

local arguments = require("generator.families.arguments")
local lists = require("generator.lists")
local tiles = require("generator.targets.tiles")

local HEADERS = lists.words([[math.h atomics.h halves.h element.kc tile/tile.kc copies.kc
    shortcuts.kc lane_reads.kc normal_root.kc pinning.kc]])

---@class Extras
---@field headers string[] from templates/
---@field has_math boolean
---@field has_long_math boolean which nvcc's library works out in local memory
---@field instruction? MatrixInstruction under its tiles

---@param text string
---@param names string without their prefix
---@return boolean
local function uses(text, names)
    return lists.filter(lists.words(names), function(name)
        return text:find("hone_" .. name, 1, true) and text:find("%f[%w_]hone_" .. name .. "%f[^%w_]")
    end)[1] ~= nil
end

---@param variant Variant
---@param text string of its headers and kernels
---@return Extras
return function(variant, text)
    local family, element = variant.family, variant.element
    local is_built_in = not family.sources or family.sources.origin.is_templates
    local has_long_math = uses(text, "sin cos pow")
    local has_math = has_long_math or uses(text, "exp log tanh")
    local has_tiles = uses(text, "tile_multiply")
    local has_elements = has_tiles or uses(text, "element element_item widen narrow")
    local is_wanted = {
        ["math.h"] = has_math,
        -- Every backend's prelude has the maximum of an i64, which is all that the built-in families take.
        ["atomics.h"] = uses(text, "atomic_add atomic_min atomic_cas" .. (is_built_in and "" or " atomic_max")),
        ["halves.h"] = has_elements and element.stored and not arguments.has_halves(family.arguments, element),
        ["element.kc"] = has_elements,
        ["tile/tile.kc"] = has_tiles,
        ["copies.kc"] = uses(text, "copy prefetch"),
        ["normal_root.kc"] = uses(text, "rsqrt_of_normal"),
        ["pinning.kc"] = uses(text, "pinned"),
        ["shortcuts.kc"] = uses(text, "wave_max reciprocal"),
        ["lane_reads.kc"] = uses(text, "wave_broadcast wave_gather"),
    }
    return {
        headers = lists.map(HEADERS, function(name)
            return is_wanted[name] and "prelude/" .. name or nil
        end),
        has_math = has_math,
        has_long_math = has_long_math,
        instruction = has_tiles and tiles.instruction(variant.target, element) or nil,
    }
end
