-- A `source` and the headers of its own that it includes: those beside it, or in its `includes`.

local directives = require("generator.variants.directives")
local lists = require("generator.lists")
local paths = require("generator.paths")

-- A header is written out wherever it is included, so a library among the `includes` could come to any size.
local MOST_BYTES, MOST_NESTED = 4 << 20, 64

---@class OwnFile
---@field name string as findings call it
---@field number? integer of a header, which no other has
---@field directory? string
---@field stretches Stretch[]
---@field headers table<Stretch, OwnFile> for each directive that includes one of its own

---@class OwnFiles
---@field main OwnFile
---@field all OwnFile[] the source first
---@field can_unfold boolean each header's text could stand in the place of its #include

---@param stretch Stretch
---@return string? name of the file that it includes, if that is written out
---@return boolean is_quoted
local function included_by(stretch)
    local operand = stretch.directive == "include" and stretch.operand or ""
    return operand:match('^"(.*)"$') or operand:match("^<(.*)>$"), operand:find('^"') ~= nil
end

--- Looks where the compiler does.
---@param origin Origin
---@param vendor VendorKernel
---@param file OwnFile
---@param stretch Stretch
---@return string? path
---@return string? name
local function locate(origin, vendor, file, stretch)
    local name, is_quoted = included_by(stretch)
    local directories = lists.extend({ is_quoted and file.directory or nil }, vendor.includes)
    for position, directory in ipairs(name and directories or {}) do
        local path = paths.beside(directory .. "/", assert(name))
        if (origin.kind(path) or "directory") ~= "directory" then
            local is_beside = position == 1 and directory == file.directory
            return assert(origin.absolute)(path), is_beside and paths.beside(file.name, assert(name)) or name
        end
    end
end

--- What is left of some bytes once a file is written out with its headers; negative as soon as they do not suffice.
---@param file OwnFile
---@param left number
---@param open OwnFile[] those that include it
---@return number
local function room_after(file, left, open)
    if lists.has(open, file) then
        return left
    end
    for _, stretch in ipairs(file.stretches) do
        local header = file.headers[stretch]
        left = header and room_after(header, left, lists.extend({ file }, open)) or left - #stretch.text
        if left < 0 or #open > MOST_NESTED then
            return -1
        end
    end
    return left
end

--- Whether only the compiler can tell which file it means.
---@param stretch Stretch
---@return boolean
local function is_opaque(stretch)
    return (stretch.directive or ""):find("^include") and not included_by(stretch)
        or (stretch.operand or ""):find('__has_include%s*%(%s*"') ~= nil
end

---@param sources Sources
---@param vendor VendorKernel
---@return OwnFiles
local function gather(sources, vendor)
    local main = { name = vendor.path, directory = vendor.includes[1], stretches = directives(vendor.text) }
    local all, by_path, is_plain = { main }, {}, true
    for _, file in ipairs(all) do
        file.headers = {}
        for _, stretch in ipairs(file.stretches) do
            local path, name = locate(sources.origin, vendor, file, stretch)
            if path and not by_path[path] then
                by_path[path] = { name = name, number = #all, directory = path:match("(.*)/") }
                by_path[path].stretches = directives(sources:read(path))
                table.insert(all, by_path[path])
            end
            file.headers[stretch], is_plain = by_path[path], is_plain and not is_opaque(stretch)
        end
    end
    return { main = main, all = all, can_unfold = is_plain and room_after(main, MOST_BYTES, {}) >= 0 }
end

---@type table<VendorKernel, OwnFiles>
local gathered = setmetatable({}, { __mode = "k" })

---@param variant Variant
---@return OwnFiles
return function(variant)
    local vendor = assert(variant.algorithm.vendor)
    gathered[vendor] = gathered[vendor] or gather(variant.family.sources, vendor)
    return gathered[vendor]
end
