local Builder = require("tuning_db.compile.builder")
local Progress = require("tuning_db.support.progress")
local choices = require("tuning_db.cli.common.choices")
local cli_options = require("tuning_db.cli.common.options")
local dialect = require("tuning_db.compile.dialect")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local ninja = require("generator.ninja")
local tasks = require("tuning_db.support.tasks")

---@param builder Builder
---@param variant Variant
---@return BuildStep
local function step_for(builder, variant)
    return builder:step(variant, variant.target.name .. "/" .. variant.name)
end

---@param builder Builder
---@param variants Variant[]
---@param directory string
---@return string[] failures
local function compile_into(builder, variants, directory)
    local failures = {}
    local progress <close> = Progress.new("variants", 0, #variants)
    tasks.each(variants, 8 * builder.jobs, function(variant)
        local step, object, message = step_for(builder, variant), builder:object(variant)
        if not select(2, builder:identify(variant)) then
            files.write(directory .. "/" .. step.source, builder:unit({ variant }))
        end
        if object then
            files.write(directory .. "/" .. step.object, files.read(object))
        else
            os.remove(directory .. "/" .. step.object)
            failures[#failures + 1] = ("%s for %s:\n%s"):format(variant.name, variant.target.name, message)
        end
        progress.done = progress.done + 1
    end, progress)
    return failures
end

---@param options table
local function build(options)
    if not options.targets then
        errors.usage("name the --targets, such as gfx90a,gfx1152")
    end
    local directory, variants = options.out or "kernels", {}
    local builder <close> = Builder.new(options)
    local targets = choices.buildable_targets(builder, options.targets)
    for _, target in ipairs(targets) do
        lists.extend(variants, choices.variants(builder, options, target, options.variant or { "defaults" }))
    end
    for _, target in ipairs(targets) do
        files.make_directories(directory .. "/" .. target.name)
    end
    local steps = lists.map(variants, function(variant)
        return step_for(builder, variant)
    end)
    if lists.filter(lists.pluck(steps, "command"), dialect.is_offered_by)[1] then
        dialect.install(directory, function(path, text)
            files.write(directory .. "/" .. path, text)
        end)
    end
    files.write(directory .. "/build.ninja", ninja.write(steps))
    local failures = compile_into(builder, variants, directory)
    if #failures > 0 then
        errors.fail("%d of %d variants do not compile; the first is %s", #failures, #variants, failures[1])
    end
    print(("Wrote %d sources and code objects, and their build.ninja, to %s."):format(#variants, directory))
end

---@type Command
return {
    summary = "Write variants' sources and code objects, with a build.ninja that rebuilds them.",
    takes_routines = true,
    options = lists.extend({ "targets", "out", "type", "variant" }, cli_options.COMPILING),
    helps = {
        out = "the folder to write to (default: kernels)",
        variant = "variants by name or id, or baseline, defaults or all (default: defaults)",
    },
    example = "hone build nrm2 --targets gfx90a,gfx1152 --out kernels",
    run = build,
}
