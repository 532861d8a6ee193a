"""The commands that change who is named in an output folder."""
