"""What annotation files and hypothesis files say, whatever their format."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, Literal, get_args

from ...records import Role, Span, name_key

Modality = Literal["speaker", "head", "written", "spoken"]
MODALITIES: tuple[Modality, ...] = get_args(Modality)
Layer = Modality | Literal["shot"]
"""What a file may annotate. `shot` is MediaEval's: who is both seen and speaking in each shot."""

MODALITY_WORDS: dict[str, Modality] = {
    **dict.fromkeys(("speaker", "speakers", "speaking", "speaks", "speech", "voice", "heard", "locuteur"), "speaker"),
    **dict.fromkeys(("head", "heads", "face", "faces", "seen", "visible", "on_screen", "visage", "tete"), "head"),
    **dict.fromkeys(("written", "caption", "captions", "captioned"), "written"),
    **dict.fromkeys(("spoken", "mention", "mentions", "mentioned"), "spoken"),
}

UNDECLARED = "speaker#0"
"""The label for speech that a file gives to nobody."""
_ANONYMOUS = re.compile(
    r"(?:^|_)(?:inconnue?|unknown|unnamed|unidentified|anonymous)(?:$|[_\d])|speaker_?\d"
    r"|^(?:speaker|locuteur|sprecher|hablante)_[a-z]$|^(?:|n_?a|speaker|interviewer|interviewee|participant)$"
)
_NUMBERED = re.compile(r"[^\s_]+(?: [^\sA-Z]+(?= ))?[\s_#]*\d+|[^\W\d_]*\d(?:[^\W_]|[-.])*")
"""A word and a number in any language, or a corpus's code: `locuteur 1`, `Người nói 2`, `MEE071`."""


@dataclass(frozen=True, slots=True)
class Label:
    """One person heard, seen, captioned or mentioned for a stretch of time."""

    video: str
    span: Span
    modality: Modality
    name: str
    """As the file writes it. Unnamed people have labels too: see `is_named`."""
    role: Role | None = None
    text: str = ""


@dataclass(frozen=True, slots=True)
class PersonRole:
    video: str
    name: str
    role: Role


@dataclass(frozen=True, slots=True)
class Region:
    """An annotated stretch of a video."""

    video: str
    span: Span


@dataclass(frozen=True, slots=True)
class KeyFrame:
    """An annotated instant."""

    video: str
    time: float
    names: dict[Modality, tuple[str, ...]] = field(default_factory=dict)
    """Who is there. For a modality that is left out, the labels tell."""


@dataclass(frozen=True, slots=True)
class ListedShot:
    video: str
    shot: int
    span: Span | None = None


@dataclass(frozen=True, slots=True)
class ShotLabel:
    """A person both seen and speaking in a shot."""

    video: str
    shot: int
    name: str
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class ShotEvidence:
    """A shot that proves a person's name."""

    video: str
    shot: int
    name: str
    source: str
    """`image` or `audio`; a reference may say `both`."""


@dataclass(frozen=True, slots=True)
class Coverage:
    """One layer of one video is annotated, so that where it has no label, nobody is there."""

    video: str
    layer: Layer


@dataclass(frozen=True, slots=True)
class Annotations:
    """Any kind of record may be absent."""

    coverage: tuple[Coverage, ...] = ()
    labels: tuple[Label, ...] = ()
    roles: tuple[PersonRole, ...] = ()
    regions: tuple[Region, ...] = ()
    """From a UEM file."""
    transcribed: tuple[Region, ...] = ()
    """What a transcript covers. Stands in for `regions` where speech is scored."""
    frames: tuple[KeyFrame, ...] = ()
    shots: tuple[ListedShot, ...] = ()
    consensus: tuple[ListedShot, ...] = ()
    """The annotated shots, where those are fewer than `shots`."""
    shot_labels: tuple[ShotLabel, ...] = ()
    evidence: tuple[ShotEvidence, ...] = ()
    queries: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """What the reader had to assume or leave out."""

    def videos(self) -> list[str]:
        return sorted({record.video for record in (*self.coverage, *self.roles, *self.shots, *self.consensus)})

    def renamed(self, videos: Mapping[str, str]) -> "Annotations":
        """The same records, with the given videos under other ids."""
        changes = {old: new for old, new in videos.items() if old != new}
        return self._mapped(lambda x: replace(x, video=changes[x.video]) if x.video in changes else x)

    def only(self, videos: Container[str]) -> "Annotations":
        return self._mapped(lambda x: x if x.video in videos else None)

    def _mapped(self, change: Callable[[Any], Any]) -> "Annotations":
        kinds = [kind.name for kind in fields(self) if kind.name not in ("queries", "notes")]
        return replace(self, **{kind: tuple(filter(None, map(change, getattr(self, kind)))) for kind in kinds})

    def person_roles(self, key: Callable[[str], str] = name_key) -> dict[tuple[str, str], Role]:
        """The role of each (video, key of the name): the one stated for the person, else the one held longest."""
        seconds: defaultdict[tuple[str, str], dict[Role, float]] = defaultdict(lambda: defaultdict(float))
        for label in self.labels:
            if label.role:
                seconds[label.video, key(label.name)][label.role] += label.span.duration
        stated: defaultdict[tuple[str, str], Counter[Role]] = defaultdict(Counter)
        for person in self.roles:
            stated[person.video, key(person.name)][person.role] += 1
        return {person: max(votes, key=votes.__getitem__) for person, votes in (seconds | stated).items()}


def joined(parts: Iterable[Annotations]) -> Annotations:
    """The records of several files together."""
    parts = list(parts)
    return Annotations(**{f.name: tuple(chain(*(getattr(p, f.name) for p in parts))) for f in fields(Annotations)})


def covering(videos: Iterable[str], layers: Iterable[Layer]) -> tuple[Coverage, ...]:
    distinct: list[Layer] = sorted(set(layers))
    return tuple(Coverage(video, layer) for video in sorted(set(videos)) for layer in distinct)


def from_labels(labels: Iterable[Label]) -> Annotations:
    """A file that has a modality for one of its videos is taken to annotate it in all of them."""
    labels = tuple(labels)
    return Annotations(covering((x.video for x in labels), (x.modality for x in labels)), labels)


@cache
def is_named(name: str) -> bool:
    """False for the labels that corpora and tools give to unnamed people: `Inconnu_004`, `speaker#3`, `?unknown?`."""
    return not (_ANONYMOUS.search(name_key(name)) or _NUMBERED.fullmatch(name.strip()) or name_key(name).isdigit())


def token(text: str) -> str:
    """A name or a video id as one field of a line, which no reader takes for a comment."""
    return re.sub(r"[\s\x00-\x1f\ufeff]+|^;|^#$", "_", text.strip())


def video_of(path: Path) -> str:
    """The video that a file is named after."""
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def suffix_of(path: Path) -> str:
    """The file's suffix in lower case, looking past `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
