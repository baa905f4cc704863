-- The time and peak memory of reading logs of the same shapes at two lengths, each in a process of its own.
--
--     build/tests/lua_runner tests/bench/workload_bench.lua

local Process = require("tuning_db.support.process")
local files = require("tuning_db.support.files")
local native = require("native")
local read = require("tuning_db.cli.workload.reader")

local SHAPES, LENGTHS = 1000, { 100000, 10000000 }

local FORMS = {
    "./rocblas-bench -f nrm2 -r f64_r -n %d --incx 1",
    "./rocblas-bench -f dot_strided_batched -r f32_r -n %d --incx 1 --incy 1 --batch_count 100",
    "./rocsolver-bench -f potrf_batched -r d --uplo L -n %d --lda 1000 --batch_count 1000",
    '- { rocblas_function: "rocblas_dasum", atomics_mode: atomics_allowed, N: %d, incx: 1, call_count: 1 }',
}

-- No two lines are alike, and every fifth is other output.
local function write_log(path, lines)
    local file <close> = assert(io.open(path, "w"))
    for line = 0, lines - 1 do
        local form = FORMS[line % 5 + 1] or "step %d: the residual is falling"
        assert(file:write("[", line, "] ", form:format(line // 5 % (SHAPES // #FORMS) + 1), "\n"))
    end
    return file:seek()
end

local function measure(path)
    local started = native.now()
    local reading, calls = read(path), 0
    local seconds = native.now() - started
    for _, call in ipairs(reading.served) do
        calls = calls + call.calls
    end
    local peak = files.read("/proc/self/status"):match("VmHWM:%s*(%d+)") / 1024
    print(("%8d calls, %d shapes, %5.2f s, peak memory %.1f MiB"):format(calls, #reading.served, seconds, peak))
end

return function(path)
    if path then
        return measure(path)
    end
    local scratch <close> = files.scratch()
    for _, lines in ipairs(LENGTHS) do
        local bytes = write_log(scratch.path .. "/log", lines)
        local process = Process.start({ "/proc/self/exe", debug.getinfo(1, "S").source:sub(2), scratch.path .. "/log" })
        process:wait(3600)
        assert(process.code == 0, process.output)
        io.write(("%8d lines, %3.0f MB: %s"):format(lines, bytes / 1e6, process.output))
    end
end
