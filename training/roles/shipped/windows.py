"""Turns clean, whole transcripts into what the model meets in use: excerpts of any length, imperfectly diarized."""

import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice
from pathlib import Path
from random import Random
from zlib import crc32

import numpy as np

from ....fusion.roles.script import RoleScript, passages_of
from ...degrade import STAGE_DIRECTION
from ...transcripts import Episode, TranscriptTurn

WORDS_PER_S = 2.8
"""The pace of broadcast speech. Transcripts have no times."""
SHORTEST_S, LONGEST_S = 8.0, 600.0
CLIP_S = 45.0
EXCERPTS_PER_HOUR, MIN_EXCERPTS = 8, 2
JOINED = 4
"""So many items of one source are also put end to end, as programmes follow each other in a long recording."""
MAX_ADVERTS = 4
ITEM_PASSAGES = 2
"""A speech of no more than this neither opens an item nor makes a clip."""


@dataclass(frozen=True, slots=True, eq=False)
class LabelledSpeech:
    speaker: str
    passages: list[str]
    first: TranscriptTurn
    """Its first turn, which gives the role."""

    @property
    def duration_s(self) -> float:
        return sum(passage.count(" ") + 1 for passage in self.passages) / WORDS_PER_S


def speeches_of(episode: Episode) -> list[LabelledSpeech]:
    runs = groupby(zip(episode.speakers(), episode.turns, strict=True), key=lambda pair: pair[0])
    grouped = [(speaker, [turn for _, turn in run]) for speaker, run in runs]
    return [
        LabelledSpeech(
            speaker, passages_of(STAGE_DIRECTION.sub(" ", " ".join(t.text for t in turns)).split()), turns[0]
        )
        for speaker, turns in grouped
    ]


def script_of(speeches: Sequence[LabelledSpeech]) -> RoleScript:
    """The words, who says them and their true names, with no title."""
    return RoleScript(
        [speech.speaker for speech in speeches],
        np.array([speech.duration_s for speech in speeches], np.float32),
        [speech.passages for speech in speeches],
        names={speech.speaker: speech.first.speaker for speech in speeches if speech.first.speaker},
    )


def excerpt(speeches: Sequence[LabelledSpeech], length_s: float, random: np.random.Generator) -> list[LabelledSpeech]:
    """A stretch of about that length, cut as archives cut them.

    An item starts with the host. A short clip is more often of one person, whoever that is, and starts anywhere.
    """
    ends = np.cumsum([len(speech.passages) for speech in speeches])
    starts, length = np.r_[0, ends[:-1]], max(round(length_s * ends[-1] / sum(s.duration_s for s in speeches)), 1)
    ample = [i for i, speech in enumerate(speeches) if len(speech.passages) > ITEM_PASSAGES]
    hosts = [i for i in ample if speeches[i].first.role == "host"]
    low = int(random.integers(max(ends[-1] - length // 2, 1)))
    if hosts and random.random() < (0.2 if length_s < CLIP_S else 0.65):
        item = random.choice(hosts)
        low = max(starts[item], ends[item] - int(random.integers(1, min(length, 4 * ITEM_PASSAGES) + 1)))
    elif ample and length_s < CLIP_S:
        speaker = random.choice(sorted({speeches[i].speaker for i in ample}))
        own = random.choice([i for i in ample if speeches[i].speaker == speaker])
        low = int(random.integers(starts[own], max(starts[own], ends[own] - length) + 1))
    return [
        replace(speech, passages=speech.passages[max(low - start, 0) : low + length - start])
        for speech, start, end in zip(speeches, starts, ends, strict=True)
        if end > low and start < low + length
    ]


def badly_diarized(speeches: Sequence[LabelledSpeech], random: np.random.Generator) -> list[LabelledSpeech]:
    """Short interjections are swallowed, and some voices fall into two clusters."""
    split = {speaker for speaker in dict.fromkeys(s.speaker for s in speeches) if random.random() < 0.1}
    heard: list[LabelledSpeech] = []
    for speech in speeches:
        if speech.speaker in split and random.random() < 0.3:
            speech = replace(speech, speaker=f"{speech.speaker}'")
        if heard and heard[-1].speaker == speech.speaker:
            heard[-1] = replace(heard[-1], passages=heard[-1].passages + speech.passages)
        elif not heard or speech.duration_s > 2 or random.random() < 0.4:
            heard.append(speech)
    return heard


def co_presented(speeches: Sequence[LabelledSpeech], random: np.random.Generator) -> list[LabelledSpeech]:
    """Two hosts share the host's words. Many bulletins have two; few sources do."""
    shared: list[LabelledSpeech] = []
    partner = False
    for speech in speeches:
        is_host, passages = speech.first.role == "host", speech.passages
        changes = is_host and len(passages) > 1 and (not shared or random.random() < 0.25)
        cut = int(random.integers(1, len(passages))) if changes else 0
        for i, part in enumerate([passages[:cut], passages[cut:]] if cut else [passages]):
            partner ^= i > 0
            shared.append(LabelledSpeech(speech.speaker + "+" * (partner and is_host), part, speech.first))
    return shared


def windows_of(episode: Episode, is_rich: bool) -> Iterator[list[LabelledSpeech]]:
    """The same at each call. A source that is not rich in roles gives one short excerpt."""
    random, speeches = np.random.default_rng(crc32(episode.id.encode())), speeches_of(episode)
    count = MIN_EXCERPTS + int(EXCERPTS_PER_HOUR * sum(s.duration_s for s in speeches) / 3600) if is_rich else 1
    lengths_s = np.exp(random.uniform(np.log(SHORTEST_S), np.log(LONGEST_S), count))
    for window in [speeches] * is_rich + [excerpt(speeches, length_s, random) for length_s in lengths_s]:
        if window is not speeches and random.random() < 0.2:
            window = co_presented(window, random)
        yield badly_diarized(window, random) if window is not speeches and random.random() < 0.6 else window


def all_windows(episodes: Sequence[Episode], rich: Collection[str]) -> Iterator[tuple[Episode, list[LabelledSpeech]]]:
    """With the joined ones, which have adverts between their items, as no transcript does."""
    lines = tomllib.loads(Path(__file__).with_name("adverts.toml").read_text(encoding="utf-8"))["adverts"]
    adverts = [
        LabelledSpeech(own, passages_of(own.split()), TranscriptTurn(own, "other", speaker_id=own)) for own in lines
    ]
    waiting: dict[str, list[list[LabelledSpeech]]] = defaultdict(list)
    for episode in episodes:
        windows = list(windows_of(episode, episode.source in rich))
        yield from ((episode, speeches) for speeches in windows)
        items = [own for own in windows if sum(speech.duration_s for speech in own) < LONGEST_S]
        if episode.source in rich and (item := max(items, key=len, default=None)):
            waiting[episode.source].append([replace(s, speaker=f"{episode.id} {s.speaker}") for s in item])
        if len(waiting[episode.source]) == JOINED:
            random = Random(episode.id)
            unused = iter(random.sample(adverts[half_of(episode.id) :: 2], JOINED * MAX_ADVERTS))
            items = ([*item, *islice(unused, random.randint(0, MAX_ADVERTS))] for item in waiting.pop(episode.source))
            yield episode, list(chain(*items))


def half_of(programme: str) -> int:
    """What is learnt from one half of the programmes is tried on the other, so the halves share no advert."""
    return crc32(programme.encode()) % 2
