-- What the AMD tests share: building code objects, reading them, and running programs on the HIP double.
local t = ...

local compilers = require("tuning_db.compile.compilers")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local potrf = lists.find(require("tuning_db.families"), "routine", "potrf")
local space = require("generator.space")
local targets = require("generator.targets")

local amd = {}

-- As HIP describes them.
amd.gfx90a = { name = "gfx90a", features = ":sramecc+:xnack-", wave = 64 }
amd.gfx1152 = { name = "gfx1152", features = "", wave = 32 }

amd.clang = compilers.program(targets.find("gfx90a"))

function amd.llvm(tool, ...)
    return t.run(0, { native.real_path(amd.clang):match(".*/") .. tool, ... })
end

function amd.variants(target_name, type_name)
    return space.variants(potrf, type_name, targets.find(target_name))
end

-- The first variant of an algorithm that is `wanted`, which is among the smallest and so compiles quickly.
function amd.variant(target_name, type_name, algorithm, wanted)
    local found = lists.filter(amd.variants(target_name, type_name), function(variant)
        return variant.algorithm.name == algorithm and (not wanted or wanted(variant))
    end)
    return (assert(found[1], ("%s has no such %s variant"):format(target_name, algorithm)))
end

-- A variant of each of potrf's algorithms that AMD has without a matrix instruction, in a real and a complex type.
function amd.every_algorithm(target_name)
    local variants = {}
    for _, algorithm in ipairs(potrf.algorithms) do
        local is_left_out = algorithm.name:find("_tiles$") or algorithm.name == "capped_panel"
        for _, type_name in ipairs(is_left_out and {} or { "s", "z" }) do
            variants[#variants + 1] = amd.variant(target_name, type_name, algorithm.name)
        end
    end
    return variants
end

-- Runs `hone build` on variants of one target, with any further options. Returns the objects' paths by name.
function amd.build(directory, variants, ...)
    local target, names, paths = variants[1].target.name, lists.pluck(variants, "name"), {}
    t.hone(0, "build potrf --targets", target, "--variant", table.concat(names, ","), { "--out", directory }, ...)
    for _, name in ipairs(names) do
        paths[name] = ("%s/%s/%s.hsaco"):format(directory, target, name)
    end
    return paths
end

-- What a code object says of its first kernel. Arguments that HIP supplies are left out.
function amd.read_object(path)
    local notes, arguments = amd.llvm("llvm-readelf", "--file-header", "--notes", path), {}
    local first_kernel = notes:match(".-%.symbol:")
    for offset, size, kind in first_kernel:gmatch("%.offset: +(%d+).-%.size: +(%d+).-%.value_kind: +(%S+)") do
        if not kind:find("^hidden_") then
            arguments[#arguments + 1] = { offset = tonumber(offset), size = tonumber(size), kind = kind }
        end
    end
    return {
        kernel = notes:match("%.symbol: +(%S+)%.kd"),
        architecture = notes:match("amdhsa%.target: +'?amdgcn%-amd%-amdhsa%-%-([^%s']+)"),
        abi_version = tonumber(notes:match("ABI Version: +(%d+)")),
        wave = tonumber(notes:match("%.wavefront_size: +(%d+)")),
        threads = tonumber(notes:match("%.max_flat_workgroup_size: +(%d+)")),
        scratch_bytes = tonumber(notes:match("%.private_segment_fixed_size: +(%d+)")),
        arguments = arguments,
    }
end

local function from_hex(hex)
    return (hex:gsub("..", function(byte)
        return string.char(tonumber(byte, 16))
    end))
end

local function read_launches(directory)
    local path, launches = directory .. "/launches", {}
    for line in (native.file_kind(path) and files.read(path) or ""):gmatch("[^\n]+") do
        local kernel, grid, block, shared_bytes, stream, hex = line:match("(%S+) (%S+) (%S+) (%d+) (%d+) (%x*)")
        local variables = {}
        for name, contents in line:gmatch(" ([%w_]+)=(%x+)") do
            variables[name] = from_hex(contents)
        end
        launches[#launches + 1] = {
            kernel = kernel,
            object = ("%s/%s.hsaco"):format(directory, kernel),
            grid = grid,
            block = block,
            shared_bytes = tonumber(shared_bytes),
            stream = tonumber(stream),
            arguments = from_hex(hex),
            variables = variables,
        }
    end
    os.remove(path)
    return launches
end

-- The words that run a program on a pretended GPU, with more `variables`; an LD_LIBRARY_PATH there comes after the
-- double's.
function amd.command_on(gpu, directory, words, variables)
    local environment = lists.merge({
        HIP_DOUBLE_ARCHITECTURE = gpu.name .. gpu.features,
        HIP_DOUBLE_WAVE = gpu.wave,
        HIP_DOUBLE_INTEGRATED = gpu.integrated and 1 or 0,
        HIP_DOUBLE_RECORD = directory,
        CUDA_VISIBLE_DEVICES = "",
        HONE_DEVICE = "",
        HONE_MAX_GRID = "",
        HONE_VARIANT = "",
        HSA_OVERRIDE_GFX_VERSION = "",
        ROCM_PATH = "",
    }, variables or {})
    environment.LD_LIBRARY_PATH = table.concat({ os.getenv("HONE_HIP_DOUBLE"), environment.LD_LIBRARY_PATH }, ":")
    local command = { "env" }
    for _, name in ipairs(lists.keys(environment)) do
        command[#command + 1] = name .. "=" .. environment[name]
    end
    return lists.extend(command, words)
end

-- Runs that, and returns its launches and its output.
function amd.run_on(gpu, directory, code, words, variables)
    local output = t.run(code, amd.command_on(gpu, directory, words, variables))
    return read_launches(directory), output
end

return amd
