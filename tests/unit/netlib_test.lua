-- Netlib's own level-1 test programs, with their calls sent to hone. They exit with 0 even when they fail.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("tuning_db.support.lists")

local ROUTINES = {
    s = "isamax sasum sdot snrm2 srot srotg srotm srotmg",
    d = "dasum ddot dnrm2 drot drotg drotm drotmg idamax",
    c = "cdotc cdotu icamax scasum scnrm2",
    z = "dzasum dznrm2 izamax zdotc zdotu",
}

-- Returns the program's report, and the number of calls that reached each of hone's functions.
local function run(directory, type_name, ...)
    local preloaded = os.getenv("HONE_NETLIB_SHIM")
    if (files.environment("HONE_HOST_FLAGS") or ""):find("address") then
        preloaded = t.run(0, { "cc", "-print-file-name=libasan.so" }):gsub("\n", " ") .. preloaded
    end
    local words = { "sh", "-c", '"$@" 2>"$0"', directory .. "/calls", "env", "LD_PRELOAD=" .. preloaded, ... }
    local report = t.run(0, lists.extend(words, { os.getenv("HONE_NETLIB_TESTS") .. "/xblat1" .. type_name }))
    local calls = {}
    for name in files.read(directory .. "/calls"):gmatch("hone (%w+)\n") do
        calls[name] = (calls[name] or 0) + 1
    end
    return report, calls
end

local function passes(report, name)
    return report:find(" " .. name:upper() .. "%s+%-%-%-%-%- PASS") ~= nil
end

for _, type_name in ipairs({ "s", "d", "c", "z" }) do
    t.test("xblat1" .. type_name .. " passes", function(directory)
        local report, calls = run(directory, type_name)
        t.equal(lists.keys(calls), lists.words(ROUTINES[type_name]))
        for name, count in pairs(calls) do
            assert(passes(report, name) and count >= 8, ("%s, in %d calls:\n%s"):format(name, count, report))
        end
    end)
end

t.test("a wrong answer from hone would be seen", function(directory)
    local report = run(directory, "d", "HONE_SHIM_SPOILS=dnrm2")
    t.equal({ passes(report, "dnrm2"), passes(report, "dasum") }, { false, true })
end)
