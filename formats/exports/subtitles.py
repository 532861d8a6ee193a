"""Subtitles that say who speaks: WebVTT and SubRip."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import NamedTuple

from ...records import Result, Span, Word
from ...records.geometry import SpanIndex
from ...records.timecodes import precise_clock
from .transcript import speaker_label, words_by_turn

MAX_LINE_CHARACTERS = 42
MAX_CUE_CHARACTERS = 2 * MAX_LINE_CHARACTERS
"""The usual limit for subtitles."""
MAX_CUE_S = 7.0
"""Viewers start to read a subtitle again when it stays longer."""


class _Cue(NamedTuple):
    span: Span
    speaker: str
    text: str


def webvtt_text(result: Result) -> str:
    """Each speaker is in a voice tag."""
    return "WEBVTT\n" + "".join(
        f"\n{_times(span)}\n<v {escape(speaker, quote=False)}>{escape(text, quote=False)}</v>\n"
        for span, speaker, text in sorted(_cues(result, names_in_text=False))
    )


def subrip_text(result: Result) -> str:
    """SubRip has no tag for a voice, so a speaker's name comes before their words."""
    blocks, last = [], None
    for number, (span, speaker, text) in enumerate(sorted(_cues(result, names_in_text=True)), 1):
        if speaker != last and not text.startswith((f"[{speaker}]", f"{speaker}:")):  # after an interruption
            text = f"{speaker}: {text}"
        blocks.append(f"{number}\n{_times(span).replace('.', ',')}\n{_in_lines(text)}\n\n")
        last = speaker
    return "".join(blocks)


def _cues(result: Result, names_in_text: bool) -> Iterator[_Cue]:
    """A turn with no transcript shows its speaker's name in brackets, unless another's words are showing."""
    people, index = result.people_by_id(), SpanIndex([word.span for word in result.words])
    last = None
    for turn, words in zip(result.turns, words_by_turn(result), strict=True):
        speaker = speaker_label(people[turn.person])
        if words:
            if names_in_text and speaker != last:
                words[0], last = replace(words[0], text=f"{speaker}: {words[0].text}"), speaker
            for group in _groups(words):
                start = group[0].span.start
                span = Span(start, min(group[-1].span.end, start + MAX_CUE_S))
                yield _Cue(span, speaker, " ".join(word.text for word in group))
        elif not index.overlapping(turn.span):
            yield _Cue(turn.span, speaker, f"[{speaker}]")
            last = None


def _groups(words: list[Word]) -> Iterator[list[Word]]:
    group = words[:1]
    for word in words[1:]:
        if (
            group[-1].text.endswith(("?", "!", "。"))
            or sum(len(each.text) + 1 for each in group) + len(word.text) > MAX_CUE_CHARACTERS
            or word.span.end - group[0].span.start > MAX_CUE_S
        ):
            yield group
            group = []
        group.append(word)
    yield group


def _in_lines(text: str) -> str:
    """Two, as even as they can be, where one would be too long: not every player wraps."""
    blanks = [place for place, character in enumerate(text) if character == " "]
    if len(text) <= MAX_LINE_CHARACTERS or not blanks:
        return text
    cut = min(blanks, key=lambda place: abs(2 * place + 1 - len(text)))
    return f"{text[:cut]}\n{text[cut + 1 :]}"


def _times(span: Span) -> str:
    start = max(0, round(span.start, 3))
    return f"{precise_clock(start)} --> {precise_clock(max(span.end, start + 0.001))}"
