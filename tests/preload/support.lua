-- What the tests of preloading share.
local t = ...

local families = require("tuning_db.families")
local lists = require("generator.lists")
local space = require("generator.space")
local targets = require("generator.targets")

local support = { built = os.getenv("HONE_PRELOAD_TESTS") }

support.application = support.built .. "/application"

function support.baseline(routine, type_name, target)
    local family = lists.find(families, "routine", routine)
    return space.baseline(space.variants(family, type_name, targets.find(target))).name
end

-- The words of a command in a directory, with more variables.
function support.within(directory, variables, words)
    return lists.extend(lists.extend({ "env", "-C", directory, "HONE_DEVICE=host" }, variables), words)
end

function support.hone(code, directory, variables, ...)
    return t.run(code, support.within(directory, variables, t.command(...)))
end

return support
