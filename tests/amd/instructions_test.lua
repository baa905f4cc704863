-- The instructions that the AMD prelude picks for lane reads, inverse roots and reciprocals. No AMD GPU is at hand, so
-- the real headers run against models of the instructions, and the disassembler says what the compiler made of them.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local targets = require("generator.targets")

local GENERATIONS = {
    { "-DHONE_WAVE=64", "-D__gfx908__" },
    { "-DHONE_WAVE=64", "-D__gfx90a__" },
    { "-DHONE_WAVE=32", "-D__gfx1152__" },
}

-- Builds and runs a model, with a fault, {header, old, new}, if one is given.
local function run_model(directory, name, flags, fault)
    local source, program = ("%s/tests/amd/%s.cpp"):format(directory, name), directory .. "/" .. name
    files.make_directories(directory .. "/tests/amd")
    files.make_directories(directory .. "/templates/prelude")
    files.write(source, files.read(("%s/tests/amd/%s.cpp"):format(t.source, name)))
    t.run(0, { "cp", "-R", t.source .. "/templates/prelude/amd", directory .. "/templates/prelude" })
    if fault then
        t.edit(directory .. "/templates/prelude/amd/" .. fault[1], fault[2], fault[3])
    end
    t.run(0, lists.extend({ amd.clang, "-std=c++17", "-O1", "-ffp-contract=off", source, "-lm", "-o", program }, flags))
    return t.run(fault and 1 or 0, { program })
end

t.test("every pattern reads the right lane under a model of each generation", function(directory)
    for _, flags in ipairs(GENERATIONS) do
        t.contains(run_model(directory, "lanes_model", flags), "waves agree")
    end
end)

t.test("the model of the lanes finds a wrong control, and one that the generation lacks", function(directory)
    for _, case in ipairs({
        { 1, "a partner", { "lanes.h", "HONE_ROW_ROTATE + 8", "HONE_ROW_ROTATE + 4" } },
        { 1, "no such DPP control", { "lanes.h", "ROW_BROADCAST 0\n", "ROW_BROADCAST 1\n" } },
        { 2, "a team's member", { "lanes.h", "31 & ~cleared", "15 & ~cleared" } },
        { 3, "a partner", { "lanes.h", "0x76543210, 0xfedcba98", "0xfedcba98, 0x76543210" } },
        { 3, "the maximum", { "wave_max.h", "number, 7", "number, 3" } },
    }) do
        t.contains(run_model(directory, "lanes_model", GENERATIONS[case[1]], case[3]), case[2])
    end
end)

t.test("inverse roots and reciprocals are within an ulp with the worst estimates", function(directory)
    t.contains(run_model(directory, "roots_model", {}), "double: inverse root")
end)

t.test("the model of the estimates finds a missing scale, a short step and a lost special case", function(directory)
    for _, fault in ipairs({
        { "roots.h", "x < 0x1p-126f", "x < 0x1p-127f" },
        { "roots.h", "0.375", "0" },
        { "roots.h", "estimate, 1), 1)", "estimate, 1), NAN)" },
        { "reciprocal.h", "__builtin_fma(error, error, error)", "error" },
    }) do
        t.contains(run_model(directory, "roots_model", {}, fault), "with a bias of")
    end
end)

-- y = x, as far as the gate is concerned.
local FAMILY = [[
return {
    routine = "copied",
    types = { "s", "d", "z" },
    arguments = {
        { name = "n" },
        { name = "x", direction = "in", rows = "n" },
        { name = "y", direction = "out", rows = "n" },
    },
    algorithms = {
        {
            name = "plain",
            template = "copied.kc",
            parameters = { { name = "threads", values = { 128, 80 } } },
            grid = function() return 1 end,
        },
    },
    baseline = { threads = 128 },
    shapes = { { n = 1000 } },
    reference = "copied.c",
    tolerance = { s = 1e-6, d = 1e-14, z = 1e-14 },
}
]]

local function family_with(directory, body)
    files.write(directory .. "/copied.lua", FAMILY)
    files.write(directory .. "/copied.kc", "${kernel} { const int lane = hone_thread() % HONE_WAVE;\n" .. body .. "}")
    files.write(
        directory .. "/copied.c",
        "void copied_reference(int64_t n, const scalar *x, scalar *y) { while (n--) y[n] = x[n]; }\n"
    )
    return { "--family", directory .. "/copied.lua" }
end

-- Returns a function that gives a target's instructions, in order.
local function compile(directory, body, variant, target_names)
    local options = { "--variant", variant, "--targets", table.concat(target_names, ","), "--out", directory }
    t.hone(0, "build", family_with(directory, body), options)
    return function(target_name)
        local listing = amd.llvm("llvm-objdump", "-d", ("%s/%s/%s.hsaco"):format(directory, target_name, variant))
        local instructions = {}
        for instruction in listing:gmatch("\n\t(%l[^\n]-) *//") do
            instructions[#instructions + 1] = instruction
        end
        return instructions
    end
end

-- A DPP move and a swizzle go by their control. Any other instruction with DPP keeps its whole text.
local function lane_reads(instructions)
    local reads = {}
    for _, text in ipairs(instructions) do
        reads[#reads + 1] = text:match("^v_mov_b32_dpp %S+ %S+ (%S+) row_mask:0xf bank_mask:0xf$")
            or text:match("^v_mov_b32_dpp %S+ %S+ (dpp8:%S+)$")
            or text:match("^ds_swizzle_b32 .*offset:(%S+)$")
            or text:match("^v_readlane_b32 .*, (%d+)$")
            or text:match("^v_readlane")
            or text:match("^v_permlanex16")
            or text:match("^ds_bpermute")
            or text:find("_dpp") and text
            or nil
    end
    return reads
end

-- A source lane, and the disassembler's word for its read on gfx906 and gfx908, on later CDNA, and on RDNA.
local READS = {
    { "5", "5", "5", "5" },
    { "lane ^ 1", "quad_perm:[1,0,3,2]", "quad_perm:[1,0,3,2]", "quad_perm:[1,0,3,2]" },
    { "lane ^ 2", "quad_perm:[2,3,0,1]", "quad_perm:[2,3,0,1]", "quad_perm:[2,3,0,1]" },
    { "lane ^ 4", "swizzle(SWAP,4)", "swizzle(SWAP,4)", "row_xmask:4" },
    { "lane ^ 7", "row_half_mirror", "row_half_mirror", "row_xmask:7" },
    { "lane ^ 8", "row_ror:8", "row_ror:8", "row_xmask:8" },
    { "lane ^ 15", "row_mirror", "row_mirror", "row_xmask:15" },
    { "lane ^ 16", "swizzle(SWAP,16)", "swizzle(SWAP,16)", "v_permlanex16" },
    { "lane - lane % 2 + 1", "quad_perm:[1,1,3,3]", "quad_perm:[1,1,3,3]", "quad_perm:[1,1,3,3]" },
    { "lane - lane % 4 + 2", "quad_perm:[2,2,2,2]", "quad_perm:[2,2,2,2]", "quad_perm:[2,2,2,2]" },
    { "lane - lane % 8 + 6", "swizzle(BROADCAST,8,6)", "swizzle(BROADCAST,8,6)", "dpp8:[6,6,6,6,6,6,6,6]" },
    { "lane - lane % 16 + 11", "swizzle(BROADCAST,16,11)", "row_newbcast:11", "row_share:11" },
    { "lane + 1", "ds_bpermute", "ds_bpermute", "ds_bpermute" },
    { "lane ^ (int)n", "ds_bpermute", "ds_bpermute", "ds_bpermute" },
}

-- Each read waits for the one before. A difference of ints is what clang would fold into v_subrev.
local CHAIN = "int word = (int)x[hone_thread()];\n"
    .. table.concat(lists.map(READS, function(read)
        return ("word -= hone_wave_read_int(word, %s);\n"):format(read[1])
    end))
    .. "y[hone_thread()] = word;\n"

t.test("each pattern compiles to its instruction on every target, and is never folded into another", function(directory)
    local listed = lists.filter(targets.listed, function(target)
        return target.backend == "hip"
    end)
    local code_of = compile(directory, CHAIN, "copied_s_plain_threads128", lists.pluck(listed, "name"))
    for _, target in ipairs(listed) do
        local column = target.name:find("^gfx90[68]$") and 2 or target.name:find("^gfx9") and 3 or 4
        t.equal({ target.name, lane_reads(code_of(target.name)) }, { target.name, lists.pluck(READS, column) })
    end
end)

local AT_RUN_TIME = "y[hone_thread()] = hone_wave_broadcast(hone_wave_gather(x[hone_thread()], lane ^ 1), (int)n);\n"

t.test("a broadcast is v_readlane and a gather is ds_bpermute, for each word", function(directory)
    local code_of = compile(directory, AT_RUN_TIME, "copied_z_plain_threads128", { "gfx90a", "gfx1152" })
    for _, name in ipairs({ "gfx90a", "gfx1152" }) do
        t.equal(table.concat(lane_reads(code_of(name))), ("ds_bpermute"):rep(4) .. ("v_readlane"):rep(4))
    end
end)

t.test("a block that lacks some lanes of a wave reads only with ds_bpermute", function(directory)
    local body = "y[hone_thread()] = hone_wave_max((int)hone_wave_read(x[hone_thread()], lane ^ 16));\n"
    local code_of = compile(directory, body, "copied_s_plain_threads80", { "gfx90a", "gfx1152" })
    for _, name in ipairs({ "gfx90a", "gfx1152" }) do
        -- The rows' maxima come from constant lanes, which clang may read as it likes.
        t.equal(table.concat(lane_reads(code_of(name)), " ", 1, 5), ("ds_bpermute"):rep(5, " "))
    end
end)

t.test("the gate passes a broadcast from one lane, and rejects one whose lanes disagree", function(directory)
    local body = [[
for (i64 first = 0; first < n; first += ${threads}) {
    const i64 i = first + hone_thread();
    const scalar own = i < n ? x[i] : hone_from_real(0), moved = hone_wave_gather(own, lane ^ 1);
    for (int k = 0; k < HONE_WAVE; k++) {
        const scalar read = hone_wave_broadcast(moved, SOURCE);
        if (k == lane && i < n)
            y[i] = read;
    }
}
]]
    local verify = "verify --target gfx90a --variant copied_s_plain_threads128,copied_z_plain_threads128"
    t.hone(0, verify, family_with(directory, (body:gsub("SOURCE", "k ^ 1"))))
    t.contains(t.hone(1, verify, family_with(directory, (body:gsub("SOURCE", "lane ^ 1")))), "inaccurate")
end)

t.test("an inverse root and a reciprocal take the hardware's estimates, and no division", function(directory)
    local body = "y[hone_thread()] = hone_rsqrt(x[hone_thread()]) + hone_reciprocal(x[n + lane]);\n"
    local names = { "gfx906", "gfx90a", "gfx950", "gfx1010", "gfx1030", "gfx1152", "gfx1201" }
    for type_name, suffix in pairs({ s = "_f32", d = "_f64" }) do
        local code_of = compile(directory, body, ("copied_%s_plain_threads128"):format(type_name), names)
        for _, name in ipairs(names) do
            local code = table.concat(code_of(name), "\n")
            t.contains(code, "v_rsq" .. suffix)
            t.contains(code, "v_rcp" .. suffix)
            assert(not code:find("v_div_") and not code:find("v_sqrt"), code)
        end
    end
end)
