"""WebVTT and SubRip: their words, and who speaks where they say so.

Read here, since the subtitle libraries pass over a damaged cue without a word.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from html import unescape
from pathlib import Path

from ...records import Span
from ...records.geometry import spread
from ...records.names.affixes import PARTICLES
from ...records.names.comparison import is_full
from ..text import Place, read_lines
from .labels import UNDECLARED, Annotations, Label, from_labels, is_named, video_of

SUBTITLE_SUFFIXES = ".srt", ".vtt"
_TIMES = re.compile(r"([\d:.,]+)\s*-->\s*([\d:.,]+)(?:\s.*)?")
_DAMAGED_TIMES = re.compile(r"\S+\s*-->\s*\d|\d\S*\s*-->|\d+:\d\d:\d\d[.,]\d")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]+)>")
_MARKUP = re.compile(r"</?(?:[biuvc]|font|ruby|rt|lang|\d)\b[^>]*>|\{\\[^}]*}")
_CHANGE = re.compile(r"(?=<v[\s.])|(?<!>)(?=>>)|^(?=[-–]\s*[^-\s\d])", re.MULTILINE)
_PREFIX = re.compile(r"(?:\[([^]]{1,60})]:?|([^:：\[(]{1,60})(?::(?!\S)|：))\s*(.*)")
_SOUND = re.compile(r"\[[^]]*]|\([^)]*\)|♪[^♪]*♪?")
_LANGUAGE = re.compile(r"(?:\.(?:[a-z]{2}(?:-[A-Za-z]{2,4})?|eng|fr[ae]|deu|ger|spa|ita|cc|sdh))+$")
_MAX_NAME_WORDS = 5
_FLASH_S = 0.1  # a cue that is too brief to read only moves lines up


@dataclass(frozen=True, slots=True)
class Subtitle:
    """One cue, with its markup."""

    span: Span
    lines: list[str]


@dataclass(frozen=True, slots=True)
class Utterance:
    """The part of a cue that one speaker says."""

    span: Span
    text: str
    speaker: str = ""
    """The label before these very words."""
    is_change: bool = False
    """Whether a label or a mark such as `>>` stands before them."""

    @property
    def said(self) -> str:
        """The text without the sounds that it describes."""
        return _SOUND.sub(" ", self.text)


def subtitled_video(path: Path) -> str:
    """`news.en.srt` belongs to `news`."""
    return _LANGUAGE.sub("", video_of(path))


def read_subtitles(path: Path) -> Annotations:
    """A label holds until the next change of speaker."""
    video, labels, speaker = subtitled_video(path), [], UNDECLARED
    for one in utterances_of(read_subtitle_file(path)):
        speaker = one.speaker or (UNDECLARED if one.is_change else speaker)
        labels.append(Label(video, one.span, "speaker", speaker, text=one.text))
    if all(label.name == UNDECLARED for label in labels):
        return Annotations(notes=(f"{path.name} does not say who speaks, as `Ann Lee: Hello` or `<v Ann Lee>` would",))
    return from_labels(labels)


def utterances_of(subtitles: Iterable[Subtitle], is_person: Callable[[str], bool] = lambda _: False) -> list[Utterance]:
    """Speakers are in voice tags, or else before their words. `is_person` can vouch for a doubtful prefix."""
    parts = [Utterance(span, text) for cue in _without_repeats(subtitles) for span, text in _parts(cue)]
    return list(_by_voice(parts) if any(_VOICE.match(part.text) for part in parts) else _by_prefix(parts, is_person))


def read_subtitle_file(path: Path) -> list[Subtitle]:
    """A cue's text runs to the next cue's number or label, or to a note or a style."""
    cues: list[Subtitle] = []
    text: list[str] = []
    last, is_after_gap = 0, True
    for number, line in read_lines(path):
        is_joined = number == last + 1
        if times := _TIMES.fullmatch(line):
            if text and (text[-1].isdigit() or (is_joined and is_after_gap)):
                text.pop()
            cues.append(Subtitle(Place(path, number).parse_span(*times.groups()), text := []))
        elif _DAMAGED_TIMES.match(line):
            raise Place(path, number).error("these times cannot be read; write 00:01:23.500 --> 00:01:25.000")
        elif not is_joined and re.match(r"(?:NOTE|STYLE|REGION)(?!\S)", line):
            text = []
        else:
            text.append(line)
        last, is_after_gap = number, not is_joined
    return cues


def _without_repeats(subtitles: Iterable[Subtitle]) -> Iterator[Subtitle]:
    """Live subtitles roll up, so that each cue starts with the last lines of the one before."""
    before: list[str] = []
    end_s = 0.0
    for cue in subtitles:
        lines = [line for line in cue.lines if _plain(line)]
        plain, most = list(map(_plain, lines)), len(lines) - (cue.span.duration > _FLASH_S)
        counts = range(most, 0, -1) if abs(cue.span.start - end_s) <= _FLASH_S else ()
        yield Subtitle(cue.span, lines[next((count for count in counts if plain[:count] == before[-count:]), 0) :])
        before, end_s = plain, cue.span.end


def _parts(cue: Subtitle) -> Iterator[tuple[Span, str]]:
    text = "\n".join(cue.lines)
    text = text if _VOICE.search(text) else unescape(_MARKUP.sub("", text))
    parts = [" ".join(part.split()) for part in _CHANGE.split(text) if _plain(part).strip(">-– ")]
    return spread(cue.span, parts)


def _plain(text: str) -> str:
    return " ".join(unescape(_MARKUP.sub("", text)).split())


def _is_speech(text: str) -> bool:
    return any(map(str.isalnum, _SOUND.sub("", text)))


def _by_voice(parts: list[Utterance]) -> Iterator[Utterance]:
    for part in parts:
        if (voice := _VOICE.match(part.text)) or _is_speech(_plain(part.text)):
            yield Utterance(part.span, _plain(part.text), _plain(voice[1]) if voice else "", is_change=True)


def _by_prefix(parts: list[Utterance], is_person: Callable[[str], bool]) -> Iterator[Utterance]:
    """`Look: it works` has no speaker. So a prefix counts after `>>`, or in a file that starts with one."""
    texts = [part.text.lstrip(">-– ") for part in parts]
    prefixes = [_prefix(text) for text in texts]
    first = next((name for text, (name, _) in zip(texts, prefixes, strict=True) if _is_speech(text)), None)
    counts = Counter(name for text, (name, _) in zip(texts, prefixes, strict=True) if not text.endswith("]"))
    for part, text, (name, words) in zip(parts, texts, prefixes, strict=True):
        if text.startswith("[") and "]:" not in text:  # a sound, unless the file has nothing but such cues
            is_label = (first is None and is_full(name)) or not is_named(name) or (not words and counts[name] > 0)
        else:
            is_likely = " " in name or not name.istitle() or counts[name] > 1 or name == first
            is_label = part.text.startswith(">>") or not is_named(name) or (bool(first) and is_likely)
        if name and (is_label or is_person(name)):
            yield Utterance(part.span, words, name, is_change=True)
        elif _is_speech(text):
            yield Utterance(part.span, text, is_change=text != part.text)


def _prefix(text: str) -> tuple[str, str]:
    """What could be a speaker's name, or nothing; and the words after it."""
    if found := _PREFIX.fullmatch(text):
        words = (found[1] or found[2]).split()
        is_name = all(word in PARTICLES or not word.islower() for word in words) or not is_named(" ".join(words))
        if is_name and len(words) <= _MAX_NAME_WORDS and any(map(str.isalpha, "".join(words))):
            return " ".join(words), found[3]
    return "", text
