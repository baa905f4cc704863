-- Inputs and expected outputs from .npy files.
local t = ...

local files = require("tuning_db.support.files")
local judging = assert(loadfile(t.source .. "/tests/judging/support.lua"))(t)
local lists = require("generator.lists")

local PACKING = { f4 = "f", f8 = "d", c8 = "f", f2 = "I2", b1 = "B" }

-- As numpy.save writes it.
local function npy(descr, shape, numbers, is_fortran, version)
    local order, dtype = descr:match("^(.)(.*)")
    local form = (order == ">" and ">" or "<") .. (PACKING[dtype] or dtype:gsub("u", "I"))
    local header = "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }"
    header = header:format(descr, is_fortran and "True" or "False", shape)
    header = header .. (" "):rep(-(#header + (version and 13 or 11)) % 64) .. "\n"
    local data = lists.map(numbers, function(number)
        return form:pack(number)
    end)
    return "\x93NUMPY" .. (version and "<Bxs4" or "<Bxs2"):pack(version or 1, header) .. table.concat(data)
end

-- y[row][i] = scale x[row][at[i]]. Random indices would lead out of x.
local GATHER = {
    arguments = [[{ name = "scale", value = 1 }, { name = "at", direction = "in", type = "int16", rows = "n" },
        { name = "x", direction = "in", dimensions = { 2, "n" } },
        { name = "y", direction = "out", rows = "n", columns = 2 }]],
    kernel = judging.EACH .. " for (int r = 0; r < 2; r++) y[r * n + i] = scale * x[r * n + (${version} ? i : at[i])];",
    shape = "{ n = 3 }",
    skips = '"random"',
    more = [[examples = { { shape = { n = 3 }, numbers = { scale = 10 },
        inputs = { at = "at.npy", x = "x.npy" }, outputs = { y = "y.npy" } } }]],
}

local USUAL_FILES = {
    at = npy("<i8", "3,", { 2, 0, 1 }),
    x = npy("<f4", "2, 3", { 1, 2, 3, 4, 5, 6 }),
    y = npy("<f4", "3, 2", { 30, 60, 10, 40, 20, 50 }),
}

local function gather(directory, changed, parts)
    for name, bytes in pairs(lists.merge(USUAL_FILES, changed)) do
        files.write(("%s/%s.npy"):format(directory, name), bytes)
    end
    return judging.family(directory, lists.merge(GATHER, parts or {}))
end

t.test("an example judges the baseline and the others, on its inputs alone", function(directory)
    local output = judging.hone(directory, 1, "verify --target gfx1152 --variant all", gather(directory, {}))
    t.contains(output, "version0: passed")
    t.contains(output, "the family skips all inputs but its examples")
    t.contains(output, "version1: inaccurate: n=3,scale=10, input example 1")
    t.equal(output:find("baseline"), nil)
end)

t.test("either order, either byte order, each version and other dtypes give the same numbers", function(directory)
    for _, changed in ipairs({
        { x = npy(">f8", "2, 3", { 1, 4, 2, 5, 3, 6 }, true, 2), at = npy(">i2", "3L,", { 2, 0, 1 }) },
        { y = npy(">f4", "3, 2", { 30, 10, 20, 60, 40, 50 }, true, 3), at = npy("|u1", "1, 3", { 2, 0, 1 }) },
        { x = npy("<f2", "6,", { 0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600 }) },
        {
            at = npy("|b1", "3,", { 1, 0, 1 }),
            x = npy("<f4", "2, 3", { 0 / 0, 2, 3, -math.huge, 5, 6 }),
            y = npy("<f8", "3, 2", { 20, 50, 0 / 0, -math.huge, 20, 50 }),
        },
    }) do
        judging.hone(directory, 0, "verify --target gfx1152", gather(directory, changed))
    end
end)

t.test("complex numbers and negative integers are read", function(directory)
    local family = gather(directory, {
        at = npy(">i4", "3,", { -1, -2, -3 }),
        x = npy(">c8", "2, 3", { 1, -1, 4, -4, 2, -2, 5, -5, 3, -3, 6, -6 }, true),
        y = npy("<c8", "6,", { -1, 1, -4, 4, -9, 9, -4, 4, -10, 10, -18, 18 }),
    }, {
        kernel = judging.EACH .. " for (int r = 0; r < 2; r++) y[r * n + i] = hone_scale(x[r * n + i], at[i]);",
        more = 'types = { "c" }, ' .. GATHER.more,
    })
    judging.hone(directory, 0, "verify --target gfx1152", family)
end)

t.test("without expected outputs the baseline gives them", function(directory)
    local family = gather(directory, {}, { more = GATHER.more:gsub(", outputs = %b{}", "") })
    t.contains(judging.hone(directory, 1, "verify --target gfx1152 --variant all", family), "not the baseline's 30")
end)

t.test("beside random cases, an example shows a baseline that is wrong", function(directory)
    local kernel = judging.EACH .. " for (int r = 0; r < 2; r++) y[r * n + i] = scale * x[r * n + i];"
    local family = gather(directory, {}, { kernel = kernel, skips = '"large"' })
    t.contains(judging.hone(directory, 1, "verify --target gfx1152", family), "input example 1")
    family = gather(
        directory,
        { y = npy("<f4", "6,", { 10, 20, 30, 40, 50, 60 }) },
        { kernel = kernel, skips = '"large"' }
    )
    t.contains(judging.hone(directory, 0, "verify --target gfx1152", family), "judged only on the examples")
end)

t.test("tuning times the example, and a verdict does not outlive a file", function(directory)
    judging.hone(directory, 0, "tune", gather(directory, {}))
    judging.hone(directory, 0, "ship --targets host", gather(directory, {}))
    local family = gather(directory, { y = npy("<f4", "3, 2", { 30, 60, 10, 40, 20, 51 }) })
    t.contains(judging.hone(directory, 1, "ship --targets host", family), "(50, not 51)")
end)

t.test("a number that the array cannot hold ends the run", function(directory)
    local family = gather(directory, { at = npy("<i8", "3,", { 2, 0, 65537 }) })
    t.contains(
        judging.hone(directory, 1, "verify --target gfx1152", family),
        "the number 65537, which `at` cannot hold"
    )
end)

for text, bytes in pairs({
    ["has the shape (3, 2), but at n=3 `x` has (2, 3)"] = USUAL_FILES.y,
    ["has the dtype int32, but in type s `x` holds real floating-point"] = npy("<i4", "6,", { 1, 2, 3, 4, 5, 6 }),
    ["has the dtype '<U3'; expected"] = USUAL_FILES.x:gsub("<f4", "<U3"),
    ["has a structured dtype"] = USUAL_FILES.x:gsub("'<f4'", "[(0)]"),
    ["is truncated: it has 23 of the 24 bytes"] = USUAL_FILES.x:sub(1, -2),
    ["is truncated in its header"] = USUAL_FILES.x:sub(1, 40),
    ["has a damaged header"] = USUAL_FILES.x:gsub("shape", "shake"),
    ["has the version 4"] = npy("<f4", "6,", {}, false, 4),
    ["is an archive"] = "PK\3\4",
    ["is no .npy file"] = "",
}) do
    t.test("a file that " .. text, function(directory)
        gather(directory, { x = bytes })
        local _, cause = pcall(t.read_family, directory .. "/k.lua")
        t.contains(cause.message, ("k.lua:13: %s/x.npy %s"):format(directory, text))
    end)
end

for text, parts in pairs({
    ["`inputs` has no file for at"] = { more = GATHER.more:gsub('at = "at.npy", ', "") },
    ["no example has n=4"] = { shape = "{ n = 4 }" },
    ["needs `examples` in type s"] = { more = "" },
    ["unknown field `z`"] = { more = GATHER.more:gsub("y = ", "z = ") },
}) do
    t.test("a family of which " .. text, function(directory)
        gather(directory, {}, parts)
        t.contains(select(2, pcall(t.read_family, directory .. "/k.lua")).message, text)
    end)
end
