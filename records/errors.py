"""Errors whose message is meant for the user, and the phrases that messages share."""

from collections.abc import Sequence


class CastlistError(Exception):
    """Something that the user can put right. The message says what went wrong and what to do next."""


class InputError(CastlistError):
    """A file or an argument cannot be used as given."""


class ModelError(CastlistError):
    """A model cannot be had, or fails its checks."""


def counted(count: int, noun: str) -> str:
    """`1 video`, `2 videos`."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def some(items: Sequence[str], most: int = 3) -> str:
    """`a, b, c and 4 more`."""
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")
