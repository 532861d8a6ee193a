"""Claims from names that are said aloud."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

from ...records import Attribution, Cues, Evidence
from ...records.geometry import SpanIndex
from ...records.names.comparison import is_near_name
from ..propagation.linking.pairs import NOT_DIFFERENT, voice_log_odds
from .claims import Claim

# A name's odds are raised by this factor at most. A crowd of doubtful names must not outweigh a caption.
MAX_BOOST = 2.0
# Two names that point this firmly to what may be one voice, and are alike, are one name that was misheard once.
POINTS_TO = 0.15


def speech_claims(cues: Cues, attributions: Sequence[Attribution], is_written: Callable[[str], bool]) -> list[Claim]:
    """A claim for each attribution. `is_written` tells the names whose spelling is known from a caption or a list.

    Attributions have already been weighed against the same voice's other names, and fusion is about to weigh them
    again. So each is given the strength that comes out of that second weighing as it went in.
    """
    spellings = _misheard(cues, attributions, is_written)
    attributions = [replace(one, name=spellings.get(one.name, one.name)) for one in attributions if one.probability]
    doubts = _doubts(cues, attributions)
    claims = []
    for one in attributions:
        names = doubts[cues.turns[one.turn].voice]
        chance = 1 - names[one.name]
        unsaid = max(1 - sum(1 - doubt for doubt in names.values()), names[one.name] / MAX_BOOST)
        share = math.log(_doubt(one)) / math.log(names[one.name])
        mention = one.mention
        gap = "" if mention.after.startswith((",", ".", ";", ":", "?", "!", "'")) else " "
        text = f"{mention.before} {mention.heard or mention.name}{gap}{mention.after}".strip()
        turns = {one.turn: 1 - (unsaid / (unsaid + chance)) ** share}
        claims.append(Claim(one.name, Evidence("speech", mention.span, text), turns, partial=one.partial))
    return claims


def _doubt(attribution: Attribution) -> float:
    return min(max(1 - attribution.probability, 1e-3), 1 - 1e-9)


def _doubts(cues: Cues, attributions: Sequence[Attribution]) -> dict[str, dict[str, float]]:
    """For each voice and name, the probability that the voice does not have the name."""
    doubts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(lambda: 1.0))
    for one in attributions:
        doubts[cues.turns[one.turn].voice][one.name] *= _doubt(one)
    return doubts


def _misheard(cues: Cues, attributions: Sequence[Attribution], is_written: Callable[[str], bool]) -> dict[str, str]:
    """For each misheard name, a like name of the same voice that is written, or that the recogniser was surest of."""
    words = SpanIndex([word.span for word in cues.words])
    doubts: dict[str, float] = defaultdict(lambda: 1.0)
    for name, span in dict.fromkeys((one.name, one.mention.span) for one in attributions):
        doubts[name] *= 1.001 - math.prod([cues.words[i].probability for i in words.overlapping(span)] or [0.5])
    turns = defaultdict(list)
    for one in attributions:
        if one.probability >= POINTS_TO:
            turns[one.name].append(one.turn)
    firm = sorted(turns, key=lambda name: (not is_written(name), doubts[name]))
    spellings: dict[str, str] = {}
    for better, name in combinations(firm, 2):
        if not is_written(name) and is_near_name(name, better):
            ours = len(turns[name])
            if voice_log_odds(cues, turns[name] + turns[better])[:ours, ours:].max() > NOT_DIFFERENT:
                spellings.setdefault(name, spellings.get(better) or better)
    return spellings
