-- Writes files that belong together: all of them, or none. Their directories may hold other files, which stay.

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

---@class Replacement
---@field path string
---@field partial string
---@field kept? string another name of the file that it replaces
---@field is_new? boolean
---@field is_in_place? boolean

---@param path string
---@param made string[] gets the directories that were missing, the outer first
local function make_parents(path, made)
    for after in path:gmatch("[^/]()/") do
        local directory = path:sub(1, after - 1)
        if native.file_kind(directory) ~= "directory" then
            files.make_directories(directory)
            table.insert(made, directory)
        end
    end
end

---@param path string
---@param content string|{link: string}
---@return Replacement
local function stage(path, content)
    local is_link = type(content) == "table"
    local partial = is_link and files.beside(path) or files.stage(path, content --[[@as string]])
    if is_link then
        local linked, cause = native.make_link(content.link, partial)
        if not linked then
            files.fail_to_write(path, cause)
        end
    end
    local kept = files.beside(path)
    return {
        path = path,
        partial = partial,
        is_new = not native.file_kind(path),
        kept = native.make_hard_link(path, kept) and kept or nil,
    }
end

---@param replacement Replacement
local function put_in_place(replacement)
    local done, cause = os.rename(replacement.partial, replacement.path)
    if not done then
        files.fail_to_write(replacement.path, cause)
    end
    replacement.is_in_place = true
end

---@param replacement Replacement
local function take_back(replacement)
    if not replacement.is_in_place then
        os.remove(replacement.partial)
    elseif replacement.kept then
        os.rename(replacement.kept, replacement.path)
    elseif replacement.is_new then
        os.remove(replacement.path)
    end
end

--- Everything is on the disk before anything is replaced, and replacing takes no more room.
---@param contents table<string, string|{link: string}> by path
return function(contents)
    local replacements, made = {}, {}
    native.catch_interrupts()
    local done, cause = pcall(function()
        for _, path in ipairs(lists.keys(contents)) do
            make_parents(path, made)
            table.insert(replacements, stage(path, contents[path]))
        end
        lists.map(replacements, put_in_place)
    end)
    lists.map(done and {} or replacements, take_back)
    for _, kept in ipairs(lists.pluck(replacements, "kept")) do
        os.remove(kept)
    end
    for position = done and 0 or #made, 1, -1 do
        os.remove(made[position])
    end
    if not done then
        error(cause, 0)
    end
end
