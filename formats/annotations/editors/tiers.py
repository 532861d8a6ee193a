"""Who speaks and is seen, from the tiers of ELAN or Praat. Most tiers of a real file hold something else."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ....records import Role, Span, name_key
from ....records.geometry import SpanIndex
from ...role_labels import parse_role
from ...text import Place
from ..labels import MODALITY_WORDS, UNDECLARED, Annotations, Label, Modality, covering, video_of

_MAX_NAME_WORDS = 5
"""A tier whose values are mostly longer than this, or end like sentences, holds a transcript and not names."""
_NOT_SPEECH = re.compile(
    r"(?:gest(?:ure|e|o)?|gaze|posture|noise|bruit|music|laugh(?:ter)?|event|pause|silence|comment(?:aire)?|kommentar"
    r"|note|transl(?:ation)?|traduction|gloss|pos|topic|tone|intonation|prosody)(?:e?s)?"
)
_UTTERANCES = re.compile(r"(?:text|tx|utterance|sentence|speech|transcript(?:ion)?|ortho(?:graphy)?|ort)s?")
_PIECES = re.compile(r"(?:word|mot|token|syllable|phone|phoneme|morph(?:eme)?)s?")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

Entry = tuple[Span | None, str, Place]
"""ELAN leaves some subdivisions without a time."""


@dataclass(frozen=True, slots=True, eq=False)
class Tier:
    name: str
    entries: Sequence[Entry]
    participant: str = ""
    kind: str = ""
    """ELAN's linguistic type."""
    parent: str = ""

    @property
    def modality(self) -> Modality | None:
        words = name_key(self.name), _first_word(self.name), name_key(self.kind)
        return next((MODALITY_WORDS[word] for word in words if word in MODALITY_WORDS), None)

    @property
    def holds_names(self) -> bool:
        """Whether the tier is one modality with names as its values, and not one person with words as its values."""
        word = _first_word(self.name)
        if self.participant or word == "speech" or not MODALITY_WORDS.keys() & {word, name_key(self.name)}:
            return False
        values = [value for _, value, _ in self.entries]
        names = [v for v in values if v and len(v.split()) <= _MAX_NAME_WORDS and not v.endswith((".", "?", "!", ","))]
        return 2 * len(names) >= len(values)

    @property
    def person(self) -> str:
        """Without a participant, the tier's name less what it says of the content: `Ann - words` gives `Ann`."""
        name = re.sub(r"[^\W_]+", lambda word: "" if _is_content(word[0].lower()) else word[0], self.name)
        return self.participant or name.strip(" -_@:.()") or UNDECLARED

    def says(self, content: re.Pattern[str]) -> bool:
        """Whether a word of its name or type, such as `gestDescr@ann`, is of that content."""
        words = _WORD.findall(f"{self.name.replace(self.participant or '  ', ' ')} {self.kind}")
        return any(content.fullmatch(word.lower()) for word in words)

    def timed(self) -> Iterator[tuple[Span, str, Place]]:
        for span, value, place in self.entries:
            if span is None:
                raise place.error("this annotation has no start or no end; align it in ELAN")
            yield span, value, place


def read_tiers(path: Path, all_tiers: Sequence[Tier]) -> Annotations:
    """Reads tiers that are named after a modality or have a participant; failing those, tiers named after speakers."""
    video, labels = video_of(path), []
    role_tiers = [tier for tier in all_tiers if _first_word(tier.name) in ("role", "roles")]
    tiers = [t for t in all_tiers if t.entries and t not in role_tiers and (not t.parent or t.holds_names)]
    chosen = _chosen(tiers)
    for tier in chosen:
        modality, person, holds_names = tier.modality or "speaker", tier.person, tier.holds_names
        found = [
            Label(video, span, modality, value) if holds_names else Label(video, span, modality, person, text=value)
            for span, value, _ in tier.timed()
        ]
        own = [other for other in role_tiers if other.parent == tier.name]
        free = [other for other in role_tiers if not other.parent and other.participant in ("", person)]
        labels += _with_roles(found, own or (free if modality == "speaker" else []))
    skipped = ", ".join(tier.name for tier in tiers if tier not in chosen)
    notes = (f"{path.name}: these tiers were not taken for anyone's speech: {skipped}",) if skipped else ()
    return Annotations(covering([video], (label.modality for label in labels)), tuple(labels), notes=notes)


def _chosen(tiers: Sequence[Tier]) -> list[Tier]:
    """One tier is a person's speech: their utterances before their words, and else the one with the most text."""
    tiers = [tier for tier in tiers if not tier.says(_NOT_SPEECH)]
    tiers = [tier for tier in tiers if tier.modality or tier.participant] or tiers
    rivals: defaultdict[object, list[Tier]] = defaultdict(list)
    for tier in tiers:
        rivals[tier if tier.holds_names else (tier.person, tier.modality or "speaker")].append(tier)

    def rank(tier: Tier) -> tuple[bool, bool, float]:
        lengths = [len(value) for _, value, _ in tier.entries]
        if tier.says(_PIECES):  # words before phones
            return False, False, -len(lengths)
        return True, bool(tier.modality) or tier.says(_UTTERANCES), sum(lengths)

    return [max(own, key=rank) for own in rivals.values()]


def _is_content(word: str) -> bool:
    return bool(_UTTERANCES.fullmatch(word) or _PIECES.fullmatch(word))


def _first_word(text: str) -> str:
    return name_key(text).partition("_")[0].rstrip("0123456789")


def _with_roles(labels: list[Label], role_tiers: list[Tier]) -> list[Label]:
    roles: list[tuple[Span, Role | None]] = [
        (span, parse_role(place, value)) for tier in role_tiers for span, value, place in tier.timed()
    ]
    index = SpanIndex([span for span, _ in roles])

    def role_during(span: Span) -> Role | None:
        best = max(index.overlapping(span), key=lambda i: roles[i][0].overlap(span), default=None)
        return None if best is None or 2 * roles[best][0].overlap(span) < span.duration else roles[best][1]

    return [replace(label, role=role_during(label.span)) for label in labels]
