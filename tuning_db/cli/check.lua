local Verdict = require("tuning_db.check.verdict")
local arguments = require("tuning_db.check.arguments")
local check = require("tuning_db.check")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local names = require("generator.names")
local report = require("tuning_db.cli.check_report")
local signature = require("tuning_db.check.signature")
local targets = require("generator.targets")
local twins = require("tuning_db.check.twins")

local CODES = { clean = 0, findings = 1, error = 2, unmodelled = 3 }
local EXAMPLE = "hone check blur.cu --grid 4,4 --block 16,16 width=64 height=64 input=in:4096 output=out:4096"
local MOST_THREADS, MOST_BLOCKS, DEFAULT_SECONDS = 1024, 0x7fffffff, 10

local DETAILS = [[
Give an ARGUMENT for each of the kernel's parameters, either in their order or as NAME=VALUE. A struct takes one for
each member, as in window.size=3. The values are written like this:

  64, 0.5, true          a number; a range such as 1..64 checks one launch for each value
  in:N, inout:N          an array of N random elements; N may be an expression such as width*height+1
  in:N:CONTENTS          an array filled with a number (7), a list (1,2,3), a random range (0..9) or index
  in:FILE.npy            an array with the numbers of a NumPy file
  out:N                  an array that starts uninitialised
  null                   a null pointer
  x                      the same array as the parameter x
  '&f'                   the address of the file's variable or function f

The exit status is 0 if the kernel is clean, 1 if the check found a bug, 2 for a mistake in the command or the file,
and 3 if the kernel does something that hone cannot model on the CPU.]]

---@param options table
---@return Target[]
local function targets_of(options)
    local known = lists.filter(targets.listed, function(target)
        return target.backend ~= "host"
    end)
    return options.target
            and lists.map(lists.unique(lists.words((options.target:gsub(",", " ")))), function(name)
                return lists.find(known, "name", name)
                    or errors.usage("unknown target '%s'; %s", name, names.advice(name, lists.pluck(known, "name")))
            end)
        or twins.usual_targets(options.routines[1])
end

---@param axes integer[]
---@return number
local function product(axes)
    return 1.0 * axes[1] * axes[2] * axes[3]
end

---@param options table
---@return CheckSettings
local function settings_of(options)
    if options.block and product(options.block) > MOST_THREADS then
        errors.usage("--block has %.0f threads; a GPU allows %d", product(options.block), MOST_THREADS)
    elseif options.grid and product(options.grid) > MOST_BLOCKS then
        errors.usage("--grid has %.0f blocks; the host runs up to %d", product(options.grid), MOST_BLOCKS)
    elseif (options.shared or 0) > check.MOST_SHARED_BYTES then
        errors.usage("--shared is %d bytes; no GPU has more than %d", options.shared, check.MOST_SHARED_BYTES)
    end
    return {
        words = { table.unpack(options.routines, 2) },
        constants = options.constant or {},
        grid = options.grid,
        block = options.block,
        shared_bytes = options.shared or 0,
        has_limits = options.target ~= nil,
        seconds = options.timeout or DEFAULT_SECONDS,
        seed = options.seed or 1,
        is_strict = options.strict,
        is_in_lockstep = options.lockstep,
    }
end

---@param options table
---@return integer code
local function examine(options)
    local path = options.routines[1]
    if not path then
        errors.usage("give a .cu or .hip file, as in\n  %s", EXAMPLE)
    end
    local settings, chosen = settings_of(options), targets_of(options)
    local subject = twins.subject(path, options, arguments.symbols(settings.words, settings.constants))
    local built = twins.build(subject, options.signature and { chosen[1] } or chosen, options, options.signature)
    local twin = check.runnable(built, settings.has_limits, Verdict.new())[1]
    if twin and options.signature then
        report.signature(assert(twin.signature), options.json)
        return CODES.clean
    elseif twin and not (settings.grid and settings.block) then
        local read = assert(twin.signature)
        local advice = "give the launch's --grid and --block\n  the kernel is %s"
            .. "\n  it could be checked with: --grid 2 --block 128 %s"
        errors.usage(advice, signature.text(read), arguments.example(read))
    end
    local verdict, run = check.run(built, settings)
    report.verdict({ path = path, kernel = built[1].kernel, settings = settings, twins = run }, verdict, options.json)
    return CODES[verdict:outcome()]
end

--- No failure of hone's own may pass for a finding.
---@param options table
---@return integer code
local function run(options)
    local is_done, outcome = pcall(examine, options)
    if is_done then
        return outcome
    elseif options.json then
        report.error(errors.message(outcome))
        return CODES.error
    end
    error({ message = errors.message(outcome), code = CODES.error })
end

---@type Command
return {
    summary = "Find races, invalid memory accesses and wave-size bugs in a HIP or CUDA kernel, without a GPU.",
    operands = "FILE [ARGUMENT...]",
    takes_negative_numbers = true,
    options = lists.words([[kernel grid block shared constant D I include stubs target strict lockstep seed timeout
        signature json cache host-compiler]]),
    helps = {
        target = "use these targets' macros, wave sizes and limits (default: both wave sizes, without limits)",
        seed = "the seed of the random inputs and of the random thread order (default: 1)",
        timeout = "the CPU time that one run may take (default: 10s)",
        ["host-compiler"] = "the g++ to use (default: cc)",
    },
    details = DETAILS,
    example = EXAMPLE,
    run = run,
}
