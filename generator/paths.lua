-- Paths as text, with no file system behind them.

local paths = {}

--- Without its dots, so that two spellings of a path are one.
---@param path string relative
---@return string
function paths.plain(path)
    local parts = {}
    for part in path:gmatch("[^/]+") do
        if part == ".." and parts[1] and parts[#parts] ~= ".." then
            table.remove(parts)
        elseif part ~= "." then
            table.insert(parts, part)
        end
    end
    return table.concat(parts, "/")
end

--- What a name means to the file that it is written in.
---@param file string
---@param name string
---@return string
function paths.beside(file, name)
    return name:find("^/") and name or (file:match(".*/") or "") .. name
end

return paths
