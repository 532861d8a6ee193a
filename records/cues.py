"""Everything observed in one video."""

from dataclasses import dataclass, field

from .captions import Caption, LineVerdict
from .geometry import Span
from .pictures import FaceTrack, Shot
from .result import Recording
from .roles import TurnMedia
from .similarity import Likeness
from .speech import Mention, Turn, Word


@dataclass(frozen=True, slots=True)
class SpeakingFace:
    """The probability that a face speaks a turn, from that face and that turn alone; 0.5 says nothing."""

    turn: int
    """A position in `Cues.turns`."""
    track: int
    """A position in `Cues.tracks`."""
    probability: float


@dataclass(frozen=True, slots=True)
class UntimedFace:
    """A face that was on screen at some time during a turn. Another tool gave no more than that it may be speaking."""

    turn: int
    """A position in `Cues.turns`."""
    number: int
    """That tool's number for the face track, which can run through several turns."""
    probability: float
    """That this face speaks the turn."""


@dataclass(frozen=True, slots=True, order=True)
class UnplacedLine:
    """A line of text that another tool read somewhere on screen, whatever it says."""

    span: Span
    text: str


@dataclass(frozen=True, slots=True, eq=False)
class Cues:
    """Any kind of cue may be absent. Each sequence is in time order."""

    video: str
    duration_s: float
    shots: tuple[Shot, ...] = ()
    tracks: tuple[FaceTrack, ...] = ()
    faces: Likeness | None = None
    """A row for each track."""
    captions: tuple[Caption, ...] = ()
    verdicts: tuple[LineVerdict, ...] = ()
    """Why each line on screen was taken for a caption, or was not. Fusion does not read them."""
    unplaced_lines: tuple[UnplacedLine, ...] = ()
    """Fusion does not read them: importing finds the captions among them."""
    turns: tuple[Turn, ...] = ()
    voices: Likeness | None = None
    """A row for each turn."""
    speaking_faces: tuple[SpeakingFace, ...] = ()
    untimed_faces: tuple[UntimedFace, ...] = ()
    """They help to rank candidates. Nobody is reported as seen on their account, since they belong to no shot."""
    words: tuple[Word, ...] = ()
    language: str | None = None
    mentions: tuple[Mention, ...] = ()
    turn_media: TurnMedia | None = None
    """A row for each turn, for role models that look and listen."""
    recording: Recording | None = None
    """None for cues that came from other tools."""
    models: dict[str, str] = field(default_factory=dict)
    """The model that filled each slot."""
