"""What a reader of the scores must know: what helped the system, and what looks amiss in the inputs."""

from ..formats.annotations.labels import Annotations
from ..records import Result
from ..records.errors import counted, some
from .sides import Given
from .timeline import by_video

AIDS = {"gallery": "a gallery", "other_videos": "other videos", "corrections": "corrections", "names": "a name list"}
"""By the key of `Result.settings` that is true when the aid was used."""

_MIN_ANNOTATED_SHARE = 0.75
"""Programmes are annotated to within their credits, so a reference that spans less than this is probably partial."""
_MAX_OVERRUN = 1.2
"""A reference that is this much longer than its video is in another unit, or is of another cut."""


def aids(results: list[Result] | None) -> dict[str, int | None]:
    """For each aid, the number of scored videos in which it was used. Other systems' files don't say."""
    return {aid: None if results is None else sum(bool(r.settings.get(aid)) for r in results) for aid in AIDS}


def describe(used: dict[str, int | None]) -> str:
    if None in used.values():
        return "unknown: a hypothesis file does not say whether a gallery, other videos or corrections helped"
    helped = [f"{AIDS[aid]} ({counted(count, 'video')})" for aid, count in used.items() if count]
    unused = [AIDS[aid].removeprefix("a ") for aid, count in used.items() if not count]
    kind = "corrected" if used["corrections"] else "supervised" if used["gallery"] else "unsupervised"
    parts = [f"helped by {', '.join(helped)}"] * bool(helped) + [f"no {', no '.join(unused)}"] * bool(unused)
    return f"{kind}: {'; '.join(parts)}"


def warnings(reference: Annotations, given: Given) -> list[str]:
    notes = [f"Not in the reference, so not scored: {some(given.unscored)}"] if given.unscored else []
    expected, found = by_video(reference.labels), by_video(given.annotations.labels)
    bounded = {x.video for x in (*reference.regions, *reference.transcribed, *reference.frames)}
    partial = []
    for video in sorted(expected.keys() & found.keys() - bounded):
        spanned_s = [
            max(x.span.end for x in side) - min(x.span.start for x in side) for side in (expected[video], found[video])
        ]
        if spanned_s[0] < _MIN_ANNOTATED_SHARE * spanned_s[1]:
            partial.append(video)
    if partial:
        notes.append(
            f"The reference spans only part of {some(partial)}, and names given elsewhere count as false alarms. "
            "If the rest was not annotated, add a .uem file"
        )
    results = given.results or []
    if long := [
        r.video for r in results if any(x.span.end > _MAX_OVERRUN * r.duration_s + 1 for x in expected[r.video])
    ]:
        notes.append(
            f"The reference runs far past the end of {some(long)}. "
            "Check its times: a spreadsheet turns 1:30 into 01:30:00, which is 90 minutes"
        )
    numbered = {x.video for x in reference.shot_labels} - {shot.video for shot in reference.shots}
    if own := [result.video for result in results if result.recording and result.video in numbered]:
        notes.append(
            f"castlist found its own shots in {some(own)}; add the reference's .shot file, to match shots by time"
        )
    if damaged := [result.video for result in results if result.damage]:
        notes.append(f"Only part of the file could be analysed: {some(damaged)}")
    return notes
