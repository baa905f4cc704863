-- The process in which candidates run, so that a crash or a hang costs only the candidate.
-- It reads one JSON request a line, announces each step before taking it, and ends with a line holding `reply`.

local Bench = require("tuning_db.gate.bench")
local check_runs = require("tuning_db.check.runs")
local checks = require("tuning_db.gate.checks")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local native = require("native")
local notes = require("tuning_db.gate.notes")
local resources = require("tuning_db.compile.resources")
local shipped = require("tuning_db.gate.shipped")
local targets = require("generator.targets")
local timing = require("tuning_db.tuner.timing")

-- Of freed memory, for the next request's inputs.
local KEPT_BYTES = 3 << 29

---@type table<string, fun(bench: Bench, request: table, announce: fun(step: table)): table>
local ACTIONS = {
    describe = function(bench)
        local bytes_per_us = bench.device:copy_speed(math.max(1, timing.flush_bytes(bench)))
        return { status = "passed", bytes_per_us = bytes_per_us, max_bytes = bench.max_bytes }
    end,
    quick = function(bench, request)
        return checks.quick(bench, request.shape)
    end,
    gate = function(bench, request)
        if request.schedule then
            return checks.under_schedule(bench, request.serves, request.schedule)
        end
        bench.kernel.has_passed_as_twin = request.has_passed_as_twin
        return checks.full(bench, request.serves, request.asked)
    end,
    check = check_runs.check,
    numerics = checks.numerics,
    peak = timing.peak,
    screen = timing.screen,
    find_vendor = timing.find_vendor,
    against_vendor = timing.against_vendor,
    compare = function(bench, request)
        return timing.compare(bench, #request.kernels, request.shape)
    end,
}

--- Of the pinned kernel. Nothing on the host, for a plan that only calls, or for an object that hipcc has bundled.
---@param bench Bench
---@return Resources?
local function resources_of(bench)
    if not bench.kernel.plan.kernels[1] then
        return nil
    elseif bench.facts.backend == "cuda" then
        return resources.on_nvidia(bench.device, bench.kernel)
    end
    local object = bench.facts.backend == "hip" and files.read(bench.kernel.object)
    return object
            and native.amd_metadata(object)
            and resources.on_amd(bench.kernel, object, targets.of_device(bench.facts))
        or nil
end

---@return integer
local function resident_bytes()
    return math.tointeger(files.read("/proc/self/status"):match("VmRSS:%s*(%d+)")) << 10
end

---@param message table
local function send(message)
    native.send(native.worker_channel, native.encode(message) .. "\n")
end

---@return table? request
local function next_request()
    local line = ""
    while line:sub(-1) ~= "\n" do
        native.wait_for_input({ native.worker_channel }, 60)
        local bytes = native.receive(native.worker_channel)
        if not bytes then
            return nil
        end
        line = line .. bytes
    end
    return native.decode(line)
end

---@param device string
---@param max_bytes? integer
---@param crowd? string the directory of a crowd's locks
---@return Bench
local function open_bench(device, max_bytes, crowd)
    if crowd then
        native.join_sharing(crowd, native.worker_channel)
    end
    local bench = Bench.open(device, max_bytes, send)
    if crowd then
        bench.device:share()
    end
    -- The host's operands are sparse, and neither a crowd nor an integrated GPU has memory to spare.
    if not (bench.is_host or crowd or bench.facts.integrated) then
        native.keep_freed_memory(KEPT_BYTES)
    end
    return bench
end

---@param bench Bench
local function serve(bench)
    local examine_library, own_bytes = shipped.examiner(bench, timing.screen), bench.max_bytes
    for request in next_request do
        bench.max_bytes = request.max_bytes or own_bytes
        local rejection
        if request.kernels then
            bench:attach(request.kernels)
            rejection = bench:pin(1)
        end
        -- Asked first, since a candidate that crashes leaves the driver unable to answer.
        local is_loaded = request.kernels and (not rejection or rejection.status == "spills")
        local needs = is_loaded and request.wants_resources and resources_of(bench) or nil
        local reply = rejection
            or request.library and examine_library(request)
            or ACTIONS[request.action](bench, request, send)
        local doubt = native.take_doubt()
        reply = doubt and notes.add(reply, { unmodelled = notes.CANNOT_MODEL:format(doubt) }) or reply
        reply.resources, reply.resident_bytes = needs, request.wants_resident and resident_bytes() or nil
        native.leave_gpu()
        send({ reply = reply })
    end
end

---@param words string[] the device, and perhaps a limit on its memory in bytes or the directory of a crowd
---@return integer code
return function(words)
    local max_bytes = math.tointeger(words[2])
    local served, cause = pcall(function()
        serve(open_bench(words[1], max_bytes, not max_bytes and words[2] or nil))
    end)
    if not served then
        send({ fatal = errors.message(cause) })
    end
    return served and 0 or 1
end
