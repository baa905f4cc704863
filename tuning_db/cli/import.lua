local Intake = require("tuning_db.queries.exchange.intake")
local Store = require("tuning_db.store.database")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local merge = require("tuning_db.queries.exchange.merge")
local native = require("native")
local record_file = require("tuning_db.store.record_file")
local t4 = require("tuning_db.queries.exchange.t4")
local text = require("tuning_db.support.text")

-- A file is held in memory, which takes about ten times its size.
local MOST_BYTES = 256 << 20

--- T4 names neither a kernel nor a device; its files are usually called KERNEL-DEVICE.
---@param path string
---@param options table
---@return {routine: string, device: string}
local function names_for(path, options)
    local stem = text.valid(path:match("[^/]*$")):gsub("%.gz$", ""):gsub("%.json$", ""):gsub("[._][tT]4$", "")
    local routine, device = stem:match("^(.+)%-([^-]+)$")
    return {
        routine = text.valid(options.routine or routine or stem),
        device = text.valid(options.device or device or "unknown"),
    }
end

---@param intake Intake
---@param path string
---@param content string
---@param options table
---@return string summary
local function take_t4(intake, path, content, options)
    local decoded, file = pcall(native.decode, content)
    if not (decoded and type(file) == "table" and type(file.results) == "table") then
        errors.fail("%s is neither a hone record nor T4 results: %s", path, decoded and 'it has no "results"' or file)
    end
    local results, named = t4.read(path, file, names_for(path, options)), {}
    for _, result in ipairs(results) do
        intake:result(result.device, result)
        named[("%s on %s"):format(result.routine, result.device.name)] = true
    end
    local repeated = #results < #file.results and (" (%d repeat a configuration)"):format(#file.results - #results)
        or ""
    return ("%d results%s of %s"):format(
        #file.results,
        repeated,
        next(named) and table.concat(lists.keys(named), ", ") or "nothing"
    )
end

---@param intake Intake
---@param path string
---@param content string
---@return string summary
local function take_records(intake, path, content)
    return table.concat(
        lists.map(record_file.read(path, content), function(record)
            intake:record(record)
            return ("%d winners on %s"):format(#record.contests, record.device.name)
        end),
        ", "
    )
end

--- A directory stands for the records and T4 files in it.
---@param path string
---@return string[]
local function files_at(path)
    if native.file_kind(path) ~= "directory" then
        return { path }
    end
    local paths = lists.map(errors.check(native.list_directory(path)), function(name)
        return name:gsub("%.gz$", ""):find("^[^.].*%.jsonl?$") and path .. "/" .. name or nil
    end)
    table.sort(paths)
    return errors.check(paths[1] and paths, path .. " has no .jsonl or .json files")
end

---@param options table
local function import(options)
    local scratch <close> = files.scratch()
    local paths, sources, summaries = {}, {}, {}
    for _, path in ipairs(options.routines) do
        lists.extend(paths, files_at(path))
    end
    if #paths == 0 then
        errors.usage("name the files to import")
    end
    for i, path in ipairs(paths) do
        local content = errors.check(native.read_unzipped(path, MOST_BYTES)):gsub("^\u{FEFF}", "")
        errors.check(not content:find("^SQLite format"), path .. " is a database: use `hone merge`")
        sources[i] = ("%s/%d.db"):format(scratch.path, i)
        local store <close> = Store.open(sources[i], "write")
        local is_record = content:match("^%s*([^\r\n]*)"):find('"kind"%s*:%s*"device"')
        summaries[i] = text.printable(path .. ": " .. store:transaction(function()
            local intake = Intake.new(store)
            return is_record and take_records(intake, path, content) or take_t4(intake, path, content, options)
        end))
    end
    local target = options.db or "hone.db"
    local before, after = merge(target, sources)
    print(
        ("%s\n%s has %d results, %d of them new."):format(table.concat(summaries, "\n"), target, after, after - before)
    )
end

---@type Command
return {
    summary = "Add records or T4 results, plain or gzipped, to the database, all or nothing.",
    operands = "FILE...",
    options = { "db", "device", "routine" },
    helps = {
        device = "what another tuner's results ran on (default: from a name like KERNEL-DEVICE.json)",
        routine = "their kernel (default: likewise)",
    },
    example = "hone import convolution-MI250X.t4.json.gz",
    run = import,
}
