-- What a pass leaves open. A verdict's `detail` is its notes, one after another.

local lists = require("tuning_db.support.lists")

---@class Notes
---@field unmodelled? string why the host executor cannot vouch for the kernel
---@field tolerance? string
---@field unreached? string
---@field skipped? string by the family's own wish
---@field lacks_memory? string
---@field scaled_down? string

local ORDER = { "unmodelled", "tolerance", "unreached", "skipped", "lacks_memory", "scaled_down" }

local notes = {}

notes.FOR_VENDOR = "the host-schedule check was not run: the kernel is for the vendor's compiler"
notes.LACKS_MEMORY = "skipped for lack of memory, and only run scaled down"
notes.SCALED_DOWN = "only run scaled down"

---@param finding Finding
---@param ... Notes? later ones win
---@return Finding
function notes.add(finding, ...)
    if finding.status ~= "passed" then
        return finding
    end
    local all = lists.merge(finding.notes or {}, ...)
    local sentences = lists.map(ORDER, function(kind)
        return all[kind]
    end)
    return lists.merge(finding, { notes = next(all) and all, detail = sentences[1] and table.concat(sentences, "; ") })
end

--- A device's verdict, with what only the twin's can tell. The device has its own limits on sizes.
---@param finding Finding
---@param on_host Finding
---@return Finding
function notes.after_twin(finding, on_host)
    local known = on_host.notes or {}
    return notes.add(finding, { unmodelled = known.unmodelled, unreached = known.unreached })
end

--- Those of a stored `detail` that a family's author can act on.
---@param detail? string
---@return string[]
function notes.of_concern(detail)
    local sentences = {}
    for sentence in ((detail or "") .. "; "):gmatch("(.-); ") do
        local is_usual = sentence == "" or sentence == notes.FOR_VENDOR or sentence:find(notes.SCALED_DOWN, 1, true)
        sentences[#sentences + 1] = not is_usual and sentence or nil
    end
    return sentences
end

--- As in "no case reached a.kc:3-5,9 b.h:2".
---@param lines {file: string, number: integer}[] in order
---@return string?
function notes.unreached(lines)
    local words = {}
    for i, line in ipairs(lines) do
        local before, after = lines[i - 1] or {}, lines[i + 1] or {}
        local follows = before.file == line.file and before.number == line.number - 1
        if not follows then
            words[#words + 1] = (before.file == line.file and "," or " " .. line.file .. ":") .. line.number
        elseif not (after.file == line.file and after.number == line.number + 1) then
            words[#words + 1] = "-" .. line.number
        end
    end
    return words[1] and "no case reached" .. table.concat(words)
end

return notes
