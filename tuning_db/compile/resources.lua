-- What an AMD code object with one kernel says that it needs, from the MessagePack note that the loader reads.

local KEYS = {
    registers = ".vgpr_count",
    shared_bytes = ".group_segment_fixed_size",
    scratch_bytes = ".private_segment_fixed_size",
    spilled_registers = ".vgpr_spill_count",
    scalars_in_lanes = ".sgpr_spill_count",
    wave = ".wavefront_size",
}

local UNSIGNED = { [0xcc] = ">I1", [0xcd] = ">I2", [0xce] = ">I4" }

---@class Resources
---@field registers integer
---@field shared_bytes integer
---@field scratch_bytes integer for each thread
---@field spilled_registers integer
---@field scalars_in_lanes integer scalar values that wait in the lanes of a vector register, not in memory
---@field wave integer

---@param object string its bytes
---@return Resources
return function(object)
    local resources = {}
    for name, key in pairs(KEYS) do
        -- A short string is its length, plus 0xa0, and then its text.
        local _, last = object:find(string.char(0xa0 + #key) .. key, 1, true)
        local marker = object:byte(assert(last, "the code object's metadata has no " .. key) + 1)
        resources[name] = marker < 0x80 and marker or assert(UNSIGNED[marker]):unpack(object, last + 2)
    end
    return resources
end
