"""One name, misread in several ways."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from ...records import Cues, name_key
from ...records.names.comparison import NEAR_SPELLING, SAME_SPELLING, spelling_likeness
from ..propagation.linking.pairs import NOT_DIFFERENT, Pairs
from .caption_claims import Placing

SEEM_SAME = 0.5
"""The log odds of one person from which two near spellings are one name."""


def agreed_spellings(
    cues: Cues, placings: Sequence[Placing], voices: Pairs, faces: Pairs, is_listed: Callable[[str], bool]
) -> dict[str, str]:
    """For the key of each captioned name, the spelling that its variants and the speech support best."""
    by_key: dict[str, list[Placing]] = defaultdict(list)
    for placing in placings:
        by_key[name_key(placing.caption.name)].append(placing)
    families = {key: [key] for key in by_key}
    for first, second in combinations(by_key, 2):
        likeness = spelling_likeness(first, second)
        if likeness < NEAR_SPELLING or families[first] is families[second]:
            continue
        family = families[first] + families[second]
        if sum(is_listed(by_key[key][0].caption.name) for key in family) > 1:
            continue
        least = NOT_DIFFERENT if likeness >= SAME_SPELLING else SEEM_SAME
        if _one_person(by_key[first], by_key[second], voices, faces) > least:
            families.update(dict.fromkeys(family, family))
    heard = Counter(name_key(mention.heard or mention.name) for mention in cues.mentions)
    votes = {key: sum(p.caption.confidence for p in own) + 0.5 * bool(heard[key]) for key, own in by_key.items()}

    def support(key: str) -> tuple[bool, float]:
        """A misreading seldom repeats, so the right spelling is the one that is nearest to all the others."""
        closeness = sum(votes[other] * spelling_likeness(key, other) for other in families[key])
        return is_listed(by_key[key][0].caption.name), closeness

    return {key: by_key[max(family, key=support)][0].caption.name for key, family in families.items()}


def _one_person(first: Sequence[Placing], second: Sequence[Placing], voices: Pairs, faces: Pairs) -> float:
    """The log odds of one person under two sets of captions: by their faces if known, or else by their voices."""
    if any(a.caption.span.overlap(b.caption.span) > 1 for a in first for b in second):
        return -np.inf
    for pairs, targets in ((faces, lambda p: p.tracks), (voices, lambda p: p.turns)):
        chief = [[max(t, key=t.__getitem__) for p in side if (t := targets(p))] for side in (first, second)]
        rows, columns = ([node for node in nodes if pairs.recognisable[node]] for nodes in chief)
        if rows and columns:
            return float(pairs.log_odds[np.ix_(rows, columns)].max())
    return 0.0
