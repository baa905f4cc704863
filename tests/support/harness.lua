-- Runs the tests of one file. The file is called with the table `t` below, and registers tests with t.test.

local Process = require("tuning_db.support.process")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local t, tests = {}, {}

t.program = os.getenv("HONE_PROGRAM")
t.source = os.getenv("HONE_SOURCE")

-- The body gets an empty directory, whose name has the characters that shells and Ninja trip over.
function t.test(name, body)
    tests[#tests + 1] = { name = name, body = body }
end

function t.equal(actual, expected)
    if native.encode(actual) ~= native.encode(expected) then
        error(("expected %s, got %s"):format(native.encode(expected), native.encode(actual)), 2)
    end
end

function t.contains(text, part)
    if not tostring(text):find(part, 1, true) then
        error(("expected to find %q in:\n%s"):format(part, text), 2)
    end
end

-- A program that takes longer is killed.
t.command_seconds = 1200

-- Runs a program, checks its exit code, and returns its output and errors together.
function t.run(code, words)
    local process = Process.start(words)
    process:wait(t.command_seconds)
    process:stop("KILL")
    if process.code ~= code then
        error(("%s: %s, not %d:\n%s"):format(table.concat(words, " "), process.ending, code, process.output), 2)
    end
    return process.output
end

-- The words of a hone command; a string is split at spaces, and a list is taken as it is.
function t.command(...)
    local words = { t.program }
    for _, part in ipairs({ ... }) do
        lists.extend(words, type(part) == "table" and part or lists.words(part))
    end
    return words
end

function t.hone(code, ...)
    return t.run(code, t.command(...))
end

-- What fits into a budget depends on the machine and its load, so `attempt` gets longer ones until it returns true.
function t.with_enough_budget(attempt)
    for _, seconds in ipairs({ 4, 8, 16, 32, 64, 128 }) do
        if attempt(("--budget %ds"):format(seconds)) then
            return
        end
    end
    error("no budget was enough", 2)
end

-- Registers a test that needs hone's --timeout to end a hang. How long a sound step takes depends on the machine and
-- its load, so `body` gets longer ones, each with a directory of its own, until it passes.
function t.test_with_timeout(name, body)
    t.test(name, function(directory)
        for _, seconds in ipairs({ 1, 4, 16 }) do
            local own = ("%s/%d"):format(directory, seconds)
            files.make_directories(own)
            if pcall(body, own, ("--timeout=%ds"):format(seconds), seconds) then
                return
            end
        end
        body(directory, "--timeout=64s", 64)
    end)
end

function t.query(path, sql, parameters)
    local database <close> = native.open_database(path, false)
    return database:query(sql, parameters or {})
end

-- Without adding it to the families.
function t.read_family(path)
    return require("generator.families").read(require("tuning_db.families.origins").on_disk(), path, function() end)
end

-- Replaces text that occurs exactly once.
function t.edit(path, old, new)
    local text = files.read(path)
    local first, last = text:find(old, 1, true)
    assert(first and not text:find(old, last + 1, true), ("%q is not in %s exactly once"):format(old, path))
    files.write(path, text:sub(1, first - 1) .. new .. text:sub(last + 1))
end

-- Copies the real templates and applies edits, each {file, old, new}. Returns the copy's path.
function t.templates(directory, ...)
    local copy = directory .. "/templates"
    t.run(0, { "cp", "-R", t.source .. "/templates", copy })
    for _, edit in ipairs({ ... }) do
        t.edit(copy .. "/" .. edit[1], edit[2], edit[3])
    end
    return copy
end

-- Registers a test that `hone verify` rejects a routine in type s once a fault, {file, old, new}, is planted.
function t.rejects(name, routine, fault, reason, detail)
    t.test(name, function(directory)
        local templates = { "--templates", t.templates(directory, fault) }
        local output = t.hone(1, "verify --target host --type s", routine, templates)
        t.contains(output, ": " .. reason .. ": ")
        t.contains(output, detail)
    end)
end

local function run_test(test)
    local scratch <close> = files.scratch()
    local directory, started = scratch.path .. "/a b$c:d'e", native.now()
    files.make_directories(directory)
    local passed, cause = xpcall(test.body, function(raised)
        return debug.traceback(type(raised) == "table" and raised.message or raised, 2)
    end, directory)
    print(("%s %s (%.1f s)"):format(passed and "ok    " or "FAILED", test.name, native.now() - started))
    if not passed then
        print(cause)
    end
    return passed
end

-- `filter` keeps the tests whose names contain it.
return function(path, filter)
    assert(loadfile(path))(t)
    local chosen = lists.filter(tests, function(test)
        return test.name:find(filter or "", 1, true)
    end)
    local passed = #lists.filter(chosen, run_test)
    print(("%d passed, %d failed"):format(passed, #chosen - passed))
    return passed > 0 and passed == #chosen and 0 or 1
end
