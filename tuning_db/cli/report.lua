local Store = require("tuning_db.store.database")
local cli_options = require("tuning_db.cli.common.options")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local page = require("tuning_db.queries.report.page")
local survey = require("tuning_db.queries.report.survey")

---@param options table
local function report(options)
    local store <close> = Store.open(options.db or "hone.db", "read")
    local path = options.out or "report.html"
    if native.real_path(path) == native.real_path(store.path) then
        errors.usage("--out names the database, %s; the page would replace it", store.path)
    end
    local devices, view_count = survey.devices(store, options)
    local html = page(store, options, devices, view_count)
    files.write(path, html)
    print(("Wrote %s (%.0f KB); open it in a browser."):format(path, #html / 1000))
end

---@type Command
return {
    summary = "Write one HTML page that plots speed, error, each parameter's effect, coverage and failures.",
    takes_routines = true,
    options = cli_options.of({ "db", "out", "family" }, cli_options.FILTERS),
    helps = lists.merge(cli_options.STORED, { out = "the file to write (default: report.html)" }),
    example = "hone report nrm2 --type s,d --out nrm2.html",
    run = report,
}
