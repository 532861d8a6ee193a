"""The attribution model's training set. The speakers' true names label every mention for free."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...fusion.names.attribution.coreference import Resolved
from ...fusion.names.attribution.mention_features import MentionTable, mention_table
from ...models.mentions.reader import ReaderInput
from ...models.mentions.subwords import Subwords
from ...records.names.comparison import SAME_PERSON, name_likeness, word_likeness
from ...records.names.name_list import NameList
from ...records.names.phonetics import sound_of
from .staging import Staged

_KEPT_OF_A_KIND = 2
"""Of one programme's mentions of one name that are alike in form and outcome, about this many are learnt from."""
_LONE_KEPT, _TALK_KEPT = 0.5, 0.5
"""Lone names, and names deep inside a turn that name nobody, are many and easy. Those kept weigh for the rest."""
_DEEP_S = 8.0


@dataclass(frozen=True, slots=True, eq=False)
class Programme:
    table: MentionTable
    right: NDArray[np.bool_]
    """For each mention, which slots it names, and last whether it names nobody. All false where that is unknown."""
    voice_names: dict[str, str | None]
    weight: float


class LabelledReading(NamedTuple):
    reading: ReaderInput
    right: NDArray[np.bool_]
    weight: float


def programmes_of(staged: Iterable[Staged], subwords: Subwords, weight: float = 1.0) -> list[Programme]:
    programmes = []
    for one in staged:
        if table := mention_table(one.cues, NameList(), subwords):
            speakers = [one.name_of(run.turns) for run in table.runs.runs]
            right = []
            for mention, runs in zip(table.mentions, table.around, strict=True):
                names = ["" if run is None else speakers[run] for run in runs]
                hits = [names[0] is not None and _names(mention, name or "") for name in names]
                right.append([*hits, not any(hits) and None not in names[:2] and not mention.office])
            programmes.append(Programme(table, np.array(right), one.voice_names(), weight))
    return programmes


def _names(one: Resolved, speaker: str) -> bool:
    """A lone name is judged by itself, whomever it was resolved to."""
    if one.form in ("full", "office"):
        return name_likeness(one.name, speaker) >= SAME_PERSON
    return any(word_likeness(sound_of(one.mention.name), sound_of(word)) >= SAME_PERSON for word in speaker.split())


def labelled_readings(programmes: Sequence[Programme], random: Random) -> Iterator[LabelledReading]:
    for programme in programmes:
        table = programme.table
        rows = list(zip(table.mentions, table.around, table.readings, programme.right, strict=True))
        kinds = [(one.name, one.form == "full", right.argmax()) for one, _, _, right in rows]
        counts = Counter(kinds)
        for (one, around, reading, right), kind in zip(rows, kinds, strict=True):
            is_talk = right[-1] and table.runs.runs[around[0] or 0].span.end - one.mention.span.end > _DEEP_S
            share = (1 if one.form == "full" else _LONE_KEPT) * (_TALK_KEPT if is_talk else 1)
            if right.any() and random.random() < share * min(1, _KEPT_OF_A_KIND / counts[kind]):
                yield LabelledReading(reading, right, programme.weight / (_TALK_KEPT if is_talk else 1))
