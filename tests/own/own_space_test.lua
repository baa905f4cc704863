-- Large spaces, formulas, and the commands that work on a user's family as on a built-in one.
local t = ...

local combinations = require("generator.combinations")
local files = require("tuning_db.support.files")
local formula = require("generator.formula")
local lists = require("generator.lists")
local native = require("native")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

local function parameters(count)
    local list = {}
    for i = 1, count do
        list[i] = { name = "p" .. i, values = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9 } }
    end
    return list
end

t.test("a space of 10^30 is sampled evenly, without repeats, and alike each time", function()
    local function sample()
        return combinations.allowed(parameters(30), function(p)
            return p.p1 ~= p.p2
        end)
    end
    local first, counts = sample(), {}
    t.equal(#lists.unique(lists.map(first, lists.assignments)), combinations.MOST)
    t.equal(sample(), first)
    for _, p in ipairs(first) do
        assert(p.p1 ~= p.p2)
        counts[p.p30] = (counts[p.p30] or 0) + 1
    end
    for value = 0, 9 do
        assert(math.abs(counts[value] - 500) < 90)
    end
end)

t.test("a parameter with very many values does not crowd the others out of the sample", function()
    local list = parameters(2)
    for value = 10, 200000 do
        table.insert(list[1].values, value)
    end
    local sample = combinations.allowed(list, next, { p1 = 77, p2 = 0 })
    t.equal(sample[1], { p1 = 77, p2 = 0 })
    assert(#lists.filter(sample, function(p)
        return p.p2 ~= 0
    end) > 4000)
end)

t.test("where the constraints leave few of 100,000, none is missed", function()
    t.equal(#combinations.allowed(parameters(5), function(p)
        return p.p1 == 1 and p.p2 == 2 and p.p3 == 3
    end), 100)
end)

t.test("a family with a huge space is tuned and shipped, with its baseline", function(directory)
    local more = lists.map(parameters(12), function(parameter)
        return ('{ name = "long_name_%s", values = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9 } },'):format(parameter.name)
    end)
    local family = own.new(directory, { "axpy.lua", "{ 1, 2, 4, 8 } },", "{ 1, 2, 4, 8 } }," .. table.concat(more) })
    t.contains(own.hone(directory, 0, "tune --quick --type s", family), "1.6e+13 combinations")
    own.hone(directory, 0, "ship", family)
    local manifest = files.read(directory .. "/dist/share/hone/manifest.json")
    t.contains(manifest, "axpy_s_plain_256_1_0_0_0_0_0_0_0_0_0_0_0_0")
    t.contains(manifest, t.query(directory .. "/hone.db", "SELECT name FROM winners")[1].name)
end)

t.test("a recorded formula gives what the function gives", function()
    math.randomseed(9)
    local operations = {
        function(a, b)
            return a + b
        end,
        function(a, b)
            return a - b
        end,
        function(a, b)
            return a * b % 1009
        end,
        function(a, b)
            return a // formula.math.max(b, 1)
        end,
        function(a, b)
            return formula.math.ceil(a / formula.math.max(b, 1))
        end,
        function(a, b)
            return formula.math.min(-a, b, 7)
        end,
    }
    for _ = 1, 500 do
        local values = { math.random(1, 99), math.random(1, 99) }
        local known, unknown = values[1], formula.argument(1)
        for _ = 1, 5 do
            local operation, other = operations[math.random(#operations)], math.random(-2, 9)
            known = operation(known, other < 0 and values[2] or other)
            unknown = operation(unknown, other < 0 and formula.argument(2) or other)
        end
        assert(formula.evaluate(formula.of(unknown), values) == known)
    end
end)

t.test("the questions, the report, and records work on it", function(directory)
    t.hone(0, "new my_sum", { "--out", directory })
    local family = "--family my_sum.lua"
    own.hone(directory, 0, "tune --quick", family)
    local best = native.decode(own.hone(directory, 0, "best my_sum --type s -n 5 --format json"))[1]
    t.contains(own.hone(directory, 0, "why --type s -n 5", family), "measured")
    t.contains(own.hone(directory, 0, "bench --type s -n 7", family), "passed")
    t.contains(own.hone(directory, 2, "why", family), "my_sum needs a size: give -n")
    t.contains(own.hone(directory, 0, "best", family), best.name)
    own.hone(directory, 0, "report")
    t.contains(files.read(directory .. "/report.html"), best.name)
    own.hone(directory, 0, "export --out records")
    own.hone(directory, 0, "import records --db copy.db")
    local sql = "SELECT routine, type, shape, name FROM winners ORDER BY 1, 2, 3"
    t.equal(t.query(directory .. "/copy.db", sql), t.query(directory .. "/hone.db", sql))
    t.equal(t.query(directory .. "/copy.db", "SELECT DISTINCT routine FROM variants"), { { routine = "my_sum" } })
    t.contains(own.hone(directory, 0, "ship --records records --db copy.db", family), "Shipped")
end)

t.test("shards share its candidates, and a trace tunes its own shapes", function(directory)
    local family = own.new(directory)
    own.hone(directory, 0, "tune --type s --shard 1/2 --db a.db", family)
    own.hone(directory, 0, "tune --type s --shard 2/2 --db b.db", family)
    t.contains(own.hone(directory, 0, "merge a.db b.db"), "--family")
    t.contains(own.hone(directory, 0, "tune --type s", family), "32 of 32, 0 in")
    files.write(directory .. "/calls", "hone-trace/1 function=hone_saxpy routine=axpy type=s n=777 x.rows=9 calls=5\n")
    own.hone(directory, 0, "tune --quick --workload calls", family)
    t.equal(#t.query(directory .. "/hone.db", [[SELECT name FROM winners WHERE shape = '{"n":777}']]), 1)
end)
