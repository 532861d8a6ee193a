"""What each extractor found in one video, and how it was weighed, as pandas tables."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields
from pathlib import Path

import pandas as pd

from ...formats.result_file import PRIVATE, read_result
from ...records import Box, Embeddings, Result, Span
from ...records.captions import LineVerdict
from ...records.pictures import Stills
from ...records.speech import turns_of_words
from ..folder import VideoFiles
from ..provenance import load_provenance
from ..stages import StageCache
from ..stills import picture_of
from .explanations import Explanation, load_explanation

log = logging.getLogger(__name__)

_BOX = "left top right bottom"


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class CueTables:
    """`turn` and `track` columns hold row numbers of `turns` and `tracks`."""

    shots: pd.DataFrame
    lines: pd.DataFrame
    captions: pd.DataFrame
    words: pd.DataFrame
    mentions: pd.DataFrame
    turns: pd.DataFrame
    tracks: pd.DataFrame
    claims: pd.DataFrame
    sightings: pd.DataFrame

    def __getitem__(self, table: str) -> pd.DataFrame:
        return getattr(self, table)

    def __repr__(self) -> str:
        return f"<Cue tables: {', '.join(f'{len(self[one.name])} .{one.name}' for one in fields(self))}>"


def cue_tables(result_file: Path) -> CueTables:
    out = next((folder for folder in result_file.resolve().parents if (folder / PRIVATE).is_dir()), result_file.parent)
    files = VideoFiles(out, result_file.resolve().parent.relative_to(out.resolve()).as_posix())
    result = read_result(result_file)
    stills, biometrics = Stills(), files.biometrics(result)
    if (provenance := load_provenance(out, files.video)) and "stills" in provenance.stages:
        stills = StageCache(out, provenance.recording.fingerprint).load(provenance.stages["stills"], Stills) or stills
    if not (why := load_explanation(out, result)):
        log.warning(
            "%s has no saved clusters or reasons; `castlist run` saves them, unless someone in it is forgotten.",
            result.video,
        )
        why = Explanation("", (), ("",) * len(result.turns), (None,) * len(result.faces), (), ())
    names = {person.id: person.name for person in result.people}
    word_turns = turns_of_words(result.words, [turn.span for turn in result.turns])
    voices, faces = _vectors(biometrics.voices, result.turns), _vectors(biometrics.faces, result.faces)
    portraits = biometrics.portraits or [b""] * len(result.faces)
    return CueTables(
        shots=_table("shot", ((shot.span, shot.number) for shot in result.shots)),
        lines=_table(
            f"text is_caption probability reason confidence {_BOX} picture",
            (_line(verdict, stills) for verdict in why.verdicts),
        ),
        captions=_table(
            f"name text title confidence labels_speech {_BOX}",
            ((c.span, c.name, c.text, c.title, c.confidence, c.labels_speech, *_sides(c.box)) for c in result.captions),
        ),
        words=_table(
            "text probability turn",
            (
                (word.span, word.text, word.probability, turn)
                for word, turn in zip(result.words, word_turns, strict=True)
            ),
        ),
        mentions=_mentions(result, why, names),
        turns=_table(
            "voice person name role text vector",
            (
                (turn.span, voice, turn.person, names[turn.person], turn.role, turn.text, vector)
                for turn, voice, vector in zip(result.turns, why.voices, voices, strict=True)
            ),
        ),
        tracks=_table(
            f"face person name {_BOX} vector portrait",
            (
                (track.span, face, track.person, names[track.person], *_sides(track.box), vector, portrait or None)
                for track, face, vector, portrait in zip(result.faces, why.faces, faces, portraits, strict=True)
            ),
        ),
        claims=_table(
            "name source text turn track probability",
            (
                (t.evidence.span, t.name, t.evidence.source, t.evidence.text, t.turn, t.track, t.probability)
                for t in why.claims
            ),
        ),
        sightings=pd.DataFrame(list(why.sightings), columns=["turn", "track", "lips", "log_odds"]),
    )


def _line(verdict: LineVerdict, stills: Stills) -> tuple[Span, *tuple[object, ...]]:
    line, still = verdict.line, picture_of(verdict.line, stills.texts)
    judged = verdict.is_caption, verdict.probability, verdict.reason
    return line.span, line.text, *judged, line.confidence, *_sides(line.box), still and still.webp


def _mentions(result: Result, why: Explanation, names: dict[str, str | None]) -> pd.DataFrame:
    """Each with the turn whose speaker it most likely names, if any."""
    likeliest: dict[Span, tuple[int | None, str | None, float]] = defaultdict(lambda: (None, None, 0.0))
    for claim in sorted(why.claims, key=lambda claim: claim.probability):
        if claim.evidence.source == "speech" and claim.turn is not None:
            person = result.turns[claim.turn].person
            likeliest[claim.evidence.span] = claim.turn, names[person] or person, claim.probability
    rows = (
        (m.span, m.before, m.name, m.after, m.heard or m.name, m.confidence, *likeliest[m.span])
        for m in result.mentions
    )
    return _table("before name after heard confidence turn taken_for probability", rows)


def _table(columns: str, rows: Iterable[tuple[Span, *tuple[object, ...]]]) -> pd.DataFrame:
    table = pd.DataFrame(
        [(span.start, span.end, *rest) for span, *rest in rows], columns=["start", "end", *columns.split()]
    )
    return table.astype({column: "Int64" for column in ("turn", "track") if column in table})


def _sides(box: Box | None) -> tuple[float | None, ...]:
    return astuple(box) if box else (None,) * 4


def _vectors(embeddings: Embeddings | None, parts: Sequence[object]) -> list[object]:
    return list(embeddings.vectors) if embeddings else [None] * len(parts)
