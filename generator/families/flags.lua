-- Reads the `flags` of a `source`, and puts them into the words of the compiler that builds it.

local lists = require("generator.lists")

local VENDORS = { "cuda", "hip" }

-- Other options could make the compiler run a program or write a file. Where an option has a field for a backend, that
-- compiler gets those words in its place.
local ALLOWED = {
    { "%-O[0-3]" },
    { "%-std=c%+%+%d%d" },
    { "%-%-?use_fast_math", hip = "-ffast-math" },
    { "%-ffast%-math", cuda = "--use_fast_math" },
    { "%-%-?maxrregcount=%d+", hip = "" },
    { "%-%-?fmad=false", hip = "-ffp-contract=off" },
    { "%-%-?fmad=%l+", hip = "" },
    { "%-ffp%-contract=off", cuda = "--fmad=false" },
    { "%-ffp%-contract=%l+", cuda = "" },
    { "%-%-?ftz=true", hip = "-fgpu-flush-denormals-to-zero" },
    { "%-%-?ftz=%l+", hip = "" },
    { "%-fgpu%-flush%-denormals%-to%-zero", cuda = "--ftz=true" },
    { "%-%-expt%-relaxed%-constexpr", hip = "" },
    { "%-munsafe%-fp%-atomics", cuda = "" },
}

local flags = {}

---@param flag any
---@return table? entry of ALLOWED
function flags.allowed(flag)
    return lists.filter(type(flag) == "string" and ALLOWED or {}, function(entry)
        return flag:find("^" .. entry[1] .. "$")
    end)[1]
end

---@param list any
---@return string[]
local function checked_list(list)
    for key, flag in pairs(type(list) == "table" and list or { [""] = list }) do
        if math.type(key) ~= "integer" or type(flag) ~= "string" then
            error('expected a list of flags, or one for each vendor: { cuda = { "-O2" }, hip = { "-O3" } }', 0)
        elseif not flags.allowed(flag) then
            error(("%s is not among the flags that a family may pass; macros go into `defines`"):format(flag), 0)
        end
    end
    return list
end

---@param given any a list, or lists by vendor
---@return table<string, string[]> lists for the vendors, and as `host` for no vendor
local function by_vendor(given)
    if type(given) ~= "table" or not (given.cuda or given.hip) then
        local list = checked_list(given or false)
        return { cuda = list, hip = list, host = list }
    end
    for key, list in pairs(given) do
        checked_list(lists.has(VENDORS, key) and list)
    end
    return given
end

--- The host's compiler takes no vendor's option, but a source may need a later language than it would use.
---@param list string[]
---@param backend string
---@return string[]
local function translated(list, backend)
    return lists.map(list, function(flag)
        if backend == "host" then
            return flag:find("^%-std=c%+%+2") and flag
        end
        local word = assert(flags.allowed(flag))[backend] or flag
        return word ~= "" and word or nil
    end)
end

---@param declared Declared an algorithm
---@param views fun(p: table, target: Target): table, table what a family's code may see of them
---@return fun(p: table, target: Target): string[]
function flags.read(declared, views)
    local given = declared:get("flags", "table|function?") or {}
    local compute = type(given) == "function" and declared:callback("flags", by_vendor)
    local is_right, fixed = pcall(by_vendor, compute and {} or given)
    if not is_right then
        declared:fail("flags", "%s", fixed)
    end
    return function(p, target)
        local chosen = compute and compute(views(p, target)) or fixed
        return translated(chosen[(target.original or target).backend] or {}, target.backend)
    end
end

return flags
