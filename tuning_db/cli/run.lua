local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local preloadable = require("tuning_db.ship.preloadable")
local tallies = require("tuning_db.cli.tallies")

--- Shows now whether it can be written, and gives a path that holds wherever the program goes.
---@param path string
---@return string
local function trace_path(path)
    local file, cause = io.open(path, "a")
    errors.check(file, ("cannot write the trace: %s"):format(cause)):close()
    return path:find("^/") and path or errors.check(native.real_path(".")) .. "/" .. path
end

--- Makes Python's `import torch` end in hone's overrides, with the same kernels, if this program came with the package.
---@param libraries string[]
---@param scratch Scratch
---@return table<string, string> variables
local function python_environment(libraries, scratch)
    local home = errors.check(native.real_path("/proc/self/exe")):match("(.*)/")
    local places = { "python/hone", native.installed_libraries .. "/hone/python/hone", ".." }
    local package = lists.map(places, function(place)
        return native.file_kind(("%s/%s/_native.abi3.so"):format(home, place)) and home .. "/" .. place or nil
    end)[1]
    if not package then
        return {}
    end
    -- PYTHONPATH could not hold a name with a colon.
    local link = scratch.path .. "/python"
    errors.check(native.make_link(package, link))
    return {
        PYTHONPATH = table.concat({ link .. "/_startup", files.environment("PYTHONPATH") }, ":"),
        HONE_LIBRARY = libraries[2] and libraries[1]:match("(.*)/") or libraries[1],
    }
end

---@param words string[]
---@param options table
---@return integer? code
---@return integer? signal
local function run_and_summarise(words, options)
    local libraries = preloadable.find(options.library)
    local scratch <close> = preloadable.scratch()
    local variables = lists.merge(preloadable.environment(libraries, scratch), python_environment(libraries, scratch))
    variables.HONE_TRACE = options.trace and trace_path(options.trace)
    local code, signal = native.run_in_foreground(words, variables)
    errors.warn("%s", tallies.summary(scratch.path, libraries[1]:match("(.*)/")))
    return code, signal
end

---@param options table
---@return integer
local function run(options)
    local words = options.passed_on or {}
    if options.routines[1] or not words[1] then
        errors.usage("name the program after --, as in `hone run -- %s`", options.routines[1] or "./program")
    elseif not files.find_program(words[1]) then
        local cause = native.file_kind(words[1]) and words[1]:find("/") and "it is not executable" or "no such program"
        errors.fail("cannot run %s: %s", words[1], cause)
    end
    local code, signal = run_and_summarise(words, options)
    if signal then
        native.end_by_signal(signal)
    end
    return code or (128 + signal)
end

---@type Command
return {
    summary = "Run a program, and use hone for its vendor-library and PyTorch calls wherever hone is faster.",
    operands = "[OPTIONS] -- PROGRAM",
    passes_on = true,
    options = { "library", "trace" },
    helps = {
        library = "a shipped directory, libhone-rocm.so or libhone-cuda.so (default: dist, else the installed one)",
    },
    example = "hone run --trace calls.txt -- python3 train.py",
    run = run,
}
