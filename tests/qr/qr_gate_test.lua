-- Every algorithm of the QR routines passes the gate, and bugs that plain cases would hide do not.
local t = ...

local families = require("tuning_db.families")
local lists = require("generator.lists")
local space = require("generator.space")
local targets = require("generator.targets")

local gating = assert(loadfile(t.source .. "/tests/support/gating.lua"))(t)

-- A column for each lane; teams within a wave; and a group of several waves.
local LANES = "geqrf_s_tile_height8_width8_rows1_columns4"
local TEAMS = "orgqr_z_tile_height24_width24_rows4_columns8"
local WAVES = "geqrf_c_tile_height32_width8_rows16_columns4"
local STAGED = "ormqr_c_tile_height16_width8_rows4_columns4_depth4"
local COMPACT = "ormqr_z_blocked_panel32_threads256"
local BLOCKED_Q, BY_QR = "orgqr_s_blocked_panel8", "gels_c_by_qr_panel16"

gating.passes({
    sm_90 = { LANES, WAVES, TEAMS, STAGED, COMPACT, "geqrf_z_blocked_panel8", BLOCKED_Q },
    gfx90a = { WAVES, "orgqr_d_tile_height16_width16_rows1_columns8", BY_QR },
})

t.test("the square and the tall classes have a tile in both real types", function()
    for _, routine in ipairs({ "geqrf", "orgqr" }) do
        local family = lists.find(families, "routine", routine)
        local without = {}
        for _, type_name in ipairs({ "s", "d" }) do
            local variants = space.variants(family, type_name, targets.find("sm_90"))
            for _, tuning in ipairs(family.shapes({ backend = "cuda", units = 132 })) do
                local algorithms = lists.pluck(lists.pluck(space.candidates(variants, tuning), "algorithm"), "name")
                if tuning.fixed.height and not lists.has(algorithms, "tile") then
                    assert(lists.has(algorithms, "blocked"))
                    without[#without + 1] = ("%s %d x %d"):format(type_name, tuning.shape.m, tuning.shape.n)
                end
            end
        end
        -- It would take every register of a compute unit.
        t.equal(without, { "d 1024 x 32" })
    end
end)

local function rejects(name, variant, fault, reason, detail)
    gating.rejects("the gate rejects " .. name, variant, { fault }, reason, detail)
end

local SHARED, TILE = "qr/reflectors.kc", "geqrf/tile.kc"

rejects("squares that overflow", LANES, { SHARED, ": SCALE_DOWN", ": 1" }, "inaccurate", "mixed")
rejects("squares that underflow", LANES, { SHARED, "? SCALE_UP", "? 1" }, "inaccurate", "mixed")
rejects("an R that is rescaled too", WAVES, { TILE, "p >= diagonal ? scale", "1 ? scale" }, "inaccurate", "residual")
rejects("a beta that cancels", LANES, { SHARED, "(alpha) < 0", "(alpha) > 0" }, "inaccurate", "tau 1 has")
rejects("a reduced column that is reflected", LANES, { SHARED, "== 0$", "== 0 && !alpha$" }, "edge_input", "triangular")
rejects("one buffer for v", WAVES, { TILE, '"j & 1"', '"0"' }, "race", "all_vectors")
rejects("a transpose that conjugates", STAGED, { "ormqr/product.h", "== 2", "!= 0" }, "inaccurate", "trans=1")
rejects("items that share a workspace", COMPACT, { "level3/pointers.kc", "+ item *", "+ 0 *" }, "race", "indirect_c=1")
rejects("an R that stays in Q", BLOCKED_Q, { "orgqr/clear_above.kc", "i < j", "i + 1 < j" }, "inaccurate", "column")
rejects("a norm that is not the least", BY_QR, { "gels/prepare.kc", "real(0)", "real(1)" }, "inaccurate", "forward")
