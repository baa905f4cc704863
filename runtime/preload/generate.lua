-- Writes a vendor's functions and their wrappers: generate.lua SOURCE_ROOT VENDOR LUA_FILE_OF_TEMPLATES...

local root, vendor = ...
package.path = root .. "/?.lua;" .. root .. "/?/init.lua"

local built_in_pack = require("generator.interface.built_in_pack")
local functions_of = require("runtime.preload.functions")
local lists = require("generator.lists")
local source_tree = require("generator.interface.source_tree")
local template = require("generator.template")

---@param path string
---@return string?
local function read_if_there(path)
    local is_there, text = pcall(source_tree.read, root .. "/" .. path)
    return is_there and text or nil
end

local families = source_tree.families(root, { select(3, ...) })
local functions, positions = functions_of(families, vendor, read_if_there), {}
for position, described in ipairs(functions) do
    positions[described.name] = position - 1
end

--- The parameters with commas between, each as `pattern` says with its TYPE, NAME and MEMBER.
---@param described VendorFunction
---@param pattern string
---@return string
local function each(described, pattern)
    local words = lists.map(described.parameters, function(parameter)
        return (pattern:gsub("%u+", { TYPE = parameter.type, NAME = parameter.name, MEMBER = parameter.member }))
    end)
    return table.concat(words, ", ")
end

local values = { vendor = vendor, functions = functions, positions = positions, each = each }
values.families = select(2, built_in_pack(families))
for _, part in ipairs({ "functions", "wrappers" }) do
    local name = ("runtime/preload/%s.c.in"):format(part)
    source_tree.update(
        ("%s_%s.c"):format(vendor, part),
        template.render(name, source_tree.read(root .. "/" .. name), values)
    )
end
