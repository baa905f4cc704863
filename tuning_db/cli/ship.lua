local Builder = require("tuning_db.compile.builder")
local HostGate = require("tuning_db.gate.host_gate")
local Refusals = require("tuning_db.ship.refusals")
local add_imported = require("tuning_db.families.imported")
local calls = require("tuning_db.cli.calls")
local choices = require("tuning_db.cli.common.choices")
local cli_options = require("tuning_db.cli.common.options")
local contents = require("tuning_db.ship.contents")
local errors = require("tuning_db.support.errors")
local family_functions = require("tuning_db.ship.family_functions")
local library = require("tuning_db.ship.library")
local lists = require("generator.lists")
local manifest = require("tuning_db.ship.manifest")
local native = require("native")
local notes = require("tuning_db.gate.notes")
local own_sources = require("tuning_db.ship.family_source")
local plan_targets = require("tuning_db.ship.plan")
local records = require("tuning_db.store.records")
local summarize_objections = require("tuning_db.ship.objection_summary")
local tables = require("tuning_db.cli.common.tables")
local targets = require("generator.targets")
local write_together = require("tuning_db.support.write_together")

local PROVENANCES = { "measured", "carried", "baseline", "check" }

---@param directory string
---@param plan Shipment
---@return string
local function pack_path(directory, plan)
    return ("%s/hone-%s.pack"):format(directory, plan.target.name)
end

---@param plans Shipment[]
---@return integer kernels
local function print_contents(plans)
    local total = 0
    local rows = lists.map(plans, function(plan)
        local kernels = contents.kernels(plan)
        local counts = lists.map(PROVENANCES, function(provenance)
            return tostring(#lists.filter(kernels, function(shipped)
                return shipped.provenance == provenance
            end))
        end)
        total = total + #kernels
        return lists.extend(
            { plan.target.name, table.unpack(counts) },
            { ("%.2f"):format(#contents.pack({ plan }) / 1e6) }
        )
    end)
    tables.print({ "target", ">measured", ">carried", ">baseline", ">checks", ">MB" }, rows)
    return total
end

--- A name that ends in .pack gets all the targets; any other is a directory, with a pack for each.
---@param out string
---@param plans Shipment[]
---@param builder Builder
local function write_packs(out, plans, builder)
    local by_path, is_one_file = {}, out:find("%.pack$")
    for _, plan in ipairs(plans) do
        local path = is_one_file and out or pack_path(out, plan)
        by_path[path] = lists.extend(by_path[path] or {}, { plan })
    end
    local written = {}
    for path, held in pairs(by_path) do
        written[path] = contents.pack(held)
        written[path:gsub("%.pack$", ".manifest.json")] = manifest(held, builder, native.version)
    end
    write_together(written)
    print(("Shipped %d kernels in %s."):format(print_contents(plans), table.concat(lists.keys(by_path), ", ")))
    print(is_one_file and "Name it in HONE_PACK." or "A library finds them in its own directory, or through HONE_PACK.")
end

---@param out string
---@param plans Shipment[]
---@param builder Builder
---@param own Family[]
local function write_tree(out, plans, builder, own)
    local packs = lists.map(plans, function(plan)
        return { architecture = plan.target.name, bytes = contents.pack({ plan }) }
    end)
    local compiler, objects = builder:compiler(targets.host).command[1], {}
    for _, family in ipairs(own) do
        objects[("family_%s.o"):format(family.routine)] = family_functions.object(compiler, family)
    end
    local linked = library.link(compiler, packs, objects)
    local texts = { ["share/hone/manifest.json"] = manifest(plans, builder, linked.version) }
    for _, family in ipairs(own) do
        texts[("include/%s.h"):format(family.routine)] = family_functions.header(family)
    end
    local path = library.install(out, linked, texts)
    local summary = "Shipped %d kernels in %s (%.1f MB), as version %s."
    print(summary:format(print_contents(plans), path, #linked.shared / 1e6, linked.version))
    for _, plan in ipairs(plans) do
        if native.file_kind(pack_path(out .. "/lib", plan)) then
            errors.warn("%s comes before the code that is now in the library", pack_path(out .. "/lib", plan))
        end
    end
end

--- What the verdicts of users' kernels leave open.
---@param plans Shipment[]
local function warn_of_open_points(plans)
    local verdicts = {}
    for _, plan in ipairs(plans) do
        for _, approved in ipairs(lists.pluck(contents.kernels(plan), "approved")) do
            local kernel = approved.kernel
            local is_users = kernel.judging and not approved.variant.family.is_built_in
            verdicts[#verdicts + 1] = is_users and lists.merge(kernel, { gate_detail = approved.gate.detail }) or nil
        end
    end
    for _, concern in ipairs(notes.of_concern(verdicts)) do
        errors.warn("for %s", concern)
    end
end

---@param options table
local function ship(options)
    local families = choices.families(options.routines)
    local own = lists.filter(families, function(family)
        return not family.is_built_in
    end)
    if options.sources and (#families > 1 or #own ~= 1 or options.pack_only) then
        errors.usage("--sources takes one --family, and neither other routines nor --pack-only")
    end
    local kept = records.chosen(options)
    local store <close> = calls.store(options)
    add_imported(store, families)
    local known = records.merge(lists.extend(kept, store and records.of_store(store) or {}))
    local devices = lists.filter(store and store:run("devices") or {}, function(device)
        return device.backend ~= "imported"
    end)
    local names = options.targets or lists.pluck(devices, "architecture")
    -- The host is where the library runs on a machine without a GPU.
    lists.extend(names, { (not options.pack_only or #names == 0) and "host" or nil })
    local builder <close> = Builder.new(options)
    local shipped = choices.buildable_targets(builder, names, lists.extend(devices, lists.pluck(known, "device")))
    local host_gate <close> = HostGate.new(builder, options)
    local refusals = Refusals.new(known, options.deny)
    local planner = { records = known, refusals = refusals, builder = builder, host_gate = host_gate }
    local plans = lists.filter(plan_targets(planner, families, shipped), function(plan)
        contents.squeeze(plan)
        contents.fit(plan)
        for _, objection in ipairs(summarize_objections(plan.left_out)) do
            errors.warn("left out: %s", objection)
        end
        return plan.routines[1]
    end)
    refusals:warn_of_unmet_ids()
    warn_of_open_points(plans)
    if options.pack_only then
        write_packs(options.out or "dist/lib", plans, builder)
    elseif options.sources then
        local listing = manifest(plans, builder, native.version)
        local path = own_sources(options.out or "dist", own[1], contents.pack(plans), listing, builder.included:paths())
        print(("Shipped %d kernels in %s."):format(print_contents(plans), path))
    else
        write_tree(options.out or "dist", plans, builder, own)
    end
end

---@type Command
return {
    summary = "Write the library, with the winners and the baselines, as a relocatable tree (default: dist).",
    takes_routines = true,
    options = lists.extend(
        { "targets", "out", "pack-only", "sources", "db", "records", "no-records", "deny", "timeout" },
        cli_options.COMPILING
    ),
    example = "hone ship --targets gfx90a,gfx1152 --out dist",
    run = ship,
}
