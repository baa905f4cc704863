-- Tells a user which file a library's routine needs.

---@param packed {routine: string, file: string} as a pack has it; an earlier release's names no file
---@return string
return function(packed)
    if packed.file:find("/") then
        return ("give --templates DIR, the copy of templates/ that has %s"):format(packed.file)
    elseif packed.file == "" then
        return ("give its --family FILE, the file that declares %s"):format(packed.routine)
    end
    return ("give its --family FILE, the %s that it was shipped from, with its kernels and its reference"):format(
        packed.file
    )
end
