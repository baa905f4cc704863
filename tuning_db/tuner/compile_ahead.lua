-- Most rounds of a first pass have only a few shapes, and leave the cores idle. Those cores compile the default
-- variants of the rounds to come.

local callees = require("tuning_db.tuner.callees")
local space = require("generator.space")
local tasks = require("tuning_db.support.tasks")

-- The present round keeps most of the compilers.
local JOBS_PER_COMPILER = 3

---@param passes Workload[][]
---@return {workload: Workload, tuning: TuningShape}[] in about the order in which they are tuned
local function shapes_of(passes)
    local shapes = {}
    for _, pass in ipairs(passes) do
        for _, group in ipairs(callees.first(pass)) do
            for _, workload in ipairs(group) do
                for _, tuning in ipairs(workload.shapes) do
                    shapes[#shapes + 1] = { workload = workload, tuning = tuning }
                end
            end
        end
    end
    return shapes
end

--- Compiles until `tune` returns.
---@param builder Builder
---@param passes Workload[][]
---@param tune fun()
return function(builder, passes, tune)
    local compilers = builder.jobs // JOBS_PER_COMPILER
    if compilers == 0 then
        tune()
        return
    end
    builder.is_working_ahead = true
    local _ <close> = tasks.on_close(function()
        builder.is_working_ahead = nil
        builder:cancel()
    end)
    local function compile()
        tasks.each(shapes_of(passes), compilers, function(shape)
            local candidates = space.candidates(shape.workload.variants, shape.tuning)
            for _, variant in ipairs(space.defaults(candidates, shape.tuning.shape)) do
                builder:object(variant, true)
            end
        end)
    end
    ---@type Pace
    local pace = { tick = function() end }
    tasks.each({ tune, compile }, 2, function(job)
        job()
        pace.deadline = job == tune and 0 or pace.deadline
    end, pace)
end
