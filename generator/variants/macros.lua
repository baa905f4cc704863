-- A `source` with a variant's parameters as macros.

---@param variant Variant
---@return string
return function(variant)
    local algorithm, lines = variant.algorithm, {}
    local vendor = assert(algorithm.vendor)
    for _, parameter in ipairs(algorithm.parameters) do
        lines[#lines + 1] = ("#define %s %d"):format(parameter.name, variant.parameters[parameter.name])
    end
    for name, value in pairs(vendor.defines(variant.parameters, variant.element)) do
        lines[#lines + 1] = ("#define %s %s"):format(name, value)
    end
    table.sort(lines)
    table.insert(lines, ("#line 1 %q\n%s"):format(vendor.path, vendor.text))
    return table.concat(lines, "\n")
end
