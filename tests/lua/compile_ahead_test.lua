local t = ...

local Builder = require("tuning_db.compile.builder")
local compile_ahead = require("tuning_db.tuner.compile_ahead")
local lists = require("generator.lists")
local native = require("native")
local rot = lists.find(require("tuning_db.families"), "routine", "rot")
local space = require("generator.space")
local targets = require("generator.targets")
local tasks = require("tuning_db.support.tasks")

local VARIANTS, TUNING = space.variants(rot, "s", targets.host), rot.shapes({ backend = "host" })[1]
local PASSES = { { { family = rot, type = "s", variants = VARIANTS, shapes = { TUNING } } } }
local DEFAULTS = space.defaults(space.candidates(VARIANTS, TUNING), TUNING.shape)

t.test("the defaults of later rounds compile while a round waits, and survive its end", function(directory)
    local builder <close> = Builder.new({ cache = directory, jobs = 3 })
    local limit = native.now() + 120
    compile_ahead(builder, PASSES, function()
        tasks.wait(function()
            builder:cancel()
            return builder.compiled == #DEFAULTS or native.now() > limit
        end)
    end)
    t.equal(builder.compiled, #DEFAULTS)
end)

t.test("it ends with the tuning", function(directory)
    local builder <close> = Builder.new({ cache = directory, jobs = 3 })
    compile_ahead(builder, PASSES, function() end)
    t.equal({ builder.compiled, builder.is_working_ahead }, { 0 })
end)
