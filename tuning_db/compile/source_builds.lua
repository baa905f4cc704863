-- What building a `source` takes beyond building a template: its own options, and for the dialect a translation.

local Preprocessor = require("tuning_db.compile.preprocessor")
local clang_vectors = require("tuning_db.compile.clang_vectors")
local compilation = require("generator.compilation")
local lists = require("generator.lists")
local loop_pragmas = require("tuning_db.compile.loop_pragmas")
local native = require("native")
local spellings = require("tuning_db.compile.spellings")

local source_builds = {}

---@param variant Variant
---@param compiler Compiler
---@return string[]
function source_builds.options(variant, compiler)
    local vendor = assert(variant.algorithm.vendor)
    local options = lists.map(vendor.includes, function(directory)
        return "-I" .. directory
    end)
    if variant.target.backend == "cuda" and spellings(vendor).has_hip then
        lists.extend(options, compilation.HIP_FOR_NVCC)
    end
    return lists.extend(
        options,
        lists.filter(vendor.flags(variant.parameters, variant.target), function(flag)
            -- The dialect needs C++17.
            return not (compiler.needs_translation and flag:find("^%-std=c%+%+[019]"))
        end)
    )
end

---@param text string of a unit
---@param target Target
---@param compiler Compiler
---@param command string[]
---@return string? text none if the compiler takes it as it is, or will say why it cannot be preprocessed
function source_builds.translated(text, target, compiler, command)
    if target.backend == "host" then
        local preprocessed = Preprocessor.start(command, target, text):finish()
        return preprocessed and native.translate_for_host(clang_vectors(preprocessed))
    elseif compiler.needs_translation then
        local preprocessed = Preprocessor.start(lists.extend(command, { "-dD" }), target, text):finish()
        return preprocessed and native.translate_for_amd(loop_pragmas(preprocessed))
    end
end

return source_builds
