"""Who speaks, from subtitles that say so: WebVTT and SubRip.

Read here, since the subtitle libraries pass over a damaged cue without a word.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from html import unescape
from itertools import accumulate
from pathlib import Path

from ...records import Span
from ...records.names.affixes import PARTICLES
from ...records.names.comparison import is_full
from ..text import Place, read_lines
from .labels import UNDECLARED, Annotations, Label, from_labels, is_named, video_of

_TIMES = re.compile(r"([\d:.,]+)\s*-->\s*([\d:.,]+)(?:\s.*)?")
_DAMAGED_TIMES = re.compile(r"\S+\s*-->\s*\d|\d\S*\s*-->|\d+:\d\d:\d\d[.,]\d")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]+)>")
_MARKUP = re.compile(r"</?(?:[biuvc]|font|ruby|rt|lang|\d)\b[^>]*>|\{\\[^}]*}")
_CHANGE = re.compile(r"(?=<v[\s.])|(?<!>)(?=>>)|^(?=[-–]\s*[^-\s\d])", re.MULTILINE)
_PREFIX = re.compile(r"(?:\[([^]]{1,60})]:?|([^:：\[(]{1,60})(?::(?!\S)|：))\s*(.*)")
_SOUND = re.compile(r"\[[^]]*]|\([^)]*\)|♪[^♪]*♪?")
_LANGUAGE = re.compile(r"\.[a-z]{2}(?:-[A-Za-z]{2,4})?$")
_MAX_NAME_WORDS = 5


def subtitled_video(path: Path) -> str:
    """`news.en.srt` belongs to `news`."""
    return _LANGUAGE.sub("", video_of(path))


def read_subtitles(path: Path) -> Annotations:
    """Speakers are in voice tags, or else before their words, where they hold until the next change of speaker."""
    video = subtitled_video(path)
    parts = [Label(video, span, "speaker", "", text=text) for cue in _cues(path) for span, text in _parts(*cue)]
    labels = list(_by_voice(parts) if any(_VOICE.match(part.text) for part in parts) else _by_prefix(parts))
    if all(label.name == UNDECLARED for label in labels):
        return Annotations(notes=(f"{path.name} does not say who speaks, as `Ann Lee: Hello` or `<v Ann Lee>` would",))
    return from_labels(labels)


def _cues(path: Path) -> list[tuple[Span, list[str]]]:
    """A cue's text runs to the next cue's number or label, or to a note or a style."""
    cues: list[tuple[Span, list[str]]] = []
    text: list[str] = []
    last, is_after_gap = 0, True
    for number, line in read_lines(path):
        is_joined = number == last + 1
        if times := _TIMES.fullmatch(line):
            if text and (text[-1].isdigit() or (is_joined and is_after_gap)):
                text.pop()
            cues.append((Place(path, number).parse_span(*times.groups()), text := []))
        elif _DAMAGED_TIMES.match(line):
            raise Place(path, number).error("these times cannot be read; write 00:01:23.500 --> 00:01:25.000")
        elif not is_joined and re.match(r"(?:NOTE|STYLE|REGION)(?!\S)", line):
            text = []
        else:
            text.append(line)
        last, is_after_gap = number, not is_joined
    return cues


def _parts(span: Span, lines: list[str]) -> Iterator[tuple[Span, str]]:
    """Several speakers in one cue share its time by the lengths of their texts."""
    text = "\n".join(lines)
    text = text if _VOICE.search(text) else unescape(_MARKUP.sub("", text))
    parts = [" ".join(part.split()) for part in _CHANGE.split(text) if _plain(part).strip(">-– ")]
    ends = list(accumulate(map(len, parts), initial=0))
    for part, start, end in zip(parts, ends, ends[1:], strict=False):
        yield Span(*(round(span.start + span.duration * place / ends[-1], 3) for place in (start, end))), part


def _plain(text: str) -> str:
    return " ".join(unescape(_MARKUP.sub("", text)).split())


def _is_speech(text: str) -> bool:
    return any(map(str.isalnum, _SOUND.sub("", text)))


def _by_voice(parts: list[Label]) -> Iterator[Label]:
    for part in parts:
        if (voice := _VOICE.match(part.text)) or _is_speech(_plain(part.text)):
            yield replace(part, name=_plain(voice[1]) if voice else UNDECLARED, text=_plain(part.text))


def _by_prefix(parts: list[Label]) -> Iterator[Label]:
    """`Look: it works` has no speaker. So a prefix counts after `>>`, or in a file that starts with one."""
    texts = [part.text.lstrip(">-– ") for part in parts]
    prefixes = [_prefix(text) for text in texts]
    first = next((name for text, (name, _) in zip(texts, prefixes, strict=True) if _is_speech(text)), None)
    counts = Counter(name for text, (name, _) in zip(texts, prefixes, strict=True) if not text.endswith("]"))
    speaker = UNDECLARED
    for part, text, (name, words) in zip(parts, texts, prefixes, strict=True):
        if text.startswith("[") and "]:" not in text:  # a sound, unless the file has nothing but such cues
            is_label = (first is None and is_full(name)) or not is_named(name) or (not words and counts[name] > 0)
        else:
            is_likely = " " in name or not name.istitle() or counts[name] > 1 or name == first
            is_label = part.text.startswith(">>") or not is_named(name) or (bool(first) and is_likely)
        if name and is_label:
            speaker = name
            yield replace(part, name=name, text=words)
        elif _is_speech(text):
            speaker = speaker if text == part.text else UNDECLARED
            yield replace(part, name=speaker, text=text)


def _prefix(text: str) -> tuple[str, str]:
    """What could be a speaker's name, or nothing; and the words after it."""
    if found := _PREFIX.fullmatch(text):
        words = (found[1] or found[2]).split()
        is_name = all(word in PARTICLES or not word.islower() for word in words) or not is_named(" ".join(words))
        if is_name and len(words) <= _MAX_NAME_WORDS and any(map(str.isalpha, "".join(words))):
            return " ".join(words), found[3]
    return "", text
