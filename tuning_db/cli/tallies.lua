-- What became of a program's calls, from the files that runtime/books.c keeps.

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local preloadable = require("tuning_db.ship.preloadable")

local HEADER, TALLY = "<c512", "<c48 i8i8 i8i8i8i8"
local REASONS = { "not tuned", "vendor is faster", "empty, invalid or not for hone", "device unusable" }

local tallies = {}

---@class Tally
---@field name string
---@field taken integer
---@field failed integer
---@field forwarded integer
---@field reasons string[]

---@param bytes string
---@param position integer
---@return Tally
local function tally_at(bytes, position)
    local name, taken, failed = TALLY:unpack(bytes, position)
    local tally = { name = name:match("[^\0]*"), taken = taken, failed = failed, forwarded = 0, reasons = {} }
    for i, reason in ipairs(REASONS) do
        local count = select(3 + i, TALLY:unpack(bytes, position))
        tally.forwarded = tally.forwarded + count
        tally.reasons[#tally.reasons + 1] = count > 0 and ("%d %s"):format(count, reason) or nil
    end
    return tally
end

---@param directory string
---@return Tally[] called
---@return string[] troubles
local function read(directory)
    local called, troubles = {}, {}
    for _, name in ipairs(lists.extend({ "python" }, lists.pluck(preloadable.VENDORS, "name"))) do
        local path = ("%s/%s.1"):format(directory, name)
        local bytes = native.file_kind(path) and files.read(path) or ""
        troubles[#troubles + 1] = bytes:sub(1, HEADER:packsize()):match("^[^\0]+")
        for position = HEADER:packsize() + 1, #bytes - TALLY:packsize() + 1, TALLY:packsize() do
            local tally = tally_at(bytes, position)
            called[#called + 1] = tally.name ~= "" and tally or nil
        end
    end
    return called, troubles
end

---@param counts {taken: integer, failed: integer, forwarded: integer}
---@return string
local function in_words(counts)
    local failed = counts.failed > 0 and (", %d failed"):format(counts.failed) or ""
    return ("%d taken, %d forwarded%s"):format(counts.taken, counts.forwarded, failed)
end

---@param directory string
---@param source string where the libraries are
---@return string
function tallies.summary(directory, source)
    local called, troubles = read(directory)
    local total, width = { taken = 0, failed = 0, forwarded = 0 }, 0
    for _, tally in ipairs(called) do
        width = math.max(width, #tally.name)
        for key, sum in pairs(total) do
            total[key] = sum + tally[key]
        end
    end
    local lines = lists.map(called, function(tally)
        local reasons = tally.reasons[1] and (" (%s)"):format(table.concat(tally.reasons, "; ")) or ""
        return ("  %-" .. width .. "s  %s%s"):format(tally.name, in_words(tally), reasons)
    end)
    table.insert(lines, 1, ("calls: %s, with the kernels in %s"):format(in_words(total), source))
    local unused = "  The program called no function that hone serves. hone cannot replace statically linked ones."
    lines[#lines + 1] = not called[1] and unused or nil
    return table.concat(lists.extend(lines, troubles), "\n")
end

return tallies
