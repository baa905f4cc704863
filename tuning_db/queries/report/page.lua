-- The whole report. The address's fragment picks the view that page.css shows; a script only sets the title.

local draw_overview = require("tuning_db.queries.report.overview")
local draw_view = require("tuning_db.queries.report.view")
local lists = require("generator.lists")
local markup = require("tuning_db.queries.report.markup")
local native = require("native")

-- The views share the page's allowance equally, which keeps its size in bounds.
local POINTS_A_VIEW, POINTS_A_PAGE = 200, 20000
local PARAMETERS_A_VIEW, PARAMETERS_A_PAGE = 24, 6000

---@param filters Filters
---@return string[]
local function words_of(filters)
    local words = lists.extend({}, filters.routines)
    words[#words + 1] = filters.device and "device " .. filters.device
    words[#words + 1] = filters.type and "type " .. table.concat(filters.type, ",")
    words[#words + 1] = filters.shape and lists.assignments(filters.shape)
    return words
end

---@param store Store
---@param filters Filters
---@param devices ReportedDevice[]
---@param view_count integer
---@return string html
return function(store, filters, devices, view_count)
    local allowance = {
        points = math.min(POINTS_A_VIEW, POINTS_A_PAGE // view_count),
        parameters = math.min(PARAMETERS_A_VIEW, PARAMETERS_A_PAGE // view_count),
    }
    local views, overview, words = {}, {}, words_of(filters)
    for _, device in ipairs(devices) do
        for _, view in ipairs(device.views) do
            views[#views + 1] = draw_view(store, view, devices, allowance)
        end
        overview[#overview + 1] = draw_overview(device, (filters.routines[1] or filters.type or filters.shape) ~= nil)
    end
    return markup.page({
        database = store.path:match("[^/]*$"),
        filters = words[1] and " · only " .. table.concat(words, ", "),
        style = lists.map({ "page", "plots" }, function(name)
            return { html = native.embedded(("tuning_db/queries/report/%s.css"):format(name)) }
        end),
        views = views,
        overview = overview,
    }).html .. "\n"
end
