-- What the reference says of a command, from its table.

local lists = require("generator.lists")
local options = require("tuning_db.cli.common.options")

--- A paragraph of a command's details is prose, or else indented lines of a term and its meaning.
---@class DetailsBlock
---@field prose? string
---@field terms {term: string, meaning: string}[]

---@class CommandFacts
---@field name string
---@field summary string
---@field usage string
---@field options DescribedOption[]
---@field details DetailsBlock[]
---@field example string

---@param details? string
---@return DetailsBlock[]
local function blocks_of(details)
    local blocks = {}
    for paragraph in ((details or "") .. "\n\n"):gmatch("([^\n].-)\n\n") do
        local block = { prose = paragraph:match("^%S.*"), terms = {} }
        for line in (block.prose and "" or paragraph):gmatch("%S[^\n]*") do
            local term, meaning = line:match("^(.-)  +(.*)")
            table.insert(block.terms, { term = term or line, meaning = meaning or "" })
        end
        table.insert(blocks, block)
    end
    return blocks
end

---@param commands Commands
---@return CommandFacts[]
return function(commands)
    return lists.map(commands.NAMES, function(name)
        local command = commands.called(name)
        return {
            name = name,
            summary = command.summary,
            usage = options.usage(name, command),
            options = options.described(command),
            details = blocks_of(command.details),
            example = command.example,
        }
    end)
end
