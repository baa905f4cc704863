-- The architecture of a GPU of which only the name is known, as in another tuner's results.

local lists = require("generator.lists")

local MODELS = {
    gfx906 = "mi50 mi60",
    gfx908 = "mi100",
    gfx90a = "mi210 mi250 mi250x",
    gfx942 = "mi300 mi300a mi300x mi308x mi325x",
    gfx950 = "mi350x mi355x",
    gfx1030 = "w6800",
    gfx1032 = "w6600",
    gfx1100 = "w7800 w7900",
    sm_70 = "v100",
    sm_75 = "t4",
    sm_80 = "a100 a30 a800",
    sm_86 = "a10 a40 a4000 a5000 a6000",
    sm_89 = "l4 l40 l40s",
    sm_90 = "h100 h200 h800 gh200",
    sm_100 = "b200 gb200",
}

---@param name string such as "NVIDIA A100-PCIE-40GB", or one that has the architecture in it
---@return string?
return function(name)
    local stated = name:lower():match("%f[%w]gfx%x+%f[%W]") or name:lower():match("%f[%w]sm_%d+")
    local words = lists.words((name:lower():gsub("%p", " ")))
    for _, architecture in ipairs(stated and {} or lists.keys(MODELS)) do
        for _, model in ipairs(lists.words(MODELS[architecture])) do
            if lists.has(words, model) then
                return architecture
            end
        end
    end
    return stated
end
