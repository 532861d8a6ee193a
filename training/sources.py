"""The pinned teacher models of `sources.toml`."""

import tomllib
from pathlib import Path

MANIFEST = Path(__file__).with_suffix(".toml")


def teacher(name: str) -> tuple[str, str]:
    """Its repository on Hugging Face, and the revision to load."""
    entry = tomllib.loads(MANIFEST.read_text("utf-8"))["teachers"][name]
    return entry["repository"], entry["revision"]
