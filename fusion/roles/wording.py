"""What the sentence encoder reads of each person: their titles, some of their words, and the words around them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from zlib import crc32

import numpy as np

from ...models.roles.probes import PLACES, TITLE_KINDS, Probes, Terms, terms_in
from ...models.roles.sentences import Encode, unread
from ...records import ROLES, Floats
from .introductions import SIDES, Introductions
from .script import RoleScript

SAMPLED_PASSAGES, SAMPLED_SPEECHES = 3, 2
"""Reading is the slow part, and more tell little more."""
SPOKEN_JOBS, SPOKEN_SHARE = ("commentator", "reporter"), 0.25
_NO_TITLE = np.full(len(TITLE_KINDS), np.nan)
TEXT_HEADINGS = (
    *(f"{way} of {place}: {role}" for way in ("meaning", "terms") for place in PLACES for role in ROLES),
    *(f"meaning of speech, against the others': {role}" for role in ROLES),
    *(f"title said {side}: {kind}" for side in SIDES for kind in TITLE_KINDS),
)


@dataclass(frozen=True, slots=True, eq=False)
class Wording:
    """Each array has a row for each person, with NaN for what there is nothing of."""

    vectors: Floats
    """One for each of `PLACES`."""
    terms: list[list[Terms]]
    """By place first. They cost little, so they are of all the passages there and not of a sample."""
    said_titles: Floats
    shown_titles: Floats

    def titles(self) -> Floats:
        """A job in journalism that is said with the name counts too, though less: it may be someone else's."""
        said = np.fmax(*np.hsplit(self.said_titles, len(SIDES))) * np.isin(TITLE_KINDS, SPOKEN_JOBS)
        said[~(said.max(axis=1) > 0.5)] = np.nan
        said *= SPOKEN_SHARE
        said[:, TITLE_KINDS.index("phrase")] += (1 - SPOKEN_SHARE) * np.isnan(self.shown_titles[:, 0])
        return np.fmax(self.shown_titles, said)

    def text_table(self, probes: Probes) -> Floats:
        """A language or a subject shifts the scores of everyone in a programme, but leaves their differences."""
        meanings = probes.by_meaning(self.vectors)
        own = meanings[:, : len(ROLES)]
        apart = own - np.nansum(own, axis=0) / max(np.isfinite(own[:, 0]).sum(), 1)
        table = np.hstack([meanings, probes.by_terms(self.terms), apart, self.said_titles], dtype=np.float32)
        table[[not any(map(len, terms)) for terms in zip(*self.terms, strict=True)]] = np.nan
        return table


def _sample(passages: Iterable[str], count: int) -> list[str]:
    """As if at random, but the same whatever stands around them."""
    return sorted(set(passages), key=lambda text: (crc32(text.encode(errors="replace")), text))[:count]


def _passages(script: RoleScript) -> list[dict[str, list[str]]]:
    """For each person, by their place, in the order said."""
    padded = [*script.passages, []]  # what comes before the first speech
    return [
        {
            "speech": [passage for speech in own for passage in padded[speech]],
            "opening": [passage for speech in own for passage in padded[speech][:1]],
            "endings": [passage for speech in own for passage in padded[speech][-1:]],
            "prompts": [passage for speech in own if padded[speech] for passage in padded[speech - 1][-1:]],
        }
        for own in script.speeches_of
    ]


def _telling(passages: dict[str, list[str]]) -> dict[str, list[str]]:
    """The few of a person's passages that are encoded."""
    opening, endings = (
        passages["opening"][:1],
        {*passages["endings"][-1:], *_sample(passages["endings"], SAMPLED_SPEECHES)},
    )
    speech = sorted({*opening, *endings, *_sample(passages["speech"], SAMPLED_PASSAGES)})
    return passages | {
        "speech": speech,
        "opening": opening,
        "endings": sorted(endings),
        "prompts": passages["prompts"][:1],
    }


def read(script: RoleScript, introductions: Introductions, encode: Encode, probes: Probes) -> Wording:
    whole = [own | named for own, named in zip(_passages(script), introductions.passages(), strict=True)]
    placed = list(map(_telling, whole))
    titles = [[title.lower() for title in script.titles.get(person, ()) if title] for person in script.people]
    texts = sorted(
        {text for groups in (*(own.values() for own in placed), titles) for group in groups for text in group}
    )
    vectors = dict(zip(texts, encode(texts), strict=True))

    def means(place: str) -> list[Floats]:
        return [np.mean([vectors[text] for text in own[place]] or unread([""]), axis=0) for own in placed]

    def kinds(groups: Iterable[Sequence[str]], pool: Callable[[Floats], Floats]) -> Floats:
        rows = [
            pool(probes.title_kinds(own, np.array([vectors[t] for t in own]))) if own else _NO_TITLE for own in groups
        ]
        return np.array(rows, np.float32)

    return Wording(
        np.stack([means(place) for place in PLACES], axis=1),
        [[terms_in(own[place]) for own in whole] for place in PLACES],
        np.hstack([kinds((own[side] for own in placed), partial(np.max, axis=0)) for side in SIDES]),
        kinds(titles, _clearest),
    )


def _clearest(kinds: Floats) -> Floats:
    """Of a person's titles. It is squared, since a regularised probe leaves some chance to every kind."""
    squares = kinds[kinds.max(axis=1).argmax()] ** 2
    return squares / squares.sum()
