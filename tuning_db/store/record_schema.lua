-- The fields of each kind of line in a record, as tuning_db/support/fields.lua checks them.

local lists = require("generator.lists")

local KINDS = {
    device = {
        name = "word",
        architecture = "word",
        backend = "backend",
        units = "count",
        wave = "count",
        shared_bytes = "count",
        bytes_per_us = "time?",
        float_flops_per_us = "time?",
        double_flops_per_us = "time?",
        model = "text?",
        compiler = "text?",
        date = "text?",
        driver_version = "number?",
    },
    -- A tuned shape. Its `reserve` is its fallback.
    contest = {
        routine = "word",
        type = "word",
        shape = "shape",
        covers = "ranges",
        baseline = "word?",
        baseline_us = "time?",
        reserve = "word?",
        reserve_name = "word?",
        reserve_us = "time?",
        vendor_function = "word?",
        vendor_us = "time?",
        beside_vendor_us = "time?",
        vendor_ceilings = "shape?",
        times = { name = "word", variant = "word", time_us = "time", spread_us = "number?" },
    },
    verdict = {
        name = "word",
        variant = "word",
        status = "word",
        gate_version = "number?",
        error = "number?",
        bound = "number?",
        cases = "number?",
        detail = "text?",
        reproduce = "text?",
        registers = "number?",
        shared_bytes = "number?",
        occupancy = "number?",
    },
    result = {
        routine = "word",
        type = "word",
        shape = "shape",
        name = "word",
        variant = "word",
        status = "word",
        time_us = "time?",
        spread_us = "number?",
        error = "number?",
        bound = "number?",
        samples = "number?",
        parameters = "object",
        is_baseline = "boolean?",
        detail = "text?",
        reproduce = "text?",
        registers = "number?",
        shared_bytes = "number?",
        occupancy = "number?",
        date = "text?",
        model = "text?",
        pci_id = "text?",
        pci_address = "text?",
        driver_version = "number?",
        compiler = "text?",
    },
}

-- A schema cannot say that a list may be absent.
local WITH_NEAR_WINNERS =
    lists.merge(KINDS.contest, { near_winners = { name = "word", variant = "word", time_us = "time" } })

-- Another tuner's devices and results have names of any text, and neither sizes nor types.
local IMPORTED_KINDS = {
    device = { name = "text", architecture = "text", backend = "text", model = "text?", date = "text?" },
    result = lists.merge(KINDS.result, { routine = "text", type = "text", name = "text" }),
}

local record_schema = { KINDS = KINDS }

---@param line table
---@param is_imported boolean it is of another tuner's device
---@return table? schema nothing for an unknown kind
function record_schema.of(line, is_imported)
    local schema = (is_imported and IMPORTED_KINDS or KINDS)[line.kind]
    return schema == KINDS.contest and line.near_winners ~= nil and WITH_NEAR_WINNERS or schema
end

return record_schema
