-- A worker's side of checking a shipped library: its packs are read from the file, and no code of it runs but the
-- kernels. So it needs no compiler.

local check_families = require("generator.families.checks")
local checks = require("tuning_db.gate.checks")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local linked_packs = require("tuning_db.compile.linked_packs")
local lists = require("generator.lists")
local native = require("native")
local native_pack = require("native_pack")

local shipped = {}

---@param path string a file, or a shipped tree
---@return string
function shipped.file(path)
    return errors.check(native.real_path(native.file_kind(path) == "directory" and path .. "/lib/libhone.so" or path))
end

--- Attaches the packs that the library would find.
---@param device Device
---@param architecture string
---@param path string of a library, a program that holds one, or a pack
---@return string version
function shipped.attach(device, architecture, path)
    local bytes = files.read(path)
    if bytes:find("^" .. native_pack.magic) then
        device:attach(nil, path)
        return ("pack+%016x"):format(native.hash(bytes))
    end
    local version, packs = linked_packs.read(bytes)
    errors.check(version, path .. " is neither a hone pack nor a library with a build id from `hone ship`")
    device:attach(packs[architecture], files.environment("HONE_PACK"), assert(native.real_path(path)):match("(.*)/"))
    return assert(version)
end

--- The kernels that this device would run, of the families that can be judged.
---@param bench Bench
---@param routines string[] those families, users' among them
---@return PackedRule[]
local function inventory(bench, routines)
    local seen = {}
    return lists.filter(bench.device:inventory(), function(rule)
        local is_new = not seen[rule.id]
        seen[rule.id] = true
        return is_new and lists.has(routines, rule.routine)
    end)
end

--- A rule's kernel, with what only its family knows.
---@param kernels PackedRule[]
---@param request LibraryRequest
---@return Kernel
local function kernel_of(kernels, request)
    local kernel = lists.merge(assert(lists.find(kernels, "id", request.variant)), assert(request.described))
    if kernel.judging.by_baseline and not kernel.is_baseline then
        local rule = lists.filter(kernels, function(other)
            return other.is_baseline and other.routine == kernel.routine and other.type == kernel.type
        end)[1]
        errors.check(rule, ("the library has no baseline to judge %s against"):format(kernel.name))
        local baseline = lists.merge(kernel, rule, { plan = kernel.baseline_plan })
        kernel.judging = lists.merge(kernel.judging, { baseline = baseline })
    end
    return kernel
end

---@class LibraryRequest
---@field library string
---@field action "inventory"|"choose"|"light"|"brief"|"gate"|"call"|"screen"
---@field variant? string an id; to choose, that of any kernel of the family
---@field shape? Shape
---@field seed? integer
---@field routines string[]
---@field described? table the rest of the kernel

---@param bench Bench
---@param screen fun(bench: Bench, request: table): Finding times a kernel, which is not the gate's business
---@return fun(request: LibraryRequest): table
function shipped.examiner(bench, screen)
    local version, kernels
    return function(request)
        if not version then
            version = shipped.attach(bench.device, bench.facts.architecture, request.library)
            kernels = inventory(bench, request.routines)
        end
        if request.action == "inventory" then
            local others = {}
            for _, rule in ipairs(bench.device:inventory()) do
                local is_known = lists.has(request.routines, rule.routine) or check_families.has_routine(rule.routine)
                others[rule.routine] = not is_known and { routine = rule.routine, file = rule.file } or nil
            end
            return { status = "passed", version = version, kernels = kernels, other_routines = others }
        end
        local kernel = kernel_of(kernels, request)
        bench.seed = request.seed
        bench:take_up(kernel)
        if request.action == "choose" then
            local case = { shape = request.shape, items = request.shape[kernel.extent] or 1 }
            return bench.device:choose(kernel.routine, kernel.element.name, bench:arguments(case))
        end
        return bench:load(kernel)
            or request.action == "call" and checks.call(bench, request.shape)
            or request.action == "screen" and screen(bench, request)
            or request.action == "light" and checks.light(bench, kernel.serves)
            or request.action == "brief" and checks.brief(bench, kernel.serves)
            or checks.full(bench, kernel.serves)
    end
end

return shipped
