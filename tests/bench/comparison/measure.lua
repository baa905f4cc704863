-- Runs the measuring program on groups of points. A point that fails takes the rest of its group with it, and the
-- other groups are still measured.

local Process = require("tuning_db.support.process")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local DEFAULTS = {
    type = "s",
    form = "plain",
    format = "csr",
    m = 0,
    k = 0,
    trans_a = 0,
    nrhs = 1,
    batch = 1,
    upper = 0,
    row_major = 0,
    density = 0,
}
local FIELDS = lists.words("routine type form format m n k lda nrhs batch upper row_major density trans_a")

local function line_of(point)
    local whole = lists.merge(DEFAULTS, { lda = point.n }, point)
    return table.concat(
        lists.map(FIELDS, function(field)
            return whole[field]
        end),
        " "
    ) .. "\n"
end

local function fields_of(line)
    local fields = {}
    for key, value in line:gmatch("\t([%w_]+)=([^\t]*)") do
        fields[key] = (key:find("_us$") or key == "bytes" or key == "peer_items") and tonumber(value) or value
    end
    return fields
end

--- The peer's time is that of the vendor's faster routine, and is scaled up if that took only a part of the batch.
---@param point table
---@return table
local function with_peer_time(point)
    if point.second_peer_us then
        point.first_peer_us, point.peer_us = point.peer_us, math.min(point.peer_us, point.second_peer_us)
    end
    if point.peer_items then
        point.peer_us = point.peer_us * point.batch / point.peer_items
    end
    return point
end

-- Gives each line of results to `receive`. Returns what else was printed, if the program failed.
local function run(words, receive)
    local process, remarks = Process.start(words), {}
    repeat
        local has_ended = process:wait(0.2)
        process.output = process.output:gsub("(.-)\n", function(line)
            if line:find("^@") then
                receive(fields_of(line))
            else
                remarks[#remarks + 1] = line
            end
            return ""
        end)
    until has_ended or native.was_interrupted()
    process:stop("KILL")
    return process.code ~= 0 and (remarks[1] and table.concat(remarks, " ") or process.ending) or nil
end

local function queue_of(grids)
    local queue = {
        { routine = "launch", n = 4 },
        { routine = "copy", n = grids.copy_bytes },
        { routine = "product", type = "s", n = grids.product_order },
        { routine = "product", type = "d", n = grids.product_order },
    }
    for _, group in ipairs(grids.groups) do
        for _, point in ipairs(group.points) do
            queue[#queue + 1] = lists.merge({ type = DEFAULTS.type, group = group.name }, point)
        end
    end
    return queue
end

local function limits_of(launch, copy, single, double)
    return {
        launch_us = launch.peer_us,
        -- A copy reads each byte and writes it.
        bytes_per_us = 2 * copy.n / copy.peer_us,
        float_flops_per_us = 2.0 * single.n ^ 3 / single.peer_us,
        double_flops_per_us = 2.0 * double.n ^ 3 / double.peer_us,
    }
end

-- `setup` has the `program`, the `device`, perhaps another pack to run `beside`, and `progress`, a function of a point.
return function(grids, setup)
    local scratch <close> = files.scratch()
    local queue, measured, failures, machine = queue_of(grids), {}, {}, nil
    local words = { setup.program, setup.device, tostring(grids.flush_bytes), scratch.path .. "/points", setup.beside }
    while queue[1] and not native.was_interrupted() do
        scratch:write("points", table.concat(lists.map(queue, line_of)))
        local cause = run(words, function(fields)
            if fields.card then
                machine = fields
            else
                measured[#measured + 1] = with_peer_time(lists.merge(table.remove(queue, 1), fields))
                setup.progress(measured[#measured])
            end
        end)
        local failed = queue[1]
        if cause and not (failed and failed.group) then
            errors.fail("the measuring program failed: %s", cause)
        elseif cause then
            cause = native.was_interrupted() and "interrupted" or cause
            failures[#failures + 1] = lists.merge(failed, { cause = cause })
            queue = lists.filter(queue, function(point)
                return point.group ~= failed.group
            end)
        end
    end
    return lists.merge(machine, {
        limits = limits_of(table.unpack(measured, 1, 4)),
        points = table.move(measured, 5, #measured, 1, {}),
        failures = failures[1] and failures,
    })
end
