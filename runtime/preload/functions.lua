-- Each vendor's functions, from the routine table. rocBLAS and rocSOLVER take hone's own parameters, but for their
-- widths. Of those that suit a shape, `hone tune --vendor` times the first.

local lists = require("generator.lists")
local routines = require("runtime.preload.routines")

---@class Counterpart a function of hone
---@field name string
---@field type string
---@field parameters string[]

---@class VendorFunction
---@field name string
---@field library string its struct vendor_library
---@field parameters string[] after the handle
---@field is_wide? boolean its sizes have 64 bits
---@field routine? string none for a query of the workspace
---@field counterparts Counterpart[] one, or one for each type if that is an argument
---@field traits string[] of enum trait, beside those that the parameters show
---@field query? string the function that tells how much workspace the vendor insists on
---@field is_hidden? boolean hone calls it, but does not wrap it

local FORMS = { "", "_strided_batched", "_batched" }

---@param routine ServedRoutine
---@param form string
---@return string[]
local function parameters_in(routine, form)
    return lists.filter(lists.words(routine.parameters), function(name)
        if name:find("^stride_") then
            -- Pivots lie side by side even where the matrices are behind pointers.
            return form == "_strided_batched" or form == "_batched" and name == "stride_ipiv"
        end
        return name ~= "batch" or form ~= ""
    end)
end

---@param routine ServedRoutine
---@param stem string[]
---@param form string
---@return Counterpart
local function counterpart(routine, stem, form)
    return { name = "hone_" .. stem[1] .. form, type = stem[2], parameters = parameters_in(routine, form) }
end

---@param name string
---@param form string
---@param is_wide boolean
---@return string[]
local function rocm_traits(name, form, is_wide)
    local applying = {
        INDIRECT = form == "_batched",
        WRITES_NARROW_POSITIONS = name:find("^iam") and not is_wide,
        WRITES_NARROW_PIVOTS = name == "sytrf",
        READS_NARROW_PIVOTS = name == "sytrs" and not is_wide,
        WRITES_WIDE_INFO = name == "potrf" and is_wide,
        -- In host mode rocBLAS makes rotations on the CPU, and refuses a batch of params.
        DEVICE_MODE_ONLY = name:find("^rotm?g$") or name == "rotm" and form ~= "",
    }
    return lists.filter(lists.keys(applying), function(trait)
        return applying[trait]
    end)
end

---@return VendorFunction[]
local function rocblas_and_rocsolver()
    local list = {}
    for _, routine in ipairs(routines) do
        local name, library = routine.routine, routine.is_solver and "rocsolver" or "rocblas"
        for _, width in ipairs(name == "sytrf" and { "" } or { "", "_64" }) do
            for _, stem in ipairs(routine.stems) do
                for _, form in ipairs(FORMS) do
                    table.insert(list, {
                        name = library .. "_" .. stem[1] .. form .. width,
                        library = library,
                        parameters = parameters_in(routine, form),
                        is_wide = width ~= "",
                        routine = name,
                        counterparts = { counterpart(routine, stem, form) },
                        traits = rocm_traits(name, form, width ~= ""),
                    })
                end
            end
        end
    end
    return list
end

--- In a row's name and query, ? stands for each type; an X means that the type is an argument.
---@param library string
---@param rows table[] each a name and its parameters, with `traits` and the like
---@return VendorFunction[]
local function dense(library, rows)
    local list = {}
    for _, row in ipairs(rows) do
        local is_generic, is_query = row[1]:find("^X") ~= nil, row[1]:find("_bufferSize$")
        local routine = not is_query and lists.find(routines, "routine", row[1]:match("%l+")) or nil
        local form = row[1]:find("Batched$") and "_batched" or ""
        for letter in (is_generic and "X" or "SDCZ"):gmatch(".") do
            local counterparts = lists.map(routine and routine.stems or {}, function(stem)
                return (is_generic or stem[2] == letter:lower()) and counterpart(assert(routine), stem, form) or nil
            end)
            table.insert(list, {
                name = library .. "Dn" .. row[1]:gsub("%?", letter),
                library = library,
                parameters = lists.words(row[2]),
                is_wide = is_generic,
                routine = routine and routine.routine,
                counterparts = counterparts,
                traits = lists.extend(lists.words(row.traits or ""), { form ~= "" and "INDIRECT" or nil }),
                query = row.is_queried and library .. "Dn" .. row[1]:gsub("%?", letter) .. "_bufferSize",
                is_hidden = row.is_hidden,
            })
        end
    end
    return list
end

local WORKSPACES, NEEDS = " work work_bytes host_work host_bytes info", " needed_bytes needed_host_bytes"
local POTRF_BATCHED, POTRS_BATCHED = "uplo n a lda info batch", "uplo n nrhs a lda b ldb info batch"
local XPOTRF = "params uplo n data_type a lda other_type"
local XSYTRS = "uplo n nrhs data_type a lda ipiv other_type b ldb"

local HIPSOLVER = {
    { "?potrfBatched", POTRF_BATCHED },
    { "?potrsBatched", POTRS_BATCHED, traits = "CLEARS_EACH_INFO" },
    { "Xsytrs", XSYTRS .. WORKSPACES, traits = "CLEARS_ONE_INFO" },
    { "Xsytrs_bufferSize", XSYTRS .. NEEDS },
}

local CUSOLVER = {
    { "Xpotrf", XPOTRF .. WORKSPACES, is_queried = true },
    { "Xpotrf_bufferSize", XPOTRF .. NEEDS, is_hidden = true },
    { "?potrf", "uplo n a lda work work_elements info", is_queried = true },
    { "?potrf_bufferSize", "uplo n a lda needed_elements", is_hidden = true },
    { "?potrfBatched", POTRF_BATCHED },
    { "Xpotrs", "params uplo n nrhs data_type a lda other_type b ldb info", traits = "CLEARS_ONE_INFO" },
    { "?potrs", "uplo n nrhs a lda b ldb info", traits = "CLEARS_ONE_INFO" },
    { "?potrsBatched", POTRS_BATCHED, traits = "CLEARS_ONE_INFO ONE_SIDE_ONLY" },
    { "?sytrf", "uplo n a lda ipiv work work_elements info", traits = "WRITES_NARROW_PIVOTS", is_queried = true },
    { "?sytrf_bufferSize", "n a lda needed_elements", is_hidden = true },
    { "Xsytrs", XSYTRS .. WORKSPACES, traits = "CLEARS_ONE_INFO", is_queried = true },
    { "Xsytrs_bufferSize", XSYTRS .. NEEDS },
}

---@type table<string, VendorFunction[]>
return {
    rocm = lists.extend(rocblas_and_rocsolver(), dense("hipsolver", HIPSOLVER)),
    cuda = dense("cusolver", CUSOLVER),
}
