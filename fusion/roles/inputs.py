"""What the branches read, for a bare transcript and for a video."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby

import numpy as np

from ...models.roles.embedding_fusion import Examples
from ...models.roles.probes import TITLE_KINDS, Probes
from ...models.roles.sentences import Encode
from ...models.weights_file import Headings
from ...records import ROLES, Cues, Floats, Span, Turn
from .columns import Columns, table_of
from .delivery import delivery_features
from .framing import framing_features
from .identities import Identities
from .introductions import Introductions
from .script import Indices, RoleScript, passages_of, speech_of_turns, words_of_speeches
from .turn_taking import standing_features, turn_taking_features
from .wording import TEXT_HEADINGS, Wording, read


@dataclass(frozen=True, slots=True, eq=False)
class BranchInputs:
    person: Indices
    """For each speech, a row of the reading."""
    reading: Wording
    tables: dict[str, Floats]
    """By branch, with a row for each speech."""

    def examples(self, probes: Probes) -> Examples:
        people = {"text": self.reading.text_table(probes), "title": self.reading.titles()}
        return {name: rows[self.person] for name, rows in people.items()} | self.tables


def _questions(script: RoleScript) -> Columns:
    """For each person. A transcript with no marks says nothing of them."""
    asks = np.array([any(mark in "".join(own[-1:]) for mark in "?؟？") for own in script.passages], np.float32)
    is_marked = asks.any() or any("." in passage for own in script.passages for passage in own[:2])
    speeches = np.bincount(script.person) + 1 if is_marked else np.nan
    return {"asks": script.totals(asks) / speeches, "is asked": script.totals(np.r_[0, asks[:-1]]) / speeches}


def _context(script: RoleScript, introductions: Introductions) -> Columns:
    people = introductions.features() | _questions(script) | standing_features(script)
    return {heading: column[script.person] for heading, column in people.items()} | turn_taking_features(script)


def script_inputs(script: RoleScript, encode: Encode, probes: Probes) -> BranchInputs:
    introductions = Introductions(script)
    tables = {"context": table_of(_context(script, introductions))}
    return BranchInputs(script.person, read(script, introductions, encode, probes), tables)


def _script_and_media(cues: Cues, who: Identities) -> tuple[RoleScript, dict[str, Columns]]:
    spoken = words_of_speeches(cues, who.speakers)
    script = RoleScript(
        [speaker for speaker, _ in groupby(who.speakers)],
        np.bincount(speech_of_turns(who.speakers), [turn.span.duration for turn in cues.turns]).astype(np.float32),
        [passages_of([word.text for word in words]) for words in spoken],
        who.all_titles(cues.captions),
        who.names,
    )
    return script, {"audio": delivery_features(cues, who, script, spoken), "image": framing_features(cues, who, script)}


def video_inputs(cues: Cues, who: Identities, encode: Encode, probes: Probes) -> BranchInputs:
    """There must be a turn. Where no face was found, the pictures may not have been looked at, and say nothing."""
    script, media = _script_and_media(cues, who)
    tables = {name: table_of(columns)[script.person] for name, columns in media.items()}
    if not cues.tracks:
        tables["image"][:] = np.nan
    inputs = script_inputs(script, encode, probes)
    return replace(inputs, tables=inputs.tables | tables)


@cache
def input_headings() -> Headings:
    """What the branches now read, and what they answer."""
    script, media = _script_and_media(Cues("", 1, turns=(Turn(Span(0, 1), ""),)), Identities(["anyone"]))
    tables = media | {"context": _context(script, Introductions(script))}
    named = {"text": TEXT_HEADINGS, "title": TITLE_KINDS, "roles": ROLES}
    return named | {name: tuple(columns) for name, columns in tables.items()}
