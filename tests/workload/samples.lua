-- Workloads that are read without a mistake, and a reader of texts.
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local read = require("tuning_db.cli.workload.reader")

local samples = {}

samples.CSV = [[
routine,type,n,batch,uplo,nrhs,calls
potrf,s,50,12500,U,,3
dnrm2,,1000000000,1,,,20
rocsolver_zpotrs_batched,z,12,7,L,2,1
gemm,s,128,1,,,7
]]

samples.LOG = [[
step 1: running rocblas-bench later
./rocblas-bench -f nrm2 -r f64_r -n 4096 --incx 1
[3] 12:00:01,250 ./rocblas-bench -f nrm2 -r f64_r -n 4096 --incx 2
./rocblas-bench -f dot_strided_batched -r f32_r -n 512 --incx 1 --stride_x 512 --batch_count 100 --atomics_not_allowed
./rocblas-bench --api 1 -f nrm2 -r f32_c -n 5000000000 --incx 1
./rocblas-bench-f rot --a_type f32_c --b_type f32_r --c_type f32_c -n 77 --incx -1 --incy 1
./rocblas-bench -f rotg_batched --a_type f64_r --b_type f64_r --batch_count 9
./rocblas-bench -f dot -r f64_c -n 8 --incx 1 --incy 0
- { rocblas_function: "rocblas_dzasum_64", atomics_mode: atomics_allowed, N: 4096, incx: 1, call_count: 12 }
- { rocblas_function: "rocblas_isamax_strided_batched", N: 512, incx: 1, stride_x: 512, batch_count: 4, call_count: 3 }
ROCSOLVER LOG FILE
./rocsolver-bench -f potrf_batched -r d --uplo U -n 48 --lda 48 --batch_count 1000
hone-trace/1 function=hone_spotrf routine=potrf type=s upper=0 n=8 batch=1 from_a_later_release=1 calls=1000000
./rocblas-bench -f gemm -r f32_r --transposeA N -m 8 -n 8 -k 8 --alpha -1 --lda 8
./rocsolver-bench -f getrf -r d -m 9 -n 9 --lda 9
./rocblas-bench -f dot -r f16_r -n 64 --incx 1 --incy 1
./rocblas-bench -f asum -r f32_r -n 64 --incx 0
./rocblas-bench -f asum -r f32_r -n -1 --incx 1
./rocsolver-bench -f potrf -r s --uplo L -n 9 --lda 8
]]

-- The reading, with `counts` by key and `causes` as "LINE: CAUSE".
function samples.read(directory, text)
    local file = assert(io.open(directory .. "/workload", "wb"))
    assert(file:write(text) and file:close())
    local reading = read(directory .. "/workload")
    reading.counts, reading.causes = {}, lists.map(reading.mistakes, function(mistake)
        return mistake.number .. ": " .. mistake.cause
    end)
    for _, call in ipairs(lists.extend(lists.extend({}, reading.served), reading.others)) do
        reading.counts[call.key] = math.tointeger(call.calls) or call.calls
    end
    return reading
end

function samples.gzipped(t, directory, text)
    files.write(directory .. "/plain", text)
    t.run(0, { "gzip", "--force", directory .. "/plain" })
    return files.read(directory .. "/plain.gz")
end

return samples
