-- Answers `hone __complete WORD... TYPED`, which the scripts in text/ run on Tab. TYPED is the word at the cursor, and
-- may be empty. The answer is a line with a kind, a tab, and the start of TYPED that stays as it is. The kinds `files`,
-- `directories` and `programs` are for the shell to look up. After `words` comes a line for each word that may follow
-- that start, with a tab and any description.
--
-- It reads no file that the line names, and a mistake in the line is no error.

local OPTIONS = require("tuning_db.cli.common.option_list")
local families = require("tuning_db.families")
local lists = require("generator.lists")
local options = require("tuning_db.cli.common.options")
local suggestions = require("tuning_db.cli.manual.suggestions")

---@class Completion
---@field offer TabOffer
---@field kept? string the start of the typed word, such as --type=s,
---@field helps? table<string, string> by word

--- The words between the command and the cursor.
---@class TypedLine
---@field name string
---@field command Command
---@field operands string[]
---@field named Family[] all, if it names none
---@field awaiting? string the spelling of an option whose value comes next
---@field passed_on? integer how many words follow a --

--- Reads as options.parse does, but takes whatever is unfinished or wrong.
---@param name string
---@param command Command
---@param words string[]
---@return TypedLine
local function read_line(name, command, words)
    local line, allowed = { name = name, command = command, operands = {} }, options.by_spelling(command)
    local routines, takes_sizes = {}, lists.has(command.options, "NAME")
    for position, word in ipairs(words) do
        local awaiting = line.awaiting
        line.awaiting = nil
        if word == "--" and command.passes_on then
            line.passed_on = #words - position
            break
        elseif awaiting and not word:find("^%-%-") then
            routines[word] = routines[word] or allowed[awaiting] == "routine"
        elseif allowed[word] then
            line.awaiting = OPTIONS[allowed[word]].value and word
        elseif word:find("^%-%-?%a") then
            line.awaiting = takes_sizes and not word:find("=") and word or nil
        else
            table.insert(line.operands, word)
            routines[word] = true
        end
    end
    local named = lists.filter(families, function(family)
        return routines[family.routine]
    end)
    line.named = named[1] and named or families
    return line
end

---@param line TypedLine
---@return table<string, string[]>
local function added_options(line)
    local command = line.command
    return lists.has(command.options, "NAME") and suggestions.of_routines(line.named, command.sweeps) or {}
end

---@param line TypedLine
---@return Completion
local function option_names(line)
    local helps = { ["--help"] = "list the options" }
    for name, words in pairs(added_options(line)) do
        helps[options.spelling(name)] = words[1] and "a choice of the routine" or "a size of the routine"
    end
    for _, option in ipairs(options.described(line.command)) do
        helps[option.spelling] = option.name ~= "NAME" and option.help or nil
    end
    return { offer = lists.keys(helps), helps = helps }
end

---@param line TypedLine
---@param spelling string
---@param typed string the value so far
---@param kept string what comes before it in its word
---@return Completion
local function option_value(line, spelling, typed, kept)
    local name = options.by_spelling(line.command)[spelling]
    local offer = name and suggestions.for_option(line.name, name, line.named)
        or added_options(line)[spelling:match("^%-*(.*)")]
        or {}
    return { offer = offer, kept = kept .. (type(offer) == "table" and typed:match("^.*,") or "") }
end

--- What the usage line calls the next operand.
---@param line TypedLine
---@return string?
local function next_placeholder(line)
    local usage = options.usage(line.name, line.command):gsub("%[OPTIONS%]", ""):gsub("%-%- .*", "")
    local position = 0
    for placeholder, dots in usage:gmatch("(%u+)(%.*)") do
        position = position + 1
        if position > #line.operands or dots ~= "" then
            return placeholder
        end
    end
end

---@param commands Commands
---@param typed string
---@return Completion
local function command_names(commands, typed)
    local helps = {}
    for _, name in ipairs(commands.NAMES) do
        helps[name] = name:sub(1, #typed) == typed and commands.called(name).summary or nil
    end
    return { offer = lists.keys(helps), helps = helps }
end

---@param commands Commands
---@param line TypedLine
---@param typed string
---@return Completion
local function operand(commands, line, typed)
    local placeholder = next_placeholder(line)
    -- An array of `hone check` may come from a file, as in x=in:x.npy.
    local array = placeholder == "ARGUMENT" and (typed:match("^[^:]*%f[%a]in:") or typed:match("^[^:]*%f[%a]inout:"))
    if array then
        return { offer = "files", kept = array }
    elseif placeholder == "COMMAND" then
        return command_names(commands, typed)
    elseif not placeholder and line.command.passes_on then
        return { offer = { "--" } }
    end
    return { offer = suggestions.for_operand(placeholder) }
end

---@param commands Commands
---@param words string[] before the cursor's
---@param typed string
---@return Completion
local function completion_of(commands, words, typed)
    if not words[1] then
        return typed:find("^%-") and { offer = { "--help", "--version" } } or command_names(commands, typed)
    elseif not lists.has(commands.NAMES, words[1]) then
        return { offer = {} }
    end
    local line = read_line(words[1], commands.called(words[1]), { table.unpack(words, 2) })
    local spelling, value = typed:match("^(%-[^=]+)=(.*)")
    if line.passed_on then
        local is_program = line.passed_on == 0 and (line.command.operands or ""):find("PROGRAM")
        return { offer = is_program and "programs" or "files" }
    elseif line.awaiting and not typed:find("^%-%-") then
        return option_value(line, line.awaiting, typed, "")
    elseif spelling then
        return option_value(line, spelling, value, spelling .. "=")
    elseif typed:find("^%-") then
        return option_names(line)
    end
    return operand(commands, line, typed)
end

---@param commands Commands
---@param words string[]
return function(commands, words)
    local typed = table.remove(words) or ""
    local completion = completion_of(commands, words, typed)
    local offer, kept = completion.offer, completion.kept or ""
    local start = typed:sub(#kept + 1)
    if kept:find("%c") then
        print("words\t")
    elseif type(offer) == "string" then
        print(offer .. "\t" .. kept)
    else
        print("words\t" .. kept)
        for _, word in ipairs(lists.unique(offer)) do
            if word:sub(1, #start) == start then
                print(word .. "\t" .. ((completion.helps or {})[word] or ""))
            end
        end
    end
end
