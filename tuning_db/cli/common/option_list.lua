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
        help = "name the variant that is nearest to the best on all of these devices, such as H100,MI250X",
    },
    all = { help = "every result, not only the winners and the rejections" },
    batch = size("batch", "the number of items"),
    block = axes("the threads of a block"),
    budget = {
        value = "TIME",
        parse = values.seconds,
        expected = "a time such as 90s, 10m or 2h",
        help = "stop after this long",
    },
    cache = { value = "DIR", help = "where code objects are kept (default: HONE_CACHE, or ~/.cache/hone)" },
    constant = { value = "NAME=VALUE", repeats = true, help = "sets a __constant__ or __device__ variable" },
    ["cuda-compiler"] = { value = "PATH", help = "the nvcc to use" },
    D = { value = "NAME=VALUE", repeats = true, may_be_attached = true, help = "defines a macro" },
    db = { value = "FILE", help = "the database (default: hone.db)" },
    deny = { value = "FILE", help = "a deny list, beside the built-in one" },
    device = { value = "NAME", help = "a device, as `hone devices` names it" },
    evaluations = {
        value = "N",
        parse = values.counting_to(1000000),
        expected = "a number from 1 to 1000000",
        help = "try this many candidates on each shape (default: 200, or all that the budget allows)",
    },
    family = {
        value = "FILE",
        repeats = true,
        help = "a family of your own, as `hone new` writes one, or a T1 file; may be repeated",
    },
    finals = { help = "search no further: name the winners of the shapes that have times, as after merging shards" },
    format = { value = "NAME", help = "table (the default), csv or json" },
    from = { value = "FILE", help = "draft the family from a kernel in this .cu or .hip file" },
    gentle = { help = "screen on the host first and keep launches short (default on an integrated GPU)" },
    grid = axes("the blocks of the launch"),
    ["hip-compiler"] = { value = "PATH", help = "the clang for AMD targets (default: ROCm's, or the newest)" },
    ["host-compiler"] = { value = "PATH", help = "the C compiler (default: cc)" },
    I = { value = "DIR", repeats = true, may_be_attached = true, help = "a directory of headers" },
    include = { value = "FILE", repeats = true, help = "a header to read before the file" },
    iters = {
        value = "N",
        parse = values.counting_to(100000),
        expected = "a number from 1 to 100000",
        help = "timed calls of each shape (default: 15)",
    },
    jobs = {
        value = "N",
        parse = values.counting_to(1024),
        expected = "a number from 1 to 1024",
        help = "compilers at once (default: the cores)",
    },
    json = { help = "print the outcome as JSON" },
    kernel = { value = "NAME", help = "the __global__ function, such as 'blur<float, 16>' (default: the only one)" },
    kind = { value = "NAME", help = "use only devices that are stored under this name, such as gfx90a-104cu" },
    light = { help = "with --library, only a few blocks of work for each kernel, to run under a sanitizer" },
    library = { value = "FILE", help = "check a shipped library, tree or pack on this machine's device" },
    lockstep = { help = "assume that the lanes of a wave run in lockstep, so that they need no barrier" },
    m = size("m", "the rows of a dense matrix"),
    man = { help = "print the manual page, in roff" },
    ["max-memory"] = {
        value = "SIZE",
        parse = values.bytes,
        expected = "a size such as 512M or 4G",
        help = "skip shapes that need more device memory (default: from what is free)",
    },
    n = size("n", "the order of a matrix, the length of a vector, or the columns of a dense matrix"),
    NAME = { value = "VALUE", help = "any other size or choice of a routine, such as --nrhs 4 or --uplo U" },
    ["no-gentle"] = { help = "allow long launches on an integrated GPU too; the display may freeze meanwhile" },
    ["no-records"] = { help = "use only the database and the baselines" },
    out = { value = "PATH", help = "where to write" },
    ["pack-only"] = { help = "write only packs, for a library that is installed (default: into dist/lib)" },
    pages = { value = "DIR", help = "write the reference pages commands.md and routines.md there" },
    quick = { help = "only each algorithm's best guess, on the main shapes" },
    records = { value = "DIR", help = "records to use instead of the built-in ones" },
    remeasure = { help = "search no further: time and check the earlier winners again, as after an upgrade" },
    replay = { value = "FILE", help = "run the failures in a report again, or all of it if there were none" },
    results = { value = "FILE", help = "also write the results of these candidates there, as JSON" },
    retime = { help = "time the finalists again even if nothing has changed, as after a new driver" },
    retry = { help = "run again what crashed, timed out or was interrupted" },
    routine = { value = "NAME", help = "a routine" },
    schedule = {
        value = "ORDERS",
        parse = values.schedule,
        expected = "lanes=, waves= and blocks= forward, reverse or seeded, and seed=N",
        help = "check only accuracy, on the host, in one order, such as lanes=reverse,waves=forward",
    },
    seed = {
        value = "N",
        parse = values.counting_to(0xffffffff),
        expected = "a number from 1 to 4294967295",
        help = "of the inputs for --library (default: 1)",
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
        help = "search the I-th of N parts, into a database of its own; `hone merge` joins them",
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
    sources = { help = "write only a --family's header, and a C file with its functions and kernels" },
    status = { value = "FILE", help = "keep the progress and the outcome there, as JSON" },
    strict = { help = "count it as a race when two threads write the same value to one place" },
    stubs = { help = "let a function that is declared but not defined do nothing and give 0" },
    target = { value = "NAME", help = "check on the host alone, with this target's wave size and limits" },
    targets = {
        value = "LIST",
        parse = values.words,
        expected = "names such as gfx90a,sm_90",
        help = "such as gfx90a,sm_90; amd and all are those that the compilers know",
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
        help = "a change smaller than this is noise, whatever the spreads (default: 3)",
    },
    trace = { value = "FILE", help = "record the calls there, for `hone tune --workload`" },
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
    vendor = { help = "also time the vendor's library, so that `hone run` leaves it the shapes where it is faster" },
    workload = { value = "FILE", help = "tune the shapes of a trace, a rocBLAS or rocSOLVER log, or a CSV file" },
}
