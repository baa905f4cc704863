-- Where a copy of templates/ from before each family had its folder keeps today's files.

--- By today's name: the file then, and what a kernel that was split from it must declare to take its branch.
---@type table<string, {file: string, declares?: string}>
local files = {}

for now, before in pairs({
    ["asum/asum.h"] = "blas1/asum.h",
    ["nrm2/nrm2.h"] = "blas1/nrm2.h",
    ["rot/rot.h"] = "blas1/rot.h",
    ["rotm/rotm.h"] = "blas1/rotm.h",
    ["rotg/rotg.h"] = "blas1/rotg.h",
    ["rotmg/rotmg.h"] = "blas1/rotmg.h",
    ["blas1/check.kc"] = "checks/reduction.kc",
    ["solver/check.kc"] = "checks/solver.kc",
    ["potrf/block.kc"] = "solver/potrf_block.kc",
    ["potrf/panel.kc"] = "solver/potrf_panel.kc",
    ["potrf/thread.kc"] = "solver/potrf_thread.kc",
    ["potrf/tile.kc"] = "solver/potrf_tile.kc",
    ["potrf/wave.kc"] = "solver/potrf_wave.kc",
    ["potrs/wave.kc"] = "solver/potrs_wave.kc",
    ["sytrf/pivot_search.h"] = "solver/pivot_search.h",
    ["sytrf/shared.kc"] = "solver/sytrf.kc",
    ["dense2sparse/filling.h"] = "sparse/filling.h",
    ["dense2sparse/marking.h"] = "sparse/marking.h",
    ["dense2sparse/marks.h"] = "sparse/marks.h",
    ["dense2sparse/walk.h"] = "sparse/walk.h",
    ["sparse2dense/check.kc"] = "checks/sparse2dense.kc",
    ["sparse2dense/entries.h"] = "sparse/entries.h",
    ["sparse2dense/window.h"] = "sparse/window.h",
}) do
    files[now] = { file = before }
end

files["sytrf/panel.kc"] = { file = "solver/sytrf.kc", declares = "const i64 step = 2 * turn;" }

for _, stage in ipairs({ "mark", "scan", "rows", "entries", "slots", "blocks" }) do
    local declares = ("const i64 stage = STAGE_%s%s;"):format(
        stage:upper(),
        stage == "blocks" and "" or ", column_shift = 0"
    )
    files["dense2sparse/" .. stage .. ".kc"] = { file = "sparse/dense2sparse.kc", declares = declares }
end
for _, stage in ipairs({ "tiles", "scatter" }) do
    local declares = ("const i64 stage = STAGE_%s;"):format(stage:upper())
    files["sparse2dense/" .. stage .. ".kc"] = { file = "sparse/sparse2dense.kc", declares = declares }
end

return {
    files = files,

    -- Those that have not moved. Any other of today's is new, and comes from hone.
    in_place = lists.words([[
        blas1/dot.kc blas1/extreme.kc blas1/givens.kc blas1/reduce.kc blas1/rotate.kc
        blas1/sums.h blas1/tree.h blas1/vector.h checks/oddity.h checks/peak.kc
        checks/protocol.h checks/scan.kc checks/verdict.kc prelude/amd.h prelude/host.h
        prelude/nvidia.h prelude/scalar.h prelude/vendor.h solver/arithmetic.h solver/solve_block.kc
        sparse/protocol.h sparse/values.kc
    ]]),

    -- Those in which a fault has been found, by the hash of their tidied text.
    mended_since = {
        ["blas1/extreme.kc"] = "806ff914b85c29f1",
        ["checks/protocol.h"] = "fcd701a9bde34f39",
        ["checks/reduction.kc"] = "05c5a7b753916868",
        ["checks/scan.kc"] = "5ce4d9d6f8f51ed1",
        ["checks/solver.kc"] = "256bffa48d3d0ee2",
        ["checks/sparse2dense.kc"] = "d2465d907f5dedcf",
        ["checks/verdict.kc"] = "22e39cc2fabde76d",
        ["prelude/amd.h"] = "63ef21dd05d3429c",
        ["prelude/host.h"] = "5b39f40a78b2fc8c",
        ["solver/potrf_panel.kc"] = "ee66cf4d39f00657",
        ["sparse/sparse2dense.kc"] = "b6b6464498c47861",
    },

    -- A copy from a still earlier release lacks these, and must go on working.
    optional = { "^checks/", "^prelude/vendor%.h$", "^prelude/observed%.h$", "^solver/potrf_panel%.kc$" },
}
