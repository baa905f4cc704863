local Store = require("tuning_db.store.database")
local cli_options = require("tuning_db.cli.common.options")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local output = require("tuning_db.cli.common.output")
local record_file = require("tuning_db.store.record_file")
local records = require("tuning_db.store.records")
local selection = require("tuning_db.queries.selection")
local space = require("generator.space")
local t4 = require("tuning_db.queries.exchange.t4")
local text = require("tuning_db.support.text")

-- So many make a file that `hone import` still takes.
local MOST_RESULTS = 250000

---@param store Store
---@param chosen Selection
---@return table[] results each with its device's name
local function results_of(store, chosen)
    local count = store:run("count_selected", chosen)[1].count
    if count > MOST_RESULTS then
        errors.fail(
            "there are %d results, and an export holds at most %d: name routines or a --device, or use `hone merge`",
            count,
            MOST_RESULTS
        )
    end
    return lists.map(store:run("exported_results", chosen), function(row)
        row.shape, row.parameters, row.is_baseline =
            native.decode(row.shape), native.decode(row.parameters), row.is_baseline == 1
        row.detail = row.detail and text.valid(row.detail)
        return row
    end)
end

--- Rejections are kept whatever the filters say.
---@param store Store
---@param options table
---@return Record[]
local function records_of(store, options)
    local chosen, is_wanted, results = selection.of(store, options), {}, {}
    for _, kind in ipairs(native.decode(chosen.kinds)) do
        is_wanted[kind[1] .. " " .. kind[2]] = true
    end
    for _, result in ipairs(options.all and results_of(store, chosen) or {}) do
        local device = result.device
        result.device, result.gate = nil, nil
        results[device] = lists.extend(results[device] or {}, { result })
    end
    local devices = selection.devices(store, options.device)
    local imported = lists.map(devices, function(device)
        local facts = { name = device.name, architecture = device.architecture, backend = device.backend }
        local has_results = device.backend == "imported" and results[device.name]
        return has_results and { device = facts, contests = {}, verdicts = {} } or nil
    end)
    return lists.filter(lists.extend(records.of_store(store), imported), function(record)
        record.results = results[record.device.name]
        record.contests = lists.filter(record.contests, function(recorded)
            return is_wanted[recorded.routine .. " " .. recorded.type]
                and space.covers(recorded.covers, options.shape or {})
        end)
        return lists.find(devices, "name", record.device.name)
    end)
end

--- What the file has already stays, unless the database has something in its place.
---@param path string
---@param list Record[]
---@param source string
local function add_to_file(path, list, source)
    local earlier, texts = native.file_kind(path) and record_file.read(path, files.read(path)) or {}, {}
    local total, added = 0, 0
    for _, record in ipairs(list) do
        added = added + #record.contests
    end
    for i, record in ipairs(records.merge(lists.extend(earlier, list))) do
        texts[i], total = record_file.write(record), total + #record.contests
    end
    files.write(path, table.concat(texts))
    print(("%s has %s, %d of them from %s."):format(path, text.count(total, "winner"), added, source))
end

---@param options table
local function export(options)
    local guess = (options.out or ""):find("%.json$") and "t4" or nil
    local format = output.format({ format = options.format or guess }, { "records", "t4" })
    local store <close> = Store.open(options.db or "hone.db", "read")
    local out = options.out or format == "t4" and "hone.t4.json" or "records"
    local is_file = format == "t4" or out:find("[^/.]%.%w+$") and native.file_kind(out) ~= "directory"
    errors.check(native.real_path(out) ~= native.real_path(store.path), out .. " is the database itself")
    if format == "t4" then
        local results = results_of(store, selection.of(store, options))
        errors.check(results[1], store.path .. " has no result that matches")
        files.write(out, t4.write(results, selection.devices(store, options.device)))
        print(("%s has %d results."):format(out, #results))
        return
    end
    local list = records_of(store, options)
    errors.check(
        list[1],
        store.path .. " has no device that hone has tuned; --all or --format t4 takes imported results"
    )
    if is_file then
        add_to_file(out, list, store.path)
        return
    end
    files.make_directories(out)
    for _, record in ipairs(list) do
        add_to_file(("%s/%s.jsonl"):format(out, record.device.name:gsub("[^%w_-]", "_")), { record }, store.path)
    end
end

---@type Command
return {
    summary = "Add the winners, near-winners and rejections to text records, or write every result as T4.",
    takes_routines = true,
    options = cli_options.of({ "db", "out", "format", "all", "family" }, cli_options.FILTERS),
    helps = lists.merge(cli_options.STORED, {
        format = "records (the default) or t4 (the default for a .json file)",
        out = "a directory for a record of each device, or one file (default: records/, hone.t4.json)",
    }),
    example = "hone export --device gfx1152 --out tuning_db/records",
    run = export,
}
