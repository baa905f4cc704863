-- The ways in which one line of a template can be made wrong. Lua, comments and substitutions are left alone.

local lists = require("generator.lists")

local OPERATORS = {
    ["+"] = "-",
    ["-"] = "+",
    ["*"] = "+",
    ["/"] = "*",
    ["%"] = "/",
    ["<"] = "<=",
    ["<="] = "<",
    [">"] = ">=",
    [">="] = ">",
    ["=="] = "!=",
    ["!="] = "==",
    ["&&"] = "||",
    ["||"] = "&&",
    ["&"] = "|",
    ["|"] = "&",
    ["^"] = "|",
    ["<<"] = ">>",
    [">>"] = "<<",
    ["+="] = "-=",
    ["-="] = "+=",
    ["|="] = "&=",
    ["&="] = "|=",
}
local NARROWER = { i64 = "int", u64 = "unsigned", int = "signed char", double = "float" }
local NO_CALLS = lists.words("if for while switch sizeof return __attribute__")

-- Each finder gets a line in which all that is no C has become filler, and calls add(first, last, replacement).
local FINDERS = {}

function FINDERS.operator(code, add)
    for first, operator, after in code:gmatch("%f[ ] ()([-+*/%%<>=!&|^]+)()%f[ %z]") do
        if OPERATORS[operator] and code:sub(1, first - 1):find("%S") then
            add(first, after - 1, OPERATORS[operator])
        end
    end
end

function FINDERS.constant(code, add)
    for first, literal, after in code:gmatch("%f[%w_.]()(%d[%w.]*)()") do
        local whole = literal:find("^%d+$") and math.tointeger(literal)
        if whole and not code:sub(1, first - 1):find("%dp%-$") then
            add(first, after - 1, tostring(whole + 1))
            if whole > 0 then
                add(first, after - 1, tostring(whole - 1))
            end
        elseif literal:find("^%d*%.%d+$") or literal:find("^0x1p") then
            add(first, first - 1, "2 * ")
        end
    end
end

function FINDERS.swap(code, add, line)
    for name, open in code:gmatch("([%a_][%w_]*)()%(") do
        local call = not lists.has(NO_CALLS, name) and not code:find("^HONE_FUNCTION") and code:match("^%b()", open)
        local flat, places = call and call:sub(2, -2) or "", {}
        for _, pair in ipairs({ "%b()", "%b[]" }) do
            flat = flat:gsub(pair, function(inner)
                return ("_"):rep(#inner)
            end)
        end
        for first, after in flat:gmatch("()[^, ][^,]*()") do
            places[#places + 1] = { first = open + first, last = open + after - 1 }
        end
        for i = 2, #places do
            local a, b = line:sub(places[i - 1].first, places[i - 1].last), line:sub(places[i].first, places[i].last)
            if a ~= b then
                add(places[i - 1].first, places[i].last, b .. ", " .. a)
            end
        end
    end
end

function FINDERS.narrowing(code, add)
    for first, name, after in code:gmatch("()([%w_]+)()") do
        if NARROWER[name] and not code:find("^typedef unsigned") and not code:find("^ *%*", after) then
            add(first, after - 1, NARROWER[name])
        end
    end
end

-- A guard that leads away is dropped by never taking it.
function FINDERS.guard(code, add, _, next_line)
    for first, after in code:gmatch("%f[%w_]if ()%b()()") do
        local leaves = next_line:find("^%s*continue;") or next_line:find("^%s*break;") or next_line:find("^%s*return")
        add(first, after - 1, leaves and "(0)" or "(1)")
    end
end

function FINDERS.barrier(_, add, line)
    for first, after in line:gmatch("()[%w_${]*barrier}?%(%);()") do
        add(first, after - 1, ";")
    end
end

local function filled(filler)
    return function(text)
        return (text:gsub("[^\n]", filler))
    end
end

local function split(text)
    local lines = {}
    for line in text:gmatch("([^\n]*)\n") do
        lines[#lines + 1] = line
    end
    return lines
end

-- Every mutation of a template, each {kind, file, number, was, now, text}; `text` gives the whole mutated file.
return function(file, text)
    local lines, mutations = split(text), {}
    local codes = split(text:gsub("/%*.-%*/", filled(" ")):gsub("%$%b{}", filled("_")))
    for number, line in ipairs(lines) do
        local is_c = not line:find("^%s*%%") and not line:find("^#[^d]") and codes[number]:find("%S")
        for _, kind in ipairs(is_c and lists.keys(FINDERS) or {}) do
            FINDERS[kind](codes[number], function(first, last, replacement)
                local now = line:sub(1, first - 1) .. replacement .. line:sub(last + 1)
                local function mutated()
                    return table.concat(lists.merge(lines, { [number] = now }), "\n") .. "\n"
                end
                local was, changed = line:match("%S.*"), now:match("%S.*")
                mutations[#mutations + 1] =
                    { kind = kind, file = file, number = number, was = was, now = changed, text = mutated }
            end, line, lines[number + 1] or "")
        end
    end
    return mutations
end
