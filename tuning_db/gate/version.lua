-- The gate's version: a hash of its source. A pass counts only for the gate that gave it.

local lists = require("generator.lists")
local native = require("native")

local FOLDERS = { "tuning_db/gate/", "tuning_db/families/", "generator/families/", "runtime/backends/host/" }
local FILES = {
    "tuning_db/compile/judges.lua",
    "templates/prelude/host.h",
    "templates/prelude/observed.h",
    "templates/prelude/halves.h",
    "templates/prelude/math.h",
    "templates/prelude/atomics.h",
    "templates/prelude/copies.kc",
    "templates/prelude/tile/model.kc",
    "generator/targets/instructions.lua",
}

local paths = lists.filter(native.list_embedded(), function(path)
    return lists.filter(FOLDERS, function(folder)
        return path:sub(1, #folder) == folder
    end)[1]
end)
table.sort(paths)

-- Of 48 bits, so that any reader of JSON keeps it exact. 0 stands for no gate.
return native.hash(table.concat(lists.map(lists.extend(paths, FILES), native.embedded))) >> 16 | 1 << 47
