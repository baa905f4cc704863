-- Variants that may not ship: those that a device has rejected, and those on a deny list.

local errors = require("tuning_db.support.errors")
local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local space = require("generator.space")
local targets = require("generator.targets")
local text = require("tuning_db.support.text")

local DENY_LIST = "tuning_db/records/deny.txt"
local RETIRED = families[1].sources:run("released/retired.lua")

---@class Denial
---@field architecture string a Lua pattern
---@field variant string likewise
---@field reason string
---@field id? string if it names a build
---@field place string

---@class Rejection
---@field device string
---@field variant string
---@field status string
---@field is_lifted boolean that device has passed another build of the variant

---@class Refusals
---@field private denials Denial[]
---@field private is_met table<string, boolean> the ids of the records, and those that were asked about
---@field private rejections table<string, Rejection[]> by architecture and name
local Refusals = {}
Refusals.__index = Refusals

---@param word string
---@return string
local function pattern_of(word)
    return "^" .. word:lower():gsub("%p", "%%%0"):gsub("%%%*", ".*") .. "$"
end

---@param denial Denial
---@param target Target
---@return boolean
local function names_a_variant(denial, target)
    for _, family in ipairs(target.name:find(denial.architecture) and families or {}) do
        for _, type_name in ipairs(family.types) do
            for _, variant in ipairs(space.variants(family, type_name, target)) do
                if variant.name:find(denial.variant) then
                    return true
                end
            end
        end
    end
    return false
end

--- A mistyped line would let its variant ship, so each must match something, now or in an earlier release.
---@param path string
---@param line {number: integer, text: string}
---@param known Target[]
---@return Denial
local function parse_denial(path, line, known)
    local place = ("%s:%d"):format(path, line.number)
    local architecture, variant, reason = line.text:match("^(%S+)%s+(%S+)%s+(.+)")
    errors.check(architecture, place .. ": expected an architecture, a variant and a reason")
    local denial = { architecture = pattern_of(architecture), variant = pattern_of(variant), reason = reason }
    local is_id = #variant == 16 and variant:find("^%x+$")
    denial.id, denial.place = is_id and variant:lower() or nil, place
    local is_retired = lists.filter(RETIRED, function(start)
        return variant:lower():find("^" .. start)
    end)[1]
    for _, target in ipairs(known) do
        if (is_id or is_retired) and target.name:find(denial.architecture) or names_a_variant(denial, target) then
            return denial
        end
    end
    error({ message = ("%s: no target '%s' has a variant '%s'"):format(place, architecture, variant), code = 1 })
end

---@param records Record[]
---@return table<string, Rejection[]>
local function rejections_in(records)
    local rejections = {}
    for _, record in ipairs(records) do
        local verdicts, has_passed = lists.values(record.verdicts), {}
        for _, verdict in ipairs(verdicts) do
            has_passed[verdict.name] = has_passed[verdict.name] or verdict.status == "passed"
        end
        for _, verdict in ipairs(verdicts) do
            local key = record.device.architecture .. " " .. verdict.name
            if verdict.status ~= "passed" then
                local more = { device = record.device.name, is_lifted = has_passed[verdict.name] }
                rejections[key] = lists.extend(rejections[key] or {}, { lists.merge(verdict, more) })
            end
        end
    end
    return rejections
end

---@param records Record[]
---@param deny_list? string the path of one that adds to the built-in list
---@return Refusals
function Refusals.new(records, deny_list)
    local texts, denials = { [DENY_LIST] = native.embedded(DENY_LIST) }, {}
    if deny_list then
        -- A reason may be in any encoding that agrees with ASCII.
        local own = text.valid(files.read_text(deny_list))
        texts[deny_list] = texts[deny_list] and own .. "\n" .. texts[deny_list] or own
    end
    local known = lists.extend(lists.map(lists.pluck(records, "device"), targets.of_device), targets.listed)
    for _, path in ipairs(lists.keys(texts)) do
        for _, line in ipairs(files.lines(texts[path])) do
            denials[#denials + 1] = not line.text:find("^#") and parse_denial(path, line, known) or nil
        end
    end
    local is_met = {}
    for _, record in ipairs(records) do
        is_met = lists.merge(is_met, record.verdicts)
    end
    return setmetatable({ denials = denials, rejections = rejections_in(records), is_met = is_met }, Refusals)
end

--- No error, since a list outlives the builds that it names. Only planning shows which builds there are.
function Refusals:warn_of_unmet_ids()
    for _, denial in ipairs(self.denials) do
        if denial.id and not self.is_met[denial.id] then
            local note = "%s: no build that has a verdict or could ship has the id %s, so the line denies nothing; "
            errors.warn(note .. "correct it, or give the variant's name", denial.place, denial.id)
        end
    end
end

--- A rejection of any build of a variant holds for all its builds, until the device that found the fault passes
--- one. A baseline has nothing to give way to, so only its own build counts.
---@param variant {name: string, is_baseline?: boolean}
---@param architecture string
---@param ids table<string, boolean> of the build that would ship, and of the one that won
---@return string? objection
function Refusals:objection(variant, architecture, ids)
    for id in pairs(ids) do
        self.is_met[id] = true
    end
    for _, denial in ipairs(self.denials) do
        local is_named = variant.name:find(denial.variant) or ids[denial.id]
        if is_named and architecture:find(denial.architecture) then
            return ("%s is denied for %s: %s"):format(variant.name, architecture, denial.reason)
        end
    end
    for _, rejection in ipairs(self.rejections[architecture .. " " .. variant.name] or {}) do
        if ids[rejection.variant] or not (rejection.is_lifted or variant.is_baseline) then
            return ("%s was rejected on %s: %s"):format(variant.name, rejection.device, rejection.status)
        end
    end
end

--- Likewise of a winner, which must be free of objections both where it would ship and where it won.
---@param variant Variant
---@param device table on which it won
---@param ids table<string, boolean>
---@return string? objection
function Refusals:objection_to_winner(variant, device, ids)
    return self:objection(variant, variant.target.name, ids) or self:objection(variant, device.architecture, ids)
end

return Refusals
