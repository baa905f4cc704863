std = "lua54"
max_line_length = 120

-- What generator/families/sandbox.lua gives a family's files.
files["templates"] = { read_globals = { "covers", "formula", "import", "lists" } }
files["tests/families/turn"] = { read_globals = { "formula" } }
