-- What Tab offers, and the shells themselves with hone's scripts. Zsh and fish are tested where they are installed.
local t = ...

local commands = require("tuning_db.cli.commands")
local completing = require("tuning_db.cli.manual.completing")
local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local options = require("tuning_db.cli.common.options")
local size_options = require("tuning_db.cli.common.size_options")

-- Each line, and what Tab makes of it in the directory that `shell_in` fills.
local TYPED = {
    { "hone tu", "hone tune " },
    { "hone tune nr", "hone tune nrm2 " },
    { "hone tune nrm2 --qu", "hone tune nrm2 --quick " },
    { "hone best potrs --nr", "hone best potrs --nrhs " },
    { "hone best potrf --uplo u", "hone best potrf --uplo upper " },
    { "hone best potrs --shape n=8,nr", "hone best potrs --shape n=8,nrhs=" },
    { "hone export --format=r", "hone export --format=records " },
    { "hone ship --targets gfx90a,sm_9", "hone ship --targets gfx90a,sm_90 " },
    { "hone verify --schedule=lanes=r", "hone verify --schedule=lanes=reverse " },
    { "hone tune --device hip:0 --db=x.db nr", "hone tune --device hip:0 --db=x.db nrm2 " },
    { "hone best --db my", "hone best --db my\\ results.db " },
    { "hone best --db=my", "hone best --db=my\\ results.db " },
    { "hone merge my\\ r", "hone merge my\\ results.db " },
    { "hone diff 'a b.db' c\\ d.db nr", "hone diff 'a b.db' c\\ d.db nrm2 " },
    { "hone check k.cu x=in:num", "hone check k.cu x=in:numbers.npy " },
    { "hone ship --cache ke", "hone ship --cache kept/" },
    { "hone run -- its_own_pro", "hone run -- its_own_program " },
    { "hone tune --budget my", "hone tune --budget my" },
    { "hone best > my", "hone best > my\\ results.db " },
    { "~/bin/hone tu", "~/bin/hone tune " },
}

-- The words of a command that runs there, with `hone` on its path and no terminal of the test's.
local function shell_in(directory, ...)
    files.make_directories(directory .. "/bin")
    files.make_directories(directory .. "/kept")
    for _, name in ipairs({ "my results.db", "numbers.npy", "kernel.cu" }) do
        files.write(directory .. "/" .. name, "")
    end
    t.run(0, { "ln", "-s", t.program, directory .. "/bin/hone" })
    t.run(0, { "ln", "-s", t.program, directory .. "/bin/its_own_program" })
    -- The directory's own name has a colon.
    local path = "PATH=/proc/self/cwd/bin:" .. os.getenv("PATH")
    return { "env", "-i", "-C", directory, "HOME=" .. directory, path, "TERM=dumb", "setsid", "--wait", ... }
end

local function lines_of(text)
    local lines = {}
    for line in text:gmatch("(.-)\n") do
        table.insert(lines, line)
    end
    return lines
end

-- The kind of the answer and its words, at the end of a line.
local function offered(line)
    local words, answer, real_print = lists.words(line), {}, print
    words[#words + 1] = line:find(" $") and "" or nil
    rawset(_G, "print", function(printed)
        table.insert(answer, printed:match("^[^\t]*"))
    end)
    local is_done, cause = pcall(completing, commands, words)
    rawset(_G, "print", real_print)
    assert(is_done, cause)
    return table.remove(answer, 1), answer
end

local function words_after(line)
    local kind, words = offered(line)
    t.equal(kind, "words")
    return words
end

t.test("every command, and each of its options, is offered", function()
    local sorted = lists.extend({}, commands.NAMES)
    table.sort(sorted)
    t.equal(words_after(" "), sorted)
    t.equal(words_after("help "), sorted)
    for _, name in ipairs(commands.NAMES) do
        local words = words_after(name .. " -")
        for _, option in ipairs(commands.called(name).options) do
            t.equal({ option, lists.has(words, options.spelling(option)) }, { option, option ~= "NAME" })
        end
    end
    t.equal(words_after("sql -"), { "--db", "--format", "--help" })
end)

t.test("routines are offered where a command takes them, and decide the sizes, choices and types", function()
    t.equal(words_after("tune "), lists.pluck(families, "routine"))
    t.equal(words_after("diff a b "), lists.pluck(families, "routine"))
    t.equal({ words_after("devices "), words_after("sql "), words_after("completion bash ") }, { {}, {}, {} })
    t.equal({ words_after("best potrs --nr"), words_after("best nrm2 --nr") }, { { "--nrhs" }, {} })
    t.equal({ words_after("bench potrf --ld"), words_after("best potrf --ld") }, { { "--lda" }, {} })
    t.equal(words_after("bench -f rotm -r "), { "s", "d" })
    t.equal(words_after("why trsm --side "), { "left", "right" })
    t.equal({ (offered("diff a ")), (offered("run -- ")), (offered("run -- x ")) }, { "files", "programs", "files" })
end)

t.test("the parser takes each option and choice that a routine is offered", function()
    local bench = commands.called("bench")
    for _, family in ipairs(families) do
        local known, allowed = size_options({ family.routine }, true), options.by_spelling(bench)
        for _, spelling in ipairs(words_after(("bench %s -"):format(family.routine))) do
            local option = known[spelling:match("%w.*")]
            assert(option or allowed[spelling] or spelling == "--help", spelling)
            for _, word in ipairs(option and words_after(("bench %s %s "):format(family.routine, spelling)) or {}) do
                assert(option.parse(word), spelling .. " " .. word)
            end
        end
    end
end)

t.test("the formats that are offered are those that the command knows", function()
    for _, name in ipairs({ "best", "export" }) do
        local listed = table.concat(words_after(name .. " --format "), ", ")
        t.contains(t.hone(2, name, "--format unknown"), " are: " .. listed .. "\n")
    end
end)

t.test("a wrong line gets an empty answer and no error", function()
    for _, line in ipairs({ "tuen --", "tune --budget ", "sql --fast=x", "tune --quick=", "main " }) do
        t.equal(words_after(line), {})
    end
    t.equal(t.hone(0, "__complete", { "best", "--db\n=x" }), "words\t\n")
    t.contains(t.hone(2, "completion tcsh"), "unknown shell 'tcsh'")
    t.contains(t.hone(2, "completion"), "name one shell: bash, zsh, fish")
end)

t.test("Tab completes in an interactive bash", function(directory)
    local keys = {
        'eval "$(hone completion bash)"\n',
        [[bind -x '"\C-t": printf "%s\n" "$READLINE_LINE" >> lines; READLINE_LINE=']] .. "\n",
    }
    for _, case in ipairs(TYPED) do
        table.insert(keys, case[1] .. "\t\20")
    end
    -- With the cursor moved back into the line, and with a word that a shell could run.
    table.insert(keys, "hone tune nr --quick" .. ("\2"):rep(#" --quick") .. "\t\20")
    table.insert(keys, 'hone tune "$(touch ran)" --qu\t\20')
    files.write(directory .. "/keys", table.concat(keys) .. "\n")
    t.run(0, shell_in(directory, "sh", "-c", "INPUTRC=/dev/null bash --norc -i < keys"))
    local more = { "hone tune nrm2 --quick", 'hone tune "$(touch ran)" --quick ' }
    t.equal(lines_of(files.read(directory .. "/lines")), lists.extend(lists.pluck(TYPED, 2), more))
    assert(not io.open(directory .. "/ran"))
end)

local function check_zsh(directory, setup, cases)
    local driver = t.source .. "/tests/queries/type_into_zsh.zsh"
    local words = shell_in(directory, "timeout", "120", "zsh", "-f", driver, "autoload compinit; " .. setup)
    t.equal(lines_of(t.run(0, lists.extend(words, lists.pluck(cases, 1)))), lists.pluck(cases, 2))
end

if files.find_program("zsh") then
    t.test("Tab completes in an interactive zsh that finds the script on its $fpath", function(directory)
        check_zsh(directory, "hone completion zsh > bin/_hone; fpath=(~/bin $fpath); compinit -uD", TYPED)
    end)

    t.test("the script for zsh can also be sourced", function(directory)
        check_zsh(directory, 'compinit -uD; eval "$(hone completion zsh)"', { TYPED[1] })
    end)
end

if files.find_program("fish") then
    t.test("fish offers the word that Tab gives in the other shells", function(directory)
        local script = [[hone completion fish | source
            for line in $argv; echo (complete -C $line | string split -f 1 \t); end]]
        local words = shell_in(directory, "fish", "--no-config", "-c", script)
        local expected = lists.map(TYPED, function(case)
            local last = case[2]:gsub("\\ ", "\0"):match("(%S+) ?$"):gsub("%z", " ")
            return case[1] == case[2] and "" or last
        end)
        t.equal(lines_of(t.run(0, lists.extend(words, lists.pluck(TYPED, 1)))), expected)
    end)
end
