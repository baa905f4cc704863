-- Tests that put one variant through the gate: assert(loadfile(t.source .. "/tests/support/gating.lua"))(t).
local t = ...

local gating = {}

-- Naming the routine and the type spares hone a search through every family.
function gating.verify(code, target, variant, ...)
    local routine, type_name = variant:match("^(.-)_(%a)_")
    return t.hone(code, "verify", routine, "--type", type_name, "--target", target, "--variant", variant, ...)
end

-- Declares a test for each variant: it passes, and the cases reach all of its lines.
function gating.passes(variants_by_target)
    for target, variants in pairs(variants_by_target) do
        for _, variant in ipairs(variants) do
            t.test(("%s passes for %s"):format(variant, target), function()
                local output = gating.verify(0, target, variant)
                t.contains(output, "1 of 1 variants")
                assert(not output:find("no case reached"), output)
            end)
        end
    end
end

-- Declares a test in which the variant, with the faults planted, is rejected for the reason.
function gating.rejects(name, variant, faults, reason, detail)
    t.test(name, function(directory)
        local templates = t.templates(directory, table.unpack(faults))
        local output = gating.verify(1, "sm_90", variant, { "--templates", templates })
        t.contains(output, ": " .. reason .. ": ")
        t.contains(output, detail)
    end)
end

return gating
