-- The cache's entries. Each has its checksum in a file beside it, and one that does not match counts as missing.

local files = require("tuning_db.support.files")
local native = require("native")

local cache = {}

--- The name is a part of it, so that one entry cannot stand in for another.
---@param path string
---@param bytes string
---@return string
local function checksum(path, bytes)
    return ("%016x\n"):format(native.hash(path:match("[^/]*$") .. bytes))
end

---@param path string
---@return string? bytes
function cache.read(path)
    local has_sum, sum = pcall(files.read, path .. ".sum")
    local is_there, bytes = pcall(files.read, path)
    return has_sum and is_there and sum == checksum(path, bytes) and bytes or nil
end

---@param path string
---@param bytes string
function cache.write(path, bytes)
    files.write(path, bytes)
    files.write(path .. ".sum", checksum(path, bytes))
end

return cache
