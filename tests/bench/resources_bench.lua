-- What the kernels of a shipped library need on each AMD target, from its manifest:
--
--   build/tests/lua_runner tests/bench/resources_bench.lua dist/share/hone/manifest.json

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local targets = require("generator.targets")

local function sorted(kernels, key)
    local values = lists.pluck(lists.pluck(kernels, "resources"), key)
    table.sort(values)
    return values[1], values[(#values + 1) // 2], values[#values]
end

local function row_of(shipped, unit)
    local kernels, bytes = shipped.kernels, 0
    for _, kernel in ipairs(kernels) do
        bytes = bytes + kernel.packed_bytes
    end
    local _, registers, most_registers = sorted(kernels, "registers")
    local _, shared, most_shared = sorted(kernels, "shared_bytes")
    local least_waves, waves = sorted(kernels, "occupancy")
    return table.concat({
        shipped.wave,
        #kernels,
        #(shipped.left_out or {}),
        ("%d (%d)"):format(registers, most_registers),
        ("%.1f (%.1f)"):format(shared / 1024, most_shared / 1024),
        ("%d (%d) of %d"):format(waves, least_waves, unit.waves),
        ("%.1f"):format(bytes / 1e6),
    }, " | ")
end

-- Targets with the same figures share a row.
return function(path)
    local rows, names = {}, {}
    for _, shipped in ipairs(native.decode(files.read(path)).targets) do
        local unit = (targets.find(shipped.target) or {}).unit
        if unit then
            local row = row_of(shipped, unit)
            rows[#rows + 1], names[row] = row, lists.extend(names[row] or {}, { shipped.target })
        end
    end
    io.write("| Target | Wave | Kernels | Left out | Registers: median (most) | Shared KiB: median (most) ")
    print("| Occupancy: median (least) | Packed MB |\n" .. ("|---"):rep(8) .. "|")
    for _, row in ipairs(lists.unique(rows)) do
        print(("| %s | %s |"):format(table.concat(names[row], ", "), row))
    end
end
