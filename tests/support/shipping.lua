-- What the tests of shipping share: made-up records, manifests, and the example program.
local t = ...

local GATE_VERSION = require("tuning_db.gate.version")
local Builder = require("tuning_db.compile.builder")
local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local record_file = require("tuning_db.store.record_file")
local space = require("generator.space")
local targets = require("generator.targets")

local shipping = {}

-- A variant's id with the built-in templates.
function shipping.id_of(architecture, name)
    local builder <close> = Builder.new({})
    local routine, type_name = name:match("^(%w+)_(%a)")
    local variants = space.variants(lists.find(families, "routine", routine), type_name, targets.find(architecture))
    return (builder:identify(assert(lists.find(variants, "name", name), name)))
end

-- Writes DIRECTORY/records/DEVICE.jsonl, and returns the options that ship it. A contest is {covers, name, time,
-- name, time, ...}, the winner first; with `stale`, its ids are those of some other build.
-- It may name a `reserve`, a `near_winner` and its `baseline`, and give its `shape`, `reserve_us` and `vendor_us`.
function shipping.record(directory, device_name, contests, verdicts)
    local architecture, units = device_name:match("^(%w+)%-(%d+)cu$")
    local target = assert(targets.find(architecture or device_name))
    local device = { name = device_name, architecture = target.name, units = tonumber(units) or 1 }
    device.backend, device.wave, device.shared_bytes = target.backend, target.wave, target.shared_bytes
    local record = { device = device, contests = {}, verdicts = {} }
    for position, given in ipairs(contests) do
        local contest = { covers = given[1], shape = given.shape or { n = position }, baseline_us = 100, times = {} }
        contest.vendor_us, contest.vendor_function = given.vendor_us, given.vendor_us and "theirs"
        contest.routine, contest.type = given[2]:match("^(%w+)_(%a)")
        local function id_of(name)
            return given.stale and ("%016x"):format(native.hash(name)) or shipping.id_of(target.name, name)
        end
        local function passed(name)
            local id = id_of(name)
            record.verdicts[id] = { name = name, variant = id, status = "passed", gate_version = GATE_VERSION }
            return id
        end
        for i = 2, #given, 2 do
            table.insert(contest.times, { name = given[i], variant = passed(given[i]), time_us = given[i + 1] or 10 })
        end
        if given.baseline then
            contest.baseline = passed(given.baseline)
        end
        if given.reserve then
            contest.reserve, contest.reserve_name = shipping.id_of(target.name, given.reserve), given.reserve
            contest.reserve_us = given.reserve_us or 20
        end
        if given.near_winner then
            contest.near_winners = { { name = given.near_winner, variant = id_of(given.near_winner), time_us = 11 } }
        end
        table.insert(record.contests, contest)
    end
    for _, verdict in ipairs(verdicts or {}) do
        record.verdicts[verdict.variant] = verdict
    end
    files.make_directories(directory .. "/records")
    files.write(("%s/records/%s.jsonl"):format(directory, device_name), record_file.write(record))
    return { "--records", directory .. "/records" }
end

-- A target's entry in the manifest of DIRECTORY/dist.
function shipping.manifest(directory, target)
    local manifest = native.decode(files.read(directory .. "/dist/share/hone/manifest.json"))
    return assert(lists.find(manifest.targets, "target", target)), manifest
end

-- The provenances, by name, of the kernels that are neither baselines nor checks.
function shipping.winners(directory, target)
    local winners = {}
    for _, kernel in ipairs(shipping.manifest(directory, target).kernels) do
        winners[kernel.name] = (kernel.provenance == "measured" or kernel.provenance == "carried") and kernel.provenance
            or nil
    end
    return winners
end

-- Builds examples/cholesky.c against DIRECTORY/dist, and gives the words that run it with more variables.
function shipping.example(directory, ...)
    local dist, program = directory .. "/dist", directory .. "/cholesky"
    local words = { "cc", t.source .. "/examples/cholesky.c", "-I" .. dist .. "/include", "-L" .. dist .. "/lib" }
    lists.extend(words, lists.words(native.runtime_link_flags))
    if not native.file_kind(program) then
        t.run(0, lists.extend(words, { "-lhone", "-o", program }))
    end
    -- The loader's path cannot hold the directory's colon.
    return lists.extend({ "env", "-C", directory, "LD_LIBRARY_PATH=dist/lib", "HONE_DEVICE=host", ... }, { program })
end

function shipping.run_example(directory, ...)
    return t.run(0, shipping.example(directory, ...))
end

return shipping
