-- Compiles one kernel of a file into a twin for each target, with no family.

local Builder = require("tuning_db.compile.builder")
local Preprocessor = require("tuning_db.compile.preprocessor")
local Process = require("tuning_db.support.process")
local cache = require("tuning_db.compile.cache")
local clang_vectors = require("tuning_db.compile.clang_vectors")
local compilation = require("generator.compilation")
local compilers = require("tuning_db.compile.compilers")
local dialect = require("tuning_db.compile.dialect")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local hosted_source = require("generator.variants.hosted_source")
local lists = require("generator.lists")
local names = require("generator.names")
local native = require("native")
local native_check = require("native_check")
local obstacles = require("tuning_db.gate.obstacles")
local refusals = require("tuning_db.check.refusals")
local signature = require("tuning_db.check.signature")
local targets = require("generator.targets")
local tasks = require("tuning_db.support.tasks")

---@class Subject
---@field path string
---@field kernel? string
---@field defines string[] each NAME or NAME=VALUE
---@field directories string[]
---@field headers string[] that come before the file
---@field takes_stubs? boolean
---@field symbols string[] the variables and functions that the arguments name

--- One of `object`, `obstacle` and `mistake` is there.
---@class Twin
---@field target Target
---@field kernel? string
---@field object? string its path
---@field signature? Signature
---@field stubs? string[] the symbols of the functions that do nothing
---@field obstacle? Obstacle
---@field mistake? string the compiler's words

-- The types are for the signature. A thread that waits for another reads a volatile word. A twin with unique symbols
-- could not be unloaded, and so would keep its variables from one launch to the next. Lockstep follows the
-- order of the code.
local FLAGS =
    lists.words("-g2 -fno-var-tracking --param=tsan-distinguish-volatile=1 -fno-gnu-unique -fno-reorder-blocks")

-- Stands in the entry until the preprocessed file has shown its only kernel.
local UNNAMED = "hone_the_only_kernel"

-- How the dialect has the compiler refuse a call that a kernel can reach.
local FORBIDDEN = '__attribute__%(%(error%("the host executor[^"]*"%)%)%)'

-- It clears the registers in which a whole and a floating-point result are returned.
local STUB = [[
struct hone_zeros { long whole; double floating; };
extern "C" __attribute__((externally_visible, used)) hone_zeros hone_stub() { return {}; }
]]

local twins = {}

---@param path string
---@param options {kernel?: string, D?: string[], I?: string[], include?: string[], stubs?: boolean}
---@param symbols? string[]
---@return Subject
function twins.subject(path, options, symbols)
    local subject = { path = path, kernel = options.kernel, defines = options.D or {}, directories = options.I or {} }
    return lists.merge(
        subject,
        { headers = options.include or {}, symbols = symbols or {}, takes_stubs = options.stubs }
    )
end

--- One of each wave size; the first is of the vendor that the file was written for.
---@param path string
---@return Target[]
function twins.usual_targets(path)
    return lists.map({ path:find("%.cuh?$") and "sm_80" or "gfx1100", "gfx90a" }, targets.find)
end

---@param path string
---@param kind "file"|"directory"
---@return string
local function real(path, kind)
    local found, cause = native.real_path(path)
    if not found or (native.file_kind(found) == "directory") ~= (kind == "directory") then
        errors.usage("%s", cause or ("%s is not a %s"):format(path, kind))
    end
    return assert(found)
end

--- The macros come after the dialect, whose own names they could replace. NDEBUG needs assert.h once more.
---@param subject Subject
---@param twin Variant
---@return string
local function prelude_of(subject, twin)
    local defines = lists.map(subject.defines, function(define)
        local name, value = define:match("^([^=]*)=(.*)")
        return ("#define %s %s\n"):format(name or define, value or "1")
    end)
    return hosted_source.prelude(twin)
        .. '#line 1 "prelude/vendor.h"\n'
        .. native.embedded("templates/prelude/vendor.h")
        .. '#line 1 "the command line"\n'
        .. table.concat(defines)
        .. "#include <assert.h>\n"
end

---@param subject Subject
---@return string
local function entry_of(subject)
    local kernel = subject.kernel or UNNAMED
    return '#line 1 "prelude/entry"\n'
        .. ("typedef hone_parameters<decltype(&%s)> hone_taken1;\nHONE_ENTRY(1, %s)\n"):format(kernel, kernel)
        .. signature.probes(kernel, subject.symbols)
end

--- The compiler runs elsewhere, so it gets whole paths. Findings and messages have them as the user would type them.
---@param subject Subject
---@param text string
---@param is_preprocessed? boolean so only its line markers count
---@return string
local function with_short_paths(subject, text, is_preprocessed)
    local shortenings = {
        { real(subject.path, "file"), subject.path },
        { real(subject.path:match("^(.*/)") or ".", "directory") .. "/", subject.path:match("^(.*/)") or "" },
        { real(".", "directory") .. "/", "" },
    }
    for _, pair in ipairs(shortenings) do
        local long, short = pair[1], pair[2]
        if is_preprocessed then
            long, short = ' "' .. long:gsub('["\\]', "\\%0"), ' "' .. short:gsub('["\\]', "\\%0")
        end
        local pattern = (is_preprocessed and "(\n# %d+)" or "(%f[^\n \0])") .. long:gsub("%p", "%%%0")
        text = pair[1] == "//" and text or text:gsub(pattern, "%1" .. short:gsub("%%", "%%%%"))
    end
    return text
end

---@param subject Subject
---@param preprocessed string
---@param target Target
---@return {name: string, is_template: boolean}[]
local function kernels_in(subject, preprocessed, target)
    local seen = { [hosted_source.symbol(1)] = true }
    local kernels = lists.filter(native_check.list_kernels(preprocessed), function(kernel)
        local is_first = not seen[kernel.name]
        seen[kernel.name] = true
        return is_first
    end)
    local objection = "%s has no __global__ function with the macros of %s; --target names another"
    return kernels[1] and kernels or errors.usage(objection, subject.path, target.name)
end

--- Says what is wrong with the choice of a kernel, if anything plainly is.
---@param subject Subject
---@param preprocessed string
---@param target Target
---@return string kernel
local function choose_kernel(subject, preprocessed, target)
    local kernels = kernels_in(subject, preprocessed, target)
    local all = lists.pluck(kernels, "name")
    if not subject.kernel and kernels[2] then
        errors.usage("%s has several kernels; choose one with --kernel: %s", subject.path, table.concat(all, ", "))
    end
    local kernel = subject.kernel or all[1]
    local declared = lists.find(kernels, "name", kernel:match("^:*([^<%s]*)"))
    if not declared then
        errors.usage("%s has no kernel '%s'; %s", subject.path, kernel, names.advice(kernel:match("^[^<]*"), all))
    elseif declared.is_template and not kernel:find("<") then
        errors.usage("%s is a template; give its arguments, as in --kernel '%s<float, 16>'", kernel, kernel)
    end
    return kernel
end

---@param process Process
local function await(process)
    tasks.wait(function()
        return process:poll()
    end, process.socket)
end

---@param directory string the cache
---@param compiler Compiler
---@param text string translated
---@param stubs string[]
---@return string? object
---@return string messages
local function compile(directory, compiler, text, stubs)
    local command = lists.extend(lists.extend({}, compiler.command), FLAGS)
    for _, symbol in ipairs(stubs) do
        table.insert(command, ("-Wl,--defsym=%s=hone_stub"):format(symbol))
    end
    text = text .. (stubs[1] and STUB or "")
    local identity = table.concat(command, " ", 2) .. compiler.version .. dialect.DIGEST .. text
    local object = ("%s/%016x.check.so"):format(directory, native.hash(identity))
    if cache.read(object) then
        return object, ""
    end
    local scratch <close> = files.scratch()
    dialect.provide(scratch, command)
    scratch:write("unit.cpp", text)
    local process = Process.start(Process.within(scratch.path, command, { "unit.cpp", "-o", "twin.so" }))
    local _ <close> = tasks.on_close(function()
        process:stop("KILL")
    end)
    await(process)
    if process.code ~= 0 then
        return nil, process.output:gsub(scratch.path:gsub("%p", "%%%0") .. "/", "") .. ""
    end
    cache.write(object, files.read(scratch.path .. "/twin.so"))
    return object, ""
end

--- Those of C++. A library's would have a version after its name.
---@param object string
---@return string[] symbols
local function undefined_functions(object)
    local is_read, listing = Process.run({ "nm", "--dynamic", "--undefined-only", object })
    return lists.map(files.lines(errors.check(is_read and listing or nil, listing)), function(line)
        return line.text:match("^U (_Z[%w_]+)$")
    end)
end

---@param subject Subject
---@param compiler Compiler
---@param target Target a twin's
---@return string? text
---@return string messages
local function preprocess(subject, compiler, target)
    local command = { compiler.command[1], "-isystem", compilation.DIALECT .. "checked", "-include", "prelude.h" }
    lists.extend(command, { table.unpack(compiler.command, 2) })
    for _, directory in ipairs(subject.directories) do
        table.insert(command, "-I" .. real(directory, "directory"))
    end
    for _, header in ipairs(subject.headers) do
        lists.extend(command, { "-include", native.real_path(header) or header })
    end
    lists.extend(command, { "-include", real(subject.path, "file") })
    ---@diagnostic disable-next-line: missing-fields
    local prelude = prelude_of(subject, { target = target, algorithm = { vendor = { path = subject.path } } })
    local preprocessor =
        Preprocessor.start(command, target, entry_of(subject), { beside = { ["prelude.h"] = prelude } })
    await(preprocessor.process)
    local text, messages = preprocessor:finish()
    return text and with_short_paths(subject, text, true), with_short_paths(subject, messages)
end

---@param subject Subject
---@param options BuilderOptions
---@param twin Twin
---@param is_for_signature? boolean
local function build(subject, options, twin, is_for_signature)
    local target = targets.twin_of(twin.target)
    local compiler = compilers.find(target, options.host_compiler, true)
    local text, messages = preprocess(subject, compiler, target)
    if text then
        twin.kernel = subject.kernel or choose_kernel(subject, text, twin.target)
        local translated = native.translate_for_host(clang_vectors((text:gsub(UNNAMED, twin.kernel))))
        translated = is_for_signature and translated:gsub(FORBIDDEN, "") or translated
        local directory = Builder.new(options).cache
        twin.object, messages = compile(directory, compiler, translated, {})
        twin.stubs = twin.object and subject.takes_stubs and undefined_functions(twin.object) or {}
        if twin.stubs[1] then
            twin.object, messages = compile(directory, compiler, translated, twin.stubs)
        end
    end
    if twin.object then
        twin.signature = signature.read(files.read(twin.object), twin.kernel, subject.symbols)
        return
    elseif text and messages:find("prelude/entry:1:") then
        choose_kernel(subject, text, twin.target)
    end
    twin.obstacle = obstacles.named_in(messages)
    twin.mistake = not twin.obstacle and refusals.mistakes_in(messages) or nil
end

---@param subject Subject
---@param chosen Target[]
---@param options BuilderOptions
---@param is_for_signature? boolean so the kernel may use what the host cannot run, as long as it can be read
---@return Twin[]
function twins.build(subject, chosen, options, is_for_signature)
    files.read_text(real(subject.path, "file"))
    local all = lists.map(chosen, function(target)
        return { target = target }
    end)
    tasks.each(all, native.cores, function(twin)
        build(subject, options, twin, is_for_signature)
    end)
    return all
end

return twins
