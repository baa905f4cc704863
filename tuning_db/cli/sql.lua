local Store = require("tuning_db.store.database")
local errors = require("tuning_db.support.errors")
local output = require("tuning_db.cli.common.output")

---@param options table
local function sql(options)
    local format, question = output.format(options), options.routines[1]
    if options.routines[2] then
        errors.usage("expected one statement, in quotes")
    end
    local store <close> = Store.open(options.db or "hone.db", "read")
    if not question then
        local columns = { { key = "view", heading = "view" }, { key = "columns", heading = "columns" } }
        output.print(format, columns, store:run("views"))
        return
    end
    local statement <close>, rest = store.connection:prepare(question == "-" and io.read("a") or question, {})
    local another <close> = statement and store.connection:prepare(assert(rest), {})
    if not statement or another then
        errors.usage("expected one statement")
    end
    ---@cast statement -nil
    errors.check(statement:only_reads(), "hone sql only reads; " .. store.path .. " was left as it is")
    local columns = {}
    for position, name in ipairs(statement:columns()) do
        columns[position] = { key = position, name = name, heading = name }
    end
    output.print(format, columns, function()
        return statement:next_row(true)
    end)
end

---@type Command
return {
    summary = "Run a read-only SQL query on the database. Give - to read it from stdin, or nothing to list the views.",
    operands = "[STATEMENT]",
    options = { "db", "format" },
    example = [[hone sql "SELECT name, time_us FROM results WHERE routine = 'nrm2' ORDER BY 2 LIMIT 5"]],
    run = sql,
}
