-- The size classes for which gesvd compiles its algorithms in registers, and the shapes at which it is tuned.

local ANY = math.maxinteger

local classes = {}

---@class SvdClass matrices of up to `height` rows and `width` columns
---@field height integer
---@field width integer
---@field batch integer at which it is timed on a device of 100 units or more
---@field m? integer the rows with which it is timed, if not all
---@field n? integer and the columns
---@field quick? boolean

---@type SvdClass[]
classes.ALL = {
    { height = 3, width = 3, batch = 10000, quick = true },
    { height = 4, width = 4, batch = 10000 },
    { height = 8, width = 8, batch = 10000, quick = true },
    { height = 16, width = 16, batch = 10000, quick = true },
    { height = 24, width = 24, batch = 10000 },
    { height = 32, width = 32, batch = 10000, quick = true },
    { height = 56, width = 56, batch = 500, m = 50, n = 50 },
    { height = 64, width = 64, batch = 500, quick = true },
    { height = 96, width = 96, batch = 500 },
    { height = 128, width = 128, batch = 500, quick = true },
    { height = 64, width = 4, batch = 10000, m = 60, n = 3, quick = true },
    { height = 64, width = 16, batch = 10000 },
    { height = 512, width = 16, batch = 500, quick = true },
    { height = 4, width = 64, batch = 10000, m = 3, n = 60 },
    { height = 16, width = 64, batch = 10000 },
    { height = 16, width = 512, batch = 500 },
}

--- What a variant of qr_first serves. It never serves its own square call, and R with that call's workspace takes no
--- more than twice the input.
---@param p {widest: integer}
---@return Ranges
function classes.tall(p)
    return { m = { 3 * p.widest // 2 + 8, ANY }, n = { 2, p.widest } }
end

---@param name "height"|"width"
---@return Parameter
function classes.parameter(name)
    local values = lists.unique(lists.pluck(classes.ALL, name))
    table.sort(values)
    return { name = name, values = values }
end

---@param p table
---@return SvdClass?
function classes.find(p)
    return lists.filter(classes.ALL, function(class)
        return class.height == p.height and class.width == p.width
    end)[1]
end

---@param p {height: integer, width: integer}
---@return Ranges
function classes.serves(p)
    return { m = { 1, p.height }, n = { 1, p.width } }
end

--- Each is timed with vectors, and its winner also serves the calls without.
---@param device {backend: string, units: integer}
---@return table[]
function classes.shapes(device)
    local list, on_host = {}, device.backend == "host"
    local function add(m, n, batch, covers, more)
        local items = on_host and 8 or math.max(1, batch * math.min(device.units, 100) // 100)
        local shape = { vectors = 1, m = m, n = n, batch = items }
        list[#list + 1] = lists.merge({ shape = shape, covers = covers, quick = false }, more or {})
    end
    for _, class in ipairs(on_host and { assert(classes.find({ height = 8, width = 8 })) } or classes.ALL) do
        -- Up to here `blocked` fits in every type, so the large blocks of `global` need not be timed.
        local threads = class.height * class.width <= 64 * 64 and 64 or nil
        local more = { fixed = { height = class.height, width = class.width, threads = threads }, quick = class.quick }
        add(class.m or class.height, class.n or class.width, class.batch, classes.serves(class), more)
    end
    if not on_host then
        add(1024, 32, 100, classes.tall({ widest = 80 }), { fixed = { widest = 80 } })
        add(512, 96, 100, classes.tall({ widest = 128 }), { fixed = { widest = 128 } })
        add(160, 160, 100, {})
    end
    return list
end

return classes
