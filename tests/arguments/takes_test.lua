-- What `takes` and `constants` make of a family file, and the mistakes that they can have.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local plans = require("generator.variants.plans")
local smooth = assert(loadfile(t.source .. "/tests/arguments/support.lua"))(t)
local space = require("generator.space")
local targets = require("generator.targets")

local function plan_of(directory, ...)
    local family = t.read_family(smooth.copy(directory, ...)[2])
    return plans.of(space.baseline(space.variants(family, "s", targets.find("gfx90a"))))
end

t.test("a struct's members lie where C puts them", function(directory)
    local fields = plan_of(directory).actions[2].fields
    t.equal(lists.pluck(fields, "offset"), { 0, 0, 8, 16, 24, 32, 0, 0, 0, 0 })
    t.equal(lists.pluck(fields, "bytes"), { 4, 2, 8, 1, 8, 1, 4, 8, 8, 8 })
    t.equal({ fields[2].parameter_bytes, fields[2].parameter_alignment }, { 40, 8 })
end)

t.test("a change to a literal, a type or a variable makes another plan", function(directory)
    local edits = { { "0.25", "0.25" }, { "0.25", "0.5" }, { '"short"', '"uint16"' }, { "d_weights", "d_others" } }
    local keys = lists.map(edits, function(edit)
        return plans.key(plan_of(directory, { "smooth.lua", edit[1], edit[2] }))
    end)
    t.equal(#lists.unique(keys), #edits)
end)

t.test("each launch of a plan may have its own `takes`, with the plan's arrays and numbers", function(directory)
    local plan = [[plan = function(plan, _, size)
        local sums = plan.workspace({ rows = size.n })
        plan.launch({ grid = 1, takes = { size.n // 2, { sums, plan.arguments.alpha }, "half" }, with = { half = 3 } })
    end, penalty = function(p, size)]]
    local launch = plan_of(directory, { "smooth.lua", "grid = function(p, size)", plan }).actions[3]
    t.equal(lists.pluck(launch.parameters, "form"), { "number", "struct", "number" })
    t.equal(lists.pluck(launch.parameters, "bytes"), { 4, 16, 8 })
end)

-- The message must name the line that has `marker`.
local function refuses(name, old, new, cause, marker)
    t.test(name .. " is refused", function(directory)
        local output = select(2, pcall(plan_of, directory, { "smooth.lua", old, new })).message
        local before = assert(files.read(directory .. "/smooth.lua"):match("^(.-)" .. (marker or "takes =")))
        t.contains(output, ("smooth.lua:%d:"):format(select(2, before:gsub("\n", "")) + 1))
        t.contains(output, cause)
        assert(not output:find("generator/"), output)
    end)
end

refuses("a misspelt argument", '"NULL"', '"alpah"', "'alpah', which is no argument; did you mean alpha?")
refuses("a misspelt type", '"unsigned"', '"unsinged"', "did you mean unsigned?")
refuses("a misspelt field", 'value = "n", type', 'value = "n", typ', "unknown field `typ`; did you mean type?")
refuses("a gap in the list", '"NULL"', "nil", "stray or missing entry")
refuses("an empty struct", '"NULL"', "{}", "needs a list of members")
refuses("an odd alignment", "more, true }", "more, true, align = 3 }", "`align` is 3")
refuses("a literal beyond its type", "value = 1,", "value = 300,", "is 300, which does not fit the type char")
refuses("a size as a float", '"unsigned"', '"float"', "n is a whole number, which `takes` cannot turn into")
refuses("a pointer with a type", '"NULL"', '{ value = "x", type = "int" }', "x is a pointer")
refuses("too long a struct", '"NULL"', '{ table.unpack(lists.words(("x "):rep(200))) }', "the most is 1024")
refuses("a misspelt size in a formula", "length(size) - 1", "size.tap", "did you mean taps?", "size.tap\n")
refuses("a constant from an output", '= "weights" },', '= "y" },', 'is no array with the direction "in"', "constants =")
refuses("a constant in a namespace", "d_weights", '["a::b"]', "outside any namespace", "constants =")
