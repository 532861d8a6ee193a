"""WebVTT subtitles, with each speaker in a voice tag."""

from html import escape

from ..records import Result, Span, SpeakerTurn, Word
from ..records.geometry import SpanIndex

MAX_CUE_CHARACTERS = 84
"""Two lines of 42, the usual limit for subtitles."""
MAX_CUE_S = 7.0
"""Viewers start to read a subtitle again when it stays longer."""


def webvtt_text(result: Result) -> str:
    """A turn with no transcript shows its speaker's name in brackets."""
    people = result.people_by_id()
    index = SpanIndex([word.span for word in result.words])
    cues: list[tuple[Span, str]] = []
    for turn in result.turns:
        name = people[turn.person].name or f"Unknown {turn.person}"
        words = [result.words[i] for i in index.overlapping(turn.span)]
        for span, text in _pieces(turn, [word for word in words if turn.span.contains(word.span.middle)]):
            cues.append((span, f"<v {_plain(name)}>{_plain(text) or _plain(f'[{name}]')}</v>"))
    timed = ((_milliseconds(span.start), _milliseconds(span.end), text) for span, text in sorted(cues))
    return "WEBVTT\n" + "".join(f"\n{_clock(a)} --> {_clock(max(b, a + 1))}\n{text}\n" for a, b, text in timed)


def _pieces(turn: SpeakerTurn, words: list[Word]) -> list[tuple[Span, str]]:
    """The turn's text in pieces short enough to read, timed by its words."""
    own = turn.text.split()
    groups: list[list[Word]] = []
    position = 0
    for word in words:
        if own[position : position + len(parts := word.text.split())] == parts:  # else, an overlapping speaker's
            position += len(parts)
            if groups and _fits(groups[-1], word):
                groups[-1].append(word)
            else:
                groups.append([word])
    if not groups or position < len(own):
        return [(turn.span, turn.text)]
    return [(Span(group[0].span.start, group[-1].span.end), " ".join(w.text for w in group)) for group in groups]


def _fits(group: list[Word], word: Word) -> bool:
    return (
        not group[-1].text.endswith(("?", "!", "。"))
        and sum(len(w.text) + 1 for w in group) + len(word.text) <= MAX_CUE_CHARACTERS
        and word.span.end - group[0].span.start <= MAX_CUE_S
    )


def _plain(text: str) -> str:
    return escape(" ".join(text.replace("\0", " ").split()), quote=False)


def _milliseconds(seconds: float) -> int:
    return max(0, round(1000 * seconds))


def _clock(milliseconds: int) -> str:
    seconds = milliseconds // 1000
    return f"{seconds // 3600:02d}:{seconds // 60 % 60:02d}:{seconds % 60:02d}.{milliseconds % 1000:03d}"
