"""Who holds the floor when: turns joined until the voice changes, and words shared out among them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ....models.mentions.attribution import SLOTS
from ....models.mentions.timed_tokens import Transcript
from ....models.mentions.tokens import SENTENCE_ENDS
from ....records import Span, Turn

_MAX_SNAP_S = 0.7
"""Word times and turn edges disagree by a word or two. A change of voice moves this far to the end of a sentence."""
_MAX_SNAP_TOKENS = 3
_CLEAR_PAUSE_S = 0.35
"""A change of voice that falls in such a pause between words is right where it is."""
_MAX_SPELLS_AWAY = 8


@dataclass(frozen=True, slots=True)
class Spell:
    """Consecutive turns of one voice."""

    voice: str
    span: Span
    turns: tuple[int, ...]
    """Positions in `Cues.turns`."""


class Floor:
    def __init__(self, turns: Sequence[Turn]) -> None:
        self._turns = turns
        groups: list[list[int]] = []
        for position in sorted(range(len(turns)), key=lambda i: (turns[i].span.start, -turns[i].span.end)):
            last = turns[groups[-1][-1]] if groups else None
            if last and turns[position].span.end <= last.span.end:
                continue  # an interjection, spoken over someone who goes on
            if last and last.voice == turns[position].voice:
                groups[-1].append(position)
            else:
                groups.append([position])
        self.spells = [
            Spell(turns[g[0]].voice, Span(turns[g[0]].span.start, turns[g[-1]].span.end), tuple(g)) for g in groups
        ]
        self._changes_s = [(a.span.end + b.span.start) / 2 for a, b in pairwise(self.spells)]
        self.spell_counts = Counter(spell.voice for spell in self.spells)
        self.speaking_s = dict.fromkeys(self.spell_counts, 0.0)
        for spell in self.spells:
            self.speaking_s[spell.voice] += sum(turns[i].span.duration for i in spell.turns)
        self.total_s = max(sum(self.speaking_s.values()), 1.0)
        self.last_spell = {spell.voice: i for i, spell in enumerate(self.spells)}
        self.first_spell = {spell.voice: i for i, spell in reversed(list(enumerate(self.spells)))}

    def spells_of(self, transcript: Transcript) -> list[int]:
        """For each token, the spell in which it is said."""
        texts, starts_s, ends_s = transcript.texts, transcript.starts_s, transcript.ends_s
        spells = [bisect_right(self._changes_s, (start + end) / 2) for start, end in zip(starts_s, ends_s, strict=True)]
        for change in [i for i in range(1, len(spells)) if spells[i] > spells[i - 1]]:
            before, after = spells[change - 1], spells[change]
            clear = texts[change - 1] in SENTENCE_ENDS or starts_s[change] - ends_s[change - 1] >= _CLEAR_PAUSE_S
            if before == after or clear:
                continue
            pause = Span(*sorted((self.spells[before].span.end, self.spells[after].span.start)))
            moves = [
                (pause.gap(Span(ends_s[i - 1], starts_s[i])), i)
                for i in range(max(1, change - _MAX_SNAP_TOKENS), min(len(texts), change + _MAX_SNAP_TOKENS + 1))
                if texts[i - 1] in SENTENCE_ENDS and spells[i - 1] in (before, after) and spells[i] in (before, after)
            ]
            if moves and min(moves)[0] <= _MAX_SNAP_S:
                end = min(moves)[1]
                spells[min(end, change) : max(end, change)] = [before if end > change else after] * abs(end - change)
        return spells

    def around(self, current: int) -> list[int | None]:
        """The spell in each of `SLOTS`: on each side, the nearest spell of each other voice."""
        found = {0: current}
        for step in (1, -1):
            voices = {self.spells[current].voice}
            for position in range(current + step, current + step * (_MAX_SPELLS_AWAY + 1), step):
                if 0 <= position < len(self.spells) and self.spells[position].voice not in voices:
                    found[step * len(voices)] = position
                    voices.add(self.spells[position].voice)
        return [found.get(slot) for slot in SLOTS]

    def nearest_turn(self, spell: int, span: Span) -> int:
        return min(
            self.spells[spell].turns, key=lambda i: (self._turns[i].span.gap(span), -self._turns[i].span.duration)
        )

    def distance_s(self, spell: int, span: Span) -> float:
        return self._turns[self.nearest_turn(spell, span)].span.gap(span)
