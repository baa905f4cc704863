-- The Python expressions of T1 files.
local t = ...

local Expression = require("tuning_db.families.t1.expression")
local Member = require("tuning_db.families.t1.member")
local native = require("native")
local support = assert(loadfile(t.source .. "/tests/parameters/support.lua"))(t)

local VALUES = { x = 8, zero = 0, kind = "float", off = false, sizes = { 3, 5 } }

local function value_of(text)
    local member = Member.of_file("k.json", ('{\n"E": %s}'):format(native.encode(text))):get("E")
    return Expression.of(member, { "x", "zero", "kind", "off", "sizes" }):value(VALUES)
end

local function expect_all(cases)
    for text, expected in pairs(cases) do
        t.equal({ text, value_of(text) }, { text, expected })
    end
end

t.test("arithmetic is Python's", function()
    expect_all({
        ["1 + 2 * 3 - 4 - 5"] = -2,
        ["-2 ** 2"] = -4,
        ["2 ** 3 ** 2"] = 512,
        ["2 ** -1"] = 0.5,
        ["(-1) ** 1001"] = -1,
        ["3 ** 39"] = 4052555153018976267,
        ["x / 2"] = 4.0,
        ["-7 // 2 + -7 % 3"] = -2,
        ["1 << 2 + 1 | 6 & 3 ^ 1"] = 11,
        ["-x >> 1"] = -4,
        ["0x10 + 1_000 + .5 + 1e1 + 2."] = 1028.5,
        ["True + (x > 1)"] = 2,
        ["int(-2.5) + math.ceil(x / 3) + np.log2(x) + abs(-1)"] = 5.0,
        ["max(sizes) * min(x, 2, 9) + sizes[-1] + sizes[0] + len(sizes)"] = 20,
    })
end)

t.test("conditions chain, and stop as soon as they are decided", function()
    expect_all({
        ["4 <= x <= 8"] = true,
        ["4 <= x < 8"] = false,
        ["zero == 0 or x % zero"] = true,
        ["zero and x % zero"] = 0,
        ["not x == 8 or not zero and off == 0"] = true,
        ["kind == 'float' and kind not in (\"int\", 'half')"] = true,
        ["(x, zero) in [(8, 1), (8, False)]"] = true,
        ["1 if off else 2 if zero else 3"] = 3,
        ["all(s > 2 for s in sizes) and not any([0, off])"] = true,
    })
end)

t.test("lists are built from ranges and comprehensions", function()
    expect_all({
        ["[1, 2,] + list(range(32, 96 + 1, 32))"] = { 1, 2, 32, 64, 96 },
        ["range(3, 0, -1)"] = { 3, 2, 1 },
        ["[2 ** x for x in range(4) if x != 1] + [x]"] = { 1, 4, 8, 8 },
        ["[a * b for a in sizes for b in (1, a)]"] = { 3, 9, 5, 25 },
        ["(False,)"] = { false },
    })
end)

t.test("all else is refused with its line and its cause, and nothing is run", function()
    for text, cause in pairs({
        ["open('file')"] = "hone has no function open",
        ["kind.upper()"] = "expected an operator or the end, not .",
        ["lambda p: p"] = "expected a value, not lambda",
        ["x > 1 && x < 9"] = "expected an operator or the end, not &&",
        ["1 or siezs"] = "siezs is not known here; did you mean sizes?",
        ["[1, 2"] = "expected ], not the end",
        ["'a"] = "lacks its closing quote",
        ["range()"] = "range cannot take 0 arguments",
        ["x % zero"] = "in E, at x = 8, zero = 0: it divides by 0",
        ["sizes * 2"] = "expected a number, not a list",
        ["sizes[2]"] = "a list of 2 has no item 2",
        ["9 ** 9 ** 9"] = "too large",
        ["99999999999999999999"] = "too large",
        ["range(10 ** 12)"] = "more than 100000 items",
        ["[0 for a in range(9999) for b in range(9999) if 0]"] = "its lists are too long",
        [("("):rep(1000)] = "nested too deeply",
    }) do
        local message = support.failure(value_of, text)
        t.contains(message, "k.json:2: ")
        t.contains(message, cause)
    end
end)
