"""What a user says about a result."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from .roles import Role

Scope = Literal["person", "part", "voice", "face", "split"]
SCOPES: tuple[Scope, ...] = get_args(Scope)

NOBODY = "?"
"""Given as a name, it takes the name away."""


@dataclass(frozen=True, slots=True)
class Correction:
    """It points at someone by a time (`at_s`, with `speaker` or `face`), or by their name (`was`, with `name`)."""

    video: str = ""
    """Empty for every video."""
    at_s: float | None = None
    speaker: str = ""
    face: str = ""
    role: Role | None = None
    x: float | None = None
    """Where the face is, as a fraction of the picture's width."""
    scope: Scope = "person"
    was: str = ""
    name: str = ""
    recording: str = ""
    """A mark of the file's content. Times mean nothing in another file that takes its place."""
    note: str = field(default="", compare=False)
    entry: str = ""
    """Tells what the report recorded once from the same words recorded again later."""
    others: tuple[tuple[str, str], ...] = field(default=(), compare=False)
    """The heading and the cell of each column of the user's own."""

    def fault(self) -> str | None:
        """Why this cannot be a correction, if it cannot."""
        if self.at_s is None and not self.was:
            return "say who is meant: give a time (at), or the name that they have now (was)"
        if self.was and (self.at_s is not None or self.speaker or self.face):
            return "was goes with name or role, and at goes with speaker, face or role; give one or the other"
        if not (self.speaker or self.face or self.name or self.role):
            return f"nothing is corrected: give a name (speaker, face or name), {NOBODY} for no name, or a role"
        if any(letter < " " for letter in self.speaker + self.face + self.name):
            return "the name holds a control character; type it again"
        if self.was:
            return None if self.scope == "person" else f"the scope {self.scope} needs a time (at) in place of was"
        if self.name:
            return "with a time, give the name as speaker or as face, to say which is meant"
        if not self.video:
            return "a time needs a video"
        if self.x is not None and not 0 <= self.x <= 1:
            return f"x is {self.x:g}; give a fraction of the width, from 0 (left) to 1 (right)"
        if (self.scope == "voice" and self.face) or (self.scope == "face" and self.speaker):
            return "the scope voice goes with speaker, and the scope face with face"
        return None


def recording_mark(fingerprint: str) -> str:
    """The letter keeps a spreadsheet from taking it for a number."""
    return f"r{fingerprint[:8]}" if fingerprint else ""
