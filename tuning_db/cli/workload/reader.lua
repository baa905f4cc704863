-- Reads a workload in one pass, in memory that grows with its distinct shapes and not with its lines.

local Sheet = require("tuning_db.cli.workload.sheet")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local logs = require("tuning_db.cli.workload.logs")
local native_text = require("native_text")

local LONGEST_LINE, LONGEST_CALL = 1 << 20, 4096
local MOST_DISTINCT = 100000
local MISTAKES_KEPT, NOTES_KEPT = 10, 10

-- Most lines repeat, so what they meant is kept; but strides and scalars can make every line differ.
local REMEMBERED_BYTES = 1 << 20

---@class Reading what a file holds
---@field path string
---@field served Call[] by key
---@field others Call[]
---@field mistakes {number: integer, cause: string}[] the first few
---@field mistake_count integer
---@field notes string[]

---@class CallCount
---@field call Call
---@field bench number
---@field profile number
---@field other number

---@class Meaning of a line
---@field shares? {tally: CallCount, calls: number}[]
---@field mistake? string

---@class Reader
---@field reading Reading
---@field number integer of the line
---@field private tallies table<string, CallCount>
---@field private distinct integer
---@field private remembered table<string, Meaning>
---@field private remembered_bytes integer
---@field private sheet? Sheet
---@field private open_row? {text: string, number: integer, last: integer} it ended inside quotes
local Reader = {}
Reader.__index = Reader

---@param format string
---@param ... any
function Reader:refuse(format, ...)
    errors.fail("%s:%d: %s", self.reading.path, self.number, format:format(...))
end

---@param note? string
function Reader:note(note)
    if note and #self.reading.notes < NOTES_KEPT then
        self.reading.notes = lists.unique(lists.extend(self.reading.notes, { note }))
    end
end

---@private
---@param call Call
---@return CallCount
function Reader:tally_for(call)
    if not self.tallies[call.key] then
        self.distinct = self.distinct + 1
        if self.distinct > MOST_DISTINCT then
            self:refuse("a workload may have at most %d distinct shapes; give a part of it", MOST_DISTINCT)
        end
        self.tallies[call.key] = { call = call, bench = 0.0, profile = 0.0, other = 0.0 }
    end
    return self.tallies[call.key]
end

--- The message of an error that is the file's fault; any other is raised again.
---@param raised any
---@return string
local function mistake_in(raised)
    if type(raised) ~= "table" then
        error(raised, 0)
    end
    return raised.message
end

---@private
---@param text string
---@param read fun(text: string): Call[]?, string?
---@return Meaning
function Reader:interpret(text, read)
    if #text > LONGEST_CALL then
        return { mistake = ("a call may have at most %d bytes"):format(LONGEST_CALL) }
    end
    local understood, found, note = pcall(read, text)
    if not understood then
        return { mistake = mistake_in(found) }
    end
    self:note(note)
    local shares = lists.map(found or {}, function(call)
        return { tally = self:tally_for(call), calls = call.calls }
    end)
    if self.remembered_bytes > REMEMBERED_BYTES then
        self.remembered, self.remembered_bytes = {}, 0
    end
    self.remembered[text], self.remembered_bytes = { shares = shares }, self.remembered_bytes + #text
    return self.remembered[text]
end

---@private
---@param meaning Meaning
---@param layer string
---@param number integer
function Reader:count(meaning, layer, number)
    local reading, shares = self.reading, meaning.shares
    if not shares then
        reading.mistake_count = reading.mistake_count + 1
        if reading.mistake_count <= MISTAKES_KEPT then
            table.insert(reading.mistakes, { number = number, cause = meaning.mistake })
        end
        return
    end
    for i = 1, #shares do
        shares[i].tally[layer] = shares[i].tally[layer] + shares[i].calls
    end
end

--- Names every line that an open quote has swallowed.
function Reader:give_up_row()
    if self.open_row then
        local mistake = ("a quote is not closed, so nothing up to line %d was read"):format(self.open_row.last)
        self:count({ mistake = mistake }, "other", self.open_row.number)
    end
    self.open_row = nil
end

---@private
---@param sheet Sheet
---@param line string
function Reader:take_row(sheet, line)
    local row = self.open_row or { number = self.number }
    row.text, row.last = row.text and row.text .. "\n" .. line or line, self.number
    local meaning = self.remembered[row.text]
    local cells = not meaning and #row.text <= LONGEST_CALL and sheet:split(row.text)
    if meaning or cells or #line > LONGEST_CALL and not self.open_row then
        self.open_row = nil
        self:count(meaning or self:interpret(row.text, function()
            return { sheet:call(cells or {}) }
        end), "other", row.number)
        return
    end
    self.open_row = row
    if #row.text > LONGEST_CALL then
        self:give_up_row()
    end
end

--- With a heading that cannot be used, every row would be misread.
---@private
---@param line string
---@return boolean
function Reader:takes_heading(line)
    local understood, sheet = pcall(Sheet.of_heading, line)
    if not understood then
        self:refuse("%s", mistake_in(sheet))
    elseif sheet then
        self.sheet, self.remembered = sheet, {}
        self:note(sheet.ignored[1] and "Columns that were ignored: " .. table.concat(sheet.ignored, ", "))
    end
    return sheet ~= nil
end

---@param line string
function Reader:take(line)
    local sheet, is_short = self.sheet, #line <= LONGEST_CALL
    local format, text = logs.recognise(line)
    if sheet and (self.open_row or format and is_short and sheet:holds(line)) then
        self:take_row(sheet, line)
    elseif format and text then
        self:count(self.remembered[text] or self:interpret(text, format.read), format.layer or "other", self.number)
    elseif is_short and not self.remembered[line] and self:takes_heading(line) then
        return
    elseif not sheet then
        self:note(logs.advice(line))
    elseif not line:find('^%s*"?#') then
        self:take_row(sheet, line)
    end
end

---@return Reading
function Reader:finish()
    self:give_up_row()
    for _, tally in ipairs(lists.values(self.tallies)) do
        local call = tally.call
        call.calls = tally.other + math.max(tally.bench, tally.profile)
        if tally.bench > 0 and tally.profile > 0 then
            self:note("Calls that are in both rocBLAS's bench and profile lines were counted once.")
        end
        if call.calls > 0 then
            table.insert(call.family and self.reading.served or self.reading.others, call)
        end
    end
    return self.reading
end

---@param path string
---@return Reading
return function(path)
    local lines <close> = errors.check(native_text.open_lines(path, LONGEST_LINE))
    local reading = { path = path, served = {}, others = {}, mistakes = {}, mistake_count = 0, notes = {} }
    local reader = { reading = reading, tallies = {}, distinct = 0, remembered = {}, remembered_bytes = 0 }
    setmetatable(reader, Reader)
    while true do
        local line, number, failure = lines:next()
        reader.number = number
        if failure then
            reader:refuse("%s", failure)
        elseif not line then
            return reader:finish()
        elseif number == 1 and line:find("^[\xFE\xFF][\xFE\xFF]") then
            reader:refuse("it is UTF-16 text; save it as UTF-8")
        else
            reader:take(line)
        end
    end
end
