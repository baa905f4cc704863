-- Puts the mutations of all templates into a seeded order, each with the variants that have its line. The order comes
-- from hashes, so an edit to one template leaves the others' mutants as they were.

local here = debug.getinfo(1, "S").source:match("^@(.*/)")
local Builder = require("tuning_db.compile.builder")
local choices = require("tuning_db.cli.common.choices")
local lists = require("generator.lists")
local mutations_of = dofile(here .. "mutations.lua")
local native = require("native")
local targets = require("generator.targets")

local TARGETS = { "gfx90a", "gfx1152" }

-- The kinds take turns in this order, for as long as each has mutations left.
local TURNS = lists.words("operator constant swap operator narrowing constant guard barrier")

local function note_lines(users, variant, text)
    local file, number = "", 0
    for line in text:gmatch("([^\n]*)\n") do
        local marked_number, marked_file = line:match('^#line (%d+) "(.*)"')
        file, number = marked_file or file, marked_number and math.tointeger(marked_number) - 1 or number + 1
        if not marked_file and (file == "prelude/scalar.h" or not file:find("^prelude/")) then
            users[file] = users[file] or {}
            local list = users[file][number] or {}
            list[#list + (list[#list] == variant and 0 or 1)] = variant
            users[file][number] = list
        end
    end
end

-- By file and line, the defaults whose text has it.
local function users_of_lines()
    local users = {}
    for _, name in ipairs(TARGETS) do
        local target = targets.find(name)
        local builder = Builder.describing({}, target)
        for _, variant in ipairs(choices.variants(builder, { routines = {} }, target, { "defaults" })) do
            note_lines(users, variant, builder:text({ variant }))
        end
    end
    users[""] = nil
    return users
end

return function(seed)
    local users, by_kind, order = users_of_lines(), {}, {}
    for _, file in ipairs(lists.keys(users)) do
        for _, mutation in ipairs(mutations_of(file, native.embedded("templates/" .. file))) do
            mutation.key = table.concat({ seed, file, mutation.was, mutation.now }, "\n")
            mutation.variants = users[file][mutation.number]
            by_kind[mutation.kind] = lists.extend(by_kind[mutation.kind] or {}, { mutation.variants and mutation })
        end
    end
    for _, list in pairs(by_kind) do
        lists.sort_by(list, function(mutation)
            return native.hash(mutation.key)
        end)
    end
    repeat
        local before = #order
        for _, kind in ipairs(TURNS) do
            order[#order + 1] = table.remove(by_kind[kind])
        end
    until #order == before
    return order
end
