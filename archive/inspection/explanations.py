"""The steps between a video's stages and its result, saved for inspection. No run reads them back."""

from dataclasses import dataclass
from pathlib import Path

from ...fusion.names.gathering import Gathered
from ...records import Evidence, Result
from ...records.captions import LineVerdict
from ...records.files import key_of
from ..folder import layout_of
from ..stages import StageCache


@dataclass(frozen=True, slots=True)
class ClaimTarget:
    """One turn or one track that a caption or a mention may name."""

    name: str
    evidence: Evidence
    turn: int | None
    track: int | None
    probability: float


@dataclass(frozen=True, slots=True)
class Explanation:
    layout: str
    """Stands for the turns and tracks that it speaks of."""
    verdicts: tuple[LineVerdict, ...]
    voices: tuple[str, ...]
    faces: tuple[str | None, ...]
    """The extractors' own clusters, for each turn and each track."""
    claims: tuple[ClaimTarget, ...]
    sightings: tuple[tuple[int, int, float | None, float], ...]
    """A turn and a track that overlap, the probability from the lips alone, and the log odds that they add."""


def save_explanation(out: Path, result: Result, gathered: Gathered) -> None:
    """Among the recording's stages, so that it goes with them when someone is forgotten."""
    cues, seen = gathered.cues, gathered.sightings
    lips = {(pair.turn, pair.track): pair.probability for pair in cues.speaking_faces}
    pairs = zip(seen.turns.tolist(), seen.tracks.tolist(), seen.evidence.tolist(), strict=True)
    claims = [
        ClaimTarget(claim.name, claim.evidence, turn, track, probability)
        for claim in gathered.claims
        for turn, track, probability in (
            *((turn, None, chance) for turn, chance in claim.turns.items()),
            *((None, track, chance) for track, chance in claim.tracks.items()),
        )
    ]
    explanation = Explanation(
        layout_of(result),
        cues.verdicts,
        tuple(turn.voice for turn in cues.turns),
        tuple(track.face for track in cues.tracks),
        tuple(claims),
        tuple((turn, track, lips.get((turn, track)), odds) for turn, track, odds in pairs),
    )
    if result.recording:
        StageCache(out, result.recording.fingerprint).save(_key(result), explanation)


def load_explanation(out: Path, result: Result) -> Explanation | None:
    saved = result.recording and StageCache(out, result.recording.fingerprint).load(_key(result), Explanation)
    return saved if saved and saved.layout == layout_of(result) else None


def _key(result: Result) -> str:
    return f"explanation-{key_of(result.video)}"
