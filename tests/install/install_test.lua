-- A packager builds and installs a copy of the source, and a user works with the result. The tests share that build,
-- and run in order.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

local WINNER = "potrf_s_shared_size56_threads64"

-- CMake cannot work under a test's own directory.
local scratch = files.scratch()
local source, build = scratch.path .. "/the source", scratch.path .. "/the build"
local prefix = scratch.path .. "/moved here"

local function run(...)
    local words = { "env", "-C", scratch.path, "HONE_DEVICE=host", "LDFLAGS=-Wl,-z,relro,-z,now" }
    table.insert(words, "CFLAGS=-g -O1 -flto=auto -fstack-protector-strong -D_FORTIFY_SOURCE=2")
    for _, part in ipairs({ ... }) do
        lists.extend(words, type(part) == "table" and part or lists.words(part))
    end
    return t.run(0, words)
end

local function configure_and_build(from, into, ...)
    local options = { "-S", from, "-B", into, "-DHONE_CACHE_DIR=" .. os.getenv("HONE_CACHE") }
    run("cmake -G Ninja -DCMAKE_BUILD_TYPE=None -DHONE_ROUTINES=potrf", options, ...)
    run("cmake --build", { into })
end

local function build_consumer(name, option)
    local directory = scratch.path .. "/" .. name
    run("cp -R", { t.source .. "/tests/install/consumer/.", directory })
    run("cp", { t.source .. "/examples/cholesky.c", directory })
    configure_and_build(directory, directory .. "/build", { option })
    t.contains(run({ directory .. "/build/in_cpp" }), "the factor is 3, by libhone " .. native.version .. "+")
    return run({ directory .. "/build/in_c" })
end

-- pkg-config escapes spaces for a shell.
local function build_with_pkg_config(libraries, options)
    local script = 'eval "cc \\"\\$0\\" -o program $(pkg-config --cflags --libs ' .. options .. ' hone)"'
    run({ "PKG_CONFIG_PATH=" .. libraries .. "/pkgconfig", "sh", "-c", script, t.source .. "/examples/cholesky.c" })
    return run({ "LD_LIBRARY_PATH=" .. libraries, "./program" })
end

t.test("a build with a packager's flags is tuned from the records, and installs under DESTDIR", function()
    files.make_directories(source)
    for name in
        ("CMakeLists.txt LICENSE README.md cmake docs examples generator runtime templates tuning_db"):gmatch(
            "%S+"
        )
    do
        run("cp -R", { t.source .. "/" .. name, source })
    end
    shipping.record(source .. "/tuning_db", "host", { { { n = { 41, 56 } }, WINNER } })
    configure_and_build(
        source,
        build,
        "-DBUILD_TESTING=OFF -DCMAKE_INSTALL_PREFIX=/usr -DCMAKE_INSTALL_LIBDIR=lib/deep"
    )
    run({ "DESTDIR=" .. scratch.path .. "/stage" }, "cmake --install", { build })
    assert(os.rename(scratch.path .. "/stage/usr", prefix))
    t.contains(files.read(prefix .. "/share/hone/manifest.json"), WINNER)
    t.contains(run("readelf --dynamic", { prefix .. "/lib/deep/libhone.so" }), "NOW")
end)

t.test("the manual page and the shells' completion are installed where those look for them", function()
    t.contains(files.read(prefix .. "/share/man/man1/hone.1"), "\n.SS \"hone tune ")
    for path, shell in pairs({
        ["bash-completion/completions/hone"] = "bash",
        ["fish/vendor_completions.d/hone.fish"] = "fish",
        ["zsh/site-functions/_hone"] = "zsh",
        ["zsh/vendor-completions/_hone"] = "zsh",
    }) do
        t.equal(files.read(prefix .. "/share/" .. path), run({ prefix .. "/bin/hone", "completion", shell }))
    end
end)

t.test("CPack's archive and Debian package hold what is installed", function()
    run("cpack -B packages --config", { build .. "/CPackConfig.cmake" })
    local names = run("ls packages")
    local deb, archive = "packages/" .. names:match("%S+%.deb"), "packages/" .. names:match("%S+%.tar%.gz")
    t.contains(run("dpkg-deb --field", deb, "Depends"), "libsqlite3")
    run("dpkg-deb --extract", deb, "from_deb")
    files.make_directories(scratch.path .. "/from_archive")
    run("tar --strip-components=1 -C from_archive -xf", archive)
    run("diff -r --no-dereference from_deb/usr", { prefix })
    run("diff -r --no-dereference from_archive", { prefix })
end)

t.test("FetchContent builds it from a git URL, to the same bytes in another place", function()
    for _, step in ipairs({ "init -q -b main", "add .", "-c user.name=test -c user.email= commit -q -m source" }) do
        run("git -C", { source }, step)
    end
    t.hone(0, "new scale", { "--out", scratch.path .. "/fetching" })
    t.contains(build_consumer("fetching", "-DHONE_GIT_URL=file://" .. source), WINNER .. " (measured)")
    t.contains(run("fetching/build/own_kernel"), "12 24 36")
    run("diff -r fetching/build/_deps/hone-build/library", { build .. "/library" })
end)

t.test("with the source gone and the prefix moved, C and C++ programs build against it", function()
    run("rm -rf fetching", { source, build })
    t.contains(build_consumer("finding", "-Dhone_DIR=" .. prefix .. "/lib/deep/cmake/hone"), WINNER .. " (measured)")
    t.contains(build_with_pkg_config(prefix .. "/lib/deep", ""), WINNER .. " (measured)")
end)

t.test("the installed program tunes and ships a tree that works wherever it is put", function()
    local hone, tree = { prefix .. "/bin/hone" }, scratch.path .. "/the tree"
    run(hone, "tune potrf --quick --type s --shape n=50,upper=0")
    run(hone, "ship potrf --no-records")
    run("rm -r", { prefix })
    assert(os.rename(scratch.path .. "/dist", tree))
    local winner = t.query(scratch.path .. "/hone.db", "SELECT name FROM winners")[1].name
    t.contains(build_consumer("shipped", "-DCMAKE_PREFIX_PATH=" .. tree), winner .. " (measured)")
    run("rm", { tree .. "/lib/libhone.so", tree .. "/lib/libhone.so.0" })
    t.contains(build_with_pkg_config(tree .. "/lib", "--static"), winner .. " (measured)")
end)
