-- The packs inside a library, behind their directory. runtime/linked_packs.h defines the layout.

local native_pack = require("native_pack")

local MAGIC = "HONE_LINKED_PACK"
local DIRECTORY_BYTES, ENTRY_BYTES = native_pack.bytes("linked_directory"), native_pack.bytes("linked_pack")

-- No page holds two targets' code, so a process touches only its own device's.
local PAGE = 4096

local linked_packs = {}

---@param version string
---@param packs {architecture: string, bytes: string}[]
---@return string
function linked_packs.write(version, packs)
    local entries, bodies, offset = {}, {}, DIRECTORY_BYTES + #packs * ENTRY_BYTES
    for i, pack in ipairs(packs) do
        local padding = -offset % PAGE
        local entry = { architecture = pack.architecture, offset = offset + padding, bytes = #pack.bytes }
        entries[i] = native_pack.write("linked_pack", entry)
        bodies[i], offset = ("\0"):rep(padding) .. pack.bytes, entry.offset + entry.bytes
    end
    return native_pack.write("linked_directory", { magic = MAGIC, version = version, count = #packs })
        .. table.concat(entries)
        .. table.concat(bodies)
end

--- Looks through a shared or static library, or a program that holds one.
---@param file string its bytes
---@return string? version nil if it is no such file
---@return table<string, string> packs by architecture
function linked_packs.read(file)
    local start, packs = file:find(MAGIC .. "%d+%.%d+%.%d+%+%x"), {}
    local directory = start and native_pack.read("linked_directory", file, start)
    if not directory then
        return nil, packs
    end
    for position = 0, directory.count - 1 do
        local entry = native_pack.read("linked_pack", file, start + DIRECTORY_BYTES + position * ENTRY_BYTES)
        if not entry then
            break
        end
        packs[entry.architecture] = file:sub(start + entry.offset, start + entry.offset + entry.bytes - 1)
    end
    return directory.version:match("[%w.+]*"), packs
end

return linked_packs
