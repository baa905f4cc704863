-- The shapes at which geqrf and orgqr are tuned.

local tiles = import("tiles.lua")

local ANY = math.maxinteger

--- A class starts above the power of two below its width, so that `blocked` can compete for it with such panels.
---@param width integer
---@return integer
local function narrowest(width)
    return width <= 8 and 1 or (1 << formula.doublings(1, width) - 1) + 1
end

---@param has_k boolean the family also counts reflectors, and is timed with one for each column
---@return fun(device: {backend: string, units: integer}): table[]
return function(has_k)
    return function(device)
        local list, on_host = {}, device.backend == "host"
        local function add(m, n, batch, covers, more)
            local shape = { m = m, n = n, k = has_k and n or nil, batch = batch }
            list[#list + 1] = lists.merge({ shape = shape, covers = covers, quick = false }, more or {})
        end
        ---@param batch integer for a large device
        ---@return integer
        local function scaled(batch)
            return on_host and 32 or batch * math.min(device.units, 100) // 100
        end

        for _, class in ipairs(on_host and { { height = 8, width = 8, quick = true } } or tiles.CLASSES) do
            local covers = { m = { 1, class.height }, n = { narrowest(class.width), class.width } }
            local more = { fixed = { height = class.height, width = class.width }, quick = class.quick }
            add(class.timed or class.height, class.timed or class.width, scaled(class.batch), covers, more)
        end
        if on_host then
            add(48, 40, 1, { n = { 33, ANY } })
            return list
        end
        local few = math.max(1, device.units // 8)
        add(4096, 32, 1, { n = { 1, 32 } })
        add(512, 128, scaled(500), { m = { 1, 1024 }, n = { 33, 128 } })
        add(4096, 128, 1, { n = { 33, 128 } })
        add(256, 256, scaled(500), { m = { 1, 384 }, n = { 129, ANY } }, { quick = true })
        add(512, 512, scaled(200), { m = { 1, 1024 }, n = { 129, ANY } })
        add(1024, 1024, 1, { m = { 1, 1024 }, n = { 129, ANY }, batch = { 1, few } })
        add(2048, 2048, 1, { n = { 129, ANY } }, { quick = true })
        return list
    end
end
