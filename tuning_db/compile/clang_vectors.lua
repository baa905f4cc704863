-- GCC would ignore clang's attribute for vectors, and make each a single number. Its own counts bytes, not elements.

local TYPEDEF = "(typedef%s+([%w_:%s]-)%s+[%w_]+%s*__attribute__%s*%(%(%s*)_*ext_vector_type_*%s*(%b())"

--- Any other use than in a plain typedef no longer compiles.
---@param preprocessed string
---@return string
return function(preprocessed)
    if not preprocessed:find("ext_vector_type", 1, true) then
        return preprocessed
    end
    local text = preprocessed:gsub(TYPEDEF, function(head, element, count)
        -- AMD's GPUs move a vector from any address.
        local bytes = ("sizeof(%s)"):format((element:gsub("\n", " ")))
        return ("%svector_size(%s * %s), aligned(%s)"):format(head, count, bytes, bytes)
    end)
    return (text:gsub("%f[%w_]_*ext_vector_type_*%s*%(", "vector_size(ext_vector_type_outside_a_typedef * "))
end
