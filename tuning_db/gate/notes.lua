-- What a pass leaves open. A verdict's `detail` is its notes, one after another.

local lists = require("generator.lists")

---@class Notes
---@field unmodelled? string why the host executor cannot vouch for the kernel
---@field answers? string what its results were judged against, if not a reference or a judge
---@field sampled? string what was left out of a call that is too large for the host
---@field few_cases? string
---@field tolerance? string
---@field unreached? string
---@field skipped? string by the family's own wish
---@field lacks_memory? string
---@field scaled_down? string

local ORDER = {
    "unmodelled",
    "answers",
    "sampled",
    "few_cases",
    "tolerance",
    "unreached",
    "skipped",
    "lacks_memory",
    "scaled_down",
}

local notes = {}

notes.CANNOT_MODEL = "the host executor cannot model %s"
notes.LACKS_MEMORY = "skipped for lack of memory, and only run scaled down"
notes.FEW_CASES = "its calls are so large that planted inputs, other sizes and most layouts were left out"
notes.FEW_CASES_ON_HOST = "its calls are so large that other inputs, numbers and sizes and most layouts were left out"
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
    return notes.add(finding, { unmodelled = known.unmodelled, sampled = known.sampled, unreached = known.unreached })
end

--- Those of stored verdicts that a family's author can act on; each once for a routine, after a kernel's name.
---@param verdicts {routine: string, name: string, gate_detail?: string}[]
---@return string[]
function notes.of_concern(verdicts)
    local concerns, is_said = {}, {}
    for _, verdict in ipairs(verdicts) do
        for note in ((verdict.gate_detail or "") .. "; "):gmatch("(.-); ") do
            local is_usual = note == "" or note:find(notes.SCALED_DOWN, 1, true)
            -- Counts and lines differ a little from variant to variant.
            local key = verdict.routine .. note:gsub("%d", "")
            concerns[#concerns + 1] = not (is_usual or is_said[key]) and ("%s, %s"):format(verdict.name, note) or nil
            is_said[key] = true
        end
    end
    return concerns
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
