-- What the search is told of other devices' results.
local t = ...

local History = require("tuning_db.tuner.history")
local Intake = require("tuning_db.queries.exchange.intake")
local ShapeSearch = require("tuning_db.tuner.shape_search")
local Store = require("tuning_db.store.database")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local support = assert(loadfile(t.source .. "/tests/parameters/support.lua"))(t)

local PARAMETERS = [[
    { name = "size", values = { 32, 64, 128 } }, { name = "tile", values = { 1, 2, 3, 4, 5, 6, 7, 8 } },
    { name = "pad", values = { false, true } }, { name = "only", values = { 7 } }]]

-- Seventeen candidates: the sixteen of size 64, and the baseline.
local function search_in(directory)
    local tuning = { shape = { n = 64 }, covers = {}, fixed = { size = 64 } }
    return ShapeSearch.new(1, support.variants(directory, { parameters = PARAMETERS }), tuning, {})
end

-- Stores a device's results on one problem. `outcome` gives each configuration's time or status, or nothing.
local function add(store, name, problem, outcome)
    local backend = problem.type == "" and "imported" or name == "host" and "host" or "hip"
    local device =
        { name = name, architecture = name:match("^%w+"), backend = backend, units = 1, wave = 1, shared_bytes = 1 }
    local intake = Intake.new(store)
    store:transaction(function()
        for i = 0, 15 do
            local parameters = { algorithm = "a", size = problem.size or 64, tile = i // 2 + 1, pad = i % 2 == 1 }
            if problem.type == "" then
                parameters.algorithm, parameters.pad, parameters.unknown = nil, i % 2, 1
            end
            local found, id = outcome(parameters), native.encode({ name, problem, parameters })
            local result = { routine = "k", type = "s", variant = id, name = id, parameters = parameters }
            result.status, result.time_us = math.type(found) and "passed" or found, found
            if found then
                intake:result(device, lists.merge(result, { shape = { n = problem.n or 64 } }, problem))
            end
        end
    end)
end

local function always(time_us)
    return function()
        return time_us
    end
end

-- Each device's time of one candidate.
local function told(store, search, name)
    local candidate = assert(lists.find(search.candidates, "name", name or "k_s_a_size64_tile3_pad1_only7"))
    local position
    for at, variant in ipairs(search.candidates) do
        position = variant == candidate and at or position
    end
    return lists.map(History.new(store, "gfx90a-1cu", "gfx90a"):of(search), function(times)
        return times[position] or "unmeasured"
    end)
end

t.test("history leaves out this device, the host, other routines and types, and too few results", function(directory)
    local store <close> = Store.open(directory .. "/hone.db", "write")
    add(store, "gfx90a-1cu", {}, always(1))
    add(store, "host", {}, always(2))
    add(store, "gfx942-1cu", { routine = "other" }, always(3))
    add(store, "gfx942-1cu", { type = "d" }, always(4))
    add(store, "gfx942-1cu", {}, function(parameters)
        return parameters.tile <= 5 and 5 or nil
    end)
    add(store, "gfx908-1cu", {}, always(6))
    t.equal(told(store, search_in(directory)), { 6.0 })
end)

t.test("each device speaks by its nearest shape, whatever that fixes, and the nearest come first", function(directory)
    local store <close> = Store.open(directory .. "/hone.db", "write")
    add(store, "gfx908-1cu", { n = 1000, size = 128 }, always(1))
    add(store, "gfx908-1cu", { n = 128, size = 128 }, always(2))
    add(store, "gfx908-1cu", { n = 8, size = 32 }, always(3))
    add(store, "gfx900-1cu", {}, always(4))
    add(store, "gfx90a-2cu", {}, always(5))
    local search = search_in(directory)
    t.equal(told(store, search), { 5.0, 4.0, 2.0 })
    t.equal(told(store, search, search.baseline.name), { "unmeasured", "unmeasured", "unmeasured" })
    for units = 3, 12 do
        add(store, ("gfx90a-%dcu"):format(units), {}, always(5))
    end
    t.equal(told(store, search), { 5.0, 5.0, 5.0, 5.0, 5.0, 5.0, 5.0, 5.0 })
end)

t.test("a rejection is history, and a setback is none", function(directory)
    local store <close> = Store.open(directory .. "/hone.db", "write")
    for units, status in ipairs({ "spills", "skipped", "interrupted" }) do
        add(store, ("gfx908-%dcu"):format(units), {}, function(parameters)
            return parameters.tile == 3 and status or 1
        end)
    end
    t.equal(told(store, search_in(directory)), { math.huge, "unmeasured", "unmeasured" })
end)

t.test("another tuner speaks by its largest problem that has the candidates", function(directory)
    local store <close> = Store.open(directory .. "/hone.db", "write")
    add(store, "A100", { type = "", n = 10 }, always(1))
    add(store, "A100", { type = "", n = 100 }, function(parameters)
        return 10 * parameters.tile + parameters.pad
    end)
    add(store, "A100", { type = "", n = 1000, size = 128 }, always(3))
    t.equal(told(store, search_in(directory)), { 31.0 })
end)

-- With three jobs all twelve are proposed before any is timed, so they do not depend on the host's times.
t.test("hone tune starts from what was fast elsewhere, beyond the winner", function(directory)
    local values, cache = {}, {}
    for x = 1, 20 do
        values[x] = x
        for y = 1, 20 do
            cache[x .. "," .. y] = { x = x, y = y, time = 1 + math.abs(x - 14) + math.abs(y - 6) }
        end
    end
    local file = { device_name = "A100", kernel_name = "k", tune_params_keys = { "x", "y" }, cache = cache }
    files.write(directory .. "/cache.json", native.encode(file))
    local parameters = '{ name = "x", values = { V } }, { name = "y", values = { V } }'
    local family = support.write(directory, { parameters = parameters:gsub("V", table.concat(values, ", ")) })
    support.hone(directory, 0, "import cache.json")
    support.hone(directory, 0, "tune --evaluations 12 --jobs 3", family)
    local tried = t.query(directory .. "/hone.db", "SELECT parameters FROM results WHERE device = 'host'")
    local good = lists.filter(tried, function(row)
        local chosen = native.decode(row.parameters)
        return cache[chosen.x .. "," .. chosen.y].time <= 5
    end)
    t.equal(#tried, 12)
    assert(#good >= 5, #good .. " were among the fastest tenth; the winner and chance give 2")
end)
