-- Breaks text into lines.

--- A piece that is wider than a line gets one to itself.
---@param pieces string[] joined by spaces, and never broken
---@param columns integer
---@return string[] lines
return function(pieces, columns)
    local lines = {}
    for _, piece in ipairs(pieces) do
        if lines[1] and #lines[#lines] + 1 + #piece <= columns then
            lines[#lines] = lines[#lines] .. " " .. piece
        else
            table.insert(lines, piece)
        end
    end
    return lines
end
