-- Translates a T1 file, which is how Kernel Tuner, KTT and BAT describe a tuning problem, into what a family file
-- returns. docs/t1.md says what becomes of each part.

local Expression = require("tuning_db.families.t1.expression")
local Member = require("tuning_db.families.t1.member")
local Sources = require("generator.families.sources")
local configurations = require("tuning_db.families.t1.configurations")
local flags = require("generator.families.flags")
local launch = require("tuning_db.families.t1.launch")
local lists = require("generator.lists")
local names = require("generator.names")
local paths = require("generator.paths")
local read_arguments = require("tuning_db.families.t1.arguments")
local targets = require("generator.targets")

--- What the parts of a translation share.
---@class T1Problem
---@field constants table<string, any> what expressions may use beside the parameters
---@field parameters Parameter[]
---@field names string[] of both
---@field code string the kernel's file, and the headers beside it
---@field placed fun(member: Member, fields: table): any gives the family's table that member's line
---@field note fun(member: Member, format: string, ...) tells the user of something that is not used as it is

local SIZE_NAMES = { "size_x", "size_y", "size_z" }

-- The fields of a family that are plain data, and that T1 has no place for.
local OWN_FIELDS = lists.words("routine reference tolerance unordered examples skips known")

local UNUSED = {
    Search = "hone has its own",
    Budget = "give --budget",
    ReferenceArguments = "results are compared with the baseline's",
    SimulationInput = "`hone import` takes such results",
}

---@param kernel Member
---@return integer[]?
local function read_problem_size(kernel)
    local given = kernel:get("ProblemSize")
    local members = type(given.value) == "table" and given:items() or { given.value and given }
    if members[#SIZE_NAMES + 1] then
        given:refuse("up to three sizes")
    end
    return members[1]
        and lists.map(members, function(member)
            return Expression.of(member, {}):count({})
        end)
end

--- Kernel Tuner also looks in the folder above.
---@param member Member
---@param origin Origin
---@param path string
---@return string name from the T1 file's folder
local function find_kernel_file(member, origin, path)
    for _, name in ipairs({ member:text(), "../" .. member:text() }) do
        if not name:find("%c") and (origin.kind(paths.beside(path, name)) or "directory") ~= "directory" then
            return name
        end
    end
    error({ message = member:remark("there is no file %s", paths.beside(path, member.value)), code = 1 })
end

---@param kernel Member
---@param problem T1Problem
---@return {flags: string[], includes: string[], defines: table<string, string>}
local function read_options(kernel, problem)
    local options = { flags = {}, includes = {}, defines = {} }
    for _, member in ipairs(kernel:get("CompilerOptions"):items()) do
        for _, word in ipairs(lists.words(((" " .. member:text()):gsub("(%s%-[DI])%s+", "%1")))) do
            local macro, value = (word:find("=") and word or word .. "=1"):match("^%-D([%a_][%w_]*)=([^\\]*)$")
            if macro then
                options.defines[macro] = value
            elseif word:find("^%-I.") then
                table.insert(options.includes, word:sub(3))
            -- hone's own part of a source needs C++17, which has what those before it have.
            elseif word:find("^%-%-?std=c%+%+") then
                options.flags[#options.flags + 1] = word:match("%-std=c%+%+2%d$")
            elseif flags.allowed(word) then
                table.insert(options.flags, word)
            else
                problem.note(member, "the option %s is not used: it is not among those that a family may pass", word)
            end
        end
    end
    return options
end

---@param kernel Member
---@param problem T1Problem
---@param locals {size: Expression, bytes: integer}[]
---@return (fun(p: Parameters): integer)?
local function read_shared_bytes(kernel, problem, locals)
    local given = kernel:get("SharedMemory")
    if (given.value or 0) ~= 0 and given.value ~= "0" then
        locals = lists.extend({ { size = Expression.of(given, problem.names), bytes = 1 } }, locals)
    end
    return locals[1]
        and function(p)
            local sum = 0.0
            for _, array in ipairs(locals) do
                sum = sum + 1.0 * array.bytes * array.size:count(lists.merge(problem.constants, p), math.ceil)
            end
            return math.floor(math.min(sum, 1 << 40))
        end
end

--- Kernel Tuner gives its kernels block_size_x, grid_size_x and so on.
---@param problem T1Problem
---@param sizes table<string, integer[]> by the start of their names
---@return table<string, integer>
local function launch_macros(problem, sizes)
    local macros = {}
    for start, extents in pairs(sizes) do
        for position, extent in ipairs(extents) do
            local name = start .. "_" .. SIZE_NAMES[position]
            macros[name] = problem.code:find(name, 1, true) and not lists.has(problem.names, name) and extent or nil
        end
    end
    return macros
end

---@param kernel Member
---@param problem T1Problem
---@param passed T1Arguments
---@param conditions fun(p: Parameters): boolean
---@return table algorithm without its source
local function algorithm_of(kernel, problem, passed, conditions)
    local options, block = read_options(kernel, problem), launch.block(kernel, problem)
    local grid, shared_bytes = launch.grid(kernel, problem, block), read_shared_bytes(kernel, problem, passed.locals)
    return {
        name = "t1",
        kernel = kernel:get("KernelName"):text(),
        parameters = problem.parameters,
        flags = options.flags,
        includes = options.includes,
        takes = passed.takes,
        constants = passed.constants,
        block = block,
        grid = grid,
        shared_bytes = shared_bytes,
        allows = function(p, _, target)
            return conditions(p) and (not shared_bytes or shared_bytes(p) <= target.shared_bytes)
        end,
        defines = function(p)
            local sizes = problem.constants.ProblemSize and { block = { block(p) }, grid = { grid(p) } }
            return lists.merge(launch_macros(problem, sizes or {}), options.defines)
        end,
    }
end

--- The baseline must be a variant on every target.
---@param algorithm table
---@return fun(p: Parameters): boolean
local function allowed_everywhere(algorithm)
    local least = { shared_bytes = math.min(table.unpack(lists.pluck(targets.listed, "shared_bytes"))) }
    return function(p)
        if not algorithm.allows(p, nil, least) then
            return false
        end
        local x, y, z = algorithm.block(p)
        return x * y * z <= targets.host.max_threads
    end
end

---@param path string
---@return string
local function routine_of(path)
    local stem = path:match("([^/]*)%.[^.]*$"):lower():gsub("[^a-z0-9]+", "_")
    return (stem:find("^%l") and stem or "t1_" .. stem):sub(1, 23)
end

---@param member Member
---@return table
local function read_own_fields(member)
    local fields = {}
    for _, key in ipairs(OWN_FIELDS) do
        fields[key] = member:get(key).value
    end
    for _, key in ipairs(lists.keys(member.value or {})) do
        if fields[key] == nil then
            member:get(key):fail("%s has an unknown field `%s`; %s", member.name, key, names.advice(key, OWN_FIELDS))
        end
    end
    return fields
end

--- Its sizes are fixed. Without a ProblemSize, the family has the length of its first output as its one size.
---@param kernel Member
---@param problem T1Problem
---@return T1Arguments
---@return Shape
local function arguments_of(kernel, problem)
    local sizes, shape = {}, {}
    for position, value in ipairs(problem.constants.ProblemSize or { 1 }) do
        sizes[position] = { name = SIZE_NAMES[position], fixed = value }
    end
    local passed = read_arguments(kernel, problem, sizes)
    local output = lists.filter(passed.list, function(argument)
        return (argument.direction or "in") ~= "in"
    end)[1]
    if not output then
        kernel:get("Arguments"):fail("no Vector is WriteOnly or ReadWrite, so nothing could be checked")
    elseif not problem.constants.ProblemSize then
        sizes[1].fixed = output.rows
    end
    for _, size in ipairs(sizes) do
        shape[size.name] = size.fixed
    end
    return passed, shape
end

---@param root Member
---@param problem T1Problem
---@param origin Origin
---@param path string
---@return table
local function translate(root, problem, origin, path)
    local space, kernel = root:get("ConfigurationSpace"), root:get("KernelSpecification")
    if space.value == nil or kernel.value == nil then
        root:fail("expected a T1 file, which has a ConfigurationSpace and a KernelSpecification")
    end
    kernel:get("Language"):choice({ "CUDA", "HIP" })
    local source = find_kernel_file(kernel:get("KernelFile"), origin, path)
    problem.code = Sources.new(origin, path):closure({ paths.beside(path, source) })
    problem.constants = { ProblemSize = read_problem_size(kernel) }
    problem.parameters = configurations.parameters(space, problem)
    problem.names = lists.extend(lists.pluck(problem.parameters, "name"), lists.keys(problem.constants))
    local passed, shape = arguments_of(kernel, problem)
    local algorithm = algorithm_of(kernel, problem, passed, configurations.conditions(space, problem))
    algorithm.source = source
    for _, key in ipairs(lists.keys(UNUSED)) do
        local member = root:get(key).value ~= nil and root:get(key) or kernel:get(key)
        if type(member.value) == "string" or type(member.value) == "table" and next(member.value) then
            problem.note(member, "%s is not used: %s", key, UNUSED[key])
        end
    end
    local fields = {
        routine = routine_of(path),
        arguments = problem.placed(kernel:get("Arguments"), passed.list),
        algorithms = { problem.placed(kernel, algorithm) },
        baseline = configurations.baseline(space, problem, allowed_everywhere(algorithm)),
        shapes = { problem.placed(kernel:get("Arguments"), shape) },
        skips = { "values", "nonfinite", "large" },
    }
    return problem.placed(root:get("hone"), lists.merge(fields, read_own_fields(root:get("hone"))))
end

--- An origin in which the T1 file is a family's file that has already been run.
---@param origin Origin
---@param path string
---@return Origin
---@return string[] notes
return function(origin, path)
    local members, notes = {}, {}
    local problem = {
        placed = function(member, fields)
            members[fields] = member
            return fields
        end,
        note = function(member, ...)
            table.insert(notes, member:remark(...))
        end,
    }
    local fields = translate(Member.of_file(origin.located(path), origin.read(path)), problem, origin, path)
    local translated = lists.merge(origin, { modules = { [path] = fields } })
    -- None of the user's code runs, and expressions have their own limits.
    translated.guard = nil
    translated.place_of = function(made)
        return members[made] and members[made]:line()
    end
    return translated, notes
end
