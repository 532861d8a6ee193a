"""The timeline formats, and the files that they go to."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ....records import Span
from ..files import write_text
from .edit_list import Footage, edit_lists
from .edl import MAX_EVENTS, edl_text
from .final_cut import fcpxml_text, xmeml_text
from .otio import otio_text

TIMELINES = {"edl": edl_text, "fcpxml": fcpxml_text, "xml": xmeml_text, "otio": otio_text}
"""By suffix."""


def write_timelines(title: str, clips: Sequence[tuple[Footage, Span, str]], target: Path) -> list[Path]:
    """In the format of the target's suffix. If it takes several files, each name gets its frame rate."""
    suffix, written, counts = target.suffix[1:].lower(), [], Counter()
    timelines = list(edit_lists(title, clips, MAX_EVENTS if suffix == "edl" else None))
    for timeline in timelines:
        rate = f"{float(timeline.timebase.rate):.5g}{'df' if timeline.timebase.drops_frames else 'fps'}"
        counts[rate] += 1
        part = rate if counts[rate] == 1 else f"{rate}_{counts[rate]}"
        file = target.with_stem(f"{target.stem}_{part}") if len(timelines) > 1 else target
        written.append(write_text(file, TIMELINES[suffix](timeline)))
    return written
