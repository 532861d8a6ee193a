"""What the image branch reads: how the pictures treat each speaker. Nothing here can tell one studio from another."""

import numpy as np
from numpy.typing import NDArray

from ...records import Cues, Span
from ...records.roles import MIN_FACE_HEIGHT
from .columns import Columns, columns_of
from .identities import Identities
from .script import RoleScript

STEP_S = 0.5


def _steps(span: Span) -> slice:
    return slice(first := max(int(span.start / STEP_S), 0), max(int(span.end / STEP_S), first + 1))


def _mean(values: NDArray) -> float:
    return float(values.mean()) if len(values) else np.nan


def framing_features(cues: Cues, who: Identities, script: RoleScript) -> Columns:
    """For each person."""
    length = max((_steps(part.span).stop for part in (*cues.turns, *cues.tracks, *cues.shots)), default=1)
    faces, shot = np.zeros(length, np.int16), np.zeros(length, np.intp)
    turns: dict[str, list[slice]] = {person: [] for person in script.people}
    tracks: dict[str, list[int]] = {person: [] for person in script.people}
    for turn, speaker in zip(cues.turns, who.speakers, strict=True):
        turns[speaker].append(_steps(turn.span))
    for position, track in enumerate(cues.tracks):
        faces[_steps(track.span)] += not track.box or track.box.height >= MIN_FACE_HEIGHT
        if who.faces:
            tracks.get(who.faces[position], []).append(position)
    for position, each in enumerate(cues.shots):
        shot[_steps(each.span)] = position
    captioned = script.titles.keys() & set(script.people)
    rows = []
    for person in script.people:
        speaks, seen, height = np.zeros(length, bool), np.zeros(length, bool), np.full(length, np.nan, np.float32)
        for steps in turns[person]:
            speaks[steps] = True
        for track in (cues.tracks[position] for position in tracks[person]):
            seen[steps := _steps(track.span)] = True
            height[steps] = track.box.height if track.box else np.nan
        shown, heard = speaks & seen, speaks.sum()
        rows.append(
            {
                "seen speaking": shown.sum() / heard,
                "heard over other faces": _mean((faces > 0)[speaks] & ~seen[speaks]),
                "heard over no face": _mean(faces[speaks] == 0),
                "beside one face": _mean(faces[shown] == 2),
                "face height": _mean(height[shown]),
                "seen listening": _mean(~speaks[seen]),
                "cuts a minute": np.log1p((len(np.unique(shot[speaks])) - 1) / heard * 60 / STEP_S),
                "others captioned": len(captioned - {person}) / max(len(script.people) - 1, 1),
            }
        )
    return columns_of(rows)
