local Store = require("tuning_db.store.database")
local files = require("tuning_db.support.files")

-- Makes DIRECTORY/hone.db from .sql files of this folder and then `changes`, statements that share `parameters`.
return function(directory, scripts, changes, parameters)
    local store <close> = Store.open(directory .. "/hone.db", "write")
    store:transaction(function()
        for _, name in ipairs(scripts) do
            store.connection:execute(files.read(("%s/tests/report/%s.sql"):format(os.getenv("HONE_SOURCE"), name)))
        end
        for _, statement in ipairs(changes or {}) do
            store.connection:query(statement, parameters or {})
        end
    end)
    return store.path
end
