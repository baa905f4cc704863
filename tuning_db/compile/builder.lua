-- Turns variants into code objects, through a cache keyed by their identity.

local Included = require("tuning_db.compile.included")
local Preprocessor = require("tuning_db.compile.preprocessor")
local Queue = require("tuning_db.compile.queue")
local Source = require("generator.variants.source")
local cache = require("tuning_db.compile.cache")
local compilation = require("generator.compilation")
local compilers = require("tuning_db.compile.compilers")
local declarations = require("tuning_db.compile.declarations")
local descriptions = require("tuning_db.compile.descriptions")
local device_library = require("tuning_db.compile.device_library")
local dialect = require("tuning_db.compile.dialect")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local judges = require("tuning_db.compile.judges")
local lists = require("generator.lists")
local native = require("native")
local plans = require("generator.variants.plans")
local source_builds = require("tuning_db.compile.source_builds")
local space = require("generator.space")
local spellings = require("tuning_db.compile.spellings")
local tasks = require("tuning_db.support.tasks")
local template_copies = require("tuning_db.families.template_copies")

local BUILT_IN = Source.new(template_copies.reader(nil))

---@class Identity
---@field id? string
---@field mistake? string
---@field included string[]
---@field extras? Extras unless there is a mistake
---@field text? string this and the next only until it has its id
---@field preprocessor? Preprocessor

---@alias CalleeRule {variant: Variant, covers: Ranges}

---@class BuilderOptions
---@field family? string[]
---@field templates? string
---@field cache? string
---@field jobs? integer
---@field hip_compiler? string
---@field cuda_compiler? string
---@field host_compiler? string

---@class Builder
---@field options BuilderOptions
---@field cache string
---@field jobs integer
---@field templates? string absolute
---@field compiled integer variants compiled so far
---@field is_working_ahead? boolean
---@field included Included
---@field reference_digests table<string, string>
---@field rules_for? fun(family: Family, element: Element, target: Target): CalleeRule[] the tuned variants so far
---@field private source Source
---@field private baselines table<Target, table<string, Variant>>
---@field private pending table<Variant, boolean> whose identities are being worked out
---@field private compilers table<string, Compiler>
---@field private identities table<Variant, Identity>
---@field package queue Queue
local Builder = {}
Builder.__index = Builder

---@return string
local function default_cache()
    local home = files.environment("HOME")
    local caches = files.environment("XDG_CACHE_HOME") or home and home .. "/.cache"
    return files.environment("HONE_CACHE") or errors.check(caches, "HOME is not set: name a --cache") .. "/hone"
end

---@param options BuilderOptions
---@return Builder
local function without_cache(options)
    local builder = setmetatable({
        options = options,
        jobs = options.jobs or native.cores,
        templates = options.templates and native.real_path(options.templates),
        compiled = 0,
        source = Source.new(template_copies.reader(options.templates)),
        compilers = {},
        identities = {},
        baselines = {},
        pending = {},
        included = Included.new(),
        reference_digests = {},
    }, Builder)
    builder.queue = Queue.new(builder)
    return builder
end

---@param options BuilderOptions
---@return Builder
function Builder.new(options)
    local builder, directory = without_cache(options), options.cache or default_cache()
    files.make_directories(directory)
    builder.cache = errors.check(native.real_path(directory))
    return builder
end

--- One that cannot build, but identifies and describes a target's variants as if it had that compiler.
---@param options BuilderOptions
---@param target Target
---@param version? string
---@return Builder
function Builder.describing(options, target, version)
    local builder = without_cache(options)
    -- The compiler that is here, if any, can still tell which files a variant reads.
    local is_here, program = pcall(compilers.program, target, options[target.backend .. "_compiler"])
    builder.compilers[target.name] =
        { command = compilers.command(is_here and program or "", target), version = version or "" }
    return builder
end

--- hipcc comes first, but has no headers for a source that was written for CUDA alone.
---@private
---@param target Target
---@param vendor VendorKernel
---@return Compiler
function Builder:compiler_for_amd_source(target, vendor)
    local suits_hipcc = spellings(vendor).has_hip or not spellings(vendor).has_cuda
    local key = (suits_hipcc and "hipcc " or "dialect ") .. target.name
    self.compilers[key] = self.compilers[key]
        or suits_hipcc and compilers.find_hipcc(target)
        or compilers.find_with_dialect(target, self.options.hip_compiler)
    return self.compilers[key]
end

---@param target Target
---@param vendor? VendorKernel
---@return Compiler
function Builder:compiler(target, vendor)
    if vendor and target.backend == "hip" then
        return self:compiler_for_amd_source(target, vendor)
    end
    local is_hosted_source = vendor ~= nil and target.backend == "host"
    local key = is_hosted_source and table.concat(compilation.flags(target, true), " ")
        or target.original and "twin"
        or target.name
    self.compilers[key] = self.compilers[key]
        or compilers.find(target, self.options[target.backend .. "_compiler"], is_hosted_source)
    return self.compilers[key]
end

--- Whether one is here that knows the target.
---@param target Target
---@param vendor? VendorKernel
---@return boolean
function Builder:has_compiler(target, vendor)
    return (pcall(self.compiler, self, target, vendor))
end

--- What of a variant's text is not hone's own: its family's, and a prelude that has been edited.
---@param variant Variant
---@return string
function Builder:authored_text(variant)
    local prelude = self.templates and self.source:prelude(variant)
    local is_edited = prelude and prelude ~= BUILT_IN:prelude(variant)
    return (is_edited and prelude or "") .. self.source:headers(variant) .. self.source:kernels(variant)
end

--- Whether a --templates copy has changed the part of the prelude that only this variant's backend reads.
---@param variant Variant
---@return boolean
function Builder:has_edited_backend(variant)
    local extras = self.templates and self:draft_identity(variant).extras
    return self.source:backend_prelude(variant) ~= BUILT_IN:backend_prelude(variant)
        or extras ~= nil and self.source:extra_prelude(variant, extras) ~= BUILT_IN:extra_prelude(variant, extras)
end

---@param variant Variant
---@return string
function Builder:prelude(variant)
    return self.source:prelude(variant)
end

--- The text of a unit that holds these variants, which share a family, a type and a target.
---@param variants Variant[]
---@return string
function Builder:text(variants)
    return (self.source:unit(variants))
end

--- What the compiler is given for them.
---@param variants Variant[]
---@return string
function Builder:unit(variants)
    local variant, text = variants[1], self:text(variants)
    local vendor = variant.algorithm.vendor
    return vendor
            and source_builds.translated(
                text,
                variant.target,
                self:compiler(variant.target, vendor),
                self:command(variant)
            )
        or text
end

--- Whether its templates call the vendor's math.
---@private
---@param variant Variant
---@return boolean
function Builder:has_math(variant)
    local extras = not variant.algorithm.vendor and self:draft_identity(variant).extras
    return extras and extras.has_math or false
end

--- Whether its templates use math that nvcc's library works out in local memory.
---@param variant Variant
---@return boolean?
function Builder:has_long_math(variant)
    return (self:draft_identity(variant).extras or {}).has_long_math
end

--- The matrix instruction that its templates use.
---@param variant Variant
---@return MatrixInstruction?
function Builder:matrix_instruction(variant)
    return (self:draft_identity(variant).extras or {}).instruction
end

--- The device library that hone links with it.
---@private
---@param variant Variant
---@return DeviceLibrary?
function Builder:library(variant)
    if variant.target.backend == "hip" then
        return self:has_math(variant) and device_library.find(variant.target)
            or self:compiler(variant.target, variant.algorithm.vendor).library
    end
end

--- The compiler and its flags.
---@param variant Variant
---@return string[]
function Builder:command(variant)
    local vendor = variant.algorithm.vendor
    local compiler = self:compiler(variant.target, vendor)
    local command = device_library.link(compiler.command, self:library(variant))
    return lists.extend(command, vendor and source_builds.options(variant, compiler) or {})
end

---@param variant Variant
---@param stem string the path of its source and object, without their extensions
---@return BuildStep
function Builder:step(variant, stem)
    local extensions = compilation.extensions[variant.target.backend]
    return { command = self:command(variant), source = stem .. extensions.source, object = stem .. extensions.object }
end

--- Expands a variant's text and, if that may read files, starts asking the compiler which.
---@private
---@param variant Variant
---@return Identity
function Builder:draft_identity(variant)
    if not self.identities[variant] then
        local program = self:compiler(variant.target, variant.algorithm.vendor).command[1]
        local expanded, text, extras = pcall(self.source.unit, self.source, { variant })
        if type(text) ~= "string" then
            error(text)
        end
        local identity = { text = text, extras = extras, mistake = not expanded and text or nil, included = {} }
        self.identities[variant] = identity
        -- The first test is the cheaper, and is enough for a built-in family on a GPU.
        local reads_files = expanded
            and program ~= ""
            and Preprocessor.may_read_files(text)
            and Preprocessor.may_read_files(self:authored_text(variant))
        identity.preprocessor = reads_files and Preprocessor.start(self:command(variant), variant.target, text) or nil
    end
    return self.identities[variant]
end

--- The baselines of the families that a variant's plan calls.
---@param variant Variant
---@return Variant[]
function Builder:callees(variant)
    local target = variant.target
    self.baselines[target] = self.baselines[target] or {}
    return lists.map(plans.of(variant).callees, function(callee)
        local known, key = self.baselines[target], callee.type .. callee.routine
        known[key] = known[key] or space.baseline_of(assert(variant.family.find(callee.routine)), callee.type, target)
        return known[key]
    end)
end

--- The variant whose results are the answers for this one, if its family has no others.
---@param variant Variant
---@return Variant?
function Builder:judging_baseline(variant)
    local family, target = variant.family, variant.target
    if variant.is_baseline or not family.is_judged_by_baseline then
        return nil
    end
    self.baselines[target] = self.baselines[target] or {}
    local known, key = self.baselines[target], variant.element.name .. family.routine
    known[key] = known[key] or space.baseline_of(family, variant.element.name, target)
    return variant.baseline or known[key]
end

--- A verdict is reached with those baselines, so they are a part of it.
---@private
---@param variant Variant
---@return string[]
function Builder:callee_ids(variant)
    if self.pending[variant] then
        errors.fail("%s calls itself through the baselines of other families", variant.name)
    end
    self.pending[variant] = true
    local ids = lists.map(lists.extend(self:callees(variant), { self:judging_baseline(variant) }), function(callee)
        return (self:identify(callee))
    end)
    self.pending[variant] = nil
    return ids
end

--- A hash of everything that decides what a variant does.
---@param variant Variant
---@return string id
---@return string? mistake in the template's Lua
---@return string[] included the files that the compiler reads for it
function Builder:identify(variant)
    local identity = self:draft_identity(variant)
    if not identity.id then
        local vendor, callees = variant.algorithm.vendor, self:callee_ids(variant)
        local compiler, digest = self:compiler(variant.target, vendor), nil
        if identity.preprocessor then
            identity.included, digest = self.included:take(identity.preprocessor)
        end
        local facts = native.encode({
            name = variant.name,
            geometry = { variant.threads, variant.items_per_block, variant.span, variant.target.shared_bytes },
            serves = variant.serves,
            plan = plans.key(plans.of(variant)),
            callees = callees,
            family = { declarations.digest(variant.family), judges.digest(self, variant.family, variant.element) },
            vendor_flags = vendor and vendor.flags(variant.parameters, variant.target),
            included = digest ~= "" and digest or nil,
            dialect = vendor and dialect.is_offered_by(self:command(variant)) and dialect.DIGEST or nil,
            device_library = (self:library(variant) or {}).digest,
            compiler = compiler.version,
            flags = table.concat(compiler.command, " ", 2),
        })
        identity.id = ("%016x"):format(native.hash(facts .. identity.text))
        identity.text, identity.preprocessor = nil, nil
    end
    return identity.id, identity.mistake, identity.included
end

--- As a task, lets the others run while the compiler is asked.
---@param variant Variant
function Builder:await_identity(variant)
    local preprocessor = self:draft_identity(variant).preprocessor
    if preprocessor then
        tasks.wait(function()
            return preprocessor.process:poll()
        end)
    end
end

--- Faster than one at a time, where the compiler must be asked.
---@param variants Variant[]
---@return table<string, Variant> by id
function Builder:identify_all(variants)
    local by_id = {}
    for position, variant in ipairs(variants) do
        for ahead = position + 1, math.min(position + self.jobs - 1, #variants) do
            self:draft_identity(variants[ahead])
        end
        by_id[self:identify(variant)] = variant
    end
    return by_id
end

---@param variant Variant
---@param alone boolean
---@return string
function Builder:cached_path(variant, alone)
    local extension = compilation.extensions[variant.target.backend].object
    return ("%s/%s%s%s"):format(self.cache, self:identify(variant), alone and "" or ".group", extension)
end

--- Waits, as a task, for a variant's code object.
---@param variant Variant
---@param may_share? boolean the object may hold other kernels too; what is gated and shipped never does
---@return string? path
---@return string? message the compiler's, if there is no object
function Builder:object(variant, may_share)
    self:await_identity(variant)
    local _, mistake = self:identify(variant)
    if mistake then
        return nil, mistake
    end
    local is_small = variant.algorithm.is_small
    local alone = not (may_share and is_small and is_small(variant.parameters)) or self:has_math(variant)
    for _, path in ipairs({ self:cached_path(variant, true), self:cached_path(variant, alone) }) do
        if cache.read(path) then
            return path
        end
    end
    local done = self.queue:wait_for(variant, alone)
    return done.object, done.message and device_library.explain(done.message, variant.target)
end

--- As a task, has those that the cache lacks compiled side by side.
---@param variants Variant[]
function Builder:order_all(variants)
    local missing = lists.filter(variants, function(variant)
        return not native.file_kind(self:cached_path(variant, true))
    end)
    if missing[2] then
        tasks.each(missing, self.jobs, function(variant)
            self:object(variant)
        end)
    end
end

--- Drops what is still being compiled, unless that is wanted later.
function Builder:cancel()
    if not self.is_working_ahead then
        self.queue:cancel()
    end
end

Builder.__close = Builder.cancel

---@param variant Variant
---@param object string
---@return Kernel
function Builder:describe(variant, object)
    return descriptions.kernel(self, variant, object)
end

---@param variant Variant
---@param may_share? boolean
---@return Kernel?
---@return Finding? rejection if it does not compile
function Builder:kernel(variant, may_share)
    local object, message = self:object(variant, may_share)
    if not object then
        return nil, { status = "compile_error", detail = message }
    end
    local kernel, callees, rejection = self:describe(variant, object), descriptions.callee_tables(self, variant)
    if kernel.judging then
        kernel.judging.object = judges.object(self, variant.family, variant.element)
    end
    local baseline = callees and self:judging_baseline(variant)
    if baseline then
        kernel.judging.baseline, rejection = self:kernel(baseline)
    end
    if baseline and rejection then
        return nil,
            lists.merge(rejection, { detail = ("its baseline, %s: %s"):format(baseline.name, rejection.detail) })
    end
    kernel.callees = callees
    return callees and kernel, rejection
end

return Builder
