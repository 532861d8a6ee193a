"""One name, misread in several ways."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from ...models.ocr.caption_model import caption_lexicon
from ...models.ocr.caption_words import TRAITS, word_key
from ...records import Cues, name_key
from ...records.names.comparison import NEAR_SPELLING, SAME_SPELLING, is_full, spelling_likeness
from ..propagation.linking.pairs import NOT_DIFFERENT, face_log_odds, voice_log_odds
from .claims import Claim

SEEM_SAME = 0.5
"""The log odds of one person from which two near spellings are one name."""
LOOK_ALIKES = {"fi": "r", "h": "r", "o": "q", "q": "o", "g": "e", "l": "ij", "i": "lj", "ii": "u", "rn": "m"}
"""What OCR reads for which letters. One true name in 200 has such a neighbour, so they only make candidates."""
_NAME_TRAITS = [TRAITS.index("given"), TRAITS.index("family")]


def agreed_spellings(cues: Cues, claims: Sequence[Claim], is_listed: Callable[[str], bool]) -> dict[str, str]:
    """For the key of each captioned name, the spelling that its variants and the speech support best.

    `claims` has one for each caption.
    """
    by_key: dict[str, list[Claim]] = defaultdict(list)
    votes: dict[str, float] = defaultdict(float)
    for caption, claim in zip(cues.captions, claims, strict=True):
        by_key[name_key(claim.name)].append(claim)
        votes[name_key(claim.name)] += caption.confidence
    families = {key: [key] for key in by_key}
    for first, second in combinations(by_key, 2):
        likeness = spelling_likeness(first, second)
        if likeness < NEAR_SPELLING or families[first] is families[second]:
            continue
        family = families[first] + families[second]
        if sum(is_listed(by_key[key][0].name) for key in family) > 1:
            continue
        least = NOT_DIFFERENT if likeness >= SAME_SPELLING else SEEM_SAME
        if _one_person(cues, by_key[first], by_key[second]) > least:
            families.update(dict.fromkeys(family, family))
    heard = Counter(name_key(mention.heard or mention.name) for mention in cues.mentions)

    def support(key: str) -> tuple[bool, float]:
        """A misreading seldom repeats, so the right spelling is the one that is nearest to all the others."""
        closeness = sum((votes[k] + 0.5 * bool(heard[k])) * spelling_likeness(key, k) for k in families[key])
        return is_listed(by_key[key][0].name), closeness

    return {key: by_key[max(family, key=support)][0].name for key, family in families.items()}


def other_spellings(cues: Cues, agreed: Mapping[str, str]) -> dict[str, list[str]]:
    """For each name, how else it was read or heard, or may have been written. `agreed` gives the name for each key."""
    shown = dict.fromkeys(caption.name for caption in cues.captions)
    readings = [(spelling, name) for name in shown for spelling in (name, *_rereadings(name))]
    hearings = [(mention.heard, mention.name) for mention in cues.mentions if is_full(mention.heard)]
    chosen = set(map(name_key, agreed.values()))
    others: dict[str, dict[str, str]] = defaultdict(dict)
    for spelling, name in (*readings, *hearings):
        if name_key(name) in agreed and name_key(spelling) not in chosen:
            others[agreed[name_key(name)]].setdefault(name_key(spelling), spelling)
    return {name: list(own.values()) for name, own in others.items()}


def _rereadings(name: str) -> Iterator[str]:
    """With one unknown word changed into a known name that looks like it."""
    lexicon, words = caption_lexicon(), name.split()
    for position, word in enumerate(words):
        for mended in () if lexicon.traits([word_key(word)]).any() else _look_alikes(word.lower()):
            if lexicon.traits([word_key(mended)])[0, _NAME_TRAITS].any():
                yield " ".join([*words[:position], mended.title(), *words[position + 1 :]])


def _look_alikes(word: str) -> list[str]:
    slips = [
        (slip, letter)
        for read, letters in LOOK_ALIKES.items()
        for slip in re.finditer(read, word)
        for letter in letters
    ]
    return [word[: slip.start()] + letter + word[slip.end() :] for slip, letter in slips]


def _one_person(cues: Cues, first: Sequence[Claim], second: Sequence[Claim]) -> float:
    """The log odds of one person under two sets of captions: by their faces if known, or else by their voices."""
    if any(a.evidence.span.overlap(b.evidence.span) > 1 for a in first for b in second):
        return -np.inf
    tracks = [
        [i for c in side for i in _chief(c.tracks) if cues.tracks[i].face is not None] for side in (first, second)
    ]
    turns = [[i for c in side for i in _chief(c.turns)] for side in (first, second)]
    for log_odds, (ours, theirs) in ((face_log_odds, tracks), (voice_log_odds, turns)):
        if ours and theirs:
            return float(log_odds(cues, ours + theirs)[: len(ours), len(ours) :].max())
    return 0.0


def _chief(targets: Mapping[int, float]) -> list[int]:
    return [max(targets, key=targets.__getitem__)] if targets else []
