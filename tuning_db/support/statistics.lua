local statistics = {}

---@param ratios number[]
---@return number? mean nil for none
function statistics.geometric_mean(ratios)
    local sum = 0
    for _, ratio in ipairs(ratios) do
        sum = sum + math.log(ratio)
    end
    return ratios[1] and math.exp(sum / #ratios)
end

return statistics
