-- What `hone build` makes for AMD targets.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

-- CDNA runs waves of 64, and RDNA waves of 32.
local WAVES = {
    gfx908 = 64,
    gfx90a = 64,
    gfx942 = 64,
    gfx950 = 64,
    gfx1030 = 32,
    gfx1100 = 32,
    gfx1151 = 32,
    gfx1152 = 32,
    gfx1153 = 32,
    gfx1201 = 32,
}

-- The ELF header's number for code object version 5, which ROCm before 6.3 can load.
local ABI_OF_VERSION_5 = 3

local function expect_object(path, variant)
    local object, target = amd.read_object(path), variant.target
    t.equal({ object.kernel, object.architecture }, { variant.name, target.name })
    t.equal({ object.wave, target.wave }, { WAVES[target.name], WAVES[target.name] })
    t.equal({ object.threads, object.abi_version }, { variant.threads, ABI_OF_VERSION_5 })
end

t.test("every algorithm builds with its target's architecture and wave size", function(directory)
    for _, target in ipairs({ "gfx90a", "gfx1152" }) do
        local variants = amd.every_algorithm(target)
        local paths = amd.build(directory, variants)
        for _, variant in ipairs(variants) do
            expect_object(paths[variant.name], variant)
        end
    end
end)

t.test("the baseline builds for all ten AMD targets", function(directory)
    local names = lists.keys(WAVES)
    t.hone(0, "build potrf --type z --variant baseline --targets", table.concat(names, ","), { "--out", directory })
    for _, name in ipairs(names) do
        local baseline = amd.variant(name, "z", "global")
        expect_object(("%s/%s/%s.hsaco"):format(directory, name, baseline.name), baseline)
    end
end)

t.test("a tile is each target's own matrix instruction", function(directory)
    for _, case in ipairs({
        { "gfx908", "s", "v_mfma_f32_16x16x4f32" },
        { "gfx90a", "z", "v_mfma_f64_16x16x4f64" },
        { "gfx90a", "b", "v_mfma_f32_16x16x16bf16_1k" },
        { "gfx942", "h", "v_mfma_f32_16x16x16_f16" },
        { "gfx1152", "b", "v_wmma_f32_16x16x16_bf16" },
        { "gfx1201", "h", "v_wmma_f32_16x16x16_f16" },
    }) do
        local target, type_name, instruction = table.unpack(case)
        local name =
            ("gemm_%s_tiles_rows16_columns16_depth16_wave_rows16_wave_columns16_stages1_tight0"):format(type_name)
        t.hone(0, "build gemm --targets", target, "--variant", name, { "--out", directory })
        t.contains(amd.llvm("llvm-objdump", "-d", ("%s/%s/%s.hsaco"):format(directory, target, name)), instruction)
    end
end)

t.test("the baseline of every routine builds for both wave sizes", function(directory)
    t.hone(0, "build --type s,z --variant baseline --targets gfx90a,gfx1152", { "--out", directory })
    for _, target in ipairs({ "gfx90a", "gfx1152" }) do
        local built = t.run(0, { "ls", directory .. "/" .. target })
        for name in ("nrm2_s dotc_z rot_z rotmg_s dense2sparse_z sparse2dense_s"):gmatch("%S+") do
            local object = amd.read_object(("%s/%s/%s"):format(directory, target, built:match(name .. "_%S+%.hsaco")))
            t.equal({ object.architecture, object.wave }, { target, WAVES[target] })
        end
    end
end)

t.test("complex numbers stay in registers in the solvers, or the tuner would reject every variant", function(directory)
    local variants = {
        "potrf_z_left_registers_rows64_upper0_panel32_depth8_stages2_tight0_own_rows4_own_columns4",
        "potrf_z_right_registers_lag2_upper1_panel32_depth8_stages2_tight0_own_rows4_own_columns4",
        "potrs_z_wave_size16_lanes8_threads64",
        "potrs_z_block_panel8_sides2_threads64",
        "sytrf_z_shared_size16_threads64",
        "sytrf_z_blocked_panel16_threads128",
        "sytrs_z_block_panel8_sides2_threads64",
    }
    t.hone(0, "build --targets gfx90a,gfx1152 --variant", table.concat(variants, ","), { "--out", directory })
    for _, target in ipairs({ "gfx90a", "gfx1152" }) do
        for _, name in ipairs(variants) do
            local notes = amd.llvm("llvm-readelf", "--notes", ("%s/%s/%s.hsaco"):format(directory, target, name))
            t.contains(notes, name)
            assert(
                notes:find("private_segment_fixed_size: +0") and not notes:find("private_segment_fixed_size: +[1-9]")
            )
        end
    end
end)

t.test("gfx90a and gfx1152 each get variants that the other's wave size rules out", function(directory)
    local rows_for_64_lanes = amd.variant("gfx90a", "s", "wave", function(variant)
        return variant.parameters.size > 32
    end)
    local block_of_32_threads = amd.variant("gfx1152", "s", "shared", function(variant)
        return variant.threads == 32
    end)
    for other, variant in pairs({ gfx1152 = rows_for_64_lanes, gfx90a = block_of_32_threads }) do
        expect_object(amd.build(directory, { variant })[variant.name], variant)
        local output = t.hone(2, "build potrf --targets", other, "--variant", variant.name, { "--out", directory })
        t.contains(output, ("%s has no variant '%s'"):format(other, variant.name))
    end
end)

t.test("a compiler that does not know a target is an error that says what to install", function(directory)
    local old_clang, out = directory .. "/old-clang", directory .. "/out"
    files.write(
        old_clang,
        ([[
#!/bin/sh
case "$*" in *--offload-arch=gfx1152*) echo "clang: error: unsupported HIP gpu architecture: gfx1152" >&2; exit 1; esac
exec '%s' "$@"
]]):format(amd.clang)
    )
    t.run(0, { "chmod", "+x", old_clang })
    local options = { "--type", "s", "--variant", "baseline", "--hip-compiler", old_clang, "--out", out }
    local output = t.hone(1, "build potrf --targets gfx90a,gfx1152", options)
    t.contains(output, "cannot compile for gfx1152: install clang-19 and lld-19 or newer")
    t.contains(output, "unsupported HIP gpu architecture")
    assert(not native.file_kind(out), "the failed build wrote files")
    t.hone(0, "build potrf --targets gfx90a", options)
end)
