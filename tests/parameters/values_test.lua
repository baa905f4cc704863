-- Parameters that are not whole numbers from 0, and what else may depend on parameters and targets.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local plans = require("generator.variants.plans")
local space = require("generator.space")
local support = assert(loadfile(t.source .. "/tests/parameters/support.lua"))(t)
local targets = require("generator.targets")
local template = require("generator.template")

local function names_of(variants)
    local names = lists.pluck(variants, "name")
    for _, name in ipairs(names) do
        assert(name:find("^%l[%l%d_]*$") and #name <= 95, name)
    end
    t.equal(#lists.unique(names), #names)
    return names
end

t.test("a name shows each kind of value", function(directory)
    local parameters = [[{ name = "step", values = { -1 } }, { name = "share", values = { 1, -2.5e-7 } },
        { name = "T", values = { "float" } }, { name = "pad", values = { false } }, { name = "w", values = { 2 ^ 3 } }]]
    t.equal(
        names_of(support.variants(directory, { parameters = parameters })),
        { "k_s_a_stepm1_share1p0_t_float_pad0_w8", "k_s_a_stepm1_sharem2p5em07_t_float_pad0_w8" }
    )
end)

t.test("texts that a name cannot hold have names of their own, whatever else is listed", function(directory)
    local all = '{ name = "T", values = { "a*", "a&", "A", "a", "", "é", ("x"):rep(200) } }'
    local names = names_of(support.variants(directory, { parameters = all }))
    t.equal(#names, 7)
    t.equal(names_of(support.variants(directory, { parameters = '{ name = "T", values = { "a&" } }' })), { names[2] })
end)

t.test("a sample of many parameters has distinct names, and the baseline's neighbours", function(directory)
    local parameters = { '{ name = "is_padded_in_shared_memory", values = { true, false } }' }
    for i = 1, 20 do
        parameters[i + 1] = ('{ name = "p%d", values = { 1024, 2048 } }'):format(i)
    end
    local variants = support.variants(directory, { parameters = table.concat(parameters, ",") })
    t.equal(#names_of(variants), 5000)
    t.equal(variants[2].parameters, lists.merge(variants[1].parameters, { is_padded_in_shared_memory = false }))
end)

t.test("a shape may fix a value of any kind", function(directory)
    local variants = support.variants(directory, {
        parameters = '{ name = "T", values = { "a", "b" } }, { name = "pad", values = { true, false } }',
        shapes = '{ shape = { n = 64 }, fixed = { T = "b", pad = false } }',
    })
    local tuning = variants[1].family.shapes({ backend = "host", units = 1 })[1]
    t.equal(names_of(space.candidates(variants, tuning)), { "k_s_a_t_a_pad1", "k_s_a_t_b_pad0" })
end)

t.test("a template writes each kind of value as C", function()
    local values = { step = -1, third = 1 / 3, one = 1.0, pad = false, kind = "unsigned int" }
    t.equal(
        template.render("a.kc", "(${kind})x-${step} ${third} ${one} ${pad} ${not pad}", values),
        "(unsigned int)x- -1 0.3333333333333333 1.0 0 1\n"
    )
end)

t.test("mistakes in values are told with their lines", function(directory)
    for parameter, cause in pairs({
        ['{ name = "a", values = { true, 1 } }'] = "k.lua:6: entry 2 is 1; expected true or false, like the first",
        ['{ name = "a", values = { "x\\ny" } }'] = "k.lua:6: entry 1 is pasted into C",
        ['{ name = "a", values = { 0 / 0 } }'] = "expected a number, or text in quotes, or true or false",
        ['{ name = "threads", values = { 0.5 } }'] = "expected a whole number from 1",
    }) do
        t.contains(support.failure(support.variants, directory, { parameters = parameter }), cause)
    end
    local parts = { parameters = '{ name = "a", values = { "x", "y" } }', family = "baseline = { a = false }" }
    t.contains(support.failure(support.variants, directory, parts), 'a is false, which is not among "x", "y"')
end)

t.test("every kind of value is tuned, stored, reported, moved and shipped", function(directory)
    local family = support.write(directory, {
        parameters = [[{ name = "T", values = { "volatile real /* <b>'\"; */" } }, { name = "step", values = { -1 } },
            { name = "share", values = { 0.5 } }, { name = "tiny", values = { 1.2345678e-20 } },
            { name = "negates", values = { true, false } }]],
        family = "baseline = { negates = false }",
        step = "${T} old = y[i]; y[i] = (${negates} ? -old : old) * (${share} * 2-${step} + ${tiny});",
    })
    support.hone(directory, 0, "tune", family)
    local query = "SELECT name, parameters FROM results WHERE status = 'passed'"
    local passed = t.query(directory .. "/hone.db", query)
    t.equal(#passed, 1)
    local expected = { algorithm = "a", T = "volatile real /* <b>'\"; */", step = -1, share = 0.5, negates = false }
    expected.tiny = 1.2345678e-20
    t.equal(native.decode(passed[1].parameters), expected)
    t.contains(support.hone(directory, 0, "best k"), passed[1].name)
    t.contains(support.hone(directory, 0, "why k -n 4096", family), passed[1].name)
    support.hone(directory, 0, "report k --out report.html")
    assert(not files.read(directory .. "/report.html"):find("<b>'", 1, true))
    for _, exported in ipairs({ "k.t4.json", "k.jsonl --all" }) do
        support.hone(directory, 0, "export k --out " .. exported)
        local copy = exported:match("%S+") .. ".db"
        support.hone(directory, 0, "import", exported:match("%S+"), "--db", copy)
        t.equal(t.query(directory .. "/" .. copy, query), passed)
    end
    support.hone(directory, 0, "ship --pack-only --targets host --out packs", family)
    t.contains(files.read(directory .. "/packs/hone-host.manifest.json"), '"tiny": 1.2345678e-20')
end)

local function flags_of(directory, flags, target)
    local parts = { source = "", parameters = '{ name = "most", values = { 64 } }', algorithm = "flags = " .. flags }
    local variant = support.variants(directory, parts)[1]
    return table.concat(variant.algorithm.vendor.flags(variant.parameters, target), " ")
end

local AMD, NVIDIA = assert(targets.find("gfx90a")), assert(targets.find("sm_90"))

t.test("one list of flags serves each compiler", function(directory)
    local list = '{ "-O2", "--use_fast_math", "-maxrregcount=32", "-ffp-contract=off", "-munsafe-fp-atomics" }'
    t.equal(flags_of(directory, list, NVIDIA), "-O2 --use_fast_math -maxrregcount=32 --fmad=false")
    t.equal(flags_of(directory, list, AMD), "-O2 -ffast-math -ffp-contract=off -munsafe-fp-atomics")
    t.equal(flags_of(directory, list, targets.host), "")
    t.equal(flags_of(directory, list, targets.twin_of(NVIDIA)), "")
end)

t.test("flags may go by vendor, parameter and target", function(directory)
    local by_vendor = '{ cuda = { "-O1", "-std=c++20" } }'
    t.equal(flags_of(directory, by_vendor, NVIDIA), "-O1 -std=c++20")
    t.equal(flags_of(directory, by_vendor, AMD), "")
    t.equal(flags_of(directory, by_vendor, targets.twin_of(NVIDIA)), "-std=c++20")
    local computed = 'function(p, target) return { "-maxrregcount=" .. p.most + target.wave } end'
    t.equal(flags_of(directory, computed, NVIDIA), "-maxrregcount=96")
end)

t.test("flags of every form are held to the list", function(directory)
    for flags, cause in pairs({
        ['{ hip = { "-fplugin=x" } }'] = "-fplugin=x is not among the flags",
        ['function() return { "-ccbin=sh" } end'] = "-ccbin=sh is not among the flags",
        ['{ amd = { "-O2" } }'] = "one for each vendor",
        ['{ "-O2", cuda = { "-O2" } }'] = "one for each vendor",
        ["function() end"] = "expected a list of flags",
    }) do
        local message = support.failure(flags_of, directory, flags, NVIDIA)
        t.contains(message, cause)
        t.contains(message, "k.lua:9: ")
    end
end)

t.test("a block may follow the target, and a twin has its original's", function(directory)
    local parts =
        { source = "", block = 'function(p, target) return target.wave, target.backend == "hip" and 2 or 1 end' }
    local variant = support.variants(directory, parts)[1]
    t.equal(plans.of(variant).kernels[1].block, { 64, 2, 1 })
    t.equal(space.retarget(variant, targets.twin_of(AMD)).threads, 128)
    t.edit(
        directory .. "/k.lua",
        "grid = function(p, size) return",
        "plan = function(plan, p, size) plan.launch({ grid ="
    )
    t.edit(directory .. "/k.lua", "/ 32) end", "/ 32) }) end")
    local planned = space.baseline_of(t.read_family(directory .. "/k.lua"), "s", NVIDIA)
    t.equal(plans.of(planned).kernels[1].block, { 32, 1, 1 })
end)
