"""Reference annotations and hypotheses, in each format that is read or written."""
