local t = ...
local files = require("tuning_db.support.files")
local lists = require("generator.lists")

local database = dofile(t.source .. "/tests/report/databases.lua")
local browser = dofile(t.source .. "/tests/report/browser.lua").start(os.getenv("HONE_CHROMIUM"))

local function open(path)
    t.hone(0, "report", { "--db", path, "--out", path .. ".html" })
    browser:open(path .. ".html")
    return path .. ".html"
end

local function open_view(path, routine)
    open(path)
    browser:click(".gains a", routine)
end

-- Whatever a test does, the page asks for nothing but itself, and the console stays empty.
local function test(name, body)
    t.test(name, function(directory)
        body(directory)
        t.equal(browser.complaints, {})
        t.equal(browser.requests, { browser.url })
    end)
end

local function shows(selector, expected)
    t.equal(browser:probe("texts", selector), expected)
end

-- Within what a tenth of a pixel is worth.
local function is_near(actual, expected)
    t.equal(#actual, #expected)
    for position, value in ipairs(expected) do
        assert(math.abs(actual[position] / value - 1) < 0.015, ("%g is drawn at %g"):format(value, actual[position]))
    end
end

local function draws(selector, axis, expected)
    is_near(browser:probe("values", selector, axis), expected)
end

test("the winner, the baseline and the memory limit are drawn at their sizes and speeds", function(directory)
    open_view(database(directory, { "tuned" }), "nrm2")
    draws(".speed figure circle.winner", "x", { 1e3, 1e6 })
    draws(".speed figure circle.winner", "y", { 2, 800 })
    draws(".speed figure circle.baseline", "y", { 1, 100 })
    draws(".speed figure circle.limit", "y", { 1000, 1000 })
    shows(".speed .title", { "n", "GB/s" })
    shows(".speed .legend li", { "winner", "baseline", "memory limit" })
    shows("dd", { "4.00×", "2 of 2", "9", "2" })
    shows(".problems tr:last-child td", { "batch=1, n=1000000", "5", "8.00×", "80%", "0.2", "nrm2_wide" })
end)

test("a solver is plotted in operations, against the lower limit, even without winners", function(directory)
    open_view(database(directory, { "tuned" }), "potrf")
    shows(".speed figcaption", { "batch=100 to 1000, upper=0", "batch=10, upper=0" })
    shows(".speed figure:first-child .title", { "n", "GFLOP/s" })
    draws(".speed figure circle.fastest", "y", { 100, 500, 40 })
    draws(".speed figure circle.limit", "y", { 1000 })
    draws(".speed figure circle.arithmetic", "y", { 2000, 2000 })
    shows(".speed circle.winner, .speed .note", {})
end)

test("a solver's plot says when only the memory limit is known", function(directory)
    open_view(database(directory, { "tuned" }, { "DELETE FROM peaks" }), "potrf")
    draws(".speed figure circle.limit", "y", { 1000, 10000, 10000 })
    t.contains(browser:probe("texts", ".speed .note")[1], "arithmetic limit of this device was not measured")
end)

test("errors are drawn as shares of their bounds, and a rejected one above the line", function(directory)
    open_view(database(directory, { "tuned" }), "nrm2")
    draws(".accuracy .rule path", "y", { 1 })
    draws(".accuracy figure circle.typical", "y", { 0.02, 0.05 })
    draws(".accuracy figure circle.winner", "y", { 0.2, 0.2 })
    draws(".accuracy figure circle.rejected", "y", { 30 })
    draws(".accuracy figure circle.rejected", "x", { 1e6 })
end)

test("a parameter's effect pools the sizes, and leaves out rejected variants and fixed parameters", function(directory)
    open_view(database(directory, { "tuned" }, { "UPDATE variants SET is_baseline = 0" }), "nrm2")
    shows(".effects figcaption", { "threads", "packs" })
    shows(".effects .row text", { "64", "256", "1", "4" })
    shows(".effects .chosen text", { "256", "4" })
    draws(".effects figure circle.best", "x", { 32 ^ 0.5, 1, 4, 1 })
    draws(".effects figure circle.typical", "x", { 32 ^ 0.5, 2, 4, 32 ^ 0.25 })
end)

test("the baseline does not count against its parameters' values", function(directory)
    open_view(database(directory, { "tuned" }), "nrm2")
    shows(".effects figcaption", { "threads" })
    draws(".effects figure circle.typical", "x", { 32 ^ 0.5, 1 })
end)

test("the vendor is plotted, and what it gets is in the overview and marked, whatever the cause", function(directory)
    open(database(directory, { "tuned" }, {
        [[INSERT INTO vendor_timings VALUES (1, 1, 1, 'rocblas_snrm2', 1, 'wide', 2, NULL),
                                            (1, 5, 1, 'rocsolver_spotrf', 40, 'tile', 20, '{"n":32}')]],
        [[INSERT INTO verdicts (device, run, gate_version, variant, status) VALUES (1, 1, 1, 'tile', 'passed')]],
        [=[INSERT INTO titles VALUES (1, 4, 'tile', 'tile', '{"n":[5,8]}', '', 1),
                                     (1, 5, 'tile', 'tile', '{"n":[1,99]}', '', 1),
                                    (1, 6, 'tile', 'tile', '{"n":[60,70]}', '', 1)]=],
    }))
    t.equal(
        browser:probe("texts", ".device:first-child dt")[2],
        "mean gain over the vendor, on 2 shapes of 2 routines"
    )
    shows(".losses td:nth-child(n + 3)", {
        "0.50×",
        "the vendor is faster",
        "2.00×",
        "larger than the sizes where hone won",
        "not timed",
        "the vendor gets the timed range around it",
    })
    browser:click(".losses a", "nrm2 s")
    draws(".speed figure circle.vendor", "y", { 4 })
    t.contains(table.concat(browser:probe("texts", ".problems td")), "forwarded: 0.50×")
end)

test("a name that was rejected in two builds is there once", function(directory)
    open(database(directory, { "tuned" }, {
        "INSERT INTO variants VALUES ('racy again', 'nrm2', 's', 'nrm2_racy', 'gfx90a', '{}', 0)",
        "INSERT INTO verdicts (device, run, gate_version, variant, status) VALUES (1, 1, 1, 'racy again', 'race')",
    }))
    browser:click(".reasons a", "nrm2 s")
    shows(".failures td:first-child", { "nrm2_racy", "nrm2_wrong" })
end)

test("on the built-in records nothing is cut off or overprinted, at either width", function(directory)
    local path = directory .. "/hone.db"
    t.hone(0, "import", { t.source .. "/tuning_db/records", "--db", path })
    local page = open(path)
    for _, width in ipairs({ 390, 1280 }) do
        browser:open(page, width)
        for _, anchor in ipairs(browser:probe("anchors", "#overview, .view")) do
            browser:evaluate(("location.hash = %q"):format(anchor))
            local faults =
                { browser:probe("cutOff", "table, td, th, h2, p, text"), browser:probe("overprinted", "svg") }
            t.equal({ anchor, browser:probe("overflow", "html"), faults }, { anchor, 0, { {}, {} } })
        end
        browser:evaluate("location.hash = ''")
        browser:call("Page.navigate", { url = "about:blank" })
    end
    browser:open(page)
end)

test("the overview has each device's coverage and failures, and a view names its own", function(directory)
    open(database(directory, { "tuned" }))
    shows("h2", { "gfx90a-104cu", "hostCPU times" })
    shows(".coverage .row text", { "nrm2", "2 of 3", "potrf", "0 of 4", "sytrf", "0 of 0", "nrm2", "0 of 1" })
    local widths = browser:probe("widths", ".device:first-child .coverage rect.fastest")
    is_near({ widths[2] / widths[1] }, { 4 })
    t.contains(browser:probe("texts", ".coverage .note")[2], "potrf")
    shows(".reasons td:not(:last-child)", { "race", "2", "inaccurate", "1" })
    shows(".reasons .counted", { "nrm2 s (1)", "sytrf z (1)", "nrm2 s (1)" })
    shows(".device:last-child .reasons .note", { "No variant was rejected." })
    browser:click(".gains a", "4.00× on 2")
    shows(".facts", { "MI210" })
    t.equal(
        browser:evaluate("new Promise((done) => setTimeout(() => done(document.title)))"),
        "nrm2 s on gfx90a-104cu · hone report: hone.db"
    )
    local first = { "nrm2_racy", "race", "full gate", "host", "lanes in reverse" .. "hone verify nrm2" }
    shows(".failures tr:first-child td", first)
end)

test("links move between types, routines and devices, and keep the other two choices", function(directory)
    open_view(database(directory, { "tuned" }), "potrf")
    for _, step in ipairs({
        { ".type a", "d", "potrf d on gfx90a-104cu" },
        { ".routine a", "nrm2", "nrm2 d on gfx90a-104cu" },
        { "nav .device a", "host", "nrm2 s on hostCPU times" },
    }) do
        browser:click(step[1], step[2])
        shows("h2", { step[3] })
    end
    shows("[aria-current]", { "host", "nrm2", "s" })
    shows(".speed .title", { "n", "GB/s on the CPU" })
    browser:click("nav a", "overview")
    shows("h2", { "gfx90a-104cu", "hostCPU times" })
    t.equal(browser:probe("brokenLinks", "a"), {})
end)

test("imported results show the effect of parameters of every JSON kind", function(directory)
    open_view(database(directory, { "imported" }), "convolution")
    shows(".effects figcaption", { "tile (showing 16 of 100 values)", "layout", "grid", "padded" })
    shows(".effects figure:nth-child(2) .row text", { "columns", "rows" })
    draws(".effects figure:nth-child(2) circle.best", "x", { 3, 1 })
    draws(".effects figure:first-child .row:last-child circle", "x", { 100 * 3 ^ 0.5, 100 })
    shows(".effects figure:nth-child(3) .row:last-child text", { "[4,1]" })
    shows(".effects figure:nth-child(4) .row text", { "false", "true" })
    shows("mark", { "imported, not checked by hone" })
    shows(".speed, .accuracy", {})
end)

test("thinning is announced, and keeps the worst error", function(directory)
    open_view(database(directory, { "tuned", "many_sizes" }), "asum")
    shows(".speed .note, .problems .note", { "Showing 200 of 1,000 shapes.", "Showing 200 of 1,000 shapes." })
    t.equal(#browser:probe("texts", ".speed figure circle.fastest"), 200)
    t.contains(browser:probe("texts", ".accuracy .note")[1], "Showing 200 of 1,000 sizes")
    is_near({ math.max(table.unpack(browser:probe("values", ".accuracy figure circle", "y"))) }, { 0.9 })
end)

test("markup, quotes, control characters and invalid UTF-8 in any name show as text", function(directory)
    local odd = "\"'></title></svg></style></script><img src=x><!--&lt;{{style}}%1"
    local name, shown = odd .. "\1\255\u{202E}", odd .. "\u{2401}\u{FFFD}\u{FFFD}"
    open(database(directory, { "tuned" }, {
        "UPDATE devices SET name = :name WHERE id = 1",
        "UPDATE runs SET model = :name || char(0) || 'after'",
        "UPDATE problems SET routine = :name, type = :name, shape = json_set(shape, '$.batch', :name) WHERE id < 3",
        "UPDATE variants SET routine = :name, type = :name, name = :name WHERE routine = 'nrm2' AND type = 's'",
        "UPDATE variants SET parameters = json_object(:name, :name || id) WHERE routine = :name",
        "UPDATE variants SET is_baseline = 0",
        "UPDATE verdicts SET status = :name, detail = :name, reproduce = :name WHERE variant = 'racy'",
    }, { name = name }))
    t.contains(browser:probe("texts", ".facts")[1], shown .. "\u{2400}after")
    browser:click(".gains a", shown)
    shows("h2 bdi", { shown, shown, shown })
    shows(".speed figcaption", { "batch=" .. shown })
    shows(".effects figcaption", { shown })
    t.contains(browser:probe("tips", ".effects figure circle")[1], shown .. "=" .. shown .. "base")
    shows(".failures code", { shown })
    t.contains(table.concat(browser:probe("texts", ".failures td"), "|"), shown .. "|" .. shown .. "|full gate")
    t.equal(browser:probe("tags", "img, main script, body style"), {})
    t.equal(browser:probe("brokenLinks", "a"), {})
    assert(utf8.len(files.read(directory .. "/hone.db.html")))
end)

test("the page fits a phone, and follows a dark colour scheme", function(directory)
    local page = open(database(directory, { "tuned" }))
    local light = browser:probe("style", "body", "backgroundColor")
    browser:open(page, 360, "dark")
    t.equal({ light, browser:probe("style", "body", "backgroundColor") }, { "rgb(255, 255, 255)", "rgb(18, 22, 29)" })
    t.equal(browser:probe("overflow", "html"), 0)
    browser:click(".gains a", "nrm2")
    t.equal(browser:probe("overflow", "html"), 0)
    t.equal(#lists.unique(browser:probe("widths", "figure")), 1)
end)
