-- Tells whose names a `source` uses, and so which headers it needs for the other vendor's GPUs.

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

---@class Spellings
---@field has_cuda boolean names that HIP's headers lack
---@field has_hip boolean

local CUDA = {
    "%f[%w_]cuda[%u_]",
    "%f[%w_]__[%w_]+_sync%s*%(",
    "%f[%w_]__syncwarp",
    '[<"]cuda%.h',
    '[<"]cuComplex%.h',
    '[<"]cublas_v2%.h',
    '[<"]cooperative_groups',
    '[<"]device_launch_parameters%.h',
    '[<"]math_constants%.h',
    '[<"]vector_types%.h',
}
local HIP = { "%f[%w_]hip[%u/]", "%f[%w_]__HIP" }

--- With that of the headers of its own that it might include, and without comments.
---@param vendor VendorKernel
---@return string
local function code_of(vendor)
    local sources, is_read = { { text = vendor.text, directory = vendor.includes[1] } }, {}
    for _, source in ipairs(sources) do
        for name in source.text:gmatch('#%s*include%s*[<"]([^\n<>"]+)') do
            for _, directory in ipairs(lists.extend({ source.directory }, vendor.includes)) do
                local path = native.real_path(directory .. "/" .. name)
                if path and not is_read[path] and native.file_kind(path) ~= "directory" then
                    is_read[path] = true
                    table.insert(sources, { text = files.read(path), directory = path:match("(.*)/") })
                end
            end
        end
    end
    return (table.concat(lists.pluck(sources, "text"), "\n"):gsub("/%*.-%*/", " "):gsub("//[^\n]*", ""))
end

---@param code string
---@param patterns string[]
---@return boolean
local function has_any(code, patterns)
    return lists.filter(patterns, function(pattern)
        return code:find(pattern)
    end)[1] ~= nil
end

---@type table<VendorKernel, Spellings>
local known = setmetatable({}, { __mode = "k" })

---@param vendor VendorKernel
---@return Spellings
return function(vendor)
    if not known[vendor] then
        local code = code_of(vendor)
        known[vendor] = { has_cuda = has_any(code, CUDA), has_hip = has_any(code, HIP) }
    end
    return known[vendor]
end
