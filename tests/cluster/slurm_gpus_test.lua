-- hone tune --slurm where one node has a GPU, the HIP double, and neither the other nor the login node has.
local t = ...

local slurm_test = assert(loadfile(t.source .. "/tests/cluster/slurm.lua"))(t)
local support = assert(loadfile(t.source .. "/tests/cluster/support.lua"))(t)

local function give_gpu(cluster, node)
    cluster:set_variables(node, {
        HIP_DOUBLE_ARCHITECTURE = "gfx1152",
        HIP_DOUBLE_WAVE = 32,
        LD_LIBRARY_PATH = os.getenv("HONE_HIP_DOUBLE"),
    })
end

local function tune_words(database, options)
    local words = t.command("tune --quick --no-records --db", { database }, support.ONE_SHAPE, options)
    local no_real_gpu = { "CUDA_VISIBLE_DEVICES=", "ROCR_VISIBLE_DEVICES=", "HONE_DEVICE=" }
    return support.with_variables(no_real_gpu, words)
end

slurm_test("each kind of device gets all candidates, and finals on a node that has it", function(directory, cluster)
    local database = directory .. "/hone.db"
    give_gpu(cluster, "two")
    -- The double runs no kernels, so its baseline is rejected.
    local output = cluster:run(1, tune_words(database, "--slurm 2"))
    t.contains(output, "a baseline was rejected, so nothing can ship for gfx1152-2cu")
    assert(not output:find("did not finish"), output)
    t.equal(t.query(database, "SELECT device, count(*) AS results FROM results GROUP BY 1 ORDER BY 1"), {
        { device = "gfx1152-2cu", results = 5 },
        { device = "host", results = 5 },
    })
    t.equal(t.query(database, "SELECT device FROM winners"), { { device = "host" } })
end)

slurm_test("finals that land on another kind of device are sent to a node of the shards", function(directory, cluster)
    local database = directory .. "/hone.db"
    give_gpu(cluster, "one")
    local words = tune_words(database, "--slurm 1 -- --nodelist=two")
    support.submit_and_leave(cluster:wrap(words))
    local output = cluster:run(0, tune_words(database, "--slurm 1"))
    t.equal(select(2, output:gsub("for the finals on host", "")), 2)
    t.equal(t.query(database, "SELECT DISTINCT device FROM results"), { { device = "host" } })
    t.equal(support.count(database, "SELECT * FROM winners"), 1)
end)
