-- Reads the header of a .npy file. tuning_db/gate/reference/npy.c reads its numbers.

local MAGIC = "\x93NUMPY"

-- By NumPy's kind: the bytes that an element may have, and the name of the dtype.
local KINDS = {
    f = { name = "float", [2] = true, [4] = true, [8] = true },
    c = { name = "complex", [8] = true, [16] = true },
    i = { name = "int", [1] = true, [2] = true, [4] = true, [8] = true },
    u = { name = "uint", [1] = true, [2] = true, [4] = true, [8] = true },
    b = { name = "bool", [1] = true },
}

---@class NpyHeader
---@field kind "f"|"c"|"i"|"u"|"b"
---@field dtype string as NumPy calls it
---@field element_bytes integer
---@field is_big_endian boolean
---@field is_fortran boolean
---@field shape integer[]
---@field offset integer of the numbers

---@param bytes string
---@return string? dictionary
---@return integer|string offset or else the objection
local function find_dictionary(bytes)
    if bytes:sub(1, #MAGIC) ~= MAGIC then
        return nil, bytes:find("^PK") and "is an archive; save each array with numpy.save" or "is no .npy file"
    elseif #bytes < #MAGIC + 6 then
        return nil, "is truncated in its header"
    end
    local version = bytes:byte(#MAGIC + 1)
    if version < 1 or version > 3 then
        return nil, ("has the version %d; expected 1, 2 or 3"):format(version)
    end
    local length, start = (version == 1 and "<I2" or "<I4"):unpack(bytes, #MAGIC + 3)
    if start + length - 1 > #bytes then
        return nil, "is truncated in its header"
    end
    return bytes:sub(start, start + length - 1), start + length - 1
end

---@param dictionary string
---@param key string
---@param pattern string
---@return string?
local function entry(dictionary, key, pattern)
    return dictionary:match("['\"]" .. key .. "['\"]%s*:%s*" .. pattern)
end

---@param bytes string the whole file
---@return NpyHeader?
---@return string? objection which follows the file's name in a sentence
return function(bytes)
    local dictionary, offset = find_dictionary(bytes)
    if not dictionary then
        return nil, tostring(offset)
    end
    local descr = entry(dictionary, "descr", "['\"]([%w<>|=%[%]]*)['\"]") or entry(dictionary, "descr", "(%b[])")
    local order, listed = entry(dictionary, "fortran_order", "(%a+)"), entry(dictionary, "shape", "%(([%dL,%s]*)%)")
    if not (descr and listed and (order == "True" or order == "False")) then
        return nil, "has a damaged header"
    end
    local endianness, kind, width = descr:match("^([<>|=]?)(%a)(%d%d?)$")
    local element_bytes = width and math.tointeger(tonumber(width))
    if not (KINDS[kind] or {})[element_bytes] then
        local shown = descr:find("^%[") and "a structured dtype" or ("the dtype '%s'"):format(descr)
        return nil, ("has %s; expected bool, integers, float16, float32, float64 or complex numbers"):format(shown)
    end
    local shape, needed = {}, 0.0 + element_bytes
    for digits in listed:gmatch("%d+") do
        shape[#shape + 1], needed = tonumber(digits), needed * tonumber(digits)
    end
    if #bytes - offset < needed then
        return nil, ("is truncated: it has %d of the %.0f bytes of its numbers"):format(#bytes - offset, needed)
    end
    return {
        kind = kind,
        dtype = KINDS[kind].name .. (kind == "b" and "" or 8 * element_bytes),
        element_bytes = element_bytes,
        is_big_endian = endianness == ">",
        is_fortran = order == "True",
        shape = shape,
        offset = offset,
    }
end
