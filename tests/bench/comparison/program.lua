-- Builds the measuring program against a shipped tree and a vendor's libraries.

local here = debug.getinfo(1, "S").source:match("^@(.*/)")
local Process = require("tuning_db.support.process")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local SOURCES = [[
    ../bench.c main.c gpu.c race.c results.c
    limits.c solvers.c lu.c qr.c spectral.c level1.c level3.c conversions.c
]]

local PEERS = {
    cuda = {
        names = "cuBLAS, cuSOLVER and cuSPARSE",
        variable = "CUDA_PATH",
        root = "/usr/local/cuda",
        source = "peer_nvidia.c",
        flags = "-lcublas -lcusolver -lcusparse -lcudart",
    },
    hip = {
        names = "rocBLAS, rocSOLVER and rocSPARSE",
        variable = "ROCM_PATH",
        root = "/opt/rocm",
        source = "peer_rocm.c",
        flags = "-D__HIP_PLATFORM_AMD__ -lrocsolver -lrocsparse -lrocblas -lamdhip64 -ldl",
    },
}

-- With the old tag the path also serves the libraries' own dependencies, and comes before LD_LIBRARY_PATH.
local function linked_from(directory)
    return { "-L", directory, "-Xlinker", "--disable-new-dtags", "-Xlinker", "-rpath", "-Xlinker", directory }
end

return function(backend, shipped, path)
    if native.file_kind(shipped .. "/include/hone.h") == nil then
        errors.fail("%s is no tree of `hone ship`: it has no include/hone.h", shipped)
    end
    local peer = PEERS[backend]
    local root, tree = files.environment(peer.variable) or peer.root, native.real_path(shipped)
    local words = { "cc", "-std=c11", "-O2", "-D_GNU_SOURCE", "-o", path }
    lists.extend(words, { "-I", tree .. "/include", "-isystem", root .. "/include" })
    for _, source in ipairs(lists.words(SOURCES .. " " .. peer.source)) do
        words[#words + 1] = here .. source
    end
    for _, directory in ipairs({ tree .. "/lib", root .. "/lib64", root .. "/lib" }) do
        lists.extend(words, linked_from(directory))
    end
    lists.extend(words, lists.words(("-lhone %s -lm %s"):format(peer.flags, native.runtime_link_flags)))
    local built, output = Process.run(words)
    if not built then
        local message = "cannot build with %s under %s; %s names another place:\n%s"
        errors.fail(message, peer.names, root, peer.variable, output)
    end
end
