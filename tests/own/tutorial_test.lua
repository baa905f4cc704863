-- With an installed hone: follows both tutorials, and then goes on working in the second's CMake project. The tests
-- share one directory, and run in order.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")

-- CMake cannot work under a test's own directory.
local scratch = files.scratch()
local project = scratch.path .. "/the project"

local function prefix()
    return scratch.path .. "/the prefix"
end

local function shell(code, script)
    local path = ("PATH=%s/bin:%s"):format(prefix(), os.getenv("PATH"))
    return t.run(code, { "env", "-C", project, path, "HONE_DEVICE=host", "sh", "-ec", script })
end

local function apply(path, diff)
    local old = ("\n" .. diff):gsub("\n%+[^\n]*", ""):gsub("\n[ -]", "\n")
    local new = ("\n" .. diff):gsub("\n%-[^\n]*", ""):gsub("\n[ +]", "\n")
    t.edit(path, old, new)
end

-- Gives the number of lines of output that it has compared.
local function follow(page)
    t.run(0, { "cmake", "--install", os.getenv("HONE_BUILD"), "--prefix", prefix() })
    t.run(0, { "rm", "-rf", project })
    files.make_directories(project)
    local output, checked = "", 0
    for language, notes, text in files.read(t.source .. "/docs/" .. page):gmatch("\n```(%l+)([^\n]*)\n(.-\n)```") do
        local name = notes:match("file=(%S+)")
        if name then
            (language == "diff" and apply or files.write)(project .. "/" .. name, text)
        elseif language == "sh" then
            output = shell(notes:find("fails") and 1 or 0, text)
        else
            for _, line in ipairs(files.lines(text)) do
                t.contains(output, line.text)
                checked = checked + 1
            end
        end
    end
    return checked
end

t.test("the tutorial's files and commands give what it says", function()
    t.equal(follow("tutorial.md"), 12)
end)

t.test("so do those of the tutorial on templates", function()
    t.equal(follow("template-tutorial.md"), 10)
    t.contains(files.read(project .. "/report.html"), "convolve")
end)

-- Which of the project's steps a build takes.
local function steps_after(build, change)
    local output = shell(0, ("sleep 0.02; %s; cmake --build %s"):format(change, build))
    return lists.filter({ "kernels of convolve", "kernels of scale", "main.c.o" }, function(step)
        return output:find(step, 1, true)
    end)
end

for build, generator in pairs({ by_ninja = "Ninja", by_make = "Unix Makefiles" }) do
    t.test(("with %s, hone_add_kernels rebuilds only what a change touches"):format(generator), function()
        shell(0, "rm -f scale*; hone new scale")
        files.write(
            project .. "/CMakeLists.txt",
            [[
cmake_minimum_required(VERSION 3.22)
project(two C)
find_package(hone REQUIRED)
hone_add_kernels(kernels FAMILY convolve.lua DB hone.db STATIC)
hone_add_kernels(kernels FAMILY scale.lua STATIC)
add_executable(convolve main.c)
add_executable(scale scale_main.c)
target_link_libraries(convolve kernels)
target_link_libraries(scale kernels)
]]
        )
        shell(0, ("cmake -S . -B %s -G '%s'"):format(build, generator))
        t.equal(#steps_after(build, ":"), 3)
        t.contains(shell(0, build .. "/convolve"), "8343, by a measured")
        t.contains(shell(0, build .. "/scale"), "12 24 36, by scale_s_plain_threads256_each1 (baseline)")
        t.equal(steps_after(build, ":"), {})
        t.equal(steps_after(build, "echo >> scale.kc"), { "kernels of scale" })
        t.equal(steps_after(build, "touch hone.db"), { "kernels of convolve" })
        t.equal(
            steps_after(build, "sed -i s/alpha/factor/ scale.* scale_reference.c"),
            { "kernels of scale", "main.c.o" }
        )
        t.contains(
            shell(
                2,
                "sleep 0.02; sed -i s/factor/1/ scale.kc; sed -i 's/1 \\* x/x/' scale.kc; cmake --build "
                    .. build
                    .. " || exit 2"
            ),
            "inaccurate"
        )
    end)
end
