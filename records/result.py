"""What is concluded about one video."""

from dataclasses import dataclass, field
from typing import Literal

from .captions import Caption, TextLine
from .geometry import Box, Span
from .pictures import Shot
from .roles import FoundRole, Role
from .speech import Mention, Word
from .timecodes import timecode_at

FORMAT_VERSION = 2
"""In format 1 everyone had a role, and it was `other` for those who never speak."""


@dataclass(frozen=True, slots=True)
class Recording:
    """The file behind a video id."""

    path: str
    """Where the file was when it was last analysed."""
    fingerprint: str
    """Identifies the content, whatever the file's name."""
    has_picture: bool = True
    has_sound: bool = True
    damage: tuple[str, ...] = ()
    """Why part of the file could not be read. A result with any is partial."""
    unread_s: float = 0.0
    """How much shorter the file is than its header says."""
    timecode: str = ""
    """The first frame's timecode as the file writes it, such as `10:00:00:00`."""
    frame_rate: float = 0.0
    audio_track: int | None = None
    """The sound track that was used, from 1."""

    def timecode_at(self, seconds: float) -> str:
        """Empty for a file that has none."""
        return timecode_at(self.timecode, self.frame_rate, seconds)


@dataclass(frozen=True, slots=True)
class Evidence:
    """One reason for a name."""

    source: Literal["caption", "speech", "correction", "gallery", "other_video"]
    span: Span
    text: str
    """The caption with its title, or the name among the words around it."""
    origin: str = ""
    """The video in which the name was learnt, for `other_video`."""
    origin_s: float = 0.0
    """When, in that video."""


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    """Unique within the video, without spaces, and the same whenever the cues are."""
    name: str | None
    confidence: float
    """The probability that the name is right; 0 for someone unnamed."""
    role: FoundRole
    role_probabilities: dict[Role, float]
    speaking_s: float
    visible_s: float
    title: str = ""
    evidence: tuple[Evidence, ...] = ()

    @property
    def named_by(self) -> str:
        """The kinds of evidence, such as `caption+speech`."""
        return "+".join(sorted({evidence.source for evidence in self.evidence}))


@dataclass(frozen=True, slots=True)
class SpeakerTurn:
    span: Span
    person: str
    """A `Person.id`."""
    confidence: float
    """The probability that the person's name is right for this turn; 0 for someone unnamed."""
    role: FoundRole
    role_probabilities: dict[Role, float]
    text: str = ""


@dataclass(frozen=True, slots=True)
class SeenFace:
    span: Span
    person: str
    confidence: float
    box: Box | None = None

    @property
    def x(self) -> float:
        """Its middle, as a fraction of the picture's width."""
        return self.box.centre[0] if self.box else 0.5


TurnOrFace = SpeakerTurn | SeenFace


@dataclass(frozen=True, slots=True)
class Appearance:
    """One person in one shot."""

    shot: int
    """A `Shot.number`."""
    person: str
    seen: bool
    speaking: bool
    confidence: float
    """The probability that the person's name is right for this shot; 0 for someone unnamed."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """How likely a name is in one shot, even where that is too little to give it. Rankings are made from these."""

    shot: int
    name: str
    seen: float
    speaking: float
    seen_speaking: float


@dataclass(frozen=True, slots=True)
class Result:
    video: str
    duration_s: float
    people: tuple[Person, ...] = ()
    shots: tuple[Shot, ...] = ()
    appearances: tuple[Appearance, ...] = ()
    turns: tuple[SpeakerTurn, ...] = ()
    faces: tuple[SeenFace, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    captions: tuple[Caption, ...] = ()
    mentions: tuple[Mention, ...] = ()
    words: tuple[Word, ...] = ()
    text_lines: tuple[TextLine, ...] = ()
    """All that stood still on screen, captions included."""
    language: str | None = None
    recording: Recording | None = None
    settings: dict[str, str | float | bool | None] = field(default_factory=dict)
    models: dict[str, str] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION

    @property
    def fingerprint(self) -> str:
        """Empty for a result that was fused from other tools' cues."""
        return self.recording.fingerprint if self.recording else ""

    @property
    def damage(self) -> str:
        """Why the result is partial; empty if it is not."""
        return "; ".join(self.recording.damage) if self.recording else ""

    def people_by_id(self) -> dict[str, Person]:
        return {person.id: person for person in self.people}
