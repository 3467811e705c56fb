std = "lua54"
max_line_length = 120
exclude_files = { "build/", "scripts/spec/released/" }
files["**/*_spec.lua"] = { std = "+busted" }
files["scripts/types"] = { unused = false } -- Definitions have no bodies.
