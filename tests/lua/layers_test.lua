-- The linter of imports, on small trees of its own.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local function lint(code, directory, tree)
    for path, text in pairs(tree) do
        files.make_directories((directory .. "/" .. path):match("(.*)/"))
        files.write(directory .. "/" .. path, text)
    end
    local runner, script = native.real_path("/proc/self/exe"), t.source .. "/scripts/check_layers.lua"
    return t.run(code, lists.extend({ "env", "-C", directory, runner, script }, lists.keys(tree)))
end

t.test("imports within a folder, from below, and from outside hone pass", function(directory)
    local output = lint(0, directory, {
        ["tuning_db/store/database.lua"] = 'local native = require("native")',
        ["tuning_db/gate/reference/init.lua"] = "",
        ["tuning_db/gate/checks.lua"] = 'require("tuning_db.store.database")\nrequire("tuning_db.gate.reference")',
        ["tuning_db/cli/main.lua"] = 'require("tuning_db.cli." .. name)',
        ["runtime/job.h"] = "#include <stdio.h>",
        ["runtime/numerics/scan.h"] = '#include "job.h"',
    })
    t.equal(output, "")
end)

t.test("an import from above is refused with its line, however it is spelled", function(directory)
    local output = lint(1, directory, {
        ["tuning_db/store/plain.lua"] = '\nlocal pool = require("tuning_db.gate.pool")',
        ["tuning_db/store/bare.lua"] = "require 'tuning_db.ship.plan'",
        ["tuning_db/store/computed.lua"] = 'require("tuning_db.cli." .. name)',
        ["tuning_db/store/folder.lua"] = 'require("tuning_db.gate.reference")',
        ["tuning_db/gate/reference/init.lua"] = "",
        ["runtime/numerics/scan.h"] = "",
        ["runtime/job.c"] = '#include "numerics/scan.h"',
        ["runtime/base/angled.c"] = "#include <numerics/scan.h>",
        ["tuning_db/gate/judges/judge.h"] = "",
        ["templates/lu/judge.c"] = '#include "judge.h"',
        ["templates/lu/library/lu.c"] = '#include "judge.h"',
        ["runtime/base/dotted.c"] = '#include "../numerics/scan.h"',
    })
    t.contains(output, "tuning_db/store/plain.lua:2: tuning_db/store/ must not import from tuning_db/gate/,")
    t.contains(output, "bare.lua:1: tuning_db/store/ must not import from tuning_db/ship/,")
    t.contains(output, "computed.lua:1: tuning_db/store/ must not import from tuning_db/cli/,")
    t.contains(output, "folder.lua:1: tuning_db/store/ must not import from tuning_db/gate/reference/,")
    t.contains(output, "runtime/job.c:1: runtime/ must not import from runtime/numerics/,")
    t.contains(output, "angled.c:1: runtime/base/ must not import from runtime/numerics/,")
    t.contains(output, "lu.c:1: templates/*/library/ must not import from tuning_db/gate/judges/,")
    assert(not output:find("lu/judge.c"))
    t.contains(output, "dotted.c:1: runtime/base/ must not import from runtime/numerics/,")
end)

t.test("a new folder must be given a place", function(directory)
    t.contains(lint(1, directory, { ["tuning_db/extras/one.lua"] = "" }), "give tuning_db/extras/ a place")
end)
