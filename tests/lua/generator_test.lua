local t = ...
local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local ninja = require("generator.ninja")
local space = require("generator.space")
local targets = require("generator.targets")
local template = require("generator.template")

local potrf = lists.find(families, "routine", "potrf")
local SOLVERS = { "potrf", "potrs", "sytrf", "sytrs" }

t.test("a template substitutes, loops, and marks its lines", function()
    local expand = template.compile("a.kc", "int n = ${n % 4};\n% for i = 1, 2 do\nf(${({ 'a', 'b' })[i]});\n% end\n")
    t.equal(expand({ n = 7 }), '#line 1 "a.kc"\nint n = 3;\n#line 3 "a.kc"\nf(a);\n#line 3 "a.kc"\nf(b);\n')
end)

t.test("a mistake in a template names its file and line", function()
    t.contains(select(2, pcall(template.compile, "a.kc", "x\n% if then\n")), "a.kc:2:")
    t.contains(select(2, pcall(template.compile("a.kc", "x\n\n${missing}\n"), {})), "a.kc:3: substitution 1 gives nil")
end)

t.test("a template cannot reach files or commands", function()
    t.equal(template.compile("a.kc", "${io or os or require or load or 'none'}")({}), '#line 1 "a.kc"\nnone\n')
end)

t.test("constraints follow the target's wave size and shared memory", function()
    local function has(target, type_name, name)
        return lists.find(space.variants(potrf, type_name, targets.find(target)), "name", name) ~= nil
    end
    local wide_wave, large_array = "potrf_s_wave_size64_threads64", "potrf_z_shared_size96_threads128"
    t.equal({ has("gfx90a", "s", wide_wave), has("gfx1152", "s", wide_wave) }, { true, false })
    t.equal({ has("gfx950", "z", large_array), has("gfx90a", "z", large_array) }, { true, false })
end)

t.test("on every target each size up to 96 has one full-batch shape, with a baseline and a tile variant", function()
    for _, target in ipairs(targets.listed) do
        for _, type_name in ipairs(potrf.types) do
            local variants, sizes = space.variants(potrf, type_name, target), 0
            for _, tuning in ipairs(potrf.shapes({ backend = target.backend, units = 60 })) do
                if tuning.covers.n[1] <= 96 then
                    local defaults = space.defaults(space.candidates(variants, tuning), tuning.shape)
                    assert(defaults[1].is_baseline)
                    assert(lists.find(lists.pluck(defaults, "parameters"), "algorithm", "tile"))
                    sizes = sizes + (tuning.quick and tuning.covers.n[2] - tuning.covers.n[1] + 1 or 0)
                end
            end
            t.equal(sizes, 2 * 96)
        end
    end
end)

t.test("on every target each shape of a solver has the baseline and a rival", function()
    for _, target in ipairs(targets.listed) do
        for _, routine in ipairs(SOLVERS) do
            local family = lists.find(families, "routine", routine)
            for _, type_name in ipairs(family.types) do
                local variants = space.variants(family, type_name, target)
                for _, tuning in ipairs(family.shapes({ backend = target.backend, units = 60 })) do
                    local defaults = space.defaults(space.candidates(variants, tuning), tuning.shape)
                    assert(defaults[1].is_baseline and defaults[2], lists.assignments(tuning.shape))
                end
            end
        end
    end
end)

t.test("on any device the shapes of a solver cover each seeded call, and the quick ones each factorisation", function()
    math.randomseed(13)
    for _, device in ipairs({ { "host", 1 }, { "hip", 2 }, { "hip", 60 }, { "cuda", 132 } }) do
        for _, routine in ipairs(SOLVERS) do
            local shapes = lists.find(families, "routine", routine).shapes({ backend = device[1], units = device[2] })
            for _ = 1, 300 do
                local call = { upper = math.random(0, 1) }
                for _, name in ipairs({ "n", "nrhs", "batch" }) do
                    call[name] = math.random(1 << math.random(14))
                end
                local covering = lists.filter(shapes, function(tuning)
                    return space.covers(tuning.covers, call) and (tuning.quick or routine:find("trs"))
                end)
                assert(#covering > 0, routine .. " " .. lists.assignments(call))
            end
        end
    end
end)

t.test("build.ninja carries seeded awkward names through Ninja and the shell", function(directory)
    math.randomseed(7)
    local steps, characters = {}, [[ $:'"\;&*#()`~a]]
    for i = 1, 20 do
        local name = ("x%d"):format(i)
            .. ("."):rep(6):gsub(".", function()
                local at = math.random(#characters)
                return characters:sub(at, at)
            end)
            .. "x"
        files.write(directory .. "/" .. name .. ".in", "")
        steps[i] = { command = { "sh", "-c", 'printf %s "$0" > "$3"', name }, source = name .. ".in", object = name }
    end
    files.write(directory .. "/build.ninja", ninja.write(steps))
    t.run(0, { "ninja", "-C", directory })
    for _, step in ipairs(steps) do
        t.equal(files.read(directory .. "/" .. step.object), step.object)
    end
end)

t.test("on any device the quick shapes of level 1 cover each seeded call once, and the others refine them", function()
    math.randomseed(11)
    for _, device in ipairs({ { "host", 1 }, { "hip", 2 }, { "hip", 60 }, { "cuda", 132 }, { "hip", 304 } }) do
        local shapes = lists.find(families, "routine", "dot").shapes({ backend = device[1], units = device[2] })
        for _, tuning in ipairs(shapes) do
            assert(space.covers(tuning.covers, tuning.shape), lists.assignments(tuning.shape))
        end
        for _ = 1, 500 do
            local call = { n = math.random(1 << math.random(34)), batch = math.random(1 << math.random(14)) }
            local covering = lists.filter(shapes, function(tuning)
                return space.covers(tuning.covers, call)
            end)
            t.equal({ #lists.pluck(covering, "quick"), #covering <= 2 }, { 1, true })
        end
    end
end)
