-- What the tests of users' families share.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local own = {}

-- Writes `hone new axpy` into a directory and applies edits, each {file, old, new}. Returns the option that names it.
function own.new(directory, ...)
    t.hone(0, "new axpy", { "--out", directory })
    for _, edit in ipairs({ ... }) do
        t.edit(directory .. "/" .. edit[1], edit[2], edit[3])
    end
    return { "--family", directory .. "/axpy.lua" }
end

-- Copies a family's directory from the source tree, and likewise applies edits.
function own.copy(directory, from, ...)
    t.run(0, { "cp", "-R", t.source .. "/" .. from .. "/.", directory })
    for _, edit in ipairs({ ... }) do
        t.edit(directory .. "/" .. edit[1], edit[2], edit[3])
    end
    return { "--family", ("%s/%s.lua"):format(directory, from:match("[^/]*$")) }
end

-- Writes a family `k` of one variant with 32 threads and the size n, and returns the option that names it. `parts` has
-- the text of its further `arguments`, its `kernel` and its `reference`, and perhaps of its `grid`, `threads`,
-- `tolerance`, what comes `before` the kernel, and `more` fields.
function own.small(directory, parts)
    local family = [[
return {
    routine = "k",
    arguments = { { name = "n", ${n} }, ${arguments} },
    algorithms = { {
        name = "a", template = "k.kc", parameters = { { name = "threads", values = { ${threads} } } },
        grid = function(p, size) return ${grid} end,
    } },
    shapes = { ${shape} }, reference = "reference.c", tolerance = ${tolerance}, ${more}
}]]
    local usual = { n = "", threads = 32, grid = "math.ceil(size.n / p.threads)", tolerance = 1e-6, more = "" }
    parts = lists.merge(usual, { shape = "{ n = 4096 }" }, parts)
    files.write(directory .. "/k.lua", (family:gsub("%${(%w+)}", parts)))
    files.write(directory .. "/k.kc", ("%s${kernel} {\n%s\n}\n"):format(parts.before or "", parts.kernel))
    files.write(directory .. "/reference.c", parts.reference)
    return { "--family", directory .. "/k.lua" }
end

-- The loop of such a kernel over its elements i.
own.EACH = "for (i64 i = hone_block() * 32 + hone_thread(); i < n; i += hone_blocks() * 32)"

-- The simplest one: y *= 2.
own.DOUBLING = {
    arguments = '{ name = "y", direction = "inout", rows = "n" }',
    kernel = own.EACH .. " y[i] *= 2;",
    reference = "void k_reference(int64_t n, real *y) { for (int64_t i = 0; i < n; i++) y[i] *= 2; }",
}

-- Registers a test that the gate gives such a family a verdict with these texts in it. `status` is "passed" or a
-- reason for rejection.
function own.expect(name, parts, status, ...)
    local texts = { ... }
    t.test(name, function(directory)
        local family = own.small(directory, parts)
        local output = own.hone(directory, status == "passed" and 0 or 1, "verify --target gfx1152", family)
        for _, text in ipairs(lists.extend({ ": " .. status .. ": " }, texts)) do
            t.contains(output, text)
        end
    end)
end

-- Runs hone in a directory, on the host.
function own.hone(directory, code, ...)
    return t.run(code, lists.extend({ "env", "-C", directory, "HONE_DEVICE=host" }, t.command(...)))
end

-- Builds a program from its text and more arguments, against DIRECTORY/dist. Returns the words that run it.
function own.program(directory, text, ...)
    files.write(directory .. "/program.c", text)
    local words = { "env", "-C", directory, "cc", "-Wall", "-Werror", "program.c", "-Idist/include", ... }
    lists.extend(words, lists.words(native.runtime_link_flags .. " -Ldist/lib -lhone -o program"))
    t.run(0, words)
    return function(...)
        return lists.extend(
            { "env", "-C", directory, "LD_LIBRARY_PATH=dist/lib", "HONE_DEVICE=host", ... },
            { "./program" }
        )
    end
end

return own
