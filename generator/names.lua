-- What to say about a name that is not known.

local lists = require("generator.lists")

local MOST_NEAREST, MOST_LISTED, MOST_COMPARED = 3, 40, 64

local names = {}

--- The edits that turn one into the other; swapping two neighbours is one.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
    local rows = {}
    for i = 0, #a do
        rows[i] = {}
        for j = 0, #b do
            local edits = i + j
            if i > 0 and j > 0 then
                local kept = rows[i - 1][j - 1] + (a:byte(i) == b:byte(j) and 0 or 1)
                local is_swap = i > 1 and j > 1 and a:sub(i - 1, i) == b:sub(j - 1, j):reverse()
                edits =
                    math.min(kept, rows[i - 1][j] + 1, rows[i][j - 1] + 1, is_swap and rows[i - 2][j - 2] + 1 or kept)
            end
            rows[i][j] = edits
        end
    end
    return rows[#a][#b]
end

--- As in "did you mean rows? There are: rows, ...".
---@param name string
---@param known string[]
---@return string
function names.advice(name, known)
    local all, typed, distances = lists.unique(known), name:lower():sub(1, MOST_COMPARED), {}
    for _, other in ipairs(all) do
        distances[other] = distance(typed, other:lower():sub(1, MOST_COMPARED))
    end
    local least = math.min(math.huge, table.unpack(lists.values(distances)))
    local nearest = lists.filter(all, function(other)
        return distances[other] == least and least <= #typed // 2
    end)
    local guess = table.concat(nearest, " or ", 1, math.min(#nearest, MOST_NEAREST))
    local listed = table.concat(all, ", ", 1, math.min(#all, MOST_LISTED)) .. (#all > MOST_LISTED and ", ..." or "")
    return (nearest[1] and ("did you mean %s? There"):format(guess) or "there")
        .. " are: "
        .. (all[1] and listed or "none")
end

return names
