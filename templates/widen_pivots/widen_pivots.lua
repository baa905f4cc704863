-- Converting pivots from 32 bits to 64.

local doc = "Writes each item's n pivots from `narrow` to `wide`, with their signs."

return import("../layout/pivots.lua")("widen_pivots", "narrow", "wide", doc)
