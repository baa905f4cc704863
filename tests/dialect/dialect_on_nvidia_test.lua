-- What nvcc makes of the same sources and templates.
local t = ...

local Builder = require("tuning_db.compile.builder")
local dialect = assert(loadfile(t.source .. "/tests/dialect/support.lua"))(t)
local space = require("generator.space")
local targets = require("generator.targets")

t.test("the conformance family is CUDA, and passes with NVIDIA's masks", function(directory)
    assert(select(2, dialect.build(directory, 0, "sm_90", dialect.CONFORMANCE)))
    t.contains(dialect.hone(directory, 0, "verify --target sm_90", dialect.CONFORMANCE), ": passed: ")
end)

t.test("a source in HIP's spellings builds, and passes", function(directory)
    local family = dialect.family(directory, dialect.IN_HIP)
    assert(select(2, dialect.build(directory, 0, "sm_90", family)))
    t.contains(dialect.hone(directory, 0, "verify --target sm_90", family), ": passed: ")
end)

t.test("each target's matrix instructions build, with a pool beyond 48 KiB", function(directory)
    for target, type_name in pairs({ sm_75 = "h", sm_86 = "b", sm_89 = "d", sm_90 = "z" }) do
        local name =
            ("gemm_%s_tiles_rows64_columns64_depth16_wave_rows32_wave_columns16_stages2_tight0"):format(type_name)
        t.hone(0, "build gemm --targets", target, "--variant", name, { "--out", directory })
        t.contains(t.run(0, { "cat", ("%s/%s/%s.cu"):format(directory, target, name) }), "mma.sync")
    end
end)

t.test("a mask waits for its lanes", function(directory)
    local body = "float v = x[i];\nif (t % 2) v = __shfl_sync(0xffffffff, v, 1);\n__syncthreads();\ny[i] = v;"
    local output = dialect.hone(directory, 1, "verify --target sm_90", dialect.family(directory, { body = body }))
    t.contains(output, "waits on k.cu:5 for the lanes of the mask 0xffffffff")
end)

t.test("a template's math and atomics build, and only its library's frame is no spill", function(directory)
    assert(select(2, dialect.build(directory, 0, "sm_90", dialect.EXTRAS)))
    local builder <close> = Builder.new({ cache = directory .. "/cache" })
    local function may_use_scratch(family)
        return builder:describe(space.baseline_of(family, "d", targets.find("sm_90")), "").may_use_scratch or false
    end
    t.equal(may_use_scratch(t.read_family(dialect.EXTRAS[2])), true)
    t.equal(may_use_scratch(require("tuning_db.families")[1]), false)
end)
