-- Kernels for AMD that call ROCm's math.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local dialect = assert(loadfile(t.source .. "/tests/dialect/support.lua"))(t)
local files = require("tuning_db.support.files")

local LIBRARY = assert(os.getenv("HONE_DEVICE_LIBRARY"))

t.test("every function of the dialect builds", function(directory)
    local _, object = dialect.build(directory, 0, "gfx1152", dialect.CONFORMANCE)
    t.contains(amd.llvm("llvm-objdump", "-d", object), "v_exp_f32")
end)

t.test("a template's math builds, and its atomics use only what PCIe carries", function(directory)
    local _, object = dialect.build(directory, 0, "gfx90a", dialect.EXTRAS)
    local used = {}
    for operation in amd.llvm("llvm-objdump", "-d", object):gmatch("global_atomic_([%w_]+)") do
        used[operation:gsub("_x2$", "")] = true
    end
    t.equal(used, { add = true, cmpswap = true })
end)

t.test("a variant's identity covers the library's contents, and not its place", function(directory)
    local copy = directory .. "/bitcode"
    local function compiled_with(library)
        local command = t.command("build --targets gfx90a", dialect.EXTRAS, { "--out", directory .. "/out" })
        table.insert(command, "--cache=" .. directory .. "/cache")
        t.run(0, { "env", "HONE_DEVICE_LIBRARY=" .. library, table.unpack(command) })
        return #files.lines(t.run(0, { "find", directory .. "/cache", "-name", "*.hsaco" }))
    end
    t.run(0, { "cp", "-RL", LIBRARY, copy })
    local count = compiled_with(LIBRARY)
    t.equal(compiled_with(copy), count)
    files.write(copy .. "/ockl.bc", files.read(copy .. "/ockl.bc") .. "\0\0\0\0")
    t.equal(compiled_with(copy), 2 * count)
end)
