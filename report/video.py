"""What the page loads to show one video."""

from collections.abc import Sequence
from typing import Any

import msgspec

from ..archive.folder import VideoFiles
from ..archive.stills import picture_key
from ..records import Box, Evidence, Result, Span
from .cast import Member
from .transcript import Sentences


class ShownEvidence:
    """A caption gets its picture, and a spoken name its whole sentence and its speaker."""

    def __init__(self, result: Result, members: Sequence[Member]) -> None:
        self.position = {member.id: i for i, member in enumerate(members)}
        self.transcript = Sentences(result)
        self._captions = result.captions

    def __call__(self, evidence: Evidence) -> dict[str, Any]:
        fields = msgspec.to_builtins(evidence) | {"span": _times(evidence.span)}
        if evidence.source == "caption":
            fits = (one for one in self._captions if one.span == evidence.span and evidence.text.startswith(one.text))
            return fields | {"picture": next(map(picture_key, fits), None)}
        if evidence.source == "speech" and (said := self.transcript.sentence_naming(evidence.span)):
            return fields | {"text": said[1], "speaker": self.position[said[0]]}
        return fields


def video_data(result: Result, members: Sequence[Member], files: VideoFiles, sources: list[str]) -> dict[str, Any]:
    """Turns and faces point to people by position. `sources` are the addresses of the recording, to try in turn."""
    people, shown = result.people_by_id(), ShownEvidence(result, members)
    position, transcript = shown.position, shown.transcript
    return {
        "duration_s": result.duration_s,
        "language": result.language,
        "sources": sources,
        "recording": result.recording,
        "models": result.models,
        "has_stills": files.stills.is_file(),
        "people": members,
        "evidence": [list(map(shown, sorted(people[one.id].evidence, key=_is_spoken))) for one in members],
        "shots": [_times(shot.span) for shot in result.shots],
        "faces": [
            _times(face.span) | {"person": position[face.person], "box": _box(face.box)} for face in result.faces
        ],
        "turns": [
            _times(turn.span) | {"person": position[turn.person], "role": turn.role, "lines": lines}
            for turn, lines in zip(result.turns, transcript.lines, strict=True)
        ],
        "captions": [_times(one.span) | {"name": one.name, "title": one.title} for one in result.captions],
    }


def _is_spoken(evidence: Evidence) -> bool:
    """Spoken names are the weakest evidence and the most plentiful, so they are listed last."""
    return evidence.source == "speech"


def _times(span: Span) -> dict[str, Any]:
    return {"start": round(span.start, 2), "end": round(span.end, 2)}


def _box(box: Box | None) -> list[float] | None:
    return [round(value, 3) for value in (box.left, box.top, box.width, box.height)] if box else None
