"""How the shipped role model is made, which the benchmark repeats with some programmes left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from zlib import crc32

import numpy as np
import torch
from numpy.typing import NDArray

from ....fusion.roles.inputs import BranchInputs, script_inputs, video_inputs
from ....models.roles.embedding_fusion import RoleNetwork, present
from ....models.roles.probes import PLACES, Probes
from ....models.roles.sentences import Encode
from ....records import ROLES, Floats, Span
from ...transcripts import Episode, TranscriptTurn
from ..fitting import Lessons, Schedule, fitted
from ..labels import LabelledVideo, answers_of, cut_to
from .probing import role_probes
from .windows import CLIP_S, all_windows, half_of, script_of

SCHEDULE = Schedule(steps=500, batch=512, dropout=0.25, context_dropout=0.4)
CLIP_WEIGHT = 0.4
"""A clip often holds nothing that shows the role, so its label is partly noise."""
TWO_ROLE_WEIGHT = 0.4
"""Interviews and debates are many and alike, and know only the host from the rest."""
EXCERPTS_S = 10, 30, 90
MAX_EXCERPTS = 4
"""Of each length, from one video."""
SHARES = {"transcripts": 0.74, "catalogue": 0.17, "videos": 0.09}
"""Of all the weight."""
FOREIGN = 0.25
"""The share of examples that are made to look as if they were in another language."""
BORROWING, UNTELLING = 0.6, 0.6
"""The share of transcripts' speeches that borrow a video's sound and picture; and of those, the share that borrow them
from any role. Channels frame people differently, so this keeps the two branches from outweighing the rest.
"""


@dataclass(frozen=True, slots=True, eq=False)
class Window:
    """A programme or an excerpt of one, with a row of answers and a weight for each speech."""

    kind: str
    """One of `SHARES`."""
    programme: str
    inputs: BranchInputs
    allowed: NDArray[np.bool_]
    weights: Floats


def _trust(turn: TranscriptTurn) -> float:
    """A role read from the text teaches only the rule that read it. An unidentified voice is only part of a person."""
    return 0.0 if turn.basis == "cue" else 1.0 if turn.speaker_id else 0.2


def transcript_windows(episodes: Sequence[Episode], encode: Encode, probes: Probes) -> Iterator[Window]:
    """Each episode whole and in excerpts. Each person in a window weighs the same."""
    random = np.random.default_rng(0)
    rich = {episode.source for episode in episodes if any(turn.role == "reporter" for turn in episode.turns)}
    for episode, speeches in all_windows(episodes, rich):
        script, named = script_of(speeches), random.choice((0, 0.9, 0.9, 0.9))
        pace = random.uniform(0.85, 1.3) * random.lognormal(0, 0.1, len(speeches))
        names = {person: name for person, name in script.names.items() if random.random() < named}
        script = replace(script, durations_s=(script.durations_s * pace).astype(np.float32), names=names)
        allowed = np.array([[role == speech.first.role for role in ROLES] for speech in speeches])
        if episode.language != "en":  # no French speaker is labelled a reporter, and that must not be learnt
            allowed[~allowed[:, 0], 1:] = True
        weights = (script.durations_s + 1) / script.totals(script.durations_s + 1)[script.person]
        weights *= [_trust(speech.first) for speech in speeches]
        weights *= (1 if episode.source in rich else TWO_ROLE_WEIGHT) * _clip_weight(script.durations_s)
        yield Window("transcripts", episode.id, script_inputs(script, encode, probes), allowed, weights)


def _clip_weight(durations_s: Floats) -> float:
    return CLIP_WEIGHT if durations_s.sum() < CLIP_S else 1


def video_windows(video: LabelledVideo, kind: str, encode: Encode, probes: Probes) -> Iterator[Window]:
    """The whole, and then excerpts. Those of a catalogue's videos have no words, so that pictures learn to do alone."""
    random = np.random.default_rng(crc32(video.cues.video.encode()))
    starts = [turn.span.start for turn, role in zip(video.cues.turns, video.roles, strict=True) if role]
    ends = [turn.span.end for turn, role in zip(video.cues.turns, video.roles, strict=True) if role]
    parts, source = [video], video if kind == "videos" else replace(video, cues=replace(video.cues, words=()))
    for length_s in EXCERPTS_S:
        for turn in random.integers(len(starts), size=min(int(video.cues.duration_s / length_s / 2), MAX_EXCERPTS)):
            start = random.uniform(starts[turn], ends[turn]) - length_s / 2
            parts.append(cut_to(source, Span(start, start + length_s)))
    for part in (part for part in parts if any(part.roles)):
        answers = answers_of(part)
        weights = answers.weights() * (1 if part is video else _clip_weight(answers.durations_s) / 2)
        inputs = video_inputs(part.cues, part.who, encode, probes)
        yield Window(kind, video.cues.video, inputs, np.eye(len(ROLES), dtype=bool)[answers.role], weights)


def _probes(titles: Probes, windows: Sequence[Window], scales: dict[str, float]) -> Probes:
    """From English transcripts alone. The roles of the rest differ by language, which the probes would then learn."""
    windows, rows = [w for w in windows if w.kind == "transcripts" and (w.allowed.sum(axis=1) == 1).all()], []
    for window in windows:
        rows.append(np.zeros((len(window.inputs.reading.vectors), len(ROLES)), np.float32))
        np.add.at(rows[-1], window.inputs.person, window.allowed * window.weights[:, None] * scales[window.kind])
    readings, kept = [window.inputs.reading for window in windows], (weights := np.vstack(rows)).sum(axis=1) > 0
    terms = [
        list(compress(chain(*place), kept)) for place in zip(*(reading.terms for reading in readings), strict=True)
    ]
    return role_probes(titles, np.vstack([reading.vectors for reading in readings])[kept], terms, weights[kept])


def lessons_and_probes(windows: Sequence[Window], titles: Probes) -> tuple[Lessons, Probes]:
    """The lessons of each half of the programmes are read by probes that were fitted on the other half."""
    totals = {kind: sum(float(w.weights.sum()) for w in windows if w.kind == kind) for kind in SHARES}
    scales = {kind: SHARES[kind] / total for kind, total in totals.items() if total}
    halves = [[w for w in windows if half_of(w.programme) == half] for half in (0, 1)]
    first, second = probes = [_probes(titles, half, scales) for half in reversed(halves)]
    lessons = [
        Lessons(w.inputs.examples(own), w.allowed, w.weights * scales[w.kind])
        for half, own in zip(halves, probes, strict=True)
        for w in half
    ]
    return Lessons.join(lessons), replace(
        titles, meanings=(first.meanings + second.meanings) / 2, terms=(first.terms + second.terms) / 2
    )


def _as_if_foreign(text: Floats, random: np.random.Generator) -> Floats:
    """Another language shifts the scores by meaning, and has none of the terms."""
    text, chosen, width = text.copy(), random.random(len(text)) < FOREIGN, len(PLACES) * len(ROLES)
    shifts = np.tile(random.normal(size=(chosen.sum(), len(ROLES))), len(PLACES))
    text[chosen, :width] += shifts * np.nan_to_num(text[:, :width]).std(axis=0)
    text[chosen, width : 2 * width] *= 0
    return text


def _borrowed(rows: Floats, lessons: Lessons, random: np.random.Generator) -> Floats:
    """Else the mere presence of sound or pictures would speak against the roles that the few videos lack."""
    rows, roles, has = rows.copy(), lessons.allowed.argmax(axis=1), present(rows)
    lent = lessons.weights * has / np.bincount(roles, lessons.weights * has, len(ROLES)).clip(min=1e-9)[roles]
    borrows = ~has & (random.random(len(rows)) < BORROWING)
    tells = (random.random(len(rows)) > UNTELLING) & (roles != ROLES.index("commentator"))  # too few have been filmed
    alike = ((tells & (roles == role), lent * (roles == role)) for role in range(len(ROLES)))
    for takers, lenders in ((~tells, lent), *alike):
        if lenders.any():
            rows[borrows & takers] = random.choice(rows, (borrows & takers).sum(), p=lenders / lenders.sum())
    return rows


def trained_on(lessons: Lessons, seed: int = 0) -> RoleNetwork:
    """Titles get no branch, and count by their fixed odds."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    examples = {"text": _as_if_foreign(lessons.examples["text"], random), "context": lessons.examples["context"]}
    examples |= {name: _borrowed(lessons.examples[name], lessons, random) for name in ("audio", "image")}
    return fitted(RoleNetwork(), replace(lessons, examples=examples), SCHEDULE)
