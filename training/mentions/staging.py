"""Turns a script into the cues that a recogniser and a diariser would have given, and keeps the truth beside them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from random import Random

from ...formats.annotations.files import read_annotations
from ...formats.cue_files import read_cues
from ...models.mentions.gender import gender_of
from ...models.mentions.tagger import FIRST, FURTHER
from ...models.mentions.tokens import joined, tokens_of
from ...records import Cues, Mention, Span, Turn, Word, tidy_name
from ...records.geometry import SpanIndex
from ..degrade import degrade_tokens
from .scripts import Script, ScriptLine

_WORDS_PER_S = (2.2, 3.6)
_EDGE_ERROR_S = 0.25
_BRIEF_S = 1.5
_BRIEF_TURN_MISSED = 0.4
_CHANGE_MISSED = 0.02
_PITCHES = {-1: (145.0, 0.24), 1: (197.0, 0.15)}
"""Of men and of women on air: the median in Hz, and the standard deviation of the logarithm."""
_PITCH_MISLEADS, _PITCH_UNKNOWN = 0.03, 0.15
_STRAY_PIECE, _STRAY_TOKENS, _STRAY_VOICES = 0.1, (3, 12), 3
_VOICE_SPLIT = 0.06
_VOICE_CONFUSED = 0.015
_FEW_WORDS = 5
"""What the cue files of other tools keep on each side of a name."""


@dataclass(frozen=True, slots=True)
class Staged:
    cues: Cues
    names: list[str | None]
    """Who really speaks each turn: empty for someone unnamed, None where nobody has said."""

    def name_of(self, turns: Sequence[int]) -> str | None:
        """Who speaks most in these turns."""
        seconds: dict[str | None, float] = defaultdict(float)
        for turn in turns:
            seconds[self.names[turn]] += self.cues.turns[turn].span.duration
        return max(seconds, key=seconds.__getitem__)

    def voice_names(self) -> dict[str, str | None]:
        turns = defaultdict(list)
        for position, turn in enumerate(self.cues.turns):
            turns[turn.voice].append(position)
        return {voice: self.name_of(own) for voice, own in turns.items()}


def stage(script: Script, random: Random, noise: float, confuse_voices: bool = False) -> Staged:
    """`noise` scales the errors in the words and in the edges of turns; at 0 both are exact."""
    words: list[Word] = []
    turns: list[Turn] = []
    names: list[str | None] = []
    found: list[tuple[int, int, str]] = []
    pitches = {line.speaker: line.name or "" for line in script.lines}
    pitches = {speaker: _pitch_hz(name, random) for speaker, name in pitches.items()}
    time = 0.0
    for line, stray in _with_strays(script.lines, random, _STRAY_PIECE * confuse_voices):
        start, word_s, inside = time, 1 / random.uniform(*_WORDS_PER_S), False
        for token, tag in zip(degrade_tokens(line.tokens, random, noise), line.tags, strict=True):
            if not token:
                continue
            if token[0].isalnum():
                words.append(Word(Span(time, time + word_s), token))
                time += word_s
            elif time > start:
                words[-1] = Word(words[-1].span, words[-1].text + token)
            if inside and tag == FURTHER:
                found[-1] = found[-1][0], len(words), f"{found[-1][2]} {token}"
            elif inside := tag in (FIRST, FURTHER) and token[0].isalpha():
                found.append((len(words) - 1, len(words), token))
        if time > start:
            start, end = (edge + noise * random.gauss(0, _EDGE_ERROR_S) for edge in (start, time))
            start = max(start, turns[-1].span.end if turns else 0.0)
            span = Span(start, max(end, start + 0.2))
            voice = stray or (_confused(line, span, turns, random) if confuse_voices else line.speaker)
            turns.append(Turn(span, voice, pitch_hz=pitches[line.speaker]))
            names.append(line.name or "")
            time += random.uniform(0.05, 0.9)
    mentions = tuple(_mention(words, *name) for name in found)
    return Staged(Cues("", time, turns=tuple(turns), words=tuple(words), mentions=mentions), names)


def _with_strays(lines: Sequence[ScriptLine], random: Random, share: float) -> Iterator[tuple[ScriptLine, str]]:
    """This share of the lines have a few words cut out, with the voice that a diarizer would invent for them."""
    for line in lines:
        start, length = random.randrange(len(line.tokens) + 1), random.randint(*_STRAY_TOKENS)
        cuts = [0, start, start + length, len(line.tokens)]
        if random.random() >= share or any(line.tags[max(0, start - 1) : start + length + 1]):
            yield line, ""
            continue
        for (first, last), voice in zip(
            pairwise(cuts), ("", f"stray {random.randrange(_STRAY_VOICES)}", ""), strict=True
        ):
            yield replace(line, tokens=line.tokens[first:last], tags=line.tags[first:last]), voice


def _mention(words: Sequence[Word], start: int, end: int, name: str) -> Mention:
    before, after = words[max(0, start - _FEW_WORDS) : start], words[end : end + _FEW_WORDS]
    mark = words[end - 1].text.removeprefix(name.split()[-1])
    span = Span(words[start].span.start, words[end - 1].span.end)
    return Mention(span, name, " ".join(word.text for word in before), " ".join([mark, *(word.text for word in after)]))


def _pitch_hz(name: str, random: Random) -> float | None:
    gender = gender_of(name) if random.random() > _PITCH_MISLEADS else -gender_of(name)
    typical_hz, spread = _PITCHES[gender or random.choice([-1, -1, 1])]
    return typical_hz * math.exp(random.gauss(0, spread)) if random.random() > _PITCH_UNKNOWN else None


def _confused(line: ScriptLine, span: Span, earlier: Sequence[Turn], random: Random) -> str:
    draw = random.random()
    if earlier and draw < (_BRIEF_TURN_MISSED if span.duration < _BRIEF_S else _CHANGE_MISSED):
        return earlier[-1].voice
    if earlier and draw < _CHANGE_MISSED + _VOICE_CONFUSED:
        return random.choice(earlier).voice
    return f"{line.speaker} again" if draw > 1 - _VOICE_SPLIT else line.speaker


def without_words(staged: Staged) -> Staged:
    """As other tools give it: no transcript, no pitch, and a few words around each name."""
    mentions = tuple(
        replace(m, before=joined(tokens_of(m.before)[-_FEW_WORDS:]), after=joined(tokens_of(m.after)[:_FEW_WORDS]))
        for m in staged.cues.mentions
    )
    turns = tuple(Turn(turn.span, turn.voice) for turn in staged.cues.turns)
    return replace(staged, cues=replace(staged.cues, turns=turns, words=(), mentions=mentions))


def excerpts(script: Script, random: Random) -> Iterator[Script]:
    """The script cut into clips of one to forty turns."""
    start = 0
    while start < len(script.lines):
        end = start + round(40 ** random.random())
        yield replace(script, lines=script.lines[start:end])
        start = end


def repere_programmes(folder: Path) -> list[Staged]:
    """Real French recogniser output and automatic turns. The reference says only who speaks each turn."""
    reference = defaultdict(list)
    for label in read_annotations(folder).labels:
        if label.modality == "speaker":
            reference[label.video].append(label)
    programmes = []
    for cues in read_cues(folder / "cues"):
        labels = reference[cues.video]
        index = SpanIndex([label.span for label in labels])
        names: list[str | None] = []
        for turn in cues.turns:
            shares: Counter[str] = Counter()
            for i in index.overlapping(turn.span):
                shares[labels[i].name] += round(100 * labels[i].span.overlap(turn.span) / turn.span.duration)
            names.append(tidy_name(shares.most_common(1)[0][0]) if shares.total() >= 50 else None)
        programmes.append(Staged(Cues(cues.video, cues.duration_s, turns=cues.turns, mentions=cues.mentions), names))
    return programmes
