-- s_barrier waits for threads, not for their stores to shared memory. The host executor cannot see a missing
-- wait, so it is looked for in the machine code, along every path from a store to a barrier.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local lists = require("generator.lists")

-- gfx1201 spells both the wait and the barrier differently.
local TARGETS = { "gfx90a", "gfx1152", "gfx1201" }

local function is_store(instruction)
    return instruction.text:find("^ds_write") or instruction.text:find("^ds_store")
end

local function is_barrier(instruction)
    return instruction.operation == "s_barrier" or instruction.operation == "s_barrier_signal"
end

local function is_wait(instruction)
    return instruction.text:find("^s_waitcnt .*lgkmcnt%(0%)") or instruction.text:find("^s_wait_%S*dscnt 0x0$")
end

-- Each instruction has its `successors`. A jump to a computed address may lead anywhere.
local function disassemble(path)
    local listing, instructions, by_address = amd.llvm("llvm-objdump", "--disassemble", path), {}, {}
    local start = tonumber(listing:match("\n(%x+) <[%w_]+>:"), 16)
    for text, address, rest in listing:gmatch("\n\t([^\n]-)%s*// (%x+):([^\n]*)") do
        local instruction = { text = text, operation = text:match("%S+"), address = address, rest = rest }
        instructions[#instructions + 1], by_address[tonumber(address, 16)] = instruction, instruction
    end
    for i, instruction in ipairs(instructions) do
        local operation = instruction.operation
        local falls_through = operation ~= "s_branch" and operation ~= "s_endpgm"
        instruction.successors = { falls_through and instructions[i + 1] or nil }
        if operation:find("^s_c?branch") then
            local offset = tonumber(instruction.rest:match("%+0x(%x+)>") or "", 16)
            table.insert(instruction.successors, (assert(offset and by_address[start + offset], instruction.text)))
        elseif operation:find("^s_setpc") or operation:find("^s_swappc") then
            instruction.successors = instructions
        end
    end
    return instructions
end

-- The addresses of the barriers that some store can reach without passing a wait.
local function unguarded_barriers(path)
    local instructions = disassemble(path)
    local pending, reached = lists.filter(instructions, is_store), {}
    assert(#pending > 0, "there is no store to shared memory in " .. path)
    assert(#lists.filter(instructions, is_barrier) > 0, "there is no barrier in " .. path)
    while #pending > 0 do
        for _, successor in ipairs(table.remove(pending).successors) do
            if not reached[successor] and not is_wait(successor) then
                reached[successor], pending[#pending + 1] = true, successor
            end
        end
    end
    return lists.map(instructions, function(instruction)
        return reached[instruction] and is_barrier(instruction) and instruction.address
    end)
end

-- A matrix within one wave needs no s_barrier.
local function spans_waves(variant)
    return variant.threads // variant.items_per_block > variant.target.wave
end

-- Builds the algorithms that use shared memory, with any further options, and names the variants that race.
local function racing_variants(directory, target, ...)
    local variants = {
        amd.variant(target, "s", "shared", spans_waves),
        amd.variant(target, "z", "shared", spans_waves),
        amd.variant(target, "s", "tile", spans_waves),
        amd.variant(target, "z", "tile", spans_waves),
    }
    local paths = amd.build(directory, variants, ...)
    return lists.map(variants, function(variant)
        local barriers = unguarded_barriers(paths[variant.name])
        return #barriers > 0 and ("%s at %s"):format(variant.name, table.concat(barriers, ", "))
    end)
end

for _, target in ipairs(TARGETS) do
    t.test("stores to shared memory are waited for before each barrier on " .. target, function(directory)
        t.equal(racing_variants(directory, target), {})
    end)

    t.test("the check fails without the prelude's release fence on " .. target, function(directory)
        local unfenced = { "prelude/amd.h", '__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");', "" }
        local racing = racing_variants(directory, target, { "--templates", t.templates(directory, unfenced) })
        t.contains(table.concat(racing, "\n"), "potrf_s_shared_")
        t.contains(table.concat(racing, "\n"), "potrf_s_tile_")
    end)
end
