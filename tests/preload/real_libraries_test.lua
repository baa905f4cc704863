-- The wrappers against the real headers and symbols of rocBLAS, rocSOLVER and hipSOLVER, where those have the function.
local t = ...

local files = require("tuning_db.support.files")
local headers = assert(loadfile(t.source .. "/tests/preload/headers.lua"))(t)
local lists = require("generator.lists")

local ROOT = os.getenv("HONE_ROCM_LIBRARIES")
local FUNCTIONS = headers.functions("rocm")

local is_exported = {}
for symbol in files.read(ROOT .. "/symbols.txt"):gmatch("[^@\n]+") do
    is_exported[symbol] = true
end

local present = lists.filter(FUNCTIONS, function(wrapped)
    return is_exported[wrapped.name] and not wrapped.name:find("_ptr_batched") -- which is in no header
end)

local function compiler(...)
    return { os.getenv("HONE_CXX"), "-std=c++17", "-D__HIP_PLATFORM_AMD__", "-w", "-I", ROOT .. "/include", ... }
end

-- Builds and runs the comparison, and returns what disagrees.
local function disagreements(functions, directory)
    files.write(directory .. "/wrapped.inc", headers.claims(functions, { "rocblas", "HIPSOLVER" }))
    t.run(0, compiler("-I", directory, t.source .. "/tests/preload/real_libraries.cc", "-o", directory .. "/compare"))
    return lists.words(t.run(0, { directory .. "/compare" }))
end

t.test("version 5.5.1 exports every wrapped function but those that came later", function()
    for _, wrapped in ipairs(FUNCTIONS) do
        local is_later = wrapped.name:find("_64$") or wrapped.name:find("_info32$") or wrapped.name:find("sytrs")
        t.equal({ wrapped.name, is_exported[wrapped.name] }, { wrapped.name, not is_later or nil })
    end
    local source, handle_functions = files.read(t.source .. "/runtime/preload/rocm.c"), 0
    for name in source:gmatch('%.[%w_]+ = "([rh]%l+[_%u][%w_]+)"') do
        handle_functions = handle_functions + 1
        assert(is_exported[name], name)
    end
    t.equal(handle_functions, 7)
end)

t.test("their parameters have the headers' types, and the constants their values", function(directory)
    t.equal(disagreements(present, directory), {})
end)

t.test("a parameter of another width, or one too few, disagrees", function(directory)
    local narrow = lists.merge(lists.find(present, "name", "rocblas_sasum_strided_batched"))
    local short = lists.merge(lists.find(present, "name", "rocsolver_dpotrf"))
    narrow.parameters = lists.map(narrow.parameters, function(parameter)
        return { type = parameter.type == "int64_t" and "int" or parameter.type }
    end)
    short.parameters = table.move(short.parameters, 1, #short.parameters - 1, 1, {})
    t.equal(disagreements({ narrow, short }, directory), { narrow.name, short.name })
end)

local ALIASES = {
    batchcount = "batch",
    results = "result",
    stridep = "strideipiv",
    stride = "stridea",
    devinfo = "info",
    handle = "info", -- the parameters of a Jacobi solver stand in its place
    tau = "ipiv",
    stridetau = "strideipiv",
    transa = "trans",
    workelements = "lwork",
}

t.test("their parameters come in the headers' order", function(directory)
    files.write(directory .. "/wrapped.inc", "")
    local text = t.run(0, compiler("-I", directory, "-E", "-P", t.source .. "/tests/preload/real_libraries.cc"))
    headers.check_order(present, headers.declarations(text), ALIASES)
end)
