-- Lua writes a pack's records through the structs that the library reads them with.
local t = ...

local PackIndex = require("generator.variants.pack_index")
local elements = require("generator.elements")
local linked_packs = require("tuning_db.compile.linked_packs")
local lists = require("generator.lists")
local native_pack = require("native_pack")

local RULE = { variant = 7, provenance = 2, origin = 1, yields = true, conditions = { 3, 4 } }

local function refusal(record, fields)
    local written, message = pcall(native_pack.write, record, fields)
    assert(not written)
    return message
end

t.test("a record has the bytes of the released format", function()
    assert(native_pack.write("pack_rule", RULE) == ("<I4 I2 B B I4 I4"):pack(7, 2, 1, 1, 3, 4))
    local condition = { argument = 1, low = -5, high = math.maxinteger }
    assert(native_pack.write("pack_condition", condition) == ("<i8 i8 i8"):pack(1, -5, math.maxinteger))
    t.equal(lists.map({ "pack_header", "pack_argument", "pack_variant" }, native_pack.bytes), { 48, 64, 208 })
end)

t.test("families whose arguments are alike share their records, and no others do", function()
    local index, rot = PackIndex.new(), lists.find(require("tuning_db.families"), "routine", "rot")
    local function first_argument(routine, type_name)
        local declaration = lists.merge(PackIndex.declaration_of(rot, elements[type_name], 0), { routine = routine })
        return index.arrays.families[index:add_family(declaration) + 1].arguments[1]
    end
    local count = #rot.arguments
    t.equal({ first_argument("rot", "s"), first_argument("rot", "d"), first_argument("twin", "s") }, { 0, count, 0 })
    t.equal({ #index.arrays.argument_recipes, #index.arrays.argument_interfaces }, { 2 * count, 2 * count })
end)

t.test("a value that a field cannot hold is refused by the field's name, and not cut short", function()
    t.contains(refusal("pack_rule", lists.merge(RULE, { origin = 256 })), "pack_rule.origin cannot hold 256")
    t.contains(refusal("pack_rule", lists.merge(RULE, { variant = -1 })), "pack_rule.variant cannot hold -1")
    t.contains(refusal("pack_rule", lists.merge(RULE, { variant = 0.5 })), "pack_rule.variant cannot hold 0.5")
    t.contains(refusal("pack_rule", lists.merge(RULE, { conditions = { 3 } })), "pack_rule.conditions")
    t.contains(refusal("pack_rule", lists.merge(RULE, { conditions = { 3, 1 << 32 } })), "pack_rule.conditions")
    t.contains(refusal("pack_rule", { variant = 7 }), "pack_rule.provenance cannot hold nil")
    t.contains(refusal("linked_pack", { architecture = ("x"):rep(25) }), "linked_pack.architecture")
end)

t.test("a library's packs are found by architecture, and no cut of it is read past its end", function()
    local packs = { { architecture = "gfx90a", bytes = "first" }, { architecture = "host", bytes = "second" } }
    local file = "before" .. linked_packs.write("0.1.0+abc", packs)
    t.equal({ linked_packs.read(file) }, { "0.1.0+abc", { gfx90a = "first", host = "second" } })
    for length = 0, 200 do
        local pack = select(2, linked_packs.read(file:sub(1, length))).host
        assert(pack == nil or pack == "")
    end
end)
