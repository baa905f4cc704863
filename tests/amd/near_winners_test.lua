-- The choice among a measured GPU's near-winners, by their code on a target that nobody has measured. The records are
-- made up.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local record_file = require("tuning_db.store.record_file")
local support = assert(loadfile(t.source .. "/tests/parameters/support.lua"))(t)
local targets = require("generator.targets")

-- A kernel doubles y. `held` is its KiB of shared memory, and each of its `steps` is a few instructions. With a `flaw`
-- of 1 it spills, and with 2 it is wrong. A `copy` changes only its name.
local FAMILY = {
    parameters = [[{ name = "held", values = { 0, 4, 8, 16, 32 } }, { name = "steps", values = { 0, 1800, 2600 } },
        { name = "flaw", values = { 0, 1, 2 } }, { name = "copy", values = { 0, 1, 2 } }]],
    step = [[
unsigned mixed = (unsigned)i;
% if held > 0 then
HONE_SHARED(volatile unsigned, kept, ${256 * held});
kept[hone_thread()] = mixed;
mixed = kept[hone_thread()];
% end
% if flaw == 1 then
volatile unsigned stack[99];
stack[i % 99] = mixed;
mixed = stack[i % 99];
% end
% for step = 1, steps do
mixed = (mixed ^ mixed >> 3) + ${1000 + step}u;
% end
y[i] *= ${flaw == 2 and 3 or 2} + (mixed & (unsigned)hone_opaque(0));]],
}

local function named(given)
    local p = lists.merge({ held = 0, steps = 0, flaw = 0, copy = 1 }, given)
    return ("k_s_a_held%d_steps%d_flaw%d_copy%d"):format(p.held, p.steps, p.flaw, p.copy)
end

-- On gfx90a they have 8, 1 and 2 waves per SIMD.
local LIGHT, HEAVY, HALF_AS_HEAVY = named({}), named({ held = 16 }), named({ held = 8 })
local LONG = named({ steps = 2600 })

-- Writes the family, and a record of one shape, on which the winner took 100 us. Further names and times are its
-- near-winners. `more` may have the shape's `n`, the winner's `occupancy`, the `architecture` and a `fallback`.
local function measure(directory, winner, near, more)
    more = lists.merge({ n = 1 << 20, occupancy = 8, architecture = "sm_90" }, more or {})
    local target = assert(targets.find(more.architecture))
    local device = { name = target.name .. "-10cu", architecture = target.name, units = 10 }
    device.backend, device.wave, device.shared_bytes = target.backend, target.wave, target.shared_bytes
    local recorded = { routine = "k", type = "s", shape = { n = more.n }, covers = { n = { 1, 1 << 30 } } }
    recorded.baseline_us, recorded.times = 1000, { { name = winner, variant = "0", time_us = 100 } }
    for i = 1, #near, 2 do
        local time = { name = near[i], variant = tostring(i), time_us = near[i + 1] }
        recorded.near_winners = lists.extend(recorded.near_winners or {}, { time })
    end
    if more.fallback then
        recorded.reserve, recorded.reserve_name, recorded.reserve_us = "f", table.unpack(more.fallback)
    end
    local verdict = { name = winner, variant = "0", status = "passed", occupancy = more.occupancy }
    local record = { device = device, contests = { recorded }, verdicts = { ["0"] = verdict } }
    files.make_directories(directory .. "/records")
    files.write(directory .. "/records/made_up.jsonl", record_file.write(record))
    support.write(directory, FAMILY)
end

local function hone(directory, words, ...)
    return support.hone(directory, 0, words .. " --family k.lua --records records", ...)
end

local function why(directory, target, ...)
    return native.decode(hone(directory, "why k -n 5 --format json --device " .. (target or "gfx90a"), ...))
end

-- The manifest's kernel for the shape, and the output.
local function ship(directory, target)
    local output = hone(directory, "ship k --pack-only --out k.pack --targets " .. (target or "gfx90a"))
    local manifest = native.decode(files.read(directory .. "/k.manifest.json"))
    return lists.find(manifest.targets[1].kernels, "provenance", "carried"), output
end

t.test("a winner that has lost occupancy gives way to the fastest with twice the waves", function(directory)
    measure(directory, HEAVY, { named({ held = 32 }), 101, HALF_AS_HEAVY, 105, LIGHT, 110 })
    local kernel = ship(directory)
    t.equal({ kernel.name, kernel.gate.on }, { HALF_AS_HEAVY, "the host executor, in waves of 64" })
    local choice = kernel.won[1].choice
    t.contains(choice.reason, "The winner is replaced: on gfx90a it has room for only 1 wave per SIMD, against 8 on")
    t.equal(lists.pluck(choice.compared, "name"), { HEAVY, named({ held = 32 }), HALF_AS_HEAVY })
    t.equal(lists.pluck(choice.compared, "occupancy"), { 1, 1, 2 })
    t.equal(lists.pluck(choice.compared, "shared_bytes"), { 16384, 32768, 8192 })

    local foreseen, shipped = why(directory), why(directory, "gfx90a", "--library k.pack")
    t.equal({ foreseen[1].name, foreseen[1].choice, shipped[1].name }, { kernel.name, choice.reason, kernel.name })
    t.equal({ foreseen[1].timed_on, foreseen[1].time_us }, { "sm_90-10cu", 105 })
    t.contains(foreseen[1].reason, "it was a runner-up on a related architecture")
    t.equal(lists.find(foreseen, "name", HEAVY).reason, "-4.8%, replaced for its code")
    t.contains(hone(directory, "why k -n 5 --device gfx90a"), "are not speeds")

    local pack = files.read(directory .. "/k.pack") .. files.read(directory .. "/k.manifest.json")
    hone(directory, "ship k --pack-only --out k.pack --targets gfx90a --jobs 3 --cache cold")
    assert(files.read(directory .. "/k.pack") .. files.read(directory .. "/k.manifest.json") == pack)
end)

t.test("each target is judged by its own code, and one that was measured is not judged", function(directory)
    measure(directory, HALF_AS_HEAVY, { LIGHT, 110 })
    t.equal({ why(directory)[1].name, why(directory, "gfx1152")[1].name }, { LIGHT, HALF_AS_HEAVY })
    measure(directory, HALF_AS_HEAVY, { LIGHT, 110 }, { architecture = "gfx90a" })
    local kernel = ship(directory)
    t.equal({ kernel.name, kernel.won[1].choice }, { HALF_AS_HEAVY })
end)

t.test("a record without near-winners still has its fallback, if that is within 15%", function(directory)
    for time_us, expected in pairs({ [114] = LIGHT, [116] = HEAVY }) do
        measure(directory, HEAVY, {}, { fallback = { LIGHT, time_us } })
        t.equal(why(directory)[1].name, expected)
    end
end)

t.test("the winner stays unless another is clearly better", function(directory)
    for case, given in pairs({
        ["it won with no more threads"] = { HEAVY, { LIGHT, 101 }, { occupancy = 2 } },
        ["the call does not fill the GPU"] = { HEAVY, { LIGHT, 101 }, { n = 79 * 32 } },
        ["it has enough waves"] = { named({ held = 4 }), { LIGHT, 101 }, { occupancy = 16 } },
        ["the other has no more waves"] = { HEAVY, { named({ held = 16, copy = 2 }), 101 } },
        ["the other overflows the cache"] = { HEAVY, { LONG, 101 } },
        ["the other spills"] = { HEAVY, { named({ flaw = 1 }), 101 } },
        ["its many instructions fit"] = { named({ steps = 1800 }), { LIGHT, 101 } },
        ["the other has more than half as many"] = { LONG, { named({ steps = 1800 }), 101 } },
        ["the shorter has fewer waves"] = { LONG, { HEAVY, 101 } },
    }) do
        measure(directory, table.unpack(given))
        local picked = why(directory)[1]
        t.equal({ case, picked.name }, { case, given[1] })
        t.contains(picked.choice, "The winner stays.")
    end
    measure(directory, HEAVY, { LIGHT, 101 }, { n = 80 * 32 })
    t.equal(why(directory)[1].name, LIGHT)
end)

t.test("code that overflows the instruction cache gives way, and its count is the assembler's", function(directory)
    measure(directory, LONG, { LIGHT, 110 })
    local rows = why(directory)
    t.equal({ rows[1].name, why(directory, "gfx942")[1].name }, { LIGHT, LONG })
    t.contains(rows[1].choice, "KiB of instructions for a cache of 32 KiB")
    support.hone(directory, 0, "build k --family k.lua --targets gfx90a --out built --variant " .. LONG)
    local listing = amd.llvm("llvm-objdump", "-d", ("%s/built/gfx90a/%s.hsaco"):format(directory, LONG))
    local without_padding = listing:match(".*s_endpgm")
    t.equal(lists.find(rows, "name", LONG).instructions, (select(2, without_padding:gsub("\n\t", ""))))
end)

t.test("a near-winner that fails the gate on the host does not ship, and the next is tried", function(directory)
    local wrong = named({ flaw = 2 })
    measure(directory, HEAVY, { wrong, 101, LIGHT, 110 })
    local kernel, output = ship(directory)
    t.contains(output, ("left out: %s for gfx90a is rejected"):format(wrong))
    t.equal(kernel.name, LIGHT)
    t.contains(kernel.won[1].choice.refused[1], wrong)
    measure(directory, HEAVY, { wrong, 101 })
    t.equal(ship(directory).name, HEAVY)
end)

t.test("a denied near-winner is passed over", function(directory)
    measure(directory, HEAVY, { HALF_AS_HEAVY, 101, LIGHT, 110 })
    files.write(directory .. "/deny", ("gfx90a %s hangs"):format(HALF_AS_HEAVY))
    t.equal(why(directory, "gfx90a", "--deny deny")[1].name, LIGHT)
end)

t.test("a winner that spills on AMD is followed by its near-winners, and they are compared too", function(directory)
    local spilling = named({ flaw = 1 })
    measure(directory, spilling, { HEAVY, 101, LIGHT, 110 }, { fallback = { HALF_AS_HEAVY, 200 } })
    local kernel, rows = ship(directory), why(directory)
    t.equal({ kernel.name, rows[1].name }, { LIGHT, LIGHT })
    t.contains(kernel.won[1].choice.reason, "The fallback is replaced")
    t.contains(lists.find(rows, "name", spilling).reason, "is rejected: spills")
end)

t.test("one that spills and has none is followed by the first of its neighbours that fits", function(directory)
    measure(directory, named({ flaw = 1 }), {})
    local kernel, picked = ship(directory), why(directory)[1]
    t.equal({ kernel.name, picked.name }, { LIGHT, LIGHT })
    t.contains(picked.choice, "The neighbour stays")
end)

t.test("no neighbour of a wrong winner is tried", function(directory)
    measure(directory, named({ flaw = 2 }), {})
    local kernel, output = ship(directory)
    t.equal({ select(2, output:gsub("left out: ", "")), kernel }, { 1 })
end)

t.test("without a compiler, why says that the code was not compared", function(directory)
    measure(directory, HEAVY, { LIGHT, 110 })
    local picked = why(directory, "gfx90a", "--hip-compiler false")[1]
    t.equal(picked.name, HEAVY)
    t.contains(picked.choice, "The code for gfx90a was not compared")
end)

if pcall(require("tuning_db.compile.compilers").find, targets.find("sm_86")) then
    t.test("on NVIDIA the cubin tells of spills and of occupancy", function(directory)
        measure(directory, named({ flaw = 1 }), { LIGHT, 110 })
        local rows = why(directory, "sm_86")
        t.equal({ rows[1].name, rows[1].occupancy }, { LIGHT, 4 })
        t.contains(rows[1].choice, "on sm_86 it spills 400 bytes")
        -- With the KiB that each reserves, 5 of these blocks fit into sm_86's 100 KiB, and 9 into sm_80's 164.
        measure(directory, HEAVY, { LIGHT, 110 })
        rows = why(directory, "sm_86")
        t.equal({ rows[1].name, lists.find(rows, "name", HEAVY).occupancy }, { LIGHT, 2 })
        t.equal(lists.find(why(directory, "sm_80"), "name", HEAVY).occupancy, 3)
        t.equal(ship(directory, "sm_86").name, LIGHT)
    end)
end
