-- The preloadable libraries and `hone run`, with stand-ins for the vendors' libraries.
local t = ...

local Process = require("tuning_db.support.process")
local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)
local support = assert(loadfile(t.source .. "/tests/preload/support.lua"))(t)

local application = { support.application }

-- Every baseline has won up to n = 64. Float Cholesky has also won up to 70 with another build, and so is carried.
local scratch = files.scratch()
local dist = scratch.path .. "/dist"
do
    local contests, routines =
        {}, lists.words("asum nrm2 iamax iamin dot dotu dotc rot rotm rotg rotmg potrf potrs sytrf sytrs")
    for _, routine in ipairs(routines) do
        local covers = routine:find("g$") and { batch = { 1, 64 } } or { n = { 1, 64 } }
        for _, type_name in ipairs(lists.find(families, "routine", routine).types) do
            table.insert(contests, { covers, support.baseline(routine, type_name, "host") })
        end
    end
    table.insert(contests, { { n = { 65, 70 } }, support.baseline("potrf", "s", "host"), stale = true })
    t.hone(0, "ship", routines, "--targets host", shipping.record(scratch.path, "host", contests), { "--out", dist })
end

local function run(code, directory, variables, ...)
    return support.hone(code, directory, variables, { "run", "--library", scratch.path .. "/dist" }, ...)
end

local function exported(name)
    local symbols, names = t.run(0, { os.getenv("HONE_READELF"), "--wide", "--dyn-syms", name }), {}
    for symbol in symbols:gmatch(" GLOBAL +%u+ +%d+ ([%w_]+)") do
        names[#names + 1] = symbol
    end
    table.sort(names)
    return names
end

t.test("every function is taken or forwarded as the vendor's contract asks", function(directory)
    t.contains(run(0, directory, {}, { "--", support.built .. "/every_function", dist .. "/lib/libhone.so" }), "PASSED")
end)

t.test("a preloadable library exports only names that its vendor has, and one for the auditor", function()
    for vendor, libraries in pairs({ rocm = "rocblas rocsolver hipsolver", cuda = "cublas cusolver" }) do
        local theirs, ours = { hipDeviceReset = true }, exported(("%s/lib/libhone-%s.so"):format(dist, vendor))
        theirs["hone_redirect_" .. vendor] = true
        for _, library in ipairs(lists.words(libraries)) do
            for _, name in ipairs(exported(("%s/%s/lib%s.so"):format(support.built, vendor, library))) do
                theirs[name] = true
            end
        end
        assert(#ours > 20)
        for _, name in ipairs(ours) do
            assert(theirs[name], name)
        end
    end
end)

t.test("only measured and carried choices are taken, and the summary counts both kinds", function(directory)
    local output = run(0, directory, {}, "--", application, "8 70 71")
    t.contains(output, "8: status 0 by hone\n70: status 0 by hone\n71: status 0 by the vendor\n")
    t.contains(output, "hone: calls: 2 taken, 1 forwarded, with the kernels in " .. dist .. "/lib\n")
    t.contains(output, "  rocsolver_spotrf  2 taken, 1 forwarded (1 not tuned)\n")
    t.contains(run(0, directory, { "HONE_VARIANT=baseline" }, "--", application, "8"), "8: status 0 by the vendor")
end)

t.test("a copy of the library works in plain LD_PRELOAD, and prints only when asked", function(directory)
    files.write(directory .. "/copy.so", files.read(dist .. "/lib/libhone-rocm.so"))
    local variables = { "LD_PRELOAD=./copy.so", "ASAN_OPTIONS=verify_asan_link_order=0:intercept_tls_get_addr=0" }
    local words = support.within(directory, variables, { support.application, "8", "71" })
    t.equal(t.run(0, words), "8: status 0 by hone\n71: status 0 by the vendor\n")
    table.insert(words, 4, "HONE_LOG=1")
    t.contains(
        t.run(0, words),
        "rocsolver_spotrf upper=0 n=71 batch=1 is forwarded: no tuned variant covers this shape"
    )
end)

t.test("threads may share, destroy and remake handles", function(directory)
    t.contains(run(0, directory, {}, "--", application, "threads"), "rocblas_sasum  100 taken, 0 forwarded\n")
end)

t.test("the calls of forked and executed children count, even if those are killed", function(directory)
    local script = { "sh", "-c", '"$0" 8 fork 8 71; "$0" 8 kill; exit 0', support.application }
    t.contains(run(0, directory, {}, "--", script), "calls: 3 taken, 1 forwarded")
end)

t.test("a call that the vendor passes on to its own lower layer counts once", function(directory)
    local output = run(0, directory, { "STAND_IN_LAYERED=1" }, "--", application, "layered")
    t.contains(output, "layered: status 0\nhone: calls: 0 taken, 1 forwarded")
end)

t.test("each module's calls go to the version of the library that it has brought", function(directory)
    local first, second = support.built .. "/libmodule_1.so", support.built .. "/libmodule_2.so"
    local output = run(0, directory, {}, { "--", support.built .. "/interpreter", first, second, first })
    local line = "version %d: statuses 0 and 0, solution 2, forwarded 1\n"
    t.contains(output, line:rep(3):format(1, 2, 1))
    t.contains(output, "without rocBLAS: status 2\n")
end)

t.test("a program without the vendor's library keeps its arguments, input, output and exit code", function(directory)
    local inner =
        t.command({ "run", "--library", dist, "--", "sh", "-c", 'cat; echo "$1"; exit 7', "sh", "--help a b" })
    local words = lists.extend({ "sh", "-c", 'echo typed | "$@" 2>errors', "sh" }, inner)
    t.equal(t.run(7, support.within(directory, {}, words)), "typed\n--help a b\n")
    t.contains(files.read(directory .. "/errors"), "calls: 0 taken, 0 forwarded")
end)

t.test("a signal reaches the program, and one that ends it ends hone after the summary", function(directory)
    local script = 'trap "exit 9" TERM; (kill -TERM $PPID; true); for i in 1 2 3 4 5 6 7 8 9; do sleep 1; done'
    t.contains(run(9, directory, {}, { "--", "sh", "-c", script }), "calls: 0 taken")
    local words = t.command({ "run", "--library", dist, "--" }, application, "8 kill")
    local process = Process.start(support.within(directory, { "TMPDIR=" .. directory }, words))
    process:wait(60)
    t.equal(process.ending, "Killed")
    t.contains(process.output, "calls: 1 taken")
    t.equal(#native.list_directory(directory), 2)
end)

t.test("it finds dist in a path that LD_PRELOAD cannot hold, and keeps what was preloaded", function(directory)
    t.run(0, { "cp", "-R", dist, directory })
    local variables = { "LD_PRELOAD=libz.so.1", "ASAN_OPTIONS=verify_asan_link_order=0:intercept_tls_get_addr=0" }
    local script = { "sh", "-c", 'echo "$LD_PRELOAD"; "$0" cd 8', support.application }
    local output = support.hone(0, directory, variables, "run --", script)
    t.contains(output, ":libz.so.1\nmoved: 0\n8: status 0 by hone\n")
    t.contains(output, "with the kernels in " .. directory .. "/dist/lib\n")
end)

t.test("an installed program finds the libraries that were installed with it", function(directory)
    local libraries = directory .. "/bin/" .. native.installed_libraries
    files.make_directories(libraries)
    t.run(0, { "cp", t.program, directory .. "/bin" })
    local words = support.within(directory, {}, { "bin/hone", "run", "--", support.application, "8" })
    t.contains(t.run(1, words), "run `hone ship`, or give --library")
    t.run(0, { "cp", dist .. "/lib/libhone-rocm.so", libraries })
    t.contains(t.run(0, words), "8: status 0 by hone")
end)

t.test("--trace records taken and forwarded calls, wherever the program goes, for tuning", function(directory)
    run(0, directory, {}, "--trace calls.txt --", application, "cd 8 8 71 0")
    local line = "hone-trace/1 function=rocsolver_spotrf routine=potrf type=s upper=0 n=%d batch=1 calls=%d\n"
    t.equal(files.read(directory .. "/calls.txt"):match("\n(.*)"), line:rep(2):format(8, 2, 71, 1))
    support.hone(0, directory, {}, "tune --workload calls.txt --quick -n 8")
    t.equal(
        t.query(directory .. "/hone.db", "SELECT shape FROM winners"),
        { { shape = '{"batch":1,"n":8,"upper":0}' } }
    )
end)

t.test("where hone cannot start, calls are forwarded and traced, and the summary says why", function(directory)
    local output = run(0, directory, { "HONE_PACK=missing.pack" }, "--trace calls.txt --", application, "8 8")
    t.contains(output, "(2 device unusable)\nHONE_PACK is 'missing.pack'")
    t.contains(files.read(directory .. "/calls.txt"), "n=8 batch=1 calls=2")
end)

t.test("a failed numerics check is the call's failure", function(directory)
    local output = run(0, directory, { "HONE_CHECK_NUMERICS=fail" }, "--", application, "nan")
    t.contains(output, "sum: status 6\nhone: calls: 0 taken, 0 forwarded, 1 failed")
end)

t.test("a mistake is named before the program starts", function(directory)
    files.write(directory .. "/text", "not a library")
    t.contains(run(2, directory, {}), "name the program after --")
    t.contains(run(2, directory, {}, "python3"), "`hone run -- python3`")
    t.contains(run(1, directory, {}, "-- no-such-program"), "cannot run no-such-program: no such program")
    t.contains(run(1, directory, {}, "-- ./text"), "cannot run ./text: it is not executable")
    t.contains(run(1, directory, {}, "--trace missing/calls.txt -- touch started"), "cannot write the trace: missing/")
    t.contains(run(1, directory, {}, "--library missing -- touch started"), "missing: No such file")
    t.contains(run(1, directory, {}, "--library text -- touch started"), "text is not libhone-rocm.so")
    assert(not native.file_kind(directory .. "/started"))
end)
