"""`castlist serve`: the report with a server behind it, to watch, check and correct."""
