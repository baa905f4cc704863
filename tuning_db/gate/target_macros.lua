-- Gives a twin the macros that its target's compiler has, so that it takes the same branches.

local Preprocessor = require("tuning_db.compile.preprocessor")
local lists = require("generator.lists")

-- Reserved names that mean the same to every compiler.
local PORTABLE =
    { "^__builtin_", "^__atomic_", "^__ATOMIC_", "^__sync_", "^__attribute__$", "^__restrict", "^__VA_ARGS__$" }

---@param name string
---@return boolean
local function is_portable(name)
    return name:find("^HONE_") ~= nil
        or lists.filter(PORTABLE, function(pattern)
            return name:find(pattern)
        end)[1] ~= nil
end

--- The names that a compiler might define: any that a directive tests, and reserved ones. Those of a source are the
--- dialect's business.
---@param code string
---@param vendor? VendorKernel
---@return table<string, boolean> is_reserved by name
local function foreign_names(code, vendor)
    local names = {}
    for condition in ("\n" .. code):gmatch("\n%s*#%s*e?l?if%a*([^\n]*)") do
        for name in condition:gmatch("%f[%w_][%a_][%w_]*") do
            names[name] = false
        end
    end
    for name in (vendor and "" or code):gmatch("%f[%w_]_[%w_]+") do
        names[name] = true
    end
    for name in pairs(names) do
        if name == "defined" or is_portable(name) then
            names[name] = nil
        end
    end
    return names
end

---@alias Macros table<string, {parameters: string, value: string}>

---@param command string[]
---@param target Target
---@param text string
---@return Macros? macros at its end
---@return string messages
local function macros_after(command, target, text)
    local listing, messages = Preprocessor.start(command, target, text, { lists_macros = true }):finish()
    local macros = {}
    for name, parameters, value in (listing or ""):gmatch("#define ([%w_]+)(%S*) ?([^\n]*)") do
        macros[name] = { parameters = parameters, value = value }
    end
    return listing and macros, messages
end

---@type table<Compiler, table<string|VendorKernel, Macros>>
local listings = setmetatable({}, { __mode = "k" })

--- A source also has those of the vendor's headers that it includes, which are taken to be the same in all its
--- variants. A template's prelude has none that it may test.
---@param builder Builder
---@param variant Variant
---@param code string
---@return Macros
local function macros_of(builder, variant, code)
    local target, vendor = variant.target, variant.algorithm.vendor
    local compiler, prelude = builder:compiler(target, vendor), vendor and builder:prelude(variant) or ""
    local known = listings[compiler] or {}
    listings[compiler] = known
    known[prelude] = known[prelude] or assert(macros_after(compiler.command, target, prelude))
    if not (vendor and Preprocessor.may_read_files(code)) then
        return known[prelude]
    elseif not known[vendor] then
        local expanded, text = pcall(builder.text, builder, { variant })
        known[vendor] = expanded and macros_after(builder:command(variant), target, text) or {}
        for name in code:gmatch("#%s*define%s+([%w_]+)") do
            known[vendor][name] = nil
        end
    end
    return lists.merge(known[vendor], known[prelude])
end

--- A name that stands for more than a constant on the target is only defined: using it fails to compile.
---@param builder Builder
---@param variant Variant
---@param twin Variant
---@param code string its own, with that of its headers
---@return string? directives
return function(builder, variant, twin, code)
    local vendor = variant.algorithm.vendor
    local names = foreign_names(code, vendor)
    if not next(names) or not builder:has_compiler(twin.target, vendor) then
        return nil
    end
    -- A text that only tests its own macros can be checked where the target's compiler is missing.
    if not lists.values(names)[1] and not builder:has_compiler(variant.target, vendor) then
        return nil
    end
    local theirs, ours, lines = macros_of(builder, variant, code), macros_of(builder, twin, code), {}
    for _, name in ipairs(lists.keys(names)) do
        local macro, own = theirs[name], ours[name]
        local is_constant = macro and macro.parameters == "" and not macro.value:find("__")
        -- One that both get from the same header may be its guard.
        local is_shared = vendor and macro and own and macro.value == own.value
        if is_constant and not is_shared or not macro ~= not own then
            lines[#lines + 1] = ("#undef %s\n"):format(name)
            lines[#lines + 1] = macro and ("#define %s %s\n"):format(name, is_constant and macro.value or name)
        end
    end
    return lines[1] and table.concat(lines)
end
