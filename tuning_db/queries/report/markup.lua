-- The fragments of the .html files, as functions: markup.NAME(fields) fills the {{field}}s of the fragment after
-- <!-- name: NAME -->. Text is always escaped, so the only markup in a page is what those files hold.

local native = require("native")
local text = require("tuning_db.queries.report.text")

local MOST_CHARACTERS = 1000
local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&#39;" }

---@class Markup
---@field html string

---@param value any Markup, text, a number, a list of those, or nothing
---@return string
local function html_of(value)
    if math.type(value) then
        return ("%g"):format(math.floor(value * 10 + 0.5) / 10)
    elseif type(value) ~= "table" then
        return value and text.short(value, MOST_CHARACTERS):gsub("[&<>\"']", ENTITIES) or ""
    end
    local parts = { value.html }
    for position, item in ipairs(value) do
        parts[position] = html_of(item)
    end
    return table.concat(parts)
end

---@type table<string, fun(fields: table): Markup>
local markup = {}

for _, file in ipairs({ "page", "plots" }) do
    local source = native.embedded(("tuning_db/queries/report/%s.html"):format(file)) .. "\n"
    for name, indented in source:gmatch("<!%-%- name: ([%w_]+) %-%->\n(.-)\n\n") do
        local fragment = indented:gsub("\n +", "\n")
        markup[name] = function(fields)
            local html = fragment:gsub("{{([%w_]+)}}", function(field)
                return html_of(fields[field])
            end)
            return { html = html }
        end
    end
end

return markup
