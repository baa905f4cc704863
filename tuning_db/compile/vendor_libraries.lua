-- The vendors' libraries, whose headers the dialect lacks. A file often includes one for its host code or for another
-- kernel, so each gets a stand-in that declares nothing. A kernel that uses one then fails to compile, at that line.

local lists = require("generator.lists")

-- How their headers begin.
local STARTS =
    lists.words([[cub/ thrust/ cuda/ cooperative_groups/ cutlass/ cute/ cuda_fp4 cuda_fp6 cuda_fp8 cuda_pipeline
    cuda_awbarrier cuda_occupancy cuda_gl_interop mma.h curand cublas cufft cusparse cusolver cudnn nvrtc nvtx
    nvToolsExt nvml nccl npp optix hip/ hipcub/ hiprand hipblas hipfft hipsparse hipsolver rocprim/ rocwmma/ rocrand
    rocblas rocfft rocsparse rocsolver roctracer rccl ck/]])

local NAMESPACES = lists.words("cub thrust cuda cutlass cute nvcuda hipcub rocprim rocwmma ck")

local vendor_libraries = {}

--- For `using namespace`.
vendor_libraries.STAND_IN = table.concat(lists.map(NAMESPACES, function(name)
    return ("namespace %s {}\n"):format(name)
end)) .. "namespace nvcuda::wmma {}\n"

--- The dialect has only a part of the cooperative groups, whose usual short name is cg.
---@param name string
---@return boolean
function vendor_libraries.is_namespace(name)
    return lists.has(lists.extend({ "wmma", "cooperative_groups", "cg" }, NAMESPACES), name:match("^[%w_]*"))
end

---@param messages string GCC's or clang's, in English
---@return string? header that it did not find, if that is of such a library
function vendor_libraries.missed_in(messages)
    local name = messages:match("error: ([%w_/]+%.?%w*): No such")
        or messages:match("error: '([%w_/]+%.?%w*)' file not")
    return name
        and lists.filter(STARTS, function(start)
            return name:sub(1, #start) == start
        end)[1]
        and name
end

return vendor_libraries
