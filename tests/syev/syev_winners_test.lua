-- A fixture: a pack for the host in which the fast algorithms have won in the types s and z.
local t = ...

local files = require("tuning_db.support.files")
local native = require("native")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

local WINNERS = {
    { { 1, 4 }, "thread_size4_threads64" },
    { { 5, 8 }, "shared_size8_lanes4_seats16_depth2" },
    { { 9, 24 }, "shared_size24_lanes16_seats4_depth1" },
    -- In type z, the matrix of `streamed` is too large for the host's shared memory.
    { { 33, 50 }, "streamed_size64_depth8", z = "shared_size50_lanes64_seats1_depth2" },
    { { 65, 96 }, "divided_size96_lanes2_rows8" },
}

t.test("the fast algorithms pass the gate, and are shipped", function(directory)
    local contests, out = {}, os.getenv("HONE_SYEV_WINNERS")
    for _, winner in ipairs(WINNERS) do
        for _, type_name in ipairs({ "s", "z" }) do
            local name = ("syev_%s_%s"):format(type_name, winner[type_name] or winner[2])
            contests[#contests + 1] = { { n = winner[1] }, name, stale = true }
        end
    end
    native.remove_tree(out)
    t.hone(0, "ship syev --pack-only --targets host", shipping.record(directory, "host", contests), { "--out", out })
    local pack = files.read(out .. "/hone-host.pack")
    for _, contest in ipairs(contests) do
        assert(pack:find(contest[2], 1, true), contest[2])
    end
end)
