"""How each person is introduced: the titles that go with their name, and the phrases around it."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ...records import Floats
from .columns import Columns, columns_of, labelled
from .discourse import CapitalisedRun, Discourse, mentions_of
from .passages import Shape
from .phrases import KINDS
from .script import RoleScript
from .turn_taking import company

TITLE_KINDS = (
    *("host title", "commentator title", "reporter title", "editor title"),
    *("office", "profession", "former", "honorific", "network", "newspaper"),
)
SETTING_KINDS = "bringing in", "handing to a report", "signing off", "thanks", "quoting", "naming oneself"
TITLES, SETTINGS = ([KINDS[kind] for kind in kinds] for kinds in (TITLE_KINDS, SETTING_KINDS))
TITLE_WORDS = 10
"""A title further than this from a name is not that name's."""
MAX_MENTIONS = 6
"""Those nearest to the person's first speech are read."""
KNOWN = 6
"""The count that says that a person's name is known, as every saved model reads it."""


def _share_titles(
    text: Discourse, names: Sequence[CapitalisedRun], low: int, high: int
) -> list[tuple[set[int], set[int]]]:
    """Gives each title in a sentence to one name, as its own; and to the bare names listed after, as inherited.

    In `analyst Ann Lee, reporter Bo Chan` titles come first; in `Ann Lee, our analyst, Bo Chan, a reporter`, second.
    """
    own: list[set[int]] = [set() for _ in names]
    inherited: list[set[int]] = [set() for _ in names]
    own[0] |= set(text.kinds[max(low, names[0].start - TITLE_WORDS) : names[0].start])
    own[0] &= set(TITLES)
    for i, (left, right) in enumerate(pairwise(names)):
        kinds, shapes = text.kinds[left.end : right.start], text.shapes[left.end : right.start]
        joints = [at for at, kind in enumerate(kinds) if kind == KINDS["and"] and at < len(kinds) - 1]
        commas = [at for at, shape in enumerate(shapes) if shape == Shape.COMMA]
        if len(kinds) <= 2 and not set(kinds) & set(TITLES):
            inherited[i + 1] = own[i] | inherited[i]
            continue
        titled = own[i] - {KINDS["honorific"]}
        trailing = shapes[-1] == Shape.COMMA or kinds[-1] == KINDS["and"]
        cut = (
            len(kinds) if trailing and not titled else max([0, *joints, *(at for at in commas if at < len(kinds) - 1)])
        )
        if kinds[-1] == KINDS["and"]:
            cut = len(kinds)
        own[i] |= set(kinds[: min(cut, TITLE_WORDS)]) & set(TITLES)
        own[i + 1] |= set(kinds[cut:][-TITLE_WORDS:]) & set(TITLES)
    if not names[-1].address or len(names[-1].spellings) > 1:
        own[-1] |= set(text.kinds[names[-1].end : min(high, names[-1].end + TITLE_WORDS)]) & set(TITLES)
    return list(zip(own, inherited, strict=True))


def _readings(group: str, titles: Floats) -> dict[str, float]:
    """What the titles mean together: `CNN's Ann Lee` is a reporter, but `CNN analyst Ann Lee` is not."""
    host, commentator, reporter, editor, office, profession, former, honorific, network, newspaper = titles
    outsider = max(office, profession, former, honorific)
    bare_outlet = max(network, newspaper) * (1 - max(host, commentator, editor, outsider))
    journalist = max(host, commentator, reporter, editor, network, newspaper)
    return {
        f"{group}: reporter": max(reporter, bare_outlet),
        f"{group}: bare outlet": bare_outlet,
        f"{group}: commentator only": commentator * (1 - reporter),
        f"{group}: outsider": outsider * (1 - journalist),
    }


def _introduction(
    script: RoleScript, text: Discourse, person: int, said: list[CapitalisedRun] | None, people: list[CapitalisedRun]
) -> dict[str, Any]:
    first = text.starts[script.speeches_of[person][0]]
    mentions = sorted(said or (), key=lambda name: (len(name.spellings) < 2, abs(name.start - first)))
    by_others = [name for name in mentions if script.person[name.speech] != person]
    titles, settings = np.zeros((2, len(TITLES)), np.float32), np.zeros((2, len(SETTINGS)), np.float32)
    panel = 0
    for name in mentions[:MAX_MENTIONS]:
        low, high = text.sentence(name)
        own = script.person[name.speech] == person
        settings[int(own)] = np.maximum(settings[int(own)], np.isin(SETTINGS, text.kinds[low:high]))
        if len(name.spellings) == 1:
            shares = set(text.kinds[max(low, name.start - 1) : name.start]), set()
        else:
            span = (bisect_left(people, edge, key=lambda other: other.start) for edge in (low, high))
            listed = sorted({name, *people[slice(*span)]}, key=lambda other: other.start)
            shares = _share_titles(text, listed, low, high)[listed.index(name)]
            panel = max(panel, len(listed))
        titles = np.maximum(titles, [[kind in share for kind in TITLES] for share in shares])
    addressed = [name for name in by_others if name.address and len(name.spellings) == 1]
    counts = {
        "named by others": len(by_others),
        "addressed": len(addressed),
        "named by oneself": len(mentions) - len(by_others),
        "panel": panel,
        "name is known": KNOWN * (said is not None),
    }
    return (
        labelled("own title", TITLE_KINDS, titles[0])
        | labelled("inherited title", TITLE_KINDS, titles[1])
        | _readings("own titles mean", titles[0])
        | _readings("all titles mean", titles.max(axis=0))
        | labelled("named by others in", SETTING_KINDS, settings[0])
        | labelled("named by oneself in", SETTING_KINDS, settings[1])
        | {heading: np.log1p(count) for heading, count in counts.items()}
    )


def _calls_made(script: RoleScript, called: Sequence[list[CapitalisedRun] | None]) -> Columns:
    """For each person: how many other speakers they name, how many in full, and how many just before those speak."""
    calls = np.zeros((len(called), len(called), 3), np.float32)
    for person, said in enumerate(called):
        entrance = script.speeches_of[person][0]
        for name in said or ():
            calls[script.person[name.speech], person] += 1, len(name.spellings) > 1, name.speech + 1 == entrance
        calls[person, person] = 0
    made = np.minimum(calls, 1).sum(axis=1)
    ways, shares = ("at all", "in full", "before they enter"), made / np.maximum(made.max(axis=0), 1)
    return labelled("names others", ways, np.log1p(made)) | labelled("names others, against the most", ways, shares)


def introduction_features(script: RoleScript) -> Columns:
    """For each person: how they are introduced and thanked, how their company is, and whom they introduce."""
    text = Discourse(script)
    called = mentions_of(script, text)
    spoken_to = {name for said in called for name in said or ()}
    people = [
        name
        for name in text.names
        if len(name.spellings) > 1 and (name in spoken_to or text.shapes[name.start] == Shape.NAME)
    ]
    own = columns_of([_introduction(script, text, person, said, people) for person, said in enumerate(called)])
    titles = np.column_stack([own[f"own title: {kind}"] for kind in TITLE_KINDS])
    return own | labelled("company's title", TITLE_KINDS, company(script) @ titles) | _calls_made(script, called)
