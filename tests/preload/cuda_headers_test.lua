-- The wrappers against the real headers of cuBLAS and cuSOLVER.
local t = ...

local files = require("tuning_db.support.files")
local headers = assert(loadfile(t.source .. "/tests/preload/headers.lua"))(t)
local lists = require("generator.lists")

local function compiler(directory, ...)
    local source = t.source .. "/tests/preload/cuda_headers.cc"
    local includes = { "-I", os.getenv("HONE_CUDA_HEADERS"), "-I", directory }
    return lists.extend({ os.getenv("HONE_CXX"), "-std=c++17", "-w", source, ... }, includes)
end

local scratch = files.scratch()
scratch:write("wrapped.inc", "")
scratch:write("overloaded.inc", "")
local declared = headers.declarations(t.run(0, compiler(scratch.path, "-E", "-P")))

-- It came with CUDA 12.6.
local present = lists.filter(headers.functions("cuda"), function(wrapped)
    return declared[wrapped.name] or not wrapped.name:find("XsyevBatched")
end)

t.test("their parameters have the headers' types, and the constants their values", function(directory)
    local overloaded = {}
    local claims = headers.claims(present, { "CUDA", "CUBLAS" }):gsub("cublasGemm[%w_]+", function(name)
        table.insert(overloaded, ("cublasStatus_t %s%s;\n"):format(name, declared[name]))
        return "as_in_c::" .. name
    end)
    files.write(directory .. "/wrapped.inc", claims .. "WRAPPED(cublasStrsm_v2, void *)\n")
    files.write(directory .. "/overloaded.inc", table.concat(overloaded))
    t.run(0, compiler(directory, "-o", directory .. "/compare"))
    t.equal(t.run(0, { directory .. "/compare" }), "cublasStrsm_v2\n")
end)

-- Each line has names that mean the same.
local SYNONYMS = [[
    a aarray
    b barray
    c carray ainv
    batch batchcount batchsize
    datatype datatypea
    othertype computetype datatypeb
    stype datatypes
    tautype datatypetau
    utype datatypeu
    vttype datatypevt
    wtype datatypew
    info handle hostinfo devinfo devinfoarray dinfo infoarray
    ipiv devipiv p
    ldc ldainv
    sorteig sortsvd
    tau tauarray
    work bufferondevice workspace
    hostwork bufferonhost
    lwork workelements neededelements
    workspaceinbytesondevice workbytes neededbytes
    workspaceinbytesonhost hostbytes neededhostbytes
]]

t.test("their parameters come in the headers' order", function()
    local aliases = {}
    for line in SYNONYMS:gmatch("[^\n]+") do
        for _, name in ipairs(lists.words(line)) do
            aliases[name] = line:match("%w+")
        end
    end
    headers.check_order(present, declared, aliases)
end)
