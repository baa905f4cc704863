-- A fixture: a pack for the host in which gesvd's fast algorithms have won in the type s.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

local WINNERS = {
    { { m = { 1, 3 }, n = { 1, 3 } }, "gesvd_s_thread_height3_width3_threads64" },
    { { m = { 1, 16 }, n = { 1, 16 } }, "gesvd_s_blocked_height16_width16_columns8_lanes8_v_in_registers" },
    { { m = { 200, 5000 }, n = { 2, 128 } }, "gesvd_s_qr_first_widest128_threads256" },
    -- Of all that qr_first may call, this takes the most workspace.
    { {}, "ormqr_s_blocked_panel128_threads256" },
}

t.test("the fast algorithms pass the gate, and are shipped", function(directory)
    local out = os.getenv("HONE_GESVD_WINNERS")
    local contests = lists.map(WINNERS, function(winner)
        return { winner[1], winner[2], stale = true }
    end)
    native.remove_tree(out)
    t.hone(0, "ship gesvd --pack-only --targets host", shipping.record(directory, "host", contests), { "--out", out })
    local pack = files.read(out .. "/hone-host.pack")
    t.equal(
        lists.filter(lists.pluck(contests, 2), function(name)
            return not pack:find(name, 1, true)
        end),
        {}
    )
end)
