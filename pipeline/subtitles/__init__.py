"""Subtitles that come with a recording, as a file beside it or inside it."""
