-- The facts about each architecture that constraints and templates may use.

---@class Target
---@field name string
---@field backend "hip"|"cuda"|"host"
---@field wave integer
---@field shared_bytes integer per block
---@field most_shared_bytes? integer if a pool may have more than that
---@field matrix? MatrixInstructions
---@field has_async_copies? boolean from global to shared memory
---@field tile? fun(element: Element): Tile in the copy that a family gets
---@field registers integer 32-bit registers per thread
---@field max_threads integer per block
---@field unit? ComputeUnit of a listed AMD target
---@field last_cache_bytes? integer of a cache that the driver does not report
---@field needs string what to install to compile for it
---@field original? Target of a twin's target, the one that it stands for

local targets = {}

---@type Target
targets.host = {
    name = "host",
    backend = "host",
    wave = 32,
    shared_bytes = 64 * 1024,
    registers = 256,
    max_threads = 1024,
    needs = "a C compiler (gcc or clang)",
}

---@type Target[]
targets.listed = {}
for _, vendor in ipairs({ require("generator.targets.amd"), require("generator.targets.nvidia"), { targets.host } }) do
    table.move(vendor, 1, #vendor, #targets.listed + 1, targets.listed)
end

---@param name string
---@return Target?
function targets.find(name)
    for _, target in ipairs(targets.listed) do
        if target.name == name then
            return target
        end
    end
end

--- A device's listed target, or one described from what its driver reports.
---@param facts {architecture: string, backend: "hip"|"cuda"|"host", wave: integer, shared_bytes: integer}
---@return Target
function targets.of_device(facts)
    return targets.find(facts.architecture)
        or {
            name = facts.architecture,
            backend = facts.backend,
            wave = facts.wave,
            shared_bytes = facts.shared_bytes,
            registers = 255,
            max_threads = 1024,
            needs = "a compiler as new as this GPU",
        }
end

---@type table<Target, Target>
local twins = setmetatable({}, { __mode = "k" })

--- The host executor under the gate's observer, with a target's wave size and limits.
---@param target Target
---@return Target
function targets.twin_of(target)
    local own = { name = "host", backend = "host", needs = targets.host.needs, original = target }
    twins[target] = twins[target] or setmetatable(own, { __index = target })
    return twins[target]
end

return targets
