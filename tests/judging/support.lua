-- What the tests of judging share, beside what those of users' families do.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

local judging = lists.merge(own)

local FAMILY = [[
return {
    routine = "k",
    arguments = { ${sizes}, ${arguments} },
    algorithms = { {
        name = "a", ${code}, block = function() return ${block} end,
        parameters = { { name = "version", values = { 0, 1 } } },
        ${launching},
    } },
    shapes = { ${shape} }, skips = { ${skips} },
    ${more}
}]]

local USUAL = {
    sizes = '{ name = "n" }',
    code = 'template = "k.kc"',
    block = 32,
    grid = "math.ceil(size.n / 32)",
    shape = "{ n = 300 }",
    skips = '"large"',
    more = "",
}

-- Writes a family `k` whose baseline has the parameter `version` at 0, and whose other variant has it at 1. Unlike in
-- own.small, it has a `reference` and a tolerance only if `parts` gives them, and it may have a `source`.
function judging.family(directory, parts)
    parts = lists.merge(USUAL, parts.source and { code = 'source = "k.cu", kernel = "k"' } or {}, parts)
    parts.launching = parts.launching or ("grid = function(p, size) return %s end"):format(parts.grid)
    parts.more = (parts.reference and 'reference = "reference.c", ' or "") .. parts.more
    files.write(directory .. "/k.lua", (FAMILY:gsub("%${(%w+)}", parts)))
    files.write(directory .. "/k.kc", ("${kernel} {\n%s\n}\n"):format(parts.kernel))
    files.write(directory .. "/k.cu", parts.source or "")
    files.write(directory .. "/reference.c", parts.reference or "")
    return { "--family", directory .. "/k.lua" }
end

-- Registers a test that the gate on the host prints these texts about both variants, and ends with that code.
function judging.expect(name, parts, code, ...)
    local texts = { ... }
    t.test(name, function(directory)
        local output = own.hone(directory, code, "verify --target host --variant all", judging.family(directory, parts))
        for _, text in ipairs(texts) do
            t.contains(output, text)
        end
    end)
end

-- Registers a test that such a family file is refused with a message that has its line.
function judging.refuses(name, parts, line, text)
    t.test(name, function(directory)
        judging.family(directory, parts)
        local is_read, cause = pcall(t.read_family, directory .. "/k.lua")
        t.equal(is_read, false)
        t.contains(cause.message, ("k.lua:%d: "):format(line))
        t.contains(cause.message, text)
    end)
end

-- Ships the family, and runs the statements of a program that calls it. SHOW prints a call's status and message.
function judging.call(directory, parts, body, ...)
    own.hone(directory, 0, "ship --targets host", judging.family(directory, parts))
    local text = [[
#include <k.h>
#include <stdio.h>
#define SHOW(call) (status = (call), printf("%d %s\n", status, status ? hone_last_error(handle) : "done"))
int main(void) {
    hone_handle handle = NULL;
    hone_status status = hone_create(&handle);
]] .. body .. "\n    hone_destroy(handle);\n}\n"
    return t.run(0, own.program(directory, text)(...))
end

return judging
