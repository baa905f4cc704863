-- The templates of an earlier release, from the repository's history.
local t = ...

t.test("a copy of them still ships, with the files that have been mended since named", function(directory)
    local archive = directory .. "/templates.tar"
    t.run(0, { "git", "-C", t.source, "archive", "-o", archive, os.getenv("HONE_RELEASE"), "templates" })
    t.run(0, { "tar", "-C", directory, "--force-local", "-xf", archive })
    local options = { "--templates", directory .. "/templates", "--out", directory .. "/dist" }
    t.edit(options[2] .. "/prelude/host.h", "One thread runs at a time.", "Edited, so that it is used.")
    local output = t.hone(0, "ship sparse2dense asum --no-records --targets host", options)
    t.contains(output, "sparse/sparse2dense.kc is an earlier release's")
end)
