-- Compares a shipped library with its vendor's on this machine's GPU. docs/performance.md has the method.

local here = debug.getinfo(1, "S").source:match("^@(.*/)")
local build_program = dofile(here .. "program.lua")
local errors = require("tuning_db.support.errors")
local figures = dofile(here .. "figures.lua")
local files = require("tuning_db.support.files")
local grids = dofile(here .. "grids.lua")
local lists = require("generator.lists")
local measure = dofile(here .. "measure.lua")
local native = require("native")
local option_pairs = dofile(here .. "option_pairs.lua")
local plot = dofile(here .. "plot.lua")
local tables = dofile(here .. "tables.lua")

local USAGE = [[
usage: lua_runner main.lua --out DIR (--hone PROGRAM | --library DIR | --from FILE) [OPTION...]

  --out DIR        gets comparison.md, .svg, .csv and .json, and untuned.csv for `hone tune --workload`
  --hone PROGRAM   ship with this program, from hone.db if there is one, and measure that
  --library DIR    measure this tree of `hone ship`
  --from FILE      measure nothing: take the times of this comparison.json
  --only TEXT      only the groups whose names contain this, or one of several texts with | between them
  --beside PACK    also time the library with this pack, or directory of packs
  --page FILE      put the tables between this page's comparison marks, and the plot and the CSV beside it]]

local OPTIONS = lists.words("--out --hone --library --from --only --beside --page")
local MARKS = "^(.*<!%-%- comparison %-%->\n).*(<!%-%- end of comparison %-%->.*)$"

local function parse(words)
    local options = option_pairs(words, OPTIONS, USAGE)
    if not options.out or #lists.keys({ hone = options.hone, library = options.library, from = options.from }) ~= 1 then
        errors.usage("give --out, and one of --hone, --library and --from\n%s", USAGE)
    end
    return options
end

local function chosen_groups(only)
    local groups = lists.filter(grids.groups, function(group)
        for text in (only or ""):lower():gmatch("[^|]+") do
            if group.name:lower():find(text, 1, true) then
                return true
            end
        end
        return not only
    end)
    if not groups[1] then
        errors.usage("no group's name contains '%s': %s", only, table.concat(lists.pluck(grids.groups, "name"), "; "))
    end
    return groups
end

local function show_progress(point)
    print(("%-90s %10s %10s"):format(figures.describe(point), point.peer_us or "-", point.hone_us or "-"))
end

local function measure_on_gpu(options, groups)
    local gpu = errors.check(native.find_device(files.environment("HONE_DEVICE")))
    if gpu.backend == "host" then
        errors.fail("the comparison needs a GPU, and the device is the host; see `hone devices`")
    end
    local library = options.library or options.out .. "/dist"
    if options.hone then
        local words = { options.hone, "ship", "--targets", gpu.architecture, "--out", library }
        errors.check(native.run_in_foreground(words, {}) == 0, "the library did not ship")
    end
    local scratch <close> = files.scratch()
    local setup = { program = scratch.path .. "/measure", device = gpu.name, beside = options.beside }
    setup.progress = show_progress
    build_program(gpu.backend, library, setup.program)
    native.catch_interrupts()
    print(("%-90s %10s %10s"):format("microseconds", "peer", "hone"))
    local run = measure(lists.merge(grids, { groups = groups }), setup)
    files.write(options.out .. "/comparison.json", native.encode(run) .. "\n")
    return run
end

local function write_attachments(directory, summaries)
    files.write(directory .. "/comparison.svg", plot(summaries))
    files.write(directory .. "/comparison.csv", tables.csv(summaries))
end

local function compare(options)
    local groups = chosen_groups(options.only)
    local before, after = (options.page and files.read(options.page) or ""):match(MARKS)
    if options.page and not before then
        errors.fail("%s lacks the lines <!-- comparison --> and <!-- end of comparison -->", options.page)
    end
    files.make_directories(options.out)
    files.write(options.out .. "/untuned.csv", tables.workload(grids.untuned))
    local run = options.from and native.decode(files.read(options.from)) or measure_on_gpu(options, groups)
    local summaries = figures.of(run, groups)
    local markdown = tables.markdown(run, summaries)
    files.write(options.out .. "/comparison.md", markdown)
    write_attachments(options.out, summaries)
    print("\n" .. markdown)
    if run.failures then
        errors.fail("not every point was measured%s", options.page and ", so " .. options.page .. " is unchanged" or "")
    elseif options.page then
        files.write(options.page, before .. markdown .. after)
        write_attachments(options.page:match("^(.*)/") or ".", summaries)
    end
end

return function(...)
    io.stdout:setvbuf("line")
    local done, failure = pcall(function(words)
        compare(parse(words))
    end, { ... })
    if not done then
        errors.warn("%s", errors.message(failure))
    end
    return done and 0 or type(failure) == "table" and failure.code or 1
end
