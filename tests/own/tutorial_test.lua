-- With an installed hone: follows both tutorials, and then goes on working in the second's CMake project. The tests
-- share one directory, and run in order.
local t = ...

local files = require("tuning_db.support.files")
local follower = assert(loadfile(t.source .. "/tests/support/follower.lua"))(t)
local lists = require("generator.lists")

-- CMake cannot work under a test's own directory.
local scratch = files.scratch()
local project = scratch.path .. "/the project"
local shell = follower.shell(project, scratch.path .. "/the prefix/bin")

local function follow(page)
    t.run(0, { "cmake", "--install", os.getenv("HONE_BUILD"), "--prefix", scratch.path .. "/the prefix" })
    t.run(0, { "rm", "-rf", project })
    files.make_directories(project)
    return follower.follow(t.source .. "/docs/" .. page, project, shell)
end

t.test("the tutorial's files and commands give what it says", function()
    t.equal(follow("tutorial.md"), 24)
end)

t.test("so do those of the tutorial on templates", function()
    t.equal(follow("template-tutorial.md"), 13)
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
