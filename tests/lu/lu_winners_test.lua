-- A fixture: a pack for the host in which the fast algorithms have won in the types s and z.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

local TINY, SMALL, MIDDLE, LARGE = { 1, 3 }, { 1, 16 }, { 1, 24 }, { 25, 1000 }
local THREAD, WAVE, TILE = "thread_size3_threads64", "wave_size16_lanes8_threads64", "tile_size24_rows8_columns4_panel2"

local WINNERS = {
    { { m = TINY, n = TINY }, "getrf_@_" .. THREAD },
    { { m = SMALL, n = SMALL }, "getrf_@_" .. WAVE },
    { { m = MIDDLE, n = MIDDLE }, "getrf_@_" .. TILE },
    { { m = LARGE, n = LARGE }, "getrf_@_halves_threads128" },
    { { n = SMALL }, "getrs_@_wave_size16_lanes8_threads64" },
    { { n = TINY }, "gesv_@_" .. THREAD },
    { { n = MIDDLE }, "gesv_@_" .. TILE },
    { { n = SMALL }, "getri_@_rows_size16_threads64" },
    { { n = SMALL }, "inverse_@_" .. WAVE },
}

t.test("the fast algorithms pass the gate, and are shipped", function(directory)
    local contests, names, out = {}, {}, os.getenv("HONE_LU_WINNERS")
    for _, type_name in ipairs({ "s", "z" }) do
        for _, winner in ipairs(WINNERS) do
            names[#names + 1] = winner[2]:gsub("@", type_name)
            contests[#contests + 1] = { winner[1], names[#names], stale = true }
        end
    end
    native.remove_tree(out)
    local records = shipping.record(directory, "host", contests)
    t.hone(0, "ship getrf getrs gesv getri inverse --pack-only --targets host", records, { "--out", out })
    local pack = files.read(out .. "/hone-host.pack")
    t.equal(
        lists.filter(names, function(name)
            return not pack:find(name, 1, true)
        end),
        {}
    )
end)
