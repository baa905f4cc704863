-- Runs `hone check` on a kernel that a test has in its own text.

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

return function(t)
    local support = {}

    -- Gives a function of the expected exit code and the command's words, which runs in the file's directory.
    function support.kernel(directory, text, name)
        files.write(directory .. "/" .. (name or "k.cu"), text)
        return function(code, ...)
            local command = t.command("check", { name or "k.cu" }, ...)
            return t.run(code, lists.extend({ "sh", "-c", 'cd "$0" && exec "$@"', directory }, command))
        end
    end

    -- Each finding of a JSON report, as in "race 3 5".
    function support.findings(output)
        return lists.map(native.decode(output).findings, function(finding)
            local lines = lists.pluck(finding.lines, "line")
            table.sort(lines)
            return table.concat(lists.extend({ finding.kind }, lines), " ")
        end)
    end

    return support
end
