-- The templates of an earlier release, from the repository's history.
local t = ...

local files = require("tuning_db.support.files")

local function released_copy(directory)
    local archive = directory .. "/templates.tar"
    t.run(0, { "git", "-C", t.source, "archive", "-o", archive, os.getenv("HONE_RELEASE"), "templates" })
    t.run(0, { "tar", "-C", directory, "--force-local", "-xf", archive })
    return directory .. "/templates"
end

t.test("a copy of them still ships, and the files that are not used are named", function(directory)
    local templates = released_copy(directory)
    t.edit(templates .. "/prelude/host.h", "One thread runs at a time.", "Edited, so that it is used.")
    files.write(templates .. "/solver/draft.kc", "")
    local options = { "--templates", templates, "--out", directory .. "/dist" }
    local output = t.hone(0, "ship sparse2dense asum --no-records --targets host", options)
    t.contains(output, "sparse/sparse2dense.kc is an earlier release's")
    t.contains(output, "solver/draft.kc is not among the templates that hone uses")
    assert(not output:find("sytrf.kc"), output)
end)

t.test("the routines that came later ship beside such a copy", function(directory)
    local options = { "--templates", released_copy(directory), "--out", directory .. "/dist" }
    t.contains(t.hone(0, "ship potrf gemm trsm --no-records --targets host", options), "Shipped ")
end)

t.test("a file that has since been split still gives each of its kernels", function(directory)
    local templates = released_copy(directory)
    local words = { "verify sytrf dense2sparse --type s --target gfx90a", { "--templates", templates } }
    t.contains(t.hone(0, table.unpack(words)), "2 of 2 variants")
    t.edit(templates .. "/solver/sytrf.kc", "hone_barrier(); /* the step is complete */", "")
    t.contains(t.hone(1, table.unpack(words)), "solver/sytrf.kc:")
end)

t.test("a copy from before an algorithm was added takes the built-in one", function(directory)
    local templates = released_copy(directory)
    assert(os.remove(templates .. "/solver/potrf_panel.kc"))
    local name = "potrf_s_panel_size16_rows4_columns4_width4_unrolled0_threads64"
    t.contains(t.hone(0, "verify --target host --variant", name, { "--templates", templates }), "1 of 1 variants")
end)
