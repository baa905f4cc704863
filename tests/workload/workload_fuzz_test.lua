-- Damaged workloads, from a fixed seed. HONE_FUZZ_ROUNDS asks for a longer run.
local t = ...

local groups = require("tuning_db.cli.workload.groups")
local lists = require("generator.lists")
local samples = dofile(t.source .. "/tests/workload/samples.lua")

local ROUNDS = tonumber(os.getenv("HONE_FUZZ_ROUNDS")) or 1500

local PIECES = lists.extend(
    lists.words([[" , ; | - -- = : { } % %s . 0 -1 1e999 9223372036854775807 1,000 _64 _batched -f -n dot routine n]]),
    { "\0", "\n", "\r", "\t", " ", "\xFF\xFE", "\u{FEFF}", "\xA0", "\27", "rocblas-bench", ("9"):rep(5000) }
)

local function damaged(text)
    for _ = 1, math.random(6) do
        local at, from = math.random(#text + 1), math.random(#text + 1)
        local byte = string.char(math.random(0, 255))
        local pieces = { "", byte, PIECES[math.random(#PIECES)], text:sub(from, from + 60) }
        text = text:sub(1, at - 1) .. pieces[math.random(#pieces)] .. text:sub(at + math.random(0, 3) ^ 2 // 1)
    end
    return text
end

local function check(reading)
    for _, call in ipairs(reading.served) do
        assert(call.calls > 0 and table.concat(call.family.types):find(call.type))
        for name, size in pairs(call.shape) do
            local is_choice = lists.find(call.family.arguments, "name", name).choice
            assert(math.type(size) == "integer" and (size > 0 or size == 0 and is_choice), call.key)
        end
    end
    for _, group in ipairs(groups.of(reading.served, { backend = "cuda", units = 132 })) do
        assert(group.guess_us > 0 and group.guess_us < math.huge)
    end
    local names = table.concat(lists.pluck(reading.others, "name"))
    local shown = names .. table.concat(reading.causes) .. table.concat(reading.notes)
    assert(not shown:find("[^ -~]"), shown)
end

t.test("a damaged file gives valid calls and printable messages, or a refusal that names its line", function(directory)
    math.randomseed(1)
    local seeds = { samples.LOG, samples.CSV, (samples.CSV:gsub(",", ";")), samples.CSV .. samples.LOG }
    lists.extend(seeds, { "\xFF\xFE" .. samples.CSV:gsub(".", "%0\0"), samples.gzipped(t, directory, samples.LOG) })
    local refusals, mistakes = 0, 0
    for round = 1, ROUNDS do
        local text = damaged(seeds[round % #seeds + 1])
        local was_read, outcome = pcall(samples.read, directory, text)
        if was_read then
            check(outcome)
            mistakes = mistakes + outcome.mistake_count
        else
            assert(type(outcome) == "table", ("%s on %q"):format(outcome, text))
            assert(outcome.message:find("workload:%d+: "), outcome.message)
            refusals = refusals + 1
        end
    end
    assert(refusals > 0 and mistakes > 0, "the damage reached neither kind of error")
end)

t.test("damage to other lines of a log never costs an intact one", function(directory)
    math.randomseed(2)
    local intact = "\n./rocblas-bench -f iamin -r f64_c -n 31337 --incx 1\n"
    for _ = 1, ROUNDS // 8 do
        local reading = samples.read(directory, intact .. damaged(samples.LOG) .. intact)
        t.equal(reading.counts["iamin z batch=1,n=31337"], 2)
    end
end)
