-- Turns variants into code objects, through a cache keyed by their identity.

local Queue = require("tuning_db.compile.queue")
local Source = require("generator.source")
local compilation = require("generator.compilation")
local compilers = require("tuning_db.compile.compilers")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("tuning_db.support.lists")
local native = require("native")
local references = require("tuning_db.own.references")
local symbol_in = require("tuning_db.own.symbols")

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
---@field private source Source
---@field private compilers table<string, Compiler>
---@field private identities table<Variant, {id: string, mistake?: string}>
---@field package queue Queue
local Builder = {}
Builder.__index = Builder

---@return string
local function default_cache()
    local home = files.environment("HOME")
    local caches = files.environment("XDG_CACHE_HOME") or home and home .. "/.cache"
    return files.environment("HONE_CACHE") or errors.check(caches, "HOME is not set: name a --cache") .. "/hone"
end

--- A copy from an earlier release lacks the templates that came later, and must go on working.
---@param name string
---@return boolean
local function is_optional(name)
    return name:find("^checks/") ~= nil or name == "prelude/vendor.h" or name == "solver/potrf_panel.kc"
end

---@param directory? string
---@return fun(name: string): string
local function template_reader(directory)
    if directory and native.file_kind(directory .. "/prelude") ~= "directory" then
        errors.fail("--templates %s: expected a copy of hone's templates, with prelude/ in it", directory)
    end
    return function(name)
        local is_copied = directory and (not is_optional(name) or native.file_kind(directory .. "/" .. name))
        return is_copied and files.read(directory .. "/" .. name) or native.embedded("templates/" .. name)
    end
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
    }, Builder)
    builder.queue = Queue.new(builder)
    return builder
end

---@param options BuilderOptions
---@return Builder
function Builder.new(options)
    local builder, cache = without_cache(options), options.cache or default_cache()
    files.make_directories(cache)
    builder.cache = errors.check(native.real_path(cache))
    return builder
end

--- One that cannot build, but identifies and describes a target's variants as if it had that compiler.
---@param options BuilderOptions
---@param target Target
---@param version? string
---@return Builder
function Builder.describing(options, target, version)
    local builder = without_cache(options)
    builder.compilers[target.name] = { command = compilers.command("", target), version = version or "" }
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
    self.compilers[target.name] = self.compilers[target.name]
        or compilers.find(target, self.options[target.backend .. "_compiler"])
    return self.compilers[target.name]
end

--- The text of a unit that holds these variants, which share a family, a type and a target.
---@param variants Variant[]
---@return string
function Builder:text(variants)
    local parts = { self.source:preamble(variants[1]) }
    for _, variant in ipairs(variants) do
        parts[#parts + 1] = self.source:kernel(variant)
    end
    return table.concat(parts)
end

---@param variant Variant
---@param stem string the path of its source and object, without their extensions
---@return BuildStep
function Builder:step(variant, stem)
    local extensions, vendor = compilation.extensions[variant.target.backend], variant.algorithm.vendor
    local command = lists.extend({}, self:compiler(variant.target, vendor).command)
    for _, directory in ipairs(vendor and vendor.includes or {}) do
        table.insert(command, "-I" .. directory)
    end
    return {
        command = lists.extend(command, vendor and vendor.flags or {}),
        source = stem .. extensions.source,
        object = stem .. extensions.object,
    }
end

--- A hash of everything that decides what a variant does.
---@param variant Variant
---@return string id
---@return string? mistake in the template's Lua
function Builder:identify(variant)
    if not self.identities[variant] then
        local compiler, own = self:compiler(variant.target, variant.algorithm.vendor), variant.family.own
        local expanded, text = pcall(self.text, self, { variant })
        if type(text) ~= "string" then
            error(text)
        end
        local facts = native.encode({
            name = variant.name,
            geometry = { variant.threads, variant.items_per_block, variant.target.shared_bytes },
            split = variant.span > 0 and { variant.span, variant.blocks_per_unit } or nil,
            serves = variant.serves,
            own = own and { own.digest, variant.launch, variant.algorithm.vendor and variant.algorithm.vendor.flags },
            compiler = compiler.version,
            flags = table.concat(compiler.command, " ", 2),
        })
        self.identities[variant] =
            { id = ("%016x"):format(native.hash(facts .. text)), mistake = not expanded and text or nil }
    end
    return self.identities[variant].id, self.identities[variant].mistake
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
    local _, mistake = self:identify(variant)
    if mistake then
        return nil, mistake
    end
    local is_small = variant.algorithm.is_small
    local alone = not (may_share and is_small and is_small(variant.parameters))
    for _, path in ipairs({ self:cached_path(variant, true), self:cached_path(variant, alone) }) do
        if native.file_kind(path) then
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
