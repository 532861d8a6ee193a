"""Finding, following and reading the lines of text that stand still."""
