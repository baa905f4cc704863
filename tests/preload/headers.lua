-- Holds the wrappers to a vendor's real headers.
local t = ...

local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local headers = {}

function headers.functions(vendor)
    return dofile(t.source .. "/runtime/preload/functions.lua")(families, vendor, function(path)
        return native.file_kind(t.source .. "/" .. path) and files.read(t.source .. "/" .. path) or nil
    end)
end

-- Lines of wrapped.inc: one for each function, and one for each of vendor_constants.h's with one of the prefixes.
function headers.claims(functions, prefixes)
    local lines = lists.map(functions, function(wrapped)
        return ("WRAPPED(%s, %s)\n"):format(wrapped.name, table.concat(lists.pluck(wrapped.parameters, "type"), ", "))
    end)
    for name, value in files.read(t.source .. "/runtime/preload/vendor_constants.h"):gmatch("([%w_]+) = (%-?%d+),") do
        lines[#lines + 1] = lists.has(prefixes, name:match("%a+")) and ("CONSTANT(%s, %s)\n"):format(name, value) or nil
    end
    return table.concat(lines)
end

-- The first declaration of each function in preprocessed text, as what stands between its brackets.
function headers.declarations(text)
    local declared = {}
    for name, parameters in text:gmatch("([%w_]+)%s*(%b())%s*;") do
        declared[name] = declared[name] or parameters
    end
    return declared
end

-- Types do not tell lda from ldb. Names are compared in small letters and without underscores, after `aliases`.
function headers.check_order(functions, declared, aliases)
    local function plain(name)
        name = name:lower():gsub("_", "")
        return aliases[name] or name
    end
    for _, wrapped in ipairs(functions) do
        local theirs = {}
        for name in declared[wrapped.name]:gmatch("([%w_]+)[%[%]%s]*[,)]") do
            theirs[#theirs + 1] = plain(name)
        end
        t.equal({ wrapped.name, lists.map(lists.pluck(wrapped.parameters, "name"), plain) }, { wrapped.name, theirs })
    end
end

return headers
