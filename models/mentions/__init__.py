"""Spoken names: a small multilingual encoder, with one head that finds names and one that says whom they name."""
