"""CMX 3600 edit decision lists."""

import textwrap

from ..transcript import one_line
from .edit_list import EditList

MAX_EVENTS = 999
_RECORD_START = "01:00:00:00"
_COMMENT_WIDTH = 68


def edl_text(timeline: EditList) -> str:
    """Desks find a file by its name in a comment, so every reel is `AX`, the auxiliary source."""
    timebase = timeline.timebase
    lines = [f"TITLE: {one_line(timeline.title)}", f"FCM: {'' if timebase.drops_frames else 'NON-'}DROP FRAME"]
    for number, edit in enumerate(timeline.edits, 1):
        recording, source = edit.footage.recording, edit.source.start % timebase.day
        channels = "/".join(["AA"] * recording.has_sound + ["V"] * recording.has_picture)
        starts = source, timebase.frames(_RECORD_START) + edit.record.start
        times = " ".join(timebase.timecode(start + frames) for start in starts for frames in (0, len(edit.source)))
        lines += [
            f"\n{number:03}  AX       {channels:<5} C        {times}",
            f"* FROM CLIP NAME: {one_line(edit.footage.path.name)}",
            f"* FROM FILE: {one_line(str(edit.footage.path))}",
            *(f"* COMMENT: {line}" for line in textwrap.wrap(one_line(edit.text), _COMMENT_WIDTH, max_lines=3)),
        ]
    return "\n".join(lines) + "\n"
