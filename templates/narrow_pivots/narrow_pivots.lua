-- Converting pivots from 64 bits to 32.

local doc = "Writes each item's n pivots from `wide` to `narrow`. They must fit into an int."

return import("../layout/pivots.lua")("narrow_pivots", "wide", "narrow", doc)
