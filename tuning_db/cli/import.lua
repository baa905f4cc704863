local Intake = require("tuning_db.queries.exchange.intake")
local Store = require("tuning_db.store.database")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local merge = require("tuning_db.queries.exchange.merge")
local native = require("native")
local record_file = require("tuning_db.store.record_file")
local take_tuner_file = require("tuning_db.queries.exchange.tuner_files")
local text = require("tuning_db.support.text")

-- A file's text is held in memory.
local MOST_BYTES = 256 << 20

local SUFFIXES = { "%.gz$", "%.json$", "[._]t4$" }

--- T4 names neither a kernel nor a device; its files are usually called KERNEL-DEVICE.
---@param path string
---@param options table
---@return ForeignNames
local function names_for(path, options)
    local stem = text.valid(path:match("[^/]*$"))
    for _, suffix in ipairs(SUFFIXES) do
        stem = stem:sub(1, (stem:lower():find(suffix) or 0) - 1)
    end
    local routine, device = stem:match("^(.+)%-([^-]+)$")
    return {
        given = {
            routine = options.routine and text.valid(options.routine),
            device = options.device and text.valid(options.device),
        },
        guessed = { routine = routine or stem, device = device or "unknown" },
    }
end

---@param store Store
---@param path string
---@param content string
---@param options table
---@return string summary
local function take_results(store, path, content, options)
    local file = take_tuner_file(Intake.new(store), path, content, names_for(path, options))
    local repeats = file.entries - store:run("count_results")[1].count
    local summary = ("%d results%s of %s"):format(
        file.entries,
        repeats > 0 and (" (%d repeat a configuration)"):format(repeats) or "",
        file.subjects[1] and table.concat(file.subjects, ", ") or "nothing"
    )
    local note = "%s. Its objective, %s, is kept in `detail`; hone ranks by time"
    return file.objectives[1] and note:format(summary, table.concat(file.objectives, ", ")) or summary
end

---@param intake Intake
---@param path string
---@param content string
---@return string summary
local function take_records(intake, path, content)
    local records = record_file.read(path, content, function(device, result)
        intake:result(device, result)
    end)
    return table.concat(
        lists.map(records, function(record)
            intake:record(record)
            return ("%d winners on %s"):format(#record.contests, record.device.name)
        end),
        ", "
    )
end

--- Writes what the file holds into a database of its own.
---@param path string
---@param database string
---@param options table
---@return string summary
local function take_file(path, database, options)
    local content = files.require_narrow(path, errors.check(native.read_unzipped(path, MOST_BYTES)))
    errors.check(not content:find("^SQLite format"), path .. " is a database: use `hone merge`")
    errors.check(not content:find("^%s*<"), path .. " is XML: have KTT save it with OutputFormat::JSON")
    local store <close> = Store.open(database, "write")
    local first_line = content:sub(1, 1 << 16):match("{[^\r\n]*") or ""
    local is_record = first_line:find('"kind"%s*:%s*"device"')
    return store:transaction(function()
        return is_record and take_records(Intake.new(store), path, content)
            or take_results(store, path, content, options)
    end)
end

--- A directory stands for the records and JSON files in it.
---@param path string
---@return string[]
local function files_at(path)
    if native.file_kind(path) ~= "directory" then
        return { path }
    end
    local paths = lists.map(errors.check(native.list_directory(path)), function(name)
        return name:lower():gsub("%.gz$", ""):find("^[^.].*%.jsonl?$") and path .. "/" .. name or nil
    end)
    table.sort(paths)
    return errors.check(paths[1] and paths, path .. " has no .jsonl or .json files")
end

---@param options table
local function import(options)
    -- By default the garbage may grow as large as the file's text.
    collectgarbage("generational")
    local scratch <close> = files.scratch()
    local paths, sources, summaries = {}, {}, {}
    for _, path in ipairs(options.routines) do
        lists.extend(paths, files_at(path))
    end
    if #paths == 0 then
        errors.usage("name the files to import")
    end
    for i, path in ipairs(paths) do
        sources[i] = ("%s/%d.db"):format(scratch.path, i)
        local is_taken, outcome = pcall(take_file, path, sources[i], options)
        if not is_taken then
            error(outcome == "not enough memory" and path .. ": there is not enough memory to read it" or outcome, 0)
        end
        summaries[i] = text.printable(path .. ": " .. outcome)
        collectgarbage()
    end
    local target = options.db or "hone.db"
    local before, after = merge(target, sources)
    print(
        ("%s\n%s has %d results, %d of them new."):format(table.concat(summaries, "\n"), target, after, after - before)
    )
end

---@type Command
return {
    summary = "Add records, or results of T4, Kernel Tuner or KTT, plain or gzipped, to the database, all or nothing.",
    operands = "FILE...",
    options = { "db", "device", "routine" },
    helps = {
        device = "the device of another tuner's results (default: from the file, or its name KERNEL-DEVICE.json)",
        routine = "the kernel of another tuner's results (default: from the file, or its name)",
    },
    example = "hone import convolution-MI250X.t4.json.gz",
    run = import,
}
