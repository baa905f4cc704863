-- The time and peak memory of `hone import` on made-up T4 files, the second with ten times the results:
--
--   build/tests/lua_runner tests/bench/import_bench.lua build/hone
--
-- It needs GNU time.

local Process = require("tuning_db.support.process")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")

local ENTRY = '{"configuration":{"x":%d,"y":%d,"cached":1},"times":{"runtimes":[%.6f,%.6f]},"invalidity":"correct",'
    .. '"correctness":1,"measurements":[{"name":"time","value":%.6f,"unit":""},{"name":"power","value":NaN}]}'

local function measure(program, count)
    local scratch <close> = files.scratch()
    local entries = {}
    for i = 1, count do
        entries[i] = ENTRY:format(i // 100, i % 100, 1 + math.random(), 1 + math.random(), 1 + math.random())
    end
    local text = ('{"results":[%s],"metadata":{"timeunit":"ms"}}'):format(table.concat(entries, ","))
    scratch:write("k-d.json", text)
    local words = { "time", "-f", "%e %M", program, "import", scratch.path .. "/k-d.json" }
    local _, output = assert(Process.run(lists.extend(words, { "--db", scratch.path .. "/hone.db" })))
    local seconds, kibibytes = output:match("(%S+) (%d+)%s*$")
    local row = "| %d | %.1f MB | %.1f s | %.0f MB | %.1f |"
    print(row:format(count, #text / 1e6, seconds, kibibytes * 1024 / 1e6, kibibytes * 1024 / #text))
end

return function(program)
    math.randomseed(1)
    print("| Results | File | Time | Peak memory | Over the file |\n|---|---|---|---|---|")
    measure(program, 20000)
    measure(program, 200000)
end
