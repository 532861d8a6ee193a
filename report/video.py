"""What the page loads to show one video."""

from collections.abc import Sequence
from typing import Any

import msgspec

from ..archive.folder import VideoFiles
from ..archive.stills import picture_key
from ..records import Box, Evidence, Result, Span
from .cast import Member
from .sources import sources_of
from .transcript import Sentences


def video_data(result: Result, members: Sequence[Member], files: VideoFiles, can_play: bool) -> dict[str, Any]:
    """Turns and faces point to people by position. A video cannot play once another recording has its path."""
    people, position = result.people_by_id(), {member.id: i for i, member in enumerate(members)}
    recording, transcript = result.recording, Sentences(result)
    captions = {(caption.span, caption.text): picture_key(caption) for caption in result.captions}

    def shown(evidence: Evidence) -> dict[str, Any]:
        """A caption gets its picture, and a spoken name its whole sentence and its speaker."""
        fields = msgspec.to_builtins(evidence) | {"span": _times(evidence.span)}
        if evidence.source == "caption":
            fits = (
                key
                for (span, text), key in captions.items()
                if span == evidence.span and evidence.text.startswith(text)
            )
            return fields | {"picture": next(fits, None)}
        if evidence.source == "speech" and (said := transcript.sentence_naming(evidence.span)):
            return fields | {"text": said[1], "speaker": position[said[0]]}
        return fields

    return {
        "duration_s": result.duration_s,
        "language": result.language,
        "sources": sources_of(files, recording) if recording and can_play else [],
        "recording": recording,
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
