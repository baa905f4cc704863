-- Counts the instructions in the code of some recorded winners, under an earlier tree of templates and under hone's:
--
--   build/tests/lua_runner tests/bench/instructions_bench.lua EARLIER_TEMPLATES [VARIANT...]
--
-- The counts are static: an instruction in a loop counts once. docs/amd.md has the results.

local Builder = require("tuning_db.compile.builder")
local Process = require("tuning_db.support.process")
local compilers = require("tuning_db.compile.compilers")
local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local plans = require("generator.variants.plans")
local records = require("tuning_db.store.records")
local resources = require("tuning_db.compile.resources")
local space = require("generator.space")
local targets = require("generator.targets")
local tasks = require("tuning_db.support.tasks")

-- Routines whose kernels read lanes or take inverse roots.
local ROUTINES = lists.words([[asum dense2sparse dot geqrf gesv gesvd getrf getrs iamax inverse nrm2 orgqr ormqr potrf
    potrs syev sytrs trsm]])
local WINNERS_OF_ROUTINE = 5
local TARGETS = { "gfx90a", "gfx1152" }

local KINDS = {
    { name = "Instructions", pattern = "" },
    { name = "`ds_bpermute`", pattern = "^ds_bpermute" },
    { name = "`ds_swizzle`", pattern = "^ds_swizzle" },
    { name = "DPP moves", pattern = "_dpp$" },
    { name = "`v_permlanex16`", pattern = "^v_permlanex16" },
    { name = "`v_readlane`, `v_readfirstlane`", pattern = "^v_read%a*lane" },
    { name = "Divisions (`v_div_fixup`)", pattern = "^v_div_fixup" },
    { name = "`v_sqrt`", pattern = "^v_sqrt" },
    { name = "`v_rsq`", pattern = "^v_rsq" },
    { name = "`s_waitcnt`", pattern = "^s_wait" },
    { name = "`s_nop`, `s_delay_alu`", pattern = "^s_nop", other_pattern = "^s_delay_alu" },
}
local NEEDS = {
    { name = "Vector registers", key = "registers" },
    { name = "Scalar registers", key = "scalar_registers" },
    { name = "Scalars spilled to lanes", key = "scalars_in_lanes" },
    { name = "Bytes of scratch memory", key = "scratch_bytes" },
    { name = "Waves on a SIMD", key = "occupancy" },
}

--- The routine's winners that the target allows and that have kernels of their own, in the order of their names.
local function winners_of(routine, shapes, target)
    local family, spaces, by_name = lists.find(families, "routine", routine), {}, {}
    for _, tuned in ipairs(shapes) do
        if tuned.routine == routine and tuned.times[1] then
            spaces[tuned.type] = spaces[tuned.type] or space.variants(family, tuned.type, target)
            by_name[tuned.times[1].name] = space.named(spaces[tuned.type], tuned.times[1].name)
        end
    end
    local winners = lists.map(lists.keys(by_name), function(name)
        return by_name[name]
    end)
    return lists.filter(winners, function(variant)
        return plans.of(variant).kernels[1] ~= nil
    end)
end

--- Of each routine's winners, the middle one of each equal part.
local function sample_for(target)
    local shapes, sample = {}, {}
    for _, record in ipairs(records.of_directory()) do
        lists.extend(shapes, record.contests)
    end
    for _, routine in ipairs(ROUTINES) do
        local winners = winners_of(routine, shapes, target)
        for part = 1, WINNERS_OF_ROUTINE do
            sample[#sample + 1] = winners[(2 * part - 1) * #winners // (2 * WINNERS_OF_ROUTINE) + 1]
        end
    end
    return lists.unique(sample)
end

local function variants_named(names, target)
    return lists.map(names, function(name)
        local routine, type_name = name:match("^([%w_]-)_(%l)_")
        local family = assert(lists.find(families, "routine", routine), name .. " names no routine")
        local variant = space.named(space.variants(family, type_name, target), name)
        assert(variant, ("%s has no variant '%s'"):format(target.name, name))
        assert(plans.of(variant).kernels[1], name .. " has no kernel of its own")
        return variant
    end)
end

--- Without the padding that follows each kernel.
local function mnemonics_of(object, target)
    local objdump = native.real_path(compilers.program(target)):match(".*/") .. "llvm-objdump"
    local succeeded, listing = Process.run({ objdump, "--disassemble", object })
    assert(succeeded, listing)
    local mnemonics = {}
    for code in (listing .. "\n\n"):gmatch(">:(\n.-\n)\n") do
        local last = #mnemonics
        for mnemonic in code:gmatch("\n\t(%l[%w_]+)") do
            mnemonics[#mnemonics + 1] = mnemonic
        end
        while #mnemonics > last and (mnemonics[#mnemonics] == "s_nop" or mnemonics[#mnemonics] == "s_code_end") do
            mnemonics[#mnemonics] = nil
        end
    end
    return mnemonics
end

local function counts_of(builder, variant)
    local object, message = builder:object(variant)
    assert(object, message)
    local mnemonics, counts = mnemonics_of(object, variant.target), {}
    for _, kind in ipairs(KINDS) do
        counts[kind.name] = #lists.filter(mnemonics, function(mnemonic)
            return mnemonic:find(kind.pattern) or kind.other_pattern and mnemonic:find(kind.other_pattern)
        end)
    end
    local needs = resources.on_amd(builder:describe(variant, object), files.read(object), variant.target)
    for _, need in ipairs(NEEDS) do
        counts[need.name] = needs[need.key]
    end
    return counts
end

local function measure(templates, sample)
    local builder <close> = Builder.new({ templates = templates, jobs = 1 })
    local counts = {}
    tasks.each(sample, 2, function(variant)
        counts[variant] = counts_of(builder, variant)
    end)
    return counts
end

local function print_variants(sample, before, after)
    local columns = { "Instructions", "`ds_bpermute`", "Vector registers", "Scalars spilled to lanes" }
    lists.extend(columns, { "Bytes of scratch memory", "Waves on a SIMD" })
    print(("| Variant | %s |\n%s|"):format(table.concat(columns, " | "), ("|---"):rep(#columns + 1)))
    for _, variant in ipairs(sample) do
        local cells = lists.map(columns, function(name)
            return ("%d > %d"):format(before[variant][name], after[variant][name])
        end)
        print(("| %s | %s |"):format(variant.name, table.concat(cells, " | ")))
    end
end

local function print_sums(sample, before, after)
    print(("| Sum over %d variants | Before | After | Variants with fewer | With more |"):format(#sample))
    print(("|---"):rep(5) .. "|")
    for _, name in ipairs(lists.extend(lists.pluck(KINDS, "name"), lists.pluck(NEEDS, "name"))) do
        local old_sum, new_sum, fewer, more = 0, 0, 0, 0
        for _, variant in ipairs(sample) do
            local old, new = before[variant][name], after[variant][name]
            old_sum, new_sum = old_sum + old, new_sum + new
            fewer, more = fewer + (new < old and 1 or 0), more + (new > old and 1 or 0)
        end
        print(("| %s | %d | %d | %d | %d |"):format(name, old_sum, new_sum, fewer, more))
    end
end

return function(earlier_templates, ...)
    assert(earlier_templates, "name a copy of the earlier templates")
    for _, name in ipairs(TARGETS) do
        local target = targets.find(name)
        local sample = ... and variants_named({ ... }, target) or sample_for(target)
        local before, after = measure(earlier_templates, sample), measure(nil, sample)
        print(("\n%s\n"):format(name))
        print_variants(sample, before, after)
        print()
        print_sums(sample, before, after)
    end
end
