-- Finds the name under which a C++ compiler has put a kernel into its code object.

local Process = require("tuning_db.support.process")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")

local LONGEST_SYMBOL = 255

---@param object string
---@param spelling string an option of nm
---@return {text: string}[]
local function listing(object, spelling)
    local program = errors.check(files.find_program("nm"), "nm is not installed (the package is binutils)")
    local succeeded, output = Process.run({ program, "--no-sort", "--defined-only", spelling, object })
    errors.check(succeeded, output)
    return files.lines(output)
end

---@param object string its path
---@param path string of its source
---@param kernel string its name there
---@return string
return function(object, path, kernel)
    local stem, mangled, found = kernel:match("^[%w_:]+"), listing(object, "--no-demangle"), {}
    for i, line in ipairs(listing(object, "--demangle")) do
        local name = (line.text:match("^%x+ [TtW] (.*)") or ""):gsub("^void ", ""):gsub("%(anonymous namespace%)::", "")
        local symbol = mangled[i].text:match("%S+$")
        found[#found + 1] = name:match("^[%w_:]+") == stem and symbol:find("^[%w_]+$") and symbol or nil
    end
    if #lists.unique(found) ~= 1 or #found[1] > LONGEST_SYMBOL then
        local objection = "%s compiles to %d kernels called %s; expected one, whose symbol has up to %d characters"
        errors.fail(objection, path, #found, stem, LONGEST_SYMBOL)
    end
    return found[1]
end
