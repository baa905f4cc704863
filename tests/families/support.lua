-- Takes the routine in centre/ through every command.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

-- `options` are for the commands that build kernels.
return function(directory, program, options)
    local function hone(line, more)
        local words = lists.extend({ "env", "-C", directory, "HONE_DEVICE=host", program }, lists.words(line))
        return t.run(0, lists.extend(words, more or {}))
    end
    hone("tune centre --type d", options)
    local best = native.decode(hone("best centre --shape length=300 --format json"))[1]
    -- Within 2%, the baseline ships in the winner's place.
    local shipped = best.gain <= 1.02 and "centre_d_two_passes_threads32_stretch16" or best.name
    t.contains(hone("ship centre", options), "Shipped")
    local headers = t.run(0, { "grep", "-rh", "x becomes x minus its mean", directory .. "/dist/include" })
    t.equal(headers, "/* x becomes x minus its mean. */\n")

    local main = own.program(directory, files.read(t.source .. "/tests/families/centre_main.c"))
    local output = t.run(0, main("HONE_TRACE=calls.trace"))
    t.contains(output, "hone_dcentre_strided_batched: this call needs a workspace of")
    t.contains(output, "hone_dcentre: x is NULL")
    t.contains(output, "-99.5 and 199, by " .. shipped)
    t.contains(files.read(directory .. "/calls.trace"), "routine=centre type=d length=200 batch=2 calls=")

    hone("tune --workload calls.trace", options)
    t.contains(hone("sql", { "SELECT shape FROM winners WHERE routine = 'centre'" }), '{"batch":2,"length":200}')
    t.contains(hone("why centre --type d --length 200 --batch 2", options), "centre_d_two_passes")
    t.contains(hone("bench centre --type d --length 8,16 --library dist", options), "batch=1,length=16")
end
