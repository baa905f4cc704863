-- The backend against the real HIP libraries and headers that CMake found.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local function paths_in(variable)
    return os.getenv(variable):gmatch("[^:]+")
end

local function matches(text, pattern)
    local found = {}
    for match in text:gmatch(pattern) do
        found[#found + 1] = match
    end
    return found
end

-- Builds and runs the comparison from a tree of sources. Returns what disagrees.
local function compare(source, headers, directory, code)
    local program = directory .. "/hip_headers"
    local words = { os.getenv("HONE_CXX"), "-std=c++17", "-D__HIP_PLATFORM_AMD__", "-w", "-I", headers }
    t.run(0, lists.extend(words, { source .. "/tests/amd/hip_headers.cpp", "-o", program }))
    return matches(t.run(code, { program }), "disagrees: ([^\n]+)")
end

-- {file, old, new, what must then disagree}
local MISTAKES = {
    { "runtime/backends/hip_api.h", "X(hipFree, release)", "X(hipFree, allocate)", "hipFree" },
    { "runtime/backends/gpu_api.h", "*total_bytes", "total_bytes", "hipMemGetInfo" },
    { "runtime/backends/gpu_api.h", "unsigned char value", "int value", "hipMemsetD8Async" },
    { "runtime/backends/gpu_api.h", "float *milliseconds", "double *milliseconds", "hipEventElapsedTime" },
    { "runtime/backends/hip_api.h", "(*set_device)(int device)", "(*set_device)(unsigned device)", "hipSetDevice" },
    { "tests/unit/stream_calls.h", "hipMemAllocHost", "hipHostMalloc", "hipHostMalloc" },
    { "runtime/backends/gpu_api.h", "NO_DEVICE, 100", "NO_DEVICE, 38", "GPU_ERROR_NO_DEVICE" },
    { "runtime/backends/hip_api.h", "MARK_END, 3", "MARK_END, 0", "HIP_MARK_END" },
    { "tests/amd/double/constants.h", "WarpSize, 87", "WarpSize, 10", "the double's hipDeviceAttributeWarpSize" },
    { "runtime/backends/hip_api.h", "1160}", "1164}", "the architecture's offset" },
    { "runtime/backends/hip_api.h", "396}", "400}", "the architecture's offset" },
    { "runtime/backends/hip_api.h", "= 1472", "= 512", "the room for the properties" },
}

local function test_headers(headers)
    t.test("prototypes, constants and offsets agree with " .. headers, function(directory)
        t.equal(compare(t.source, headers, directory, 0), {})
    end)

    t.test("mistakes in the tables disagree with " .. headers, function(directory)
        t.run(0, { "cp", "-R", t.source .. "/runtime", t.source .. "/tests", directory })
        for _, mistake in ipairs(MISTAKES) do
            t.edit(directory .. "/" .. mistake[1], mistake[2], mistake[3])
        end
        local expected, found = lists.unique(lists.pluck(MISTAKES, 4)), compare(directory, headers, directory, 1)
        table.sort(expected)
        table.sort(found)
        t.equal(found, expected)
    end)
end

-- Any GPU that the machine has is hidden.
local function without_gpu(library, words)
    local path = table.concat({ library:match("(.*)/"), files.environment("LD_LIBRARY_PATH") }, ":")
    local command = { "env", "-u", "HIP_DOUBLE_ARCHITECTURE", "HIP_VISIBLE_DEVICES=-1", "LD_LIBRARY_PATH=" .. path }
    return t.run(0, lists.extend(command, words))
end

local function start_on(library)
    return without_gpu(library, { os.getenv("HONE_HIP_LIBRARY"), library })
end

local function test_library(library)
    local version = tonumber(library:match("%.so%.(%d+)$"))

    t.test("every symbol resolves in " .. library, function()
        local output = start_on(library)
        t.contains(output, "found hipModuleLaunchKernel")
        t.contains(output, "found hipGraphLaunch")
        t.equal(matches(output, "missing (%S+)"), version == 5 and { "hipGetDevicePropertiesR0600" } or {})
    end)

    t.test("no device is a clean result, and leaves the host, with " .. library, function()
        t.contains(start_on(library), "status 0: \ndevices 0\n")
        local output = without_gpu(library, { "env", "LD_DEBUG=files", t.program, "devices" })
        assert(output:find("calling init: %S*libamdhip64"), "hone did not load HIP")
        assert(output:find("\nhost ") and not output:find("hip:0"), output)
    end)

    -- What hipInit says of hidden GPUs need not be what it says of none.
    if not native.file_kind("/dev/kfd") then
        t.test("without a GPU the double starts as does " .. library, function()
            local double = ("%s/libamdhip64.so.%d"):format(os.getenv("HONE_HIP_DOUBLE"), version)
            local start = "^.*hipInit gives %d+"
            t.equal(assert(start_on(double):match(start)), start_on(library):match(start))
        end)
    end
end

for headers in paths_in("HONE_HIP_HEADERS") do
    test_headers(headers)
end
for library in paths_in("HONE_HIP_LIBRARIES") do
    test_library(library)
end
