-- clang's preprocessor leaves the macros in a loop's pragma for its parser, which never sees their definitions if the
-- text is preprocessed first.

local DIRECTIVE = "\n#(%l+) ([%w_]+)([^\n]*)"
local LOOP_PRAGMAS = { unroll = true, clang = true }

---@param text string
---@param macros table<string, string>
---@return string
local function expanded(text, macros)
    return (
        text:gsub("[%w_]+", function(name)
            local value = macros[name]
            macros[name] = nil
            local replacement = value and expanded(value, macros)
            macros[name] = value
            return replacement
        end)
    )
end

--- Drops the definitions, and keeps every line in its place.
---@param preprocessed string with -dD
---@return string
return function(preprocessed)
    local macros = {}
    return (
        preprocessed:gsub(DIRECTIVE, function(directive, name, rest)
            if directive == "define" or directive == "undef" then
                macros[name] = directive == "define" and not rest:find("^%(") and rest or nil
                return "\n"
            end
            return directive == "pragma" and LOOP_PRAGMAS[name] and "\n#pragma " .. name .. expanded(rest, macros)
        end)
    )
end
