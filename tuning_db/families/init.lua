-- The families that a command knows: the built-in ones, and those that adding.lua has put among them.

local lists = require("generator.lists")
local origins = require("tuning_db.families.origins")
local reader = require("generator.families")

---@type Family[]
local families = {}

---@param routine string
---@return Family?
local function find(routine)
    return lists.find(families, "routine", routine)
end

for position, path in ipairs(reader.files_among(origins.EMBEDDED_PATHS)) do
    families[position] = reader.read(origins.embedded, path, find)
    families[position].is_built_in = true
end

return families
