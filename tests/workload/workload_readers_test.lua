-- Reading traces, vendors' logs and CSV files.
local t = ...

local files = require("tuning_db.support.files")
local samples = dofile(t.source .. "/tests/workload/samples.lua")

local read = samples.read

local function refusal(directory, text)
    local was_read, raised = pcall(read, directory, text)
    assert(not was_read, "it was read")
    return raised.message
end

t.test("rocBLAS's lines for gemm and trsm keep their transposes and their 16-bit types", function(directory)
    local mixed = "./rocblas-bench -f gemm_ex --transposeA T --transposeB N -m 6 -n 1 -k 4 --a_type %s --b_type %s"
        .. " --c_type %s --d_type f16_r --compute_type %s"
    local lines = {
        mixed:format("bf16_r", "bf16_r", "bf16_r", "f32_r"),
        mixed:format("f16_r", "f16_r", "f32_r", "f32_r"),
        mixed:format("i8_r", "i8_r", "i32_r", "i32_r"),
        "./rocblas-bench -f trsm -r f64_r --side R --uplo U --transposeA C --diag U -m 2 -n 3 --lda 3 --ldb 2",
        "- { rocblas_function: \"rocblas_hgemm\", transA: 'N', transB: 'T', M: 2, N: 3, K: 4, call_count: 5 }",
        "./rocblas-bench -f dense2sparse -r bf16_r -m 2 -n 3",
    }
    local reading = read(directory, table.concat(lines, "\n") .. "\n")
    t.equal(reading.causes, {})
    t.equal(reading.counts, {
        ["gemm b batch=1,k=4,m=6,n=1,trans_a=1,trans_b=0"] = 1,
        ["hgemm_ex not in hone"] = 1,
        ["gemm_ex not in hone"] = 1,
        ["trsm d batch=1,diag=1,m=2,n=3,side=1,trans=2,upper=1"] = 1,
        ["gemm h batch=1,k=4,m=2,n=3,trans_a=0,trans_b=1"] = 5,
        ["dense2sparse h layout=0,m=2,n=3,row_major=0"] = 1,
    })
end)

t.test("logs are read among other output, and what hone does not serve is counted by name", function(directory)
    local reading = read(directory, samples.LOG)
    t.equal(reading.causes, {})
    t.equal(reading.counts, {
        ["nrm2 d batch=1,n=4096"] = 2,
        ["dot s batch=100,n=512"] = 1,
        ["nrm2 c batch=1,n=5000000000"] = 1,
        ["rot c batch=1,n=77"] = 1,
        ["rotg d batch=9"] = 1,
        ["dotu z batch=1,n=8"] = 0.5,
        ["dotc z batch=1,n=8"] = 0.5,
        ["asum z batch=1,n=4096"] = 12,
        ["iamax s batch=4,n=512"] = 3,
        ["potrf d batch=1000,n=48,upper=1"] = 1,
        ["potrf s batch=1,n=8,upper=0"] = 1000000,
        ["gemm s batch=1,k=8,m=8,n=8,trans_a=0,trans_b=0"] = 1,
        ["getrf d batch=1,m=9,n=9"] = 1,
        ["hdot not in hone"] = 1,
        ["asum quick returns"] = 2,
        ["potrf invalid sizes"] = 1,
    })
end)

t.test("a call whose size is above its bound is not tuned", function(directory)
    local reading = read(directory, "routine,type,m,n,k\norgqr,s,3,5,2\norgqr,s,5,3,2\n")
    t.equal(reading.counts, { ["orgqr invalid sizes"] = 1, ["orgqr s batch=1,k=2,m=5,n=3"] = 1 })
end)

t.test("where a log is ambiguous or of another layer, the summary says so", function(directory)
    local reading = read(directory, ("./rocblas-bench -f nrm2 -r f64_r -n 9 --incx 1\n"):rep(2) .. [[
- { rocblas_function: "rocblas_dnrm2", N: 9, incx: 1, call_count: 2 }
./rocblas-bench -f dot_strided_batched -r f32_c -n 5 --batch_count 2
rocblas_dnrm2,4096,0x7f3a40000000,1,atomics_allowed
]])
    t.equal(reading.counts, { ["nrm2 d batch=1,n=9"] = 2, ["dotu c batch=2,n=5"] = 0.5, ["dotc c batch=2,n=5"] = 0.5 })
    for _, part in ipairs({ "dotu from dotc", "counted once", "ROCBLAS_LAYER=2" }) do
        t.contains(table.concat(reading.notes), part)
    end
end)

t.test("the bench programs' defaults hold, and their odd spellings are read", function(directory)
    for text, counts in pairs({
        ["rocblas-bench --api 1-f rot --a_type f64_r --b_type f64_r -n 9"] = { ["rot d batch=1,n=9"] = 1 },
        ["rocsolver-bench -f potrs_batched -n 4"] = { ["potrs s batch=1,n=4,nrhs=4,upper=1"] = 1 },
        ["rocblas-bench -f dznrm2 -n 4"] = { ["nrm2 z batch=1,n=4"] = 1 },
        ["rocblas-bench -f dot_batched_ex -n 4 --a_type f64_r --b_type f64_r --compute_type f64_r --batch_count 2"] = {
            ["dot d batch=2,n=4"] = 1,
        },
        ["rocblas-bench -f nrm2_ex -n 4 --a_type f32_c --b_type f32_r"] = { ["nrm2 c batch=1,n=4"] = 1 },
        ["rocblas-bench -f dot_ex -n 4 --a_type f32_r --compute_type f64_r"] = { ["sdot_ex not in hone"] = 1 },
        ['- { rocblas_function: "rocblas_dotc_ex", N: 4, a_type: "f32_c", call_count: 2 }'] = {
            ["dotc c batch=1,n=4"] = 2,
        },
        ["function,a_type,d_type,N,us\ndot,f64_c,f32_r,100, 20"] = { ["dotu z batch=1,n=100"] = 1 },
    }) do
        local reading = read(directory, text)
        t.equal({ text, reading.causes, reading.counts }, { text, {}, counts })
    end
end)

t.test("a CSV gives the same calls however it was saved", function(directory)
    local csv = samples.CSV
    for form, text in pairs({
        clean = csv,
        semicolons = "sep=;\n" .. csv:gsub(",", ";"):gsub("12500", "12.500"):gsub(";50;", ";50,00;"),
        exponents = csv:gsub(",", ";"):gsub("12500", "1.250E+04"):gsub(";50;", ";5,000E+01;"),
        tabs = csv:gsub(",", "\t"):gsub("12500", "12\u{A0}500"),
        markdown = csv:gsub(",", " | "):gsub("[^\n]+", "| %0 |"):gsub("\n", "\n|---|---|\n", 1),
        aligned = csv:gsub(",%f[^,]", ", "):gsub(",,", ",-,"):gsub(",,", ",-,"):gsub(",", "  "),
        windows = "\u{FEFF}" .. csv:upper():gsub("\n", "\r\n"),
        returns = csv:gsub("\n", "\r"):sub(1, -2),
        gzipped = samples.gzipped(t, directory, csv),
        decorated = "Shapes, by routine\n\n" .. csv:gsub("\n", ",\n,,,\n\n") .. "# so, too\nTotal,,,,,,31\nEnd",
        quoted = csv:gsub("[%w_]+", '"%0"'):gsub("12500", "12,500"):gsub("1000000000", "1.00E+09"),
        remarks = csv:gsub("\n", ',"as in\nrocblas-bench -f x, ""y"""\n'):gsub('"as.-"\n', "Remarks\n", 1),
        headings = csv:gsub("^[^\n]*", "Function, Precision, N, Batch Count, UPLO, NRHS, # Calls"),
    }) do
        local reading = read(directory, text)
        t.equal({ form, reading.causes, reading.counts }, {
            form,
            {},
            {
                ["potrf s batch=12500,n=50,upper=1"] = 3,
                ["nrm2 d batch=1,n=1000000000"] = 20,
                ["potrs z batch=7,n=12,nrhs=2,upper=0"] = 1,
                ["sgemm without its sizes"] = 7,
            },
        })
    end
end)

t.test("a line that cannot be understood is named with its number and cause, and the rest is read", function(directory)
    for line, cause in pairs({
        ["./rocblas-bench -f nrm2 -r f64_r"] = "nrm2 has no n",
        ["./rocblas-bench -f nrm2 -n 4 ./rocblas-bench -f dot -n 5"] = "f comes twice",
        ["potrf_batched;s;4;L"] = "has no batch",
        ['- { rocblas_function: "rocblas_dnrm2", N: 40'] = "ends before its '}'",
        ["hone-trace/2 routine=nrm2"] = "from a newer hone",
        ["hone-trace/1 routine=nrm2 type=s n=4"] = "ends before its calls=",
        ["potrf;s;1.000;L"] = "n is '1.000', which may mean 1 or 1000",
        ["potrf;s;2,5;L"] = "n is '2,5'; expected a whole number",
        ["potrf;s;99999999999999999999;L"] = "expected a whole number below 2^63",
        ["potrf;s;\27[2J;L"] = "n is '?[2J'",
        ["potrf;s;4;X"] = "expected L or U",
        ["potrf;;4;L"] = "potrf has no type",
        ["dpotrf;s;4;L"] = "dpotrf is of type d",
        ["potrf;s;4;L;9"] = "it has 5 cells",
        ["potrf,s,4,L"] = "is not the name of a routine",
        ['potrf;s;"4;L'] = "a quote is not closed",
    }) do
        local reading = read(directory, "routine;type;n;uplo\r\n\r\n10%\r20%\rnrm2;s;4\r\n" .. line)
        t.equal(reading.counts, { ["nrm2 s batch=1,n=4"] = 1 })
        t.contains(reading.causes[1], cause)
        t.equal({ #reading.causes, reading.mistakes[1].number }, { 1, 4 })
    end
end)

t.test("the command names the first few mistakes, counts the rest, and makes no database", function(directory)
    local path = directory .. "/w.csv"
    files.write(path, "routine,type,n,bacth\ngemm,s,4\n" .. ("nrm2,s,x\n"):rep(500))
    local output = t.hone(1, "tune", { "--workload", path, "--db", directory .. "/db" })
    t.contains(output, path .. ":12: n is 'x'")
    assert(not output:find(":13:") and not io.open(directory .. "/db"))
    for _, part in ipairs({ "500 lines could not", "without its sizes: sgemm (1)", "ignored: bacth", "has no call" }) do
        t.contains(output, part)
    end
    t.contains(t.hone(1, "tune", { "--workload", directory .. "/none" }), "none: No such file")
    t.contains(t.hone(1, "tune", { "--workload", directory }), "Is a directory")
end)

t.test("a file past the limits, or a damaged one, is refused with the line and the cause", function(directory)
    t.contains(refusal(directory, "a\n" .. ("x"):rep((1 << 20) + 1)), ":2: a line may have at most 1048576 bytes")
    t.contains(refusal(directory, samples.gzipped(t, directory, samples.LOG):sub(1, -30)), "cut short")
    t.contains(refusal(directory, "\xFF\xFE" .. samples.CSV:gsub(".", "%0\0")), "save it as UTF-8")
    t.contains(refusal(directory, "routine,n,size\n"), ":1: two columns give n")
    local lines = {}
    for n = 1, 100002 do
        lines[n] = "rocblas-bench -f f" .. n
    end
    t.contains(refusal(directory, table.concat(lines, "\n")), ":100001: a workload may have at most 100000 distinct")
end)
