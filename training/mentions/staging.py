"""Turns a script into the cues that a recogniser and a diariser would have given, and keeps the truth beside them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from ...formats.annotations.files import read_annotations
from ...formats.cue_files import read_cues
from ...models.mentions import NameTagger, find_mentions
from ...models.mentions.tokens import joined, tokens_of
from ...records import Cues, Span, Turn, Word, tidy_name
from ...records.geometry import SpanIndex
from ..degrade import degrade_tokens
from .scripts import Line, Script

_WORDS_PER_S = (2.2, 3.6)
_EDGE_ERROR_S = 0.25
_BRIEF_S = 1.5
_BRIEF_TURN_MISSED = 0.4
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


def stage(script: Script, tagger: NameTagger, random: Random, noise: float, confuse_voices: bool = False) -> Staged:
    """`noise` scales the errors in the words and in the edges of turns; at 0 both are exact."""
    words: list[Word] = []
    turns: list[Turn] = []
    names: list[str | None] = []
    time = 0.0
    for line in script.lines:
        start, word_s = time, 1 / random.uniform(*_WORDS_PER_S)
        for text in joined([token for token in degrade_tokens(line.tokens, random, noise) if token]).split():
            words.append(Word(Span(time, time + word_s), text))
            time += word_s
        if time > start:
            start, end = (edge + noise * random.gauss(0, _EDGE_ERROR_S) for edge in (start, time))
            start = max(start, turns[-1].span.end if turns else 0.0)
            span = Span(start, max(end, start + 0.2))
            turns.append(Turn(span, _confused(line, span, turns, random) if confuse_voices else line.speaker))
            names.append(line.name or "")
            time += random.uniform(0.05, 0.9)
    mentions = find_mentions(words, tagger)
    return Staged(Cues("", time, turns=tuple(turns), words=tuple(words), mentions=mentions), names)


def _confused(line: Line, span: Span, earlier: Sequence[Turn], random: Random) -> str:
    draw = random.random()
    if earlier and span.duration < _BRIEF_S and draw < _BRIEF_TURN_MISSED:
        return earlier[-1].voice
    if earlier and draw < _VOICE_CONFUSED:
        return random.choice(earlier).voice
    return f"{line.speaker} again" if draw > 1 - _VOICE_SPLIT else line.speaker


def without_words(staged: Staged) -> Staged:
    """As other tools give it: no transcript, and a few words around each name."""
    mentions = tuple(
        replace(m, before=joined(tokens_of(m.before)[-_FEW_WORDS:]), after=joined(tokens_of(m.after)[:_FEW_WORDS]))
        for m in staged.cues.mentions
    )
    return replace(staged, cues=replace(staged.cues, words=(), mentions=mentions))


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
