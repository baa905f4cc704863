-- What the tests of parameters share.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local space = require("generator.space")
local targets = require("generator.targets")

local support = { hone = assert(loadfile(t.source .. "/tests/own/support.lua"))(t).hone }

local FAMILY = [[
return {
    routine = "k",
    arguments = { { name = "n" }, { name = "y", direction = "inout", rows = "n" } },
    algorithms = { {
        name = "a", ${code},
        parameters = { ${parameters} },
        block = ${block},
        grid = function(p, size) return math.ceil(size.n / 32) end,
        ${algorithm}
    } },
    shapes = { ${shapes} }, reference = "reference.c", tolerance = 1e-6, ${family}
}]]

local USUAL = {
    block = "function() return 32 end",
    parameters = "",
    algorithm = "",
    family = "",
    shapes = "{ n = 4096 }",
    before = "",
    step = "y[i] *= 2;",
}

-- Writes a family `k` that doubles y, and returns the option that names it. `parts` has what is not as usual; with a
-- `source`, that is the text of its kernel's file.
function support.write(directory, parts)
    local code = parts.source and 'source = "k.cu", kernel = "k"' or 'template = "k.kc"'
    parts = lists.merge(USUAL, parts, { code = code })
    local loop = "for (i64 i = hone_block() * 32 + hone_thread(); i < n; i += hone_blocks() * 32)"
    files.write(directory .. "/k.lua", (FAMILY:gsub("%${(%w+)}", parts)))
    files.write(directory .. "/k.kc", ("%s${kernel} {\n%s {\n%s\n}\n}\n"):format(parts.before, loop, parts.step))
    files.write(directory .. "/k.cu", parts.source or "")
    files.write(directory .. "/reference.c", "void k_reference(int64_t n, real *y) { while (n--) y[n] *= 2; }")
    return { "--family", directory .. "/k.lua" }
end

function support.variants(directory, parts, target)
    local family = t.read_family(support.write(directory, parts)[2])
    return space.variants(family, "s", assert(targets.find(target or "gfx90a")))
end

-- The message with which a call fails.
function support.failure(body, ...)
    local is_done, raised = pcall(body, ...)
    assert(not is_done, "it did not fail")
    return type(raised) == "table" and raised.message or raised
end

return support
