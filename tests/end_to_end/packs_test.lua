-- Packs that a library loads with no relinking, and the log of its choices.
local t = ...

local files = require("tuning_db.support.files")
local native = require("native")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

local SHARED, WIDER = "potrf_s_shared_size56_threads64", "potrf_s_shared_size64_threads64"
local BASELINE = "potrf_s_global_threads128"

local function ship(directory, routine)
    return t.hone(0, "ship", routine or "potrf", { "--out", directory .. "/dist" })
end

local function pack(directory, name, out)
    local options = shipping.record(directory, "host", { { { n = { 41, 56 } }, name } })
    t.hone(0, "ship potrf --pack-only --targets host", options, { "--out", out })
end

t.test("HONE_PACK comes before a pack beside the library, and that before its own code", function(directory)
    ship(directory)
    t.contains(shipping.run_example(directory), "(baseline)")
    pack(directory, SHARED, directory .. "/dist/lib")
    t.contains(shipping.run_example(directory), SHARED .. " (measured)")
    t.contains(files.read(directory .. "/dist/lib/hone-host.manifest.json"), SHARED)
    for _, named in ipairs({ directory .. "/new/wider.pack", directory .. "/wider" }) do
        pack(directory, WIDER, named)
        t.contains(shipping.run_example(directory, "HONE_PACK=" .. named), WIDER .. " (measured)")
    end
    t.contains(shipping.run_example(directory, "HONE_PACK=" .. directory), SHARED .. " (measured)")
    t.contains(ship(directory), "hone-host.pack comes before the code that is now in the library")
end)

t.test("a pack adds the routines that a library lacks, and leaves it those that the pack lacks", function(directory)
    ship(directory, "rotg")
    t.contains(t.run(1, shipping.example(directory)), "this library has no spotrf for host")
    pack(directory, SHARED, directory .. "/potrf.pack")
    t.contains(shipping.run_example(directory, "HONE_PACK=potrf.pack"), SHARED)
    ship(directory)
    t.hone(0, "ship rotg --pack-only --out", { directory .. "/rotg.pack" })
    t.contains(shipping.run_example(directory, "HONE_PACK=rotg.pack"), "(baseline)")
end)

t.test("a damaged pack is an error that names the file and the cause", function(directory)
    local path = directory .. "/dist/lib/hone-host.pack"
    ship(directory)
    pack(directory, SHARED, directory .. "/dist/lib")
    local whole = files.read(path)
    local function flipped(at)
        return whole:sub(1, at - 1) .. string.char(whole:byte(at) ~ 64) .. whole:sub(at + 1)
    end
    local entry = assert(whole:find(SHARED, 1, true)) - 24
    for bytes, cause in pairs({
        [""] = "not a hone pack",
        [("<html>"):rep(20)] = "not a hone pack",
        [whole:sub(1, 500)] = "the pack is cut short at 500 bytes",
        [whole:sub(1, -2)] = "the pack is damaged: it is cut short",
        [flipped(17)] = "the pack has format 72",
        [flipped(entry + 30)] = "the pack is damaged: its index fails the checksum",
        [flipped(("<i8"):unpack(whole, entry + 184) + 50)] = "the pack is damaged: the code of " .. SHARED,
    }) do
        files.write(path, bytes)
        t.contains(t.run(1, shipping.example(directory)), "hone-host.pack: " .. cause)
    end
end)

t.test("a pack of format 6, which has no dictionaries and spells its symbols out, still runs", function(directory)
    local path = directory .. "/dist/lib/hone-host.pack"
    ship(directory)
    pack(directory, SHARED, directory .. "/dist/lib")
    local whole = files.read(path)
    local families, arguments = ("<I4 I4"):unpack(whole, 21)
    local first_image = ("<i8"):unpack(whole, 49 + 48 * families + 64 * arguments + 184)
    local index = ("<I4"):pack(6) .. whole:sub(21, first_image)
    assert(not index:find(BASELINE .. "_", 1, true), "today's format spells a symbol out")
    for suffix in index:gmatch("%*(_[%l_]+)\0") do
        local short, spelled = ("c256"):pack("*" .. suffix), ("c256"):pack(BASELINE .. suffix)
        index = index:gsub(short:gsub("%*", "%%*"), spelled, 1)
    end
    t.contains(index, BASELINE .. "_")
    files.write(path, whole:sub(1, 8) .. ("<i8"):pack(native.hash(index)) .. index .. whole:sub(first_image + 1))
    t.contains(shipping.run_example(directory), SHARED)
    t.contains(shipping.run_example(directory, "HONE_VARIANT=baseline"), BASELINE)
end)

t.test("HONE_LOG shows each choice and its reason, on stderr or in a file; unset, nothing shows", function(directory)
    ship(directory)
    assert(not shipping.run_example(directory, "HONE_LOG=0"):find("hone:"))
    t.contains(shipping.run_example(directory, "HONE_LOG=1"), "baseline: no tuned variant covers this shape")
    assert(not native.file_kind(directory .. "/0") and not native.file_kind(directory .. "/1"))
    pack(directory, SHARED, directory .. "/dist/lib")
    assert(not shipping.run_example(directory, "HONE_LOG=my log"):find("hone:"))
    shipping.run_example(directory, "HONE_LOG=my log", "HONE_VARIANT=" .. SHARED)
    local log = files.read(directory .. "/my log")
    t.contains(log, "/dist/lib/hone-host.pack, then the library\n")
    t.contains(log, "hone: host: hone_spotrf_strided_batched upper=0 n=50 lda=50 ")
    t.contains(log, "-> " .. SHARED .. " (" .. shipping.id_of("host", SHARED))
    t.contains(log, "measured: it passed the gate and won on this device, for n 41 to 56\n")
    t.contains(log, "forced: HONE_VARIANT names it\n")
end)

t.test("a ship that cannot write one file leaves the whole tree as it was", function(directory)
    local dist, before = directory .. "/dist", directory .. "/before"
    t.hone(0, "ship rotg --no-records", { "--out", dist })
    for options, obstacle in pairs({ [""] = "share/hone/manifest.json", ["--pack-only"] = "hone-host.pack" }) do
        t.run(0, { "rm", "-rf", before, dist .. "/" .. obstacle })
        files.make_directories(dist .. "/" .. obstacle .. "/in the way")
        t.run(0, { "cp", "-a", dist, before })
        t.contains(
            t.hone(1, "ship rotmg --no-records", options, { "--out", dist }),
            "cannot write " .. dist .. "/" .. obstacle
        )
        t.run(0, { "diff", "-r", "--no-dereference", before, dist })
    end
end)

t.test("files that belong together are not written at all if one finds no room", function(directory)
    local script = directory .. "/write.lua"
    files.write(
        script,
        [[return function(out)
        require("tuning_db.support.write_together")({ [out .. "/a/b"] = "x", [out .. "/c"] = ("x"):rep(1 << 20) })
    end]]
    )
    local runner, limited = native.real_path("/proc/self/exe"), 'trap "" XFSZ; ulimit -f 64; exec "$@"'
    t.run(1, { "sh", "-c", limited, "sh", runner, script, directory .. "/out" })
    assert(not native.file_kind(directory .. "/out"))
end)
