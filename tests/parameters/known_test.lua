-- Parameters that are known to be good, from a family's file or from another tuner's results.
local t = ...

local architecture_of = require("generator.targets.models")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local space = require("generator.space")
local support = assert(loadfile(t.source .. "/tests/parameters/support.lua"))(t)

-- With a flaw of 1 the kernel is wrong.
local function write(directory, known)
    return support.write(directory, {
        parameters = '{ name = "tile", values = { 1, 2, 3, 4 } }, { name = "flaw", values = { false, true } }',
        algorithm = 'allows = function(p, _, target) return p.tile < 4 or target.backend == "host" end,',
        step = "y[i] *= 2 + ${flaw};",
        family = known and ("known = { %s }"):format(known),
    })
end

local function picked(directory, family, words)
    return native.decode(support.hone(directory, 0, "why k --format json " .. words, family))[1]
end

local function shipped(directory, target)
    local manifest = native.decode(files.read(("%s/packs/hone-%s.manifest.json"):format(directory, target)))
    return lists.find(manifest.targets[1].kernels, "provenance", "carried")
end

-- Each result is {tile, flaw, milliseconds}.
local function import(directory, device, results)
    local cache = {}
    for position, result in ipairs(results) do
        cache["c" .. position] = { tile = result[1], flaw = result[2], time = result[3] }
    end
    local file = { device_name = device, kernel_name = "k", tune_params_keys = { "tile", "flaw" }, cache = cache }
    files.write(directory .. "/cache.json", native.encode(file))
    support.hone(directory, 0, "import cache.json")
end

t.test("what is written down ships as carried, for its targets and sizes", function(directory)
    local family = write(
        directory,
        [[{ targets = "gfx9*", parameters = { tile = 2 } },
        { targets = { "gfx90a" }, parameters = { tile = 3 }, covers = { n = { 1, 100 } } }]]
    )
    local answer = picked(directory, family, "-n 101 --device gfx90a")
    t.equal({ answer.name, answer.provenance }, { "k_s_a_tile2_flaw0", "carried" })
    t.contains(answer.reason, "its family's file says that its parameters are good on this architecture")
    t.equal(picked(directory, family, "-n 100 --device gfx90a").name, "k_s_a_tile3_flaw0")
    t.equal(picked(directory, family, "-n 100 --device gfx1152").provenance, "baseline")
    support.hone(directory, 0, "ship --pack-only --targets gfx942 --out packs", family)
    local kernel = shipped(directory, "gfx942")
    t.equal({ kernel.name, kernel.gate.status, kernel.known[1].entry }, { "k_s_a_tile2_flaw0", "passed", 1 })
    t.equal(picked(directory, family, "-n 5 --device gfx942 --library packs/hone-gfx942.pack").name, kernel.name)
end)

t.test("what fails the gate, or is no variant on its target, is left out", function(directory)
    local family = write(
        directory,
        '{ targets = "gfx90a", parameters = { flaw = true } }, { targets = "gfx90a", parameters = { tile = 4 } }'
    )
    local output = support.hone(directory, 0, "ship --pack-only --targets gfx90a --out packs", family)
    t.contains(output, "left out: k_s_a_tile1_flaw1 for gfx90a is rejected")
    t.contains(output, "tile=4 is known to be good on gfx90a, but is no variant there")
    t.equal(shipped(directory, "gfx90a"), nil)
end)

t.test("the fastest imported result that is a variant and passes the gate ships", function(directory)
    local family = write(directory)
    local results = { { 9, 0, 1 }, { 4, 0, 2 }, { 2, 1, 3 }, { 3, 1, 3.5 }, { 3, 0, 4 }, { 2, 0, 5 } }
    import(directory, "AMD Instinct MI250X", results)
    local answer = picked(directory, family, "-n 64 --device gfx90a")
    t.equal({ answer.name, answer.timed_on, answer.time_us }, { "k_s_a_tile2_flaw1", "AMD Instinct MI250X", 3000.0 })
    t.contains(answer.reason, "in another tuner's results")
    support.hone(directory, 0, "ship --pack-only --targets gfx90a --out packs", family)
    local kernel = shipped(directory, "gfx90a")
    t.equal({ kernel.name, kernel.known[1].time_us }, { "k_s_a_tile3_flaw0", 4000.0 })
end)

t.test("imported results that cannot be used are named", function(directory)
    local family = write(directory)
    import(directory, "mine", { { 2, 0, 1 } })
    import(directory, "A100", { { 9, 0, 1 } })
    local output = support.hone(directory, 0, "why k -n 1 --device sm_80", family)
    t.contains(output, "k on mine name no target; to ship them, import them with --device")
    t.contains(output, "k on A100 are not used: none has the parameters of a variant of k")
end)

t.test("a quick run tries what is known, and its own winner then comes first", function(directory)
    local family = write(directory, '{ targets = "host", parameters = { tile = 4, flaw = false } }')
    support.hone(directory, 0, "tune --quick", family)
    local tried = lists.pluck(t.query(directory .. "/hone.db", "SELECT name FROM results"), "name")
    assert(lists.has(tried, "k_s_a_tile4_flaw0") and #tried == 3, table.concat(tried, " "))
    t.equal(picked(directory, family, "-n 64").provenance, "measured")
end)

t.test("a sample has what is known, and any other variant can be had by its name", function(directory)
    local parameters = { '{ name = "T", values = { "a*", "a&" } }' }
    for i = 1, 7 do
        parameters[i + 1] = ('{ name = "p%d", values = { 1, 10, 100, 101 } }'):format(i)
    end
    local parts = { parameters = table.concat(parameters, ",") }
    local sample = support.variants(directory, parts)
    parts.family = 'known = { { targets = "gfx90a", parameters = { T = "a&", p1 = 101, p3 = 10, p7 = 100 } } }'
    local variants = support.variants(directory, parts)
    local known = space.defaults(variants, { n = 1 })[2]
    t.equal({ #variants, known.parameters.p3, lists.find(sample, "name", known.name) }, { 5001, 10 })
    t.equal(space.named(sample, known.name).parameters, known.parameters)
    t.equal(space.named(sample, known.name .. "0"), nil)
    t.equal(#sample, 5001)
end)

t.test("mistakes in what is known are told with their lines", function(directory)
    for entry, cause in pairs({
        ['targets = "gfx90", parameters = {}'] = 'there is no target "gfx90"',
        ['targets = "host", parameters = { tile = 5 }'] = "the known tile is 5, which is not among 1, 2, 3, 4",
        ['targets = "host", parameters = { tiles = 1 }'] = "unknown field `tiles`",
        ['targets = "host", parameters = {}, covers = { n = { 9, 1 } }'] = "expected { lowest, highest } for n",
    }) do
        t.contains(support.failure(t.read_family, write(directory, "{" .. entry .. "}")[2]), "k.lua:11: " .. cause)
    end
end)

t.test("a GPU's name gives its architecture", function()
    local names = { "NVIDIA A100-PCIE-40GB", "NVIDIA_A10", "AMD Radeon (gfx90a:xnack-)", "sm_90", "A1000" }
    t.equal(lists.map(names, architecture_of), { "sm_80", "sm_86", "gfx90a", "sm_90" })
end)
