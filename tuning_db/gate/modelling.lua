-- How far a twin stands for its variant. What it cannot compile or compute alike, only a GPU can vouch for.

local Preprocessor = require("tuning_db.compile.preprocessor")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local notes = require("tuning_db.gate.notes")
local obstacles = require("tuning_db.gate.obstacles")
local own_headers = require("generator.variants.own_headers")
local space = require("generator.space")
local target_macros = require("tuning_db.gate.target_macros")
local targets = require("generator.targets")

-- Built-in functions whose result the language or IEEE 754 fixes, without their prefix and a suffix for the type.
local EXACT_STEMS = lists.words([[abs add_overflow assume assume_aligned bswap16 bswap32 bswap64 ceil clz constant_p
    copysign ctz expect fabs ffs floor fma fmax fmin huge_val inf isfinite isinf isnan isnormal memcpy memmove memset
    mul_overflow nan offsetof parity popcount prefetch rint round signbit sqrt sub_overflow trap trunc unreachable]])
local EXACT = {}
for _, name in ipairs(EXACT_STEMS) do
    for _, suffix in ipairs({ "", "f", "l", "ll" }) do
        EXACT["__builtin_" .. name .. suffix] = true
    end
end

local ASSEMBLY = { asm = true, __asm = true, __asm__ = true }

local modelling = {}

---@param text string
---@return string
local function code_of(text)
    return (text:gsub("\\\n", ""):gsub("/%*.-%*/", " "):gsub("//[^\n]*", ""):gsub('"[^"\n]*"', '""'))
end

--- Without the vendor's headers, whose guards and tests mean nothing to a twin.
---@param variant Variant
---@return string[]
local function texts_of_source(variant)
    return lists.map(own_headers(variant).all, function(file)
        return table.concat(lists.pluck(file.stretches, "text"))
    end)
end

--- A variant's own code, with that of the files which its compiler reads for it.
---@param builder Builder
---@param variant Variant
---@return string
local function code_with_headers(builder, variant)
    local expanded, text = pcall(builder.authored_text, builder, variant)
    local texts = { expanded and text or "" }
    if variant.algorithm.vendor then
        lists.extend(texts, texts_of_source(variant))
    elseif Preprocessor.may_read_files(texts[1]) and builder:has_compiler(variant.target) then
        builder:await_identity(variant)
        lists.extend(texts, lists.map(select(3, builder:identify(variant)), files.read))
    end
    return code_of(table.concat(texts, "\n"))
end

--- As a task.
---@param builder Builder
---@param variant Variant
---@return Variant twin
---@return string code
function modelling.twin_of(builder, variant)
    local twin = space.retarget(variant, targets.twin_of(variant.target))
    local code = code_with_headers(builder, variant)
    twin.predefined = target_macros(builder, variant, twin, code)
    return twin, code
end

---@param name string
---@return boolean
local function is_unmodelled(name)
    return ASSEMBLY[name] or name:find("^__builtin_") ~= nil and not EXACT[name]
end

--- The first use of such a name in the branches that a twin takes.
---@param builder Builder
---@param twin Variant
---@return string?
local function find_unmodelled(builder, twin)
    local output = Preprocessor.start(builder:command(twin), twin.target, builder:text({ twin })):finish()
    local file, number = "", 0
    for line in (output or ""):gmatch("([^\n]*)\n") do
        local marked_number, marked_file = line:match('^# (%d+) "(.*)"')
        file, number = marked_file or file, marked_number and math.tointeger(marked_number) - 1 or number + 1
        local is_authored = not (marked_file or file:find("^prelude/") or Preprocessor.is_the_systems(file))
        for name in (is_authored and code_of(line) or ""):gmatch("[%w_]+") do
            if is_unmodelled(name) then
                return ("`%s` on %s:%d"):format(name, file, number)
            end
        end
    end
end

--- What a twin that does not compile has met, unless that is a mistake on the target too.
---@param builder Builder
---@param variant Variant
---@param message string
---@return string? obstacle
local function find_refused(builder, variant, message)
    local vendor = variant.algorithm.vendor
    local named = vendor and obstacles.named_in(message)
    -- An unknown name may be a slip, but not what the dialect itself refuses.
    local is_certain = named and message:find(notes.CANNOT_MODEL:format(""), 1, true)
    if is_certain or not builder:has_compiler(variant.target, vendor) then
        return named and named.message or nil
    elseif builder:object(variant) then
        local first = message:match("[^\n]*error[^\n]*") or message:match("[^\n]*")
        return named and named.message
            or notes.CANNOT_MODEL:format("what its compiler refuses: " .. first:gsub("; ", ", "))
    end
end

--- Why a pass of the twin would say too little about a GPU. As a task.
---@param builder Builder
---@param variant Variant
---@param twin Variant
---@param code string
---@return string? obstacle
---@return boolean? can_run the twin may still show mistakes
function modelling.obstacle(builder, variant, twin, code)
    local cannot, vendor = notes.CANNOT_MODEL, variant.algorithm.vendor
    if variant.target.backend == "host" then
        return nil
    elseif vendor and not builder:has_compiler(twin.target, vendor) then
        return cannot:format("a source without g++"), false
    end
    local object, message = builder:object(twin)
    local refused = not object and find_refused(builder, variant, assert(message))
    if refused then
        return refused, false
    elseif not vendor and builder:has_edited_backend(variant) then
        return cannot:format("a change to the prelude for " .. variant.target.backend), true
    end
    local is_suspect, instruction = false, builder:matrix_instruction(twin)
    if instruction and instruction.vendor == "amd" then
        return cannot:format(("more than the layout of `%s`"):format(instruction.name)), true
    end
    for name in code:gmatch("%f[%w_][_a][%w_]+") do
        if name:find("^__has_") then
            return cannot:format(("`%s`, which each compiler answers for itself"):format(name)), true
        end
        is_suspect = is_suspect or is_unmodelled(name)
    end
    local use = is_suspect and not vendor and find_unmodelled(builder, twin)
    return use and cannot:format(use) or nil, true
end

return modelling
