"""Gathers what the attribution model needs to know about each mention and the voices around it."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass
from math import log1p

import numpy as np

from ....models.mentions.features import MentionFeatures, SlotFeatures
from ....models.mentions.gender import gender_fit
from ....models.mentions.reader import SLOTS, ReaderInput
from ....models.mentions.subwords import Subwords
from ....records import Cues
from ....records.names.name_list import NameList
from .context_tokens import contexts_of
from .coreference import Resolved, resolve
from .offices import Office, addresses, offices_held
from .speaker_runs import SpeakerRuns

_MAX_STRAY_S = 1.0
"""A name further than this from any speech was invented on music or silence."""
_NO_SLOT = (0.0,) * len(SlotFeatures._fields)


@dataclass(frozen=True, slots=True, eq=False)
class MentionTable:
    """The mentions of one video that may name someone, each with a row in `around` and in `readings`."""

    runs: SpeakerRuns
    mentions: list[Resolved]
    around: list[list[int | None]]
    """The speaker run in each of `SLOTS`. The first is the one in which the name is said."""
    readings: list[ReaderInput]
    offices: dict[str, set[Office]]

    def sayer(self, mention: int) -> str:
        return self.runs.runs[self.around[mention][0] or 0].voice


def mention_table(cues: Cues, name_list: NameList, subwords: Subwords) -> MentionTable | None:
    """None when nothing was said that could name anyone."""
    runs, resolved = SpeakerRuns(cues), resolve(cues, name_list)
    if not runs.runs:
        return None
    offices = offices_held(cues, resolved)
    resolved = sorted([*resolved, *addresses(cues, resolved, offices)], key=lambda one: one.mention.span)
    usable = [
        (one, context)
        for one, context in zip(resolved, contexts_of(cues.words, resolved, runs, subwords), strict=True)
        if runs.distance_s(context.run, one.mention.span) <= _MAX_STRAY_S
    ]
    if not usable:
        return None
    mentions, around = [one for one, _ in usable], [runs.around(context.run) for _, context in usable]
    features = _Features(runs, mentions, [context.run for _, context in usable])
    readings = [
        ReaderInput(
            context.passage,
            np.array(features.of_mention(i), np.float32),
            np.array([_NO_SLOT if run is None else features.of_slot(i, run, slots) for run in slots], np.float32),
            np.array([run is not None for run in slots]),
        )
        for i, ((_, context), slots) in enumerate(zip(usable, around, strict=True))
    ]
    return MentionTable(runs, mentions, around, readings, offices)


class _Features:
    def __init__(self, runs: SpeakerRuns, mentions: list[Resolved], said_in: list[int]) -> None:
        self._runs, self._mentions, self._said_in = runs, mentions, said_in
        self._sayers: dict[str, Counter[str]] = defaultdict(Counter)
        self._first: dict[str, int] = {}
        for i, (one, run) in enumerate(zip(mentions, said_in, strict=True)):
            self._sayers[one.name][runs.runs[run].voice] += 1
            self._first.setdefault(one.name, i)

    def of_mention(self, i: int) -> MentionFeatures:
        one, position, runs = self._mentions[i], self._said_in[i], self._runs
        run, span, sayers = runs.runs[position], one.mention.span, self._sayers[one.name]
        to_end_s, from_start_s = max(0.0, run.span.end - span.end), max(0.0, span.start - run.span.start)
        earlier = self._mentions[max(i - 4, bisect_left(self._said_in, position)) : i]
        later = self._mentions[i + 1 : min(i + 5, bisect_right(self._said_in, position))]
        return MentionFeatures(
            is_full=one.form == "full",
            is_given=one.form == "given",
            is_family=one.form == "family",
            to_run_end=log1p(to_end_s) / 2,
            from_run_start=log1p(from_start_s) / 2,
            at_run_end=1 / (1 + to_end_s),
            at_run_start=1 / (1 + from_start_s),
            other_mentions=log1p(sayers.total() - 1) / 2,
            other_sayers=log1p(len(sayers) - 1),
            is_first_mention=self._first[one.name] == i,
            other_names_before=log1p(sum(other.name != one.name for other in earlier)),
            other_names_after=log1p(sum(other.name != one.name for other in later)),
            is_said_again=any(other.name == one.name for other in later),
            sayer_share=runs.speaking_s[run.voice] / runs.total_s,
            is_sayers_first_run=runs.first_run[run.voice] == position,
            is_sayers_last_run=runs.last_run[run.voice] == position,
            is_first_run=position == 0,
            is_last_run=position == len(runs.runs) - 1,
        )

    def of_slot(self, i: int, position: int, around: list[int | None]) -> SlotFeatures:
        runs, one = self._runs, self._mentions[i]
        run, sayers = runs.runs[position], self._sayers[one.name]
        is_next, is_last = (
            other is not None and runs.runs[other].voice == run.voice
            for other in (around[SLOTS.index(slot)] for slot in (1, -1))
        )
        said = sayers[run.voice] - (position == self._said_in[i])
        return SlotFeatures(
            seconds_away=log1p(run.span.gap(one.mention.span)) / 2,
            runs_away=log1p(abs(position - self._said_in[i])),
            length=log1p(run.span.duration) / 2,
            brevity=1 / (1 + run.span.duration),
            is_voices_first_run=runs.first_run[run.voice] == position,
            is_voices_last_run=runs.last_run[run.voice] == position,
            voice_share=runs.speaking_s[run.voice] / runs.total_s,
            voice_runs=log1p(runs.run_counts[run.voice] - 1) / 2,
            times_voice_says_name=log1p(said),
            share_voice_says_name=said / sayers.total(),
            is_next_voice=is_next,
            is_last_voice=is_last,
            gender_fit=gender_fit(one.name, runs.pitch_hz.get(run.voice)),
        )
