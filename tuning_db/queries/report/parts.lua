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

---@param totals Totals
---@return Markup[]
function parts.tiles(totals)
    local won = text.number(totals.winners) .. " of " .. text.number(totals.problems)
    local over_vendor = geometric_mean(totals.log_vendor_ratio, totals.vendor_ratios)
    return lists.map({
        { label = "mean gain over the baseline", value = parts.gain(totals) or "–" },
        { label = "problems with a winner", value = won },
        { label = "results", value = text.number(totals.results) },
        { label = "variants rejected", value = text.number(totals.rejected) },
        over_vendor and { label = "mean gain over the vendor", value = over_vendor },
    }, markup.tile)
end

---@param fields {class: string, heading: string, note?: string}
---@param headings string[]
---@param rows any[][]
---@return Markup
function parts.table(fields, headings, rows)
    return markup.table(lists.merge(fields, {
        headings = lists.map(headings, function(heading)
            return markup.heading({ text = heading })
        end),
        rows = lists.map(rows, function(row)
            return markup.row({
                cells = lists.map(row, function(cell)
                    return markup.cell({ text = cell })
                end),
            })
        end),
    }))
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
