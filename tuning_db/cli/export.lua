local Store = require("tuning_db.store.database")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("tuning_db.support.lists")
local native = require("native")
local record_file = require("tuning_db.store.record_file")
local records = require("tuning_db.store.records")

---@param options table
local function export(options)
    local store <close> = Store.open(options.db or "hone.db", "read")
    local directory, all = options.out or "records", records.of_store(store)
    local wanted = lists.filter(all, function(record)
        local device = record.device
        return not options.device or options.device == device.name or options.device == device.architecture
    end)
    if #wanted == 0 then
        local names = table.concat(lists.pluck(lists.pluck(all, "device"), "name"), ", ")
        errors.fail("%s has no device%s to export; it has: %s", store.path, options.device and " '" .. options.device .. "'" or "", names)
    end
    files.make_directories(directory)
    for _, record in ipairs(wanted) do
        local path = ("%s/%s.jsonl"):format(directory, record.device.name:gsub("[^%w_-]", "_"))
        local earlier = native.file_kind(path) and record_file.read(path, files.read(path)) or record
        errors.check(earlier.device.name == record.device.name, path .. " is the record of " .. earlier.device.name)
        local merged = records.merge({ earlier, record })[1]
        files.write(path, record_file.write(merged))
        print(("%s has %d winners, %d of them from %s."):format(path, #merged.contests, #record.contests, store.path))
    end
end

---@type Command
return {
    summary = "Write each device's winners and rejections as a text record, or add them to it (default: records/).",
    options = { "db", "device", "out" },
    example = "hone export --device gfx1152 --out tuning_db/records",
    run = export,
}
