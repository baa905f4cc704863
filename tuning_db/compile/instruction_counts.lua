-- Counts the machine instructions of a kernel: each once, however often it runs.

local Process = require("tuning_db.support.process")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local native = require("native")

-- Every instruction has this size from sm_70 on.
local NVIDIA_INSTRUCTION_BYTES = 16

---@type table<string, string|false> by the compiler's path
local disassemblers = {}

--- The one that the compiler names as its own, since an older one may not know the target.
---@param compiler string
---@return string?
local function disassembler_of(compiler)
    if disassemblers[compiler] == nil then
        local has_answered, path = Process.run({ compiler, "--print-prog-name=llvm-objdump" })
        disassemblers[compiler] = has_answered and files.find_program(path:match("[^\n]*")) or false
        if not disassemblers[compiler] then
            errors.warn("%s comes without llvm-objdump, so instruction counts play no part in what ships", compiler)
        end
    end
    return disassemblers[compiler] or nil
end

--- On NVIDIA the count includes the few no-ops that pad a kernel.
---@param builder Builder
---@param variant Variant
---@param object string its path
---@param symbol string
---@return integer? count nothing on AMD without llvm-objdump
return function(builder, variant, object, symbol)
    local code = native.code_functions(files.read(object))[symbol]
    if variant.target.backend == "cuda" then
        return code.code_bytes // NVIDIA_INSTRUCTION_BYTES
    end
    local program = disassembler_of(builder:compiler(variant.target, variant.algorithm.vendor).command[1])
    if not program then
        return nil
    end
    local start, stop = "--start-address=" .. code.address, "--stop-address=" .. code.address + code.code_bytes
    local succeeded, listing = Process.run({ program, "--disassemble", start, stop, object })
    return succeeded and select(2, listing:gsub("\n\t%l", "")) or nil
end
