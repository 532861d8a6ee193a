"""Picks the name captions out of all the text that was read."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from ...models.ocr.caption_model import CaptionModel, LineSense
from ...models.ocr.script_model import CHINESE, ScriptModel, is_caseless
from ...records import Caption, FaceTrack, Shot, Span, name_key
from ...records.captions import LineVerdict, TextLine
from ...records.geometry import SpanIndex
from .evidence import MAX_WORDS_ODDS, Setting, reasons
from .layout import Line, column, shown_with
from .lines.still_lines import MAX_GAP_S
from .name_parts import split_line
from .split_names import rejoin_names
from .subtitles import Cue, find_subtitles, speaker_labels
from .titles import find_title

MIN_CONFIDENCE = 0.5
_MIN_NAME_SCORE = 0.02
"""The best layout cannot lift a line below this to `MIN_CONFIDENCE`."""
_MIN_DURATION_S = 0.55
"""A caption of one second stands still for longer than this. Text caught during an animation does not."""
_SNAP_S = 0.21
"""A start or an end within a sample of a cut is at the cut, so that no name spills into another person's shot."""
_LEAD_ODDS = 0.7
"""The edge that a line has over another in its overlay for being higher, and again for being larger."""


def find_captions(
    lines: Sequence[TextLine],
    shots: Sequence[Shot],
    tracks: Sequence[FaceTrack],
    duration_s: float,
    model: CaptionModel,
) -> tuple[Caption, ...]:
    """The captions that introduce a person, in time order."""
    return judge_lines(lines, shots, tracks, duration_s, model)[0]


def judge_lines(
    lines: Sequence[TextLine],
    shots: Sequence[Shot],
    tracks: Sequence[FaceTrack],
    duration_s: float,
    model: CaptionModel,
) -> tuple[tuple[Caption, ...], tuple[LineVerdict, ...]]:
    """The captions, and a verdict on each line and on each name that was joined from two."""
    sense = cache(lambda text: (_script_model() if is_caseless(text) else model).sense(text))
    read = [Line(line, sense(line.text)) for line in lines if name_key(line.text)]
    subtitles = find_subtitles(read)
    settings = name_settings(read, subtitles, shots, tracks, duration_s, sense)
    odds = {setting.line: caption_odds(setting) for setting in settings}
    cuts = [shot.span.start for shot in shots[1:]]
    captions = [label for cues in subtitles for label in speaker_labels(cues, sense)]
    verdicts = {line: LineVerdict(line, 0.0, False, "its words are no name") for line in lines}
    for reason, passed_over in (
        ("too brief", [line for line in lines if _is_brief(line, duration_s)]),
        ("subtitle", [line.seen for cues in subtitles for cue in cues for line in cue]),
    ):
        verdicts |= {line: LineVerdict(line, 0.0, False, reason) for line in passed_over}
    for setting in settings:
        line, parts, share = setting.line, setting.parts, _share_among_rivals(setting, odds)
        confidence = share * line.seen.confidence / (1 + math.exp(-odds[line]))
        why = [f"{name} {weight:+.1f}" for name, weight in _weights(setting).items()]
        reason = ", ".join(why + ["rival in its overlay"] * (share < 1))
        verdicts[line.seen] = LineVerdict(line.seen, round(confidence, 3), confidence >= MIN_CONFIDENCE, reason)
        if confidence >= MIN_CONFIDENCE:
            span = Span(_snapped(line.span.start, cuts), min(_snapped(line.span.end, cuts), duration_s))
            captions.append(
                Caption(span, parts.name, parts.written, setting.title.text, line.box, round(confidence, 3))
            )
    return _without_breaks(captions), tuple(sorted(verdicts.values(), key=lambda verdict: verdict.line.span))


def name_settings(
    lines: Sequence[Line],
    subtitles: Sequence[Sequence[Cue]],
    shots: Sequence[Shot],
    tracks: Sequence[FaceTrack],
    duration_s: float,
    sense: Callable[[str], LineSense],
) -> list[Setting]:
    """Every line that may be a name, with its surroundings."""
    talk = {line for cues in subtitles for cue in cues for line in cue}
    lasting = [line for line in lines if not _is_brief(line.seen, duration_s)]
    known = [*rejoin_names([line for line in lasting if line not in talk], sense), *filter(talk.__contains__, lasting)]
    line_index, track_index, shot_index = (SpanIndex([x.span for x in xs]) for xs in (known, tracks, shots))
    settings = []
    for line in known:
        if line.sense.name < _MIN_NAME_SCORE or _is_too_short((parts := split_line(line.sense)).name):
            continue
        others = shown_with(line, known, line_index)
        title = find_title(line, parts, others, sense)
        faces = [tracks[i].box for i in track_index.overlapping(line.span)] if tracks else None
        during = [shots[i].span for i in shot_index.overlapping(line.span)]
        cuts, parts_s = max(0, len(during) - 1), [(shot.overlap(line.span), shot.duration) for shot in during]
        fills_shots = len(shots) > 1 and all(min(part, whole - part) <= 2 * _SNAP_S for part, whole in parts_s)
        settings.append(Setting(line, parts, others, title, faces, cuts, fills_shots, line in talk, sense))
    return settings


def caption_odds(setting: Setting) -> float:
    return sum(_weights(setting).values())


def _weights(setting: Setting) -> dict[str, float]:
    return {"words": min(_log_odds(setting.line.sense.name), MAX_WORDS_ODDS), **reasons(setting)}


def _is_brief(line: TextLine, duration_s: float) -> bool:
    return line.span.duration < min(_MIN_DURATION_S, duration_s / 2)


_script_model = cache(ScriptModel.load)


def _is_too_short(name: str) -> bool:
    return len(name_key(name)) < (2 if CHINESE.match(name) else 3)


def _share_among_rivals(setting: Setting, odds: dict[Line, float]) -> float:
    """An overlay names one person. Where `Morgan Stanley` stands under `Ann Lee`, the likelier name takes it."""
    line = setting.line
    in_step = [other for other in setting.others if other.in_step_with(line)]
    total = 1.0
    for side in ("above", "below"):
        higher = 1 if side == "above" else -1
        for rival in column(line, in_step, side):
            if odds.get(rival, -1) > 0:
                larger = 0 if rival.same_size_as(line) else 2 if rival.box.height > line.box.height else -2
                lead = _log_odds(rival.sense.name) - _log_odds(line.sense.name) + _LEAD_ODDS * (higher + larger)
                total += math.exp(lead)
    return 1 / total


def _log_odds(probability: float) -> float:
    return math.log((probability + 1e-6) / (1 - probability + 1e-6))


def _snapped(time: float, cuts: list[float]) -> float:
    after = bisect_left(cuts, time - _SNAP_S)
    return cuts[after] if after < len(cuts) and cuts[after] <= time + _SNAP_S else time


def _without_breaks(captions: list[Caption]) -> tuple[Caption, ...]:
    """One caption for a name that stays while the rest of its line changes."""
    whole: list[Caption] = []
    latest: dict[str, int] = {}
    for caption in sorted(captions, key=lambda caption: (caption.span, caption.name)):
        at = latest.get(caption.name)
        if (
            at is not None
            and (earlier := whole[at]).span.gap(caption.span) <= MAX_GAP_S
            and _same_place(earlier, caption)
        ):
            span = Span(earlier.span.start, max(earlier.span.end, caption.span.end))
            whole[at] = replace(max(earlier, caption, key=lambda c: (bool(c.title), c.span.duration)), span=span)
        else:
            latest[caption.name] = len(whole)
            whole.append(caption)
    return tuple(whole)


def _same_place(first: Caption, second: Caption) -> bool:
    return bool(first.box and second.box and first.box.overlap(second.box))
