-- Small operations on lists and tables.

local lists = {}

--- Leaves out the items for which `transform` gives nil or false.
---@generic T, U
---@param list T[]
---@param transform fun(item: T): U?
---@return U[]
function lists.map(list, transform)
    local results = {}
    for _, item in ipairs(list) do
        results[#results + 1] = transform(item) or nil
    end
    return results
end

---@generic T
---@param list T[]
---@param wanted fun(item: T): any
---@return T[]
function lists.filter(list, wanted)
    return lists.map(list, function(item)
        return wanted(item) and item
    end)
end

---@generic T
---@param list T[]
---@param key string
---@param value any
---@return T?
function lists.find(list, key, value)
    for _, item in ipairs(list) do
        if item[key] == value then
            return item
        end
    end
end

---@param list any[]
---@param value any
---@return boolean
function lists.has(list, value)
    for _, item in ipairs(list) do
        if item == value then
            return true
        end
    end
    return false
end

---@param list table[]
---@param key string|integer
---@return any[]
function lists.pluck(list, key)
    return lists.map(list, function(item)
        return item[key]
    end)
end

---@generic T
---@param list T[]
---@return T[]
function lists.unique(list)
    local seen = {}
    return lists.filter(list, function(item)
        local is_first = not seen[item]
        seen[item] = true
        return is_first
    end)
end

---@generic T
---@param list T[]
---@param more T[]
---@return T[] list
function lists.extend(list, more)
    return table.move(more, 1, #more, #list + 1, list)
end

--- Sorts in place, lowest first, keeping the order of equals.
---@generic T
---@param list T[]
---@param measure fun(item: T): number
---@return T[] list
function lists.sort_by(list, measure)
    local values, positions = {}, {}
    for position, item in ipairs(list) do
        values[item], positions[item] = measure(item), position
    end
    table.sort(list, function(a, b)
        return values[a] < values[b] or values[a] == values[b] and positions[a] < positions[b]
    end)
    return list
end

---@generic K
---@param map table<K, any>
---@return K[] sorted
function lists.keys(map)
    local keys = {}
    for key in pairs(map) do
        keys[#keys + 1] = key
    end
    table.sort(keys)
    return keys
end

---@generic V
---@param map table<any, V>
---@return V[] values in the order of their keys
function lists.values(map)
    return lists.map(lists.keys(map), function(key)
        return map[key]
    end)
end

--- A new table with the fields of all; later ones win.
---@param ... table
---@return any
function lists.merge(...)
    local merged = {}
    for _, map in ipairs({ ... }) do
        for key, value in pairs(map) do
            merged[key] = value
        end
    end
    return merged
end

---@param text string
---@return string[] words what lies between its spaces
function lists.words(text)
    local words = {}
    for word in text:gmatch("%S+") do
        words[#words + 1] = word
    end
    return words
end

--- "a=1,b=2", by key.
---@param map table<string, any>
---@return string
function lists.assignments(map)
    return table.concat(
        lists.map(lists.keys(map), function(key)
            return ("%s=%s"):format(key, map[key])
        end),
        ","
    )
end

return lists
