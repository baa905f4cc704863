-- The packs inside a library, behind their directory. runtime/linked_packs.h defines the layout.

local MAGIC, HEADER, ENTRY = "HONE_LINKED_PACK", "<c16 c48 i8", "<c24 i8 i8"

-- No page holds two targets' code, so a process touches only its own device's.
local PAGE = 4096

local linked_packs = {}

---@param version string
---@param packs {architecture: string, bytes: string}[]
---@return string
function linked_packs.write(version, packs)
    local entries, bodies, offset = {}, {}, HEADER:packsize() + #packs * ENTRY:packsize()
    for i, pack in ipairs(packs) do
        local padding = -offset % PAGE
        entries[i] = ENTRY:pack(pack.architecture, offset + padding, #pack.bytes)
        bodies[i], offset = ("\0"):rep(padding) .. pack.bytes, offset + padding + #pack.bytes
    end
    return HEADER:pack(MAGIC, version, #packs) .. table.concat(entries) .. table.concat(bodies)
end

--- Looks through a shared or static library, or a program that holds one.
---@param file string its bytes
---@param architecture string
---@return string? version nil if it is no such file
---@return string? pack nil if it has none for the architecture
function linked_packs.find(file, architecture)
    local start = file:find(MAGIC .. "%d+%.%d+%.%d+%+%x")
    if not start or start + HEADER:packsize() > #file then
        return nil
    end
    local _, version, count, position = HEADER:unpack(file, start)
    for _ = 1, math.min(count, (#file - position) // ENTRY:packsize()) do
        local name, offset, bytes
        name, offset, bytes, position = ENTRY:unpack(file, position)
        if name:match("[^\0]*") == architecture then
            return version:match("[%w.+]*"), file:sub(start + offset, start + offset + bytes - 1)
        end
    end
    return version:match("[%w.+]*")
end

return linked_packs
