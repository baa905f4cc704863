-- Every option of every command.

local values = require("tuning_db.cli.common.option_values")

---@class Option
---@field help string
---@field value? string its name in the help; a flag has none
---@field parse? fun(text: string): any nil for a value that is not valid
---@field expected? string what a valid value is like
---@field repeats? boolean its values are collected in a list
---@field may_be_attached? boolean its value may follow its letter directly, as a compiler has it
---@field size? string the value is a list for this part of the shape

---@param name string
---@param help string
---@return Option
local function size(name, help)
    return { value = "N", parse = values.sizes, expected = values.EXPECTED_SIZES, help = help, size = name }
end

---@param help string
---@return Option
local function axes(help)
    return { value = "X,Y,Z", parse = values.axes, expected = "up to three numbers from 1, such as 16,16", help = help }
end

---@type table<string, Option>
return {
    across = {
        value = "DEVICES",
        parse = values.between_commas,
        expected = "devices such as H100,MI250X",
        help = "find the one variant that comes nearest to the best on all these devices, such as H100,MI250X",
    },
    all = { help = "include every result, not only the winners and the rejections" },
    batch = size("batch", "the number of matrices or vectors in a batch"),
    block = axes("the number of threads in a block"),
    budget = {
        value = "TIME",
        parse = values.seconds,
        expected = "a time such as 90s, 10m or 2h",
        help = "stop after this long",
    },
    cache = { value = "DIR", help = "where compiled kernels are kept (default: HONE_CACHE, or ~/.cache/hone)" },
    constant = { value = "NAME=VALUE", repeats = true, help = "set a __constant__ or __device__ variable" },
    ["cuda-compiler"] = { value = "PATH", help = "the nvcc to use" },
    D = { value = "NAME=VALUE", repeats = true, may_be_attached = true, help = "define a macro" },
    db = { value = "FILE", help = "the database (default: hone.db)" },
    deny = { value = "FILE", help = "a list of variants that must not ship, in addition to the built-in list" },
    device = { value = "NAME", help = "a device from `hone devices` (default: HONE_DEVICE, a GPU, or host)" },
    evaluations = {
        value = "N",
        parse = values.counting_to(1000000),
        expected = "a number from 1 to 1000000",
        help = "try this many candidates on each shape (default: 200, or all that the budget allows)",
    },
    family = {
        value = "FILE",
        repeats = true,
        help = "your own family file (`hone new` writes one), or a tuning problem in T1 format; may be repeated",
    },
    finals = { help = "skip the search, and pick winners from the stored times; use it after merging shards" },
    format = { value = "NAME", help = "table (the default), csv or json" },
    from = { value = "FILE", help = "draft the family from a kernel in this .cu or .hip file" },
    gentle = { help = "protect a display: check on the CPU first, skip long launches (default on an integrated GPU)" },
    grid = axes("the number of blocks in the launch"),
    ["hip-compiler"] = { value = "PATH", help = "the clang for AMD targets (default: ROCm's, or the newest)" },
    ["host-compiler"] = { value = "PATH", help = "the C compiler (default: cc)" },
    I = { value = "DIR", repeats = true, may_be_attached = true, help = "also look for headers in this directory" },
    include = { value = "FILE", repeats = true, help = "include this header before the file" },
    iters = {
        value = "N",
        parse = values.counting_to(100000),
        expected = "a number from 1 to 100000",
        help = "how many times to time each shape (default: 15)",
    },
    jobs = {
        value = "N",
        parse = values.counting_to(1024),
        expected = "a number from 1 to 1024",
        help = "how many compilers to run at once (default: one for each core)",
    },
    json = { help = "print the outcome as JSON" },
    kernel = { value = "NAME", help = "the __global__ function, such as 'blur<float, 16>' (default: the only one)" },
    kind = { value = "NAME", help = "use only devices that are stored under this name, such as gfx90a-104cu" },
    light = { help = "with --library, give each kernel only a few blocks of work, for use under a sanitizer" },
    library = {
        value = "FILE",
        help = "check this shipped library (its file, its directory or a pack) on this machine's device",
    },
    lockstep = { help = "assume that the lanes of a wave run in lockstep, so that they need no barrier" },
    m = size("m", "the rows of a dense matrix"),
    man = { help = "print the manual page, in roff" },
    ["max-memory"] = {
        value = "SIZE",
        parse = values.bytes,
        expected = "a size such as 512M or 4G",
        help = "skip shapes that need more device memory (default: half of what is free)",
    },
    n = size("n", "the order of a matrix, the length of a vector, or the columns of a dense matrix"),
    NAME = { value = "VALUE", help = "any other size or choice of a routine, such as --nrhs 4 or --uplo U" },
    ["no-gentle"] = { help = "allow long launches on an integrated GPU too; the display may freeze meanwhile" },
    ["no-records"] = { help = "ignore the built-in records, and use only the database and the baselines" },
    out = { value = "PATH", help = "where to write" },
    ["pack-only"] = {
        help = "write only the packs (files of kernels), to update an installed library (default: in dist/lib)",
    },
    pages = { value = "DIR", help = "write the reference pages commands.md and routines.md into this directory" },
    quick = { help = "try only the baseline, each algorithm's default and what ships now, on the main shapes" },
    records = {
        value = "DIR",
        help = "use the records (saved tuning results) in this directory instead of the built-in ones",
    },
    remeasure = { help = "skip the search, and time and check the earlier winners again; use it after upgrading hone" },
    replay = {
        value = "FILE",
        help = "repeat the failed checks of an earlier report, or all its checks if none failed",
    },
    results = { value = "FILE", help = "also write the candidates' results to this file, as JSON" },
    retime = { help = "time the finalists again even if nothing has changed; use it after a driver update" },
    retry = { help = "try again the candidates that crashed, timed out or were interrupted" },
    routine = { value = "NAME", help = "a routine" },
    schedule = {
        value = "ORDERS",
        parse = values.schedule,
        expected = "lanes=, waves= and blocks= forward, reverse or seeded, and seed=N",
        help = "check only accuracy, on the CPU, in one thread order, such as lanes=reverse,waves=forward",
    },
    seed = {
        value = "N",
        parse = values.counting_to(0xffffffff),
        expected = "a number from 1 to 4294967295",
        help = "the seed of the random inputs, with --library (default: 1)",
    },
    shape = {
        value = "VALUES",
        parse = values.assignments(values.whole_number),
        expected = "whole numbers by name, such as n=50,upper=0",
        help = "only shapes with these values, such as n=50,upper=0",
    },
    shard = {
        value = "I/N",
        parse = values.shard,
        expected = ("a part from 1/N to N/N, such as 3/8, with N up to %d"):format(values.MOST_SHARDS),
        help = "run only part I of a search that is split in N parts; `hone merge` joins the parts' databases",
    },
    shared = {
        value = "BYTES",
        parse = function(text)
            return values.whole_number(text) or values.bytes(text)
        end,
        expected = "a size such as 1024 or 48K",
        help = "the launch's dynamic shared memory",
    },
    signature = { help = "only show the kernel's parameters" },
    slurm = {
        value = "N",
        parse = values.counting_to(values.MOST_SHARDS),
        expected = ("a number of tasks from 1 to %d"):format(values.MOST_SHARDS),
        help = "search in a Slurm job array of N tasks; the words after -- go to sbatch",
    },
    sources = { help = "instead of a library, write one --family as a header and a C file that holds its kernels" },
    status = { value = "FILE", help = "write the progress and the outcome to this file, as JSON" },
    strict = { help = "count it as a race when two threads write the same value to one place" },
    stubs = { help = "let each function that is declared but not defined do nothing and return 0" },
    target = {
        value = "NAME",
        help = "check on the CPU only, with the wave size and limits of this target, such as gfx90a",
    },
    targets = {
        value = "LIST",
        parse = values.words,
        expected = "names such as gfx90a,sm_90",
        help = "the targets, such as gfx90a,sm_90; amd or all means those that the installed compilers support",
    },
    templates = { value = "DIR", help = "a copy of the templates to use instead of the built-in ones" },
    timeout = {
        value = "TIME",
        parse = values.seconds,
        expected = "a time such as 10s",
        help = "how long one launch and its check may take (default: 10s)",
    },
    tolerance = {
        value = "PERCENT",
        parse = values.percentage,
        expected = "a percentage such as 5",
        help = "treat a smaller change in time as noise, however steady the times are (default: 3)",
    },
    trace = { value = "FILE", help = "record the program's calls in this file, for `hone tune --workload`" },
    type = {
        value = "LIST",
        parse = values.words,
        expected = "types such as s,d",
        help = "only these types, such as s,d",
    },
    variant = {
        value = "LIST",
        parse = values.words,
        expected = "names or ids",
        help = "variants by name or id, or baseline, defaults (those that tuning tries first) or all",
    },
    vendor = {
        help = "also time the vendor's library, so that `hone run` can use it on the shapes where it is faster",
    },
    workload = {
        value = "FILE",
        help = "tune the shapes that an application calls, from a trace, a rocBLAS or rocSOLVER log, or CSV",
    },
}
