"""The commands that read an output folder."""
