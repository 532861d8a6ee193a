"""Speaker runs: turns joined until the voice changes, and words shared out among them."""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from ....models.mentions.reader import SLOTS
from ....models.mentions.timed_tokens import TimedTokens
from ....models.mentions.tokens import SENTENCE_ENDS
from ....records import Cues, Span, Word
from ....records.speech import turns_of_words

_MAX_SNAP_S = 0.7
"""Word times and turn edges disagree by a word or two. A change of voice moves this far to the end of a sentence."""
_MAX_SNAP_TOKENS = 3
_CLEAR_PAUSE_S = 0.35
"""A change of voice that falls in such a pause between words is right where it is."""
_MAX_RUNS_AWAY = 8
_BRIEF_S, _FEW_WORDS = 2.0, 3
"""A voice that never says more than this at once is a laugh, a sting, or a scrap that the diarizer could not place. So
is any turn this brief within another's speech that starts or ends in the middle of a sentence."""


@dataclass(frozen=True, slots=True)
class SpeakerRun:
    """Consecutive turns of one voice."""

    voice: str
    span: Span
    turns: tuple[int, ...]
    """Positions in `Cues.turns`."""


def _telling_turns(cues: Cues) -> list[int]:
    """The turns of which a listener would ask who that is. Whoever says a name is never passed over."""
    spans = [turn.span for turn in cues.turns]
    owners = turns_of_words(cues.words, spans)
    words, last_words = Counter(owners), dict(zip(owners, cues.words, strict=True))
    naming = set(turns_of_words([Word(mention.span, mention.name) for mention in cues.mentions], spans))
    brief = {i for i, span in enumerate(spans) if cues.words and span.duration < _BRIEF_S}
    unfinished = {i for i, word in last_words.items() if word.text[-1] not in SENTENCE_ENDS}
    amid_sentences = {
        i
        for i in brief - {0, len(spans) - 1}
        if cues.turns[i - 1].voice == cues.turns[i + 1].voice != cues.turns[i].voice and {i - 1, i} & unfinished
    }
    full = {i for i in range(len(spans)) if i not in brief or words[i] > _FEW_WORDS} - amid_sentences
    voices = {cues.turns[i].voice for i in full}
    replies = {i for i, turn in enumerate(cues.turns) if words[i] and turn.voice in voices} - amid_sentences
    return [i for i in range(len(spans)) if i in full or i in naming or i in replies]


class SpeakerRuns:
    def __init__(self, cues: Cues) -> None:
        self._turns = turns = cues.turns
        groups: list[list[int]] = []
        for position in sorted(_telling_turns(cues), key=lambda i: (turns[i].span.start, -turns[i].span.end)):
            last = turns[groups[-1][-1]] if groups else None
            if last and turns[position].span.end <= last.span.end:
                continue  # an interjection, spoken over someone who goes on
            if last and last.voice == turns[position].voice:
                groups[-1].append(position)
            else:
                groups.append([position])
        self.runs = [
            SpeakerRun(turns[g[0]].voice, Span(turns[g[0]].span.start, turns[g[-1]].span.end), tuple(g)) for g in groups
        ]
        self._changes_s = [(a.span.end + b.span.start) / 2 for a, b in pairwise(self.runs)]
        self.run_counts = Counter(run.voice for run in self.runs)
        self.speaking_s = dict.fromkeys(self.run_counts, 0.0)
        for run in self.runs:
            self.speaking_s[run.voice] += sum(turns[i].span.duration for i in run.turns)
        self.total_s = max(sum(self.speaking_s.values()), 1.0)
        self.last_run = {run.voice: i for i, run in enumerate(self.runs)}
        self.first_run = {run.voice: i for i, run in reversed(list(enumerate(self.runs)))}
        pitches = defaultdict(list)
        for turn in turns:
            if turn.pitch_hz:
                pitches[turn.voice] += [turn.pitch_hz] * (1 + int(turn.span.duration))
        self.pitch_hz = {voice: median(own) for voice, own in pitches.items()}

    def runs_of(self, tokens: TimedTokens) -> list[int]:
        """For each token, the run in which it is said."""
        texts, starts_s, ends_s = tokens.texts, tokens.starts_s, tokens.ends_s
        runs = [bisect_right(self._changes_s, (start + end) / 2) for start, end in zip(starts_s, ends_s, strict=True)]
        if all(word.turn_start_s is not None for word in tokens.words):  # they were heard turn by turn
            run_of = {turn: i for i, run in enumerate(self.runs) for turn in run.turns}
            turns = turns_of_words(tokens.words, [turn.span for turn in self._turns])
            return [run if turn is None else run_of.get(turn, run) for turn, run in zip(turns, runs, strict=True)]
        for change in [i for i in range(1, len(runs)) if runs[i] > runs[i - 1]]:
            before, after = runs[change - 1], runs[change]
            clear = texts[change - 1] in SENTENCE_ENDS or starts_s[change] - ends_s[change - 1] >= _CLEAR_PAUSE_S
            if before == after or clear:
                continue
            pause = Span(*sorted((self.runs[before].span.end, self.runs[after].span.start)))
            moves = [
                (pause.gap(Span(ends_s[i - 1], starts_s[i])), i)
                for i in range(max(1, change - _MAX_SNAP_TOKENS), min(len(texts), change + _MAX_SNAP_TOKENS + 1))
                if texts[i - 1] in SENTENCE_ENDS and runs[i - 1] in (before, after) and runs[i] in (before, after)
            ]
            if moves and min(moves)[0] <= _MAX_SNAP_S:
                end = min(moves)[1]
                runs[min(end, change) : max(end, change)] = [before if end > change else after] * abs(end - change)
        return runs

    def around(self, current: int) -> list[int | None]:
        """The run in each of `SLOTS`: on each side, the nearest run of each other voice."""
        found = {0: current}
        for step in (1, -1):
            voices = {self.runs[current].voice}
            for position in range(current + step, current + step * (_MAX_RUNS_AWAY + 1), step):
                if 0 <= position < len(self.runs) and self.runs[position].voice not in voices:
                    found[step * len(voices)] = position
                    voices.add(self.runs[position].voice)
        return [found.get(slot) for slot in SLOTS]

    def nearest_turn(self, run: int, span: Span) -> int:
        return min(self.runs[run].turns, key=lambda i: (self._turns[i].span.gap(span), -self._turns[i].span.duration))

    def distance_s(self, run: int, span: Span) -> float:
        return self._turns[self.nearest_turn(run, span)].span.gap(span)
