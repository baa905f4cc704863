-- Drives headless Chromium through its DevTools pipe: JSON messages, each ended by a zero byte.

local Process = require("tuning_db.support.process")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local PATIENCE_S = 60
local COMPLAINTS = { ["Log.entryAdded"] = 1, ["Runtime.exceptionThrown"] = 1, ["Runtime.consoleAPICalled"] = 1 }
local FLAGS = lists.words([[
    --headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage --log-level=3
]])

local Browser = {}
Browser.__index = Browser

-- The next message. Events are noted: `requests` has every address asked for, `complaints` all console output.
function Browser:receive()
    local process, deadline = self.process, native.now() + PATIENCE_S
    while not process.output:find("\0", 1, true) do
        assert(native.now() < deadline, "Chromium does not answer")
        native.wait_for_input({ process.socket }, 0.05)
        assert(not process:poll(), "Chromium ended: " .. tostring(process.ending))
    end
    local ending = process.output:find("\0", 1, true)
    local message = native.decode(process.output:sub(1, ending - 1))
    process.output = process.output:sub(ending + 1)
    if message.method == "Network.requestWillBeSent" then
        table.insert(self.requests, message.params.request.url)
    elseif message.method == "Page.loadEventFired" then
        self.is_loaded = true
    elseif COMPLAINTS[message.method] then
        table.insert(self.complaints, message.params)
    end
    return message
end

function Browser:call(method, parameters)
    self.calls = self.calls + 1
    local request = { id = self.calls, sessionId = self.tab, method = method, params = parameters or {} }
    assert(native.send(self.process.socket, native.encode(request) .. "\0"))
    local reply
    repeat
        reply = self:receive()
    until reply.id == self.calls
    return reply.result or error(("%s: %s"):format(method, reply.error.message))
end

function Browser:evaluate(expression)
    local reply = self:call("Runtime.evaluate", { expression = expression, returnByValue = true, awaitPromise = true })
    assert(not reply.exceptionDetails, reply.result.description)
    return reply.result.value
end

-- Shows a file in a window of that width and colour scheme.
function Browser:open(path, width, scheme)
    local metrics = { width = width or 1280, height = 900, deviceScaleFactor = 1, mobile = false }
    self:call("Emulation.setDeviceMetricsOverride", metrics)
    local feature = { name = "prefers-color-scheme", value = scheme or "light" }
    self:call("Emulation.setEmulatedMedia", { features = { feature } })
    self.url = "file://" .. path:gsub("[^%w/._-]", function(byte)
        return ("%%%02X"):format(byte:byte())
    end)
    self.requests, self.complaints, self.is_loaded = {}, {}, false
    self:call("Page.navigate", { url = self.url })
    while not self.is_loaded do
        self:receive()
    end
    self:evaluate(files.read(os.getenv("HONE_SOURCE") .. "/tests/report/probe.js"))
end

-- Calls a function of probe.js.
function Browser:probe(name, ...)
    return self:evaluate(("probe.%s(...%s)"):format(name, native.encode({ ... })))
end

-- Presses the mouse on the visible link with that text.
function Browser:click(selector, text)
    local centre = self:probe("aim", selector, text)
    for _, kind in ipairs({ "mousePressed", "mouseReleased" }) do
        self:call("Input.dispatchMouseEvent", lists.merge(centre, { type = kind, button = "left", clickCount = 1 }))
    end
end

-- Chromium ends when its pipe closes.
function Browser:close()
    native.close_socket(self.process.socket)
    self.process.socket = nil
    self.process:wait(5)
    self.process:stop("KILL")
    self.profile:close()
end

function Browser.start(program)
    local profile = files.scratch()
    -- It reads descriptor 3 and writes 4; a worker's channel is 3, and goes both ways.
    local words = { "sh", "-c", 'exec "$@" 4>&3', "sh", program, "--user-data-dir=" .. profile.path }
    -- Its sandbox refuses to run as root.
    words[#words + 1] = select(2, Process.run({ "id", "-u" })) == "0\n" and "--no-sandbox" or nil
    local process = Process.start(lists.extend(words, FLAGS), true)
    local browser = { process = process, profile = profile, calls = 0, requests = {}, complaints = {} }
    setmetatable(browser, Browser)
    local target = browser:call("Target.createTarget", { url = "about:blank" })
    browser.tab = browser:call("Target.attachToTarget", { targetId = target.targetId, flatten = true }).sessionId
    for _, domain in ipairs({ "Page", "Network", "Log", "Runtime" }) do
        browser:call(domain .. ".enable")
    end
    return browser
end

Browser.__gc = Browser.close

return Browser
