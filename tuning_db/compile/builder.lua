-- Turns variants into code objects, through a cache keyed by their identity.

local Included = require("tuning_db.compile.included")
local Preprocessor = require("tuning_db.compile.preprocessor")
local Queue = require("tuning_db.compile.queue")
local Source = require("generator.source")
local cache = require("tuning_db.compile.cache")
local compilation = require("generator.compilation")
local compilers = require("tuning_db.compile.compilers")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local references = require("tuning_db.compile.references")
local symbol_in = require("tuning_db.compile.symbols")
local tasks = require("tuning_db.support.tasks")
local template_reader = require("tuning_db.compile.template_copies")

local BUILT_IN = Source.new(template_reader(nil))

---@class Identity
---@field id? string
---@field mistake? string
---@field included string[]
---@field text? string this and the next only until it has its id
---@field preprocessor? Preprocessor

---@class BuilderOptions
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
---@field included Included
---@field reference_digests table<string, string>
---@field private source Source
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
        source = Source.new(template_reader(options.templates)),
        compilers = {},
        identities = {},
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

---@param target Target
---@param vendor? VendorKernel
---@return Compiler
function Builder:compiler(target, vendor)
    if vendor and target.backend == "hip" then
        local key = "hipcc " .. target.name
        self.compilers[key] = self.compilers[key] or compilers.find_hipcc(target)
        return self.compilers[key]
    end
    local key = target.original and "twin" or target.name
    self.compilers[key] = self.compilers[key] or compilers.find(target, self.options[target.backend .. "_compiler"])
    return self.compilers[key]
end

--- Whether one is here that knows the target.
---@param target Target
---@return boolean
function Builder:has_compiler(target)
    return (pcall(self.compiler, self, target))
end

--- What of a variant's text is not hone's own: its family's, and a prelude that has been edited.
---@param variant Variant
---@return string
function Builder:authored_text(variant)
    local prelude = self.templates and self.source:prelude(variant)
    local is_edited = prelude and prelude ~= BUILT_IN:prelude(variant)
    return (is_edited and prelude or "") .. self.source:headers(variant) .. self.source:kernel(variant)
end

--- Whether a --templates copy has changed the part of the prelude that only this variant's backend reads.
---@param variant Variant
---@return boolean
function Builder:has_edited_backend(variant)
    return self.source:backend_prelude(variant) ~= BUILT_IN:backend_prelude(variant)
end

--- The text of a unit that holds these variants, which share a family, a type and a target.
---@param variants Variant[]
---@return string
function Builder:text(variants)
    local parts = { self.source:prelude(variants[1]), self.source:headers(variants[1]) }
    for _, variant in ipairs(variants) do
        parts[#parts + 1] = self.source:kernel(variant)
    end
    return table.concat(parts)
end

--- The compiler and its flags.
---@param variant Variant
---@return string[]
function Builder:command(variant)
    local vendor = variant.algorithm.vendor
    local command = lists.extend({}, self:compiler(variant.target, vendor).command)
    for _, directory in ipairs(vendor and vendor.includes or {}) do
        table.insert(command, "-I" .. directory)
    end
    return lists.extend(command, vendor and vendor.flags or {})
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
        local command, expanded, text = self:command(variant), pcall(self.text, self, { variant })
        if type(text) ~= "string" then
            error(text)
        end
        -- The first test is the cheaper, and is enough for a built-in family on a GPU.
        local reads_files = expanded
            and command[1] ~= ""
            and Preprocessor.may_read_files(text)
            and Preprocessor.may_read_files(self:authored_text(variant))
        self.identities[variant] = {
            text = text,
            mistake = not expanded and text or nil,
            preprocessor = reads_files and Preprocessor.start(command, variant.target, text) or nil,
            included = {},
        }
    end
    return self.identities[variant]
end

--- A hash of everything that decides what a variant does.
---@param variant Variant
---@return string id
---@return string? mistake in the template's Lua
---@return string[] included the files that the compiler reads for it
function Builder:identify(variant)
    local identity = self:draft_identity(variant)
    if not identity.id then
        local compiler, own, digest = self:compiler(variant.target, variant.algorithm.vendor), variant.family.own, nil
        if identity.preprocessor then
            identity.included, digest = self.included:take(identity.preprocessor)
        end
        local facts = native.encode({
            name = variant.name,
            geometry = { variant.threads, variant.items_per_block, variant.target.shared_bytes },
            split = variant.span > 0 and { variant.span, variant.blocks_per_unit } or nil,
            serves = variant.serves,
            own = own and { own.digest, variant.launch, variant.algorithm.vendor and variant.algorithm.vendor.flags },
            reference = own and references.digest(self, variant.family, variant.element),
            included = digest ~= "" and digest or nil,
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
    local alone = not (may_share and is_small and is_small(variant.parameters))
    for _, path in ipairs({ self:cached_path(variant, true), self:cached_path(variant, alone) }) do
        if cache.read(path) then
            return path
        end
    end
    local done = self.queue:wait_for(variant, alone)
    return done.object, done.message
end

--- Drops what is still being compiled.
function Builder:cancel()
    self.queue:cancel()
end

Builder.__close = Builder.cancel

--- A variant as plain data: what a pack holds of it, and all that a worker is told.
---@class Kernel
---@field id string
---@field name string
---@field routine string
---@field element Element
---@field architecture string
---@field arguments Argument[]
---@field extent? string
---@field threads integer
---@field items_per_block integer
---@field span integer
---@field blocks_per_unit integer
---@field wave integer
---@field shared_limit integer
---@field serves Ranges
---@field is_baseline boolean
---@field object string the path of its code object
---@field is_twin? boolean it runs only under the observer
---@field has_passed_as_twin? boolean so it has no race
---@field launch? Launch this and the rest are of a user's family
---@field own? OwnKernel
---@field symbol? string if it was written for the vendor's compiler

---@param variant Variant
---@param object string
---@return Kernel
function Builder:describe(variant, object)
    return {
        id = self:identify(variant),
        name = variant.name,
        routine = variant.family.routine,
        element = variant.element,
        architecture = variant.target.name,
        arguments = variant.family.arguments,
        extent = variant.family.extent,
        threads = variant.threads,
        items_per_block = variant.launch and 1 or variant.items_per_block,
        span = variant.span,
        blocks_per_unit = variant.blocks_per_unit,
        wave = variant.target.wave,
        shared_limit = variant.target.shared_bytes,
        serves = variant.serves,
        is_baseline = variant.is_baseline,
        object = object,
        is_twin = variant.target.original and true,
        launch = variant.launch,
        own = variant.family.own and variant.family.own.describe(variant.element),
    }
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
    local kernel, vendor = self:describe(variant, object), variant.algorithm.vendor
    if kernel.own then
        kernel.own.reference = references.object(self, variant.family, variant.element)
        kernel.symbol = vendor and symbol_in(object, vendor)
    end
    return kernel
end

return Builder
