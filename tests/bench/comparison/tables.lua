-- A comparison as text: Markdown for the summary and the losses, and CSV for every point.

local here = debug.getinfo(1, "S").source:match("^@(.*/)")
local figures = dofile(here .. "figures.lua")
local lists = require("generator.lists")
local text = require("tuning_db.support.text")

local MOST_ROWS = 12

-- A loss is outside the noise of a launch and of a long kernel.
local LOSS_RATIO, LOSS_US = 1.03, 0.5

-- No ratio should be lower, except on one large matrix.
local FLOOR, LARGE_ORDER = 0.95, 1024

local CSV_COLUMNS = lists.words([[
    group routine type form format m n k lda nrhs batch upper trans_a row_major density peer_us hone_us baseline_us
    limit_us ceiling_us ratio share gain hone_variant hone_provenance
]])

local MACHINE = [[
%s, beside %s. The shortest operation took %.1f µs,
a copy moved %.0f GB/s, and matrix products ran at %.1f TFLOP/s in f32 and %.1f in f64.]]

local tables = {}

local function three_digits(value)
    return not value and "" or (value < 9.995 and "%.2f" or value < 99.95 and "%.1f" or "%.0f"):format(value)
end

local function percent(share)
    return (share < 0.0995 and "%.1f%%" or "%.0f%%"):format(100 * share)
end

local function mean_and_lowest(spread, format)
    return spread and ("%s (%s)"):format(format(spread.mean), format(spread.lowest)) or ""
end

local function markdown_table(headings, rows)
    local lines = { "| " .. table.concat(headings, " | ") .. " |", ("|---"):rep(#headings) .. "|" }
    for _, cells in ipairs(rows) do
        lines[#lines + 1] = ("| " .. table.concat(cells, " | ") .. " |"):gsub("  ", " ")
    end
    return table.concat(lines, "\n")
end

local function summary_table(summaries)
    local headings = { "Geometric mean (lowest)", "Points", "Ratio to the peer", "Share of the limit" }
    return markdown_table(
        lists.extend(headings, { "Gain over the baseline", "Goal", "Met" }),
        lists.map(summaries, function(summary)
            return {
                summary.name,
                #summary.points,
                mean_and_lowest(summary.ratio, three_digits),
                mean_and_lowest(summary.share, percent),
                mean_and_lowest(summary.gain, three_digits),
                summary.goal and summary.goal.text or "",
                summary.meets_goal and "yes" or summary.meets_goal == false and "**no**" or "",
            }
        end)
    )
end

-- The points with the lowest `key`, beside another contender's time.
local function worst_table(title, points, key, rival, rival_key)
    local sorted = lists.sort_by(lists.extend({}, points), function(point)
        return point[key]
    end)
    return markdown_table(
        { title, rival .. ", µs", "hone, µs", "Ratio", "Share of the limit" },
        lists.map(table.move(sorted, 1, MOST_ROWS, 1, {}), function(point)
            return {
                figures.describe(point),
                three_digits(point[rival_key]),
                three_digits(point.hone_us),
                three_digits(point[key]),
                percent(point.share),
            }
        end)
    )
end

local function is_one_large(point)
    return (point.batch or 1) == 1 and point.n >= LARGE_ORDER and lists.has({ "gemm", "potrf", "getrf" }, point.routine)
end

local function losses(points)
    local compared = lists.pluck(points, "ratio")
    local lost = lists.filter(points, function(point)
        return point.peer_us and point.hone_us > math.max(LOSS_RATIO * point.peer_us, point.peer_us + LOSS_US)
    end)
    local count = ("Of %d points with a peer, hone is slower by over 3%% and 0.5 µs on %d."):format(#compared, #lost)
    local far_behind = lists.filter(points, function(point)
        return point.ratio and point.ratio < FLOOR and not is_one_large(point)
    end)
    local under_floor = ("it is under %.2fx on %d."):format(FLOOR, #far_behind)
    count = count .. "\nApart from one large gemm, potrf or getrf, " .. under_floor
    local title = #lost > MOST_ROWS and ("The %d worst losses"):format(MOST_ROWS) or "Losses"
    return { count, lost[1] and worst_table(title, lost, "ratio", "Peer", "peer_us") }
end

---@param points table[]
---@return string[]
local function missed_ceilings(points)
    local missed = figures.over_their_ceilings(points)
    local title = #missed > MOST_ROWS and ("The %d worst missed ceilings"):format(MOST_ROWS) or "Missed ceilings"
    return { missed[1] and worst_table(title, missed, "headroom", "Ceiling", "ceiling_us") }
end

local function beside_other_pack(summaries, points)
    local all = { name = "All", lead = figures.spread(points, "lead") }
    local rows = lists.map(lists.extend(lists.extend({}, summaries), { all }), function(summary)
        local lead = summary.lead
        return { summary.name, three_digits(lead.mean), three_digits(lead.lowest), three_digits(lead.highest) }
    end)
    return {
        markdown_table({ "The other pack's time over the library's", "Geometric mean", "Lowest", "Highest" }, rows),
        worst_table("Where the other pack gains most", points, "lead", "Other", "other_us"),
    }
end

function tables.markdown(run, summaries)
    local points, limits = figures.all_points(summaries), run.limits
    local blocks = {
        MACHINE:format(
            run.card,
            run.peer,
            limits.launch_us,
            limits.bytes_per_us / 1e3,
            limits.float_flops_per_us / 1e6,
            limits.double_flops_per_us / 1e6
        ),
        "![Every point's ratio to the peer, share of the limit and gain over the baseline](comparison.svg)",
        summary_table(summaries),
    }
    lists.extend(blocks, losses(points))
    lists.extend(blocks, missed_ceilings(points))
    lists.extend(blocks, figures.spread(points, "lead") and beside_other_pack(summaries, points) or {})
    for _, failure in ipairs(run.failures or {}) do
        local cause = text.printable(failure.cause)
        blocks[#blocks + 1] = ("**%s is incomplete.** %s: %s"):format(failure.group, figures.describe(failure), cause)
    end
    return table.concat(blocks, "\n\n") .. "\n"
end

local function csv(columns, points)
    local lines = { table.concat(columns, ",") }
    for _, point in ipairs(points) do
        local cells = lists.map(columns, function(column)
            local value = point[column] or ""
            local is_float = math.type(value) == "float"
            return is_float and ("%.6g"):format(("%.4g"):format(value)) or text.csv_cell(tostring(value))
        end)
        lines[#lines + 1] = table.concat(cells, ",")
    end
    return table.concat(lines, "\n") .. "\n"
end

function tables.csv(summaries)
    local points, columns = figures.all_points(summaries), lists.extend({}, CSV_COLUMNS)
    return csv(lists.extend(columns, figures.spread(points, "lead") and { "other_us", "other_variant" } or {}), points)
end

-- For `hone tune --workload`.
function tables.workload(points)
    local typed = lists.map(points, function(point)
        return lists.merge({ type = "s" }, point)
    end)
    return csv(lists.words("routine type m n k nrhs batch upper row_major vectors"), typed)
end

return tables
