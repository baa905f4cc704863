-- The command that shows a rejection again.

local lists = require("generator.lists")
local native = require("native")
local ninja = require("generator.ninja")

local CARRIED_OPTIONS = { "timeout", "hip_compiler", "cuda_compiler", "host_compiler" }

---@param builder Builder
---@param variant Variant
---@param device? string nil for the host executor at the variant's target
---@param shape? Shape
---@return string
return function(builder, variant, device, shape)
    local program = native.real_path("/proc/self/exe") or "hone"
    local words = { program, "verify", variant.family.routine, "--variant", variant.name }
    for _, file in ipairs(builder.options.family or {}) do
        lists.extend(words, { "--family", native.real_path(file) })
    end
    lists.extend(words, device and { "--device", device } or { "--target", variant.target.name })
    lists.extend(words, shape and { "--shape", lists.assignments(shape) } or {})
    lists.extend(words, builder.templates and { "--templates", builder.templates } or {})
    for _, name in ipairs(CARRIED_OPTIONS) do
        local value = builder.options[name]
        lists.extend(words, value and { "--" .. name:gsub("_", "-"), tostring(value) } or {})
    end
    return ninja.command_line(words)
end
