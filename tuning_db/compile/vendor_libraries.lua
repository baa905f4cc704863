-- The vendors' libraries, whose headers the dialect lacks. A file often includes one for its host code or for another
-- kernel, so each gets a stand-in that declares nothing. A kernel that uses one then fails to compile, at that line.

local lists = require("generator.lists")

-- How their headers begin.
local STARTS = lists.words([[cub/ thrust/ cuda/ cuda_ cooperative_groups/ curand cublas cufft cusparse cusolver cudnn
    cutlass/ cute/ mma.h nvrtc nvtx nvml nccl npp optix hip/ hipcub/ hiprand hipblas hipfft hipsparse hipsolver rocprim/
    rocwmma/ rocrand rocblas rocfft rocsparse rocsolver roctracer rccl ck/]])

local NAMESPACES = lists.words("cub thrust cuda cutlass cute nvcuda hipcub rocprim rocwmma ck")

local vendor_libraries = {}

--- For `using namespace`.
vendor_libraries.STAND_IN = table.concat(lists.map(NAMESPACES, function(name)
    return ("namespace %s {}\n"):format(name)
end)) .. "namespace nvcuda::wmma {}\n"

---@param name string
---@return boolean
function vendor_libraries.is_namespace(name)
    return lists.has(NAMESPACES, name)
end

--- Those that a text includes, or that a compiler's message quotes the #include of.
---@param text string
---@return string[] headers
function vendor_libraries.included_by(text)
    local headers = {}
    for name in text:gmatch('#%s*include%s*[<"]([%w_/]+%.?%w*)[>"]') do
        headers[#headers + 1] = lists.filter(STARTS, function(start)
            return name:sub(1, #start) == start
        end)[1] and name
    end
    return lists.unique(headers)
end

return vendor_libraries
