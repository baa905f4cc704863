-- What several parts of the page have in common.

local lists = require("generator.lists")
local markup = require("tuning_db.queries.report.markup")
local text = require("tuning_db.queries.report.text")

local parts = {}

--- What a reader must know before believing a device's times.
---@param device ReportedDevice
---@return Markup?
function parts.badge(device)
    local warning = device.backend == "host" and "CPU times"
        or device.backend == "imported" and "imported, not checked by hone"
        or device.gfx_override and "HSA_OVERRIDE_GFX_VERSION=" .. device.gfx_override
    return warning and markup.badge({ text = warning }) or nil
end

---@param log_sum number
---@param count integer
---@return string?
local function geometric_mean(log_sum, count)
    return count > 0 and ("%.2f×"):format(math.exp(log_sum / count)) or nil
end

--- The geometric mean of the winners' gains over their baselines.
---@param totals Totals
---@return string?
function parts.gain(totals)
    return geometric_mean(totals.log_gain, totals.gains)
end

--- Likewise over the vendor's library.
---@param totals Totals
---@return string?
function parts.vendor_gain(totals)
    return geometric_mean(totals.log_vendor_ratio, totals.vendor_ratios)
end

---@param views View[]
---@return Totals
function parts.totals(views)
    local sums = {}
    for _, view in ipairs(views) do
        for name, amount in pairs(view.totals) do
            sums[name] = (sums[name] or 0) + amount
        end
    end
    return sums
end

--- What a mean is taken over: "12 shapes", and of how many routines if there are several.
---@param views View[]
---@param count "gains"|"vendor_ratios"
---@return string
local function extent_of(views, count)
    local counted = lists.filter(views, function(view)
        return view.totals[count] > 0
    end)
    local routines = #lists.unique(lists.pluck(counted, "routine"))
    return text.count(parts.totals(views)[count], "shape")
        .. (#views > 1 and " of " .. text.count(routines, "routine") or "")
end

---@param views View[]
---@return Markup[]
function parts.tiles(views)
    local totals, tiles = parts.totals(views), {}
    local gain, over_vendor = parts.gain(totals), parts.vendor_gain(totals)
    tiles[#tiles + 1] = gain
        and { label = "mean gain over the baseline, on " .. extent_of(views, "gains"), value = gain }
    tiles[#tiles + 1] = over_vendor
        and { label = "mean gain over the vendor, on " .. extent_of(views, "vendor_ratios"), value = over_vendor }
    return lists.map(
        lists.extend(tiles, {
            {
                label = "shapes with a winner",
                value = text.number(totals.winners) .. " of " .. text.number(totals.problems),
            },
            { label = "results", value = text.number(totals.results) },
            { label = "variants rejected", value = text.number(totals.rejected) },
        }),
        markup.tile
    )
end

---@param fields {class: string, heading: string, note?: string, anchor?: string}
---@param headings string[]
---@param rows any[][]
---@return Markup
function parts.table(fields, headings, rows)
    local head = lists.map(headings, function(heading)
        return markup.heading({ text = heading })
    end)
    local body = lists.map(rows, function(row)
        local cells = {}
        for position, cell in ipairs(row) do
            cells[position] = markup.cell({ text = cell, heading = headings[position] })
        end
        return markup.row({ cells = cells })
    end)
    local target = fields.anchor and markup.target(fields)
    return markup.table(
        lists.merge(fields, { target = target, table = rows[1] and markup.cells({ headings = head, rows = body }) })
    )
end

--- At most `most` items, evenly spaced from the first to the last.
---@generic T
---@param list T[]
---@param most integer
---@return T[]
function parts.thinned(list, most)
    local kept, count = {}, math.min(#list, most)
    for position = 1, count do
        kept[position] = list[1 + (position - 1) * (#list - 1) // math.max(1, count - 1)]
    end
    return kept
end

--- Views, in groups that agree in `field`, in the order in which they first occur.
---@param views View[]
---@param field string
---@return View[][]
function parts.grouped(views, field)
    local groups, by_name = {}, {}
    for _, view in ipairs(views) do
        local group = by_name[view[field]] or {}
        groups[#groups + 1] = not group[1] and group or nil
        by_name[view[field]], group[#group + 1] = group, view
    end
    return groups
end

return parts
