-- What is read from the metadata of an AMD code object.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local compilation = require("generator.compilation")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local resources_of = require("tuning_db.compile.resources").of_symbol

local TARGET = lists.find(require("generator.targets.amd"), "name", "gfx90a")

local KERNEL = [[
extern "C" __attribute__((global, amdgpu_flat_work_group_size(%d, %d))) void %s(int *out) {
    __attribute__((shared)) volatile char shared[%d];
    shared[*out] = 1;
}
]]

local function compile(directory)
    local source, object = directory .. "/two.hip", directory .. "/two.hsaco"
    files.write(source, KERNEL:format(64, 64, "small", 100) .. KERNEL:format(512, 512, "large", 40000))
    t.run(0, lists.extend({ amd.clang, source, "-o", object }, compilation.flags(TARGET)))
    return files.read(object)
end

local function refusal(object, symbol)
    local read, raised = pcall(resources_of, object, symbol, TARGET)
    assert(not read)
    return errors.message(raised)
end

t.test("each kernel of a code object has its own resources", function(directory)
    local object = compile(directory)
    local small, large = resources_of(object, "small", TARGET), resources_of(object, "large", TARGET)
    t.equal({ small.threads, small.shared_bytes, small.wave }, { 64, 100, 64 })
    t.equal({ large.threads, large.shared_bytes, large.wave }, { 512, 40000, 64 })
    t.contains(refusal(object, "third"), "no kernel called third")
end)

t.test("what is no code object, or is cut short, is refused", function(directory)
    local object = compile(directory)
    for _, bytes in ipairs({ "", "\xab.vgpr_count\x07", object:sub(1, 700), files.read(t.program) }) do
        t.contains(refusal(bytes, "small"), "no AMD code object")
    end
end)
