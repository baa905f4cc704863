-- A database's text and numbers, made fit to read.

local make_valid = require("tuning_db.support.text").valid
local native = require("native")

local REPLACEMENT, CONTROL_PICTURES = "\u{FFFD}", 0x2400

local text = {}

--- Valid UTF-8, with a sign for each character that would be invisible or would turn its neighbours round.
---@param bytes string
---@return string
function text.visible(bytes)
    local valid = make_valid((bytes:gsub("[\0-\8\11-\31]", function(control)
        return utf8.char(CONTROL_PICTURES + control:byte())
    end)))
    for _, pattern in ipairs({ "\127", "\xC2[\x80-\x9F]", "\xE2\x80[\xAA-\xAE]", "\xE2\x81[\xA6-\xA9]" }) do
        valid = valid:gsub(pattern, REPLACEMENT)
    end
    return valid
end

--- Likewise, and no longer than `most` characters.
---@param bytes string
---@param most integer
---@return string
function text.short(bytes, most)
    local shown = bytes:find("[^ -~]") and text.visible(bytes:sub(1, 4 * most + 4)) or bytes
    return utf8.len(shown) > most and shown:sub(1, utf8.offset(shown, most) - 1) .. "…" or shown
end

--- The members of a JSON object, even if it has bytes that JSON forbids.
---@param json string
---@return table<string, any>? members nil if it is no object
function text.members(json)
    local is_valid, members = pcall(native.decode, json)
    if not is_valid then
        is_valid, members = pcall(native.decode, (text.visible(json):gsub("\\u0000", "\\u2400")))
    end
    return is_valid and type(members) == "table" and members[1] == nil and members or nil
end

---@param value any a member
---@return string
function text.value(value)
    return type(value) == "table" and native.encode(value) or tostring(value)
end

--- At least three significant digits, and commas between thousands.
---@param value number
---@return string
function text.number(value)
    if value >= 999.5 and value < 1e15 then
        return (("%.0f"):format(value):reverse():gsub("%d%d%d", "%0,"):gsub(",$", ""):reverse())
    end
    return ("%.3g"):format(value)
end

---@param count integer
---@param noun string
---@return string
function text.count(count, noun)
    return ("%s %s%s"):format(text.number(count), noun, count == 1 and "" or "s")
end

return text
