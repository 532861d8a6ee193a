"""Turns clean, whole transcripts into what the model meets in use: excerpts of any length, imperfectly heard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import torch

from ...fusion.roles.inputs import examples_of
from ...fusion.roles.passages import KIND, SHAPE, SPELLING, STEM_BITS, Passage, Shape, encode
from ...fusion.roles.phrases import KINDS
from ...fusion.roles.script import RoleScript
from ...fusion.roles.titles import title_features
from ...models.roles.words import WordTable
from ...records import ROLES
from ..transcripts import Episode, TranscriptTurn
from .fitting import Lessons

WORDS_PER_S = 3.1
"""The pace of broadcast speech, marks counted as words. Transcripts have no times."""
SHORTEST_S, LONGEST_S = 8.0, 900.0
CLIP_S = 45.0
CLIP_WEIGHT = 0.4
"""A clip often holds nothing that shows the role, so its label is partly noise."""
EXCERPTS_PER_HOUR, MIN_EXCERPTS = 32, 4
ITEM_WORDS = 40
"""A speech shorter than this neither opens an item nor makes a clip."""
TWO_ROLE_WEIGHT = 0.15
"""Interviews and debates are many and alike, and know only the host from the rest."""


@dataclass(frozen=True, slots=True, eq=False)
class LabelledSpeech:
    speaker: str
    passage: Passage
    first: TranscriptTurn
    """Its first turn, which gives the role."""
    text: str = ""
    skipped: int = 0
    """In an excerpt, how many of the text's words come before the passage."""


def speeches_of(episode: Episode, table: WordTable) -> list[LabelledSpeech]:
    runs = groupby(zip(episode.speakers(), episode.turns, strict=True), key=lambda pair: pair[0])
    grouped = [(speaker, [turn for _, turn in run]) for speaker, run in runs]
    texts = (" ".join(turn.text for turn in turns) for _, turns in grouped)
    return [
        LabelledSpeech(speaker, encode(text, table), turns[0], text)
        for (speaker, turns), text in zip(grouped, texts, strict=True)
    ]


def bare_script(speeches: Sequence[LabelledSpeech]) -> RoleScript:
    """The words and who says them, with no name and no title."""
    lengths = np.array([len(speech.passage) for speech in speeches], np.float32)
    return RoleScript([s.speaker for s in speeches], lengths / WORDS_PER_S, [s.passage for s in speeches])


def names_of(speeches: Sequence[LabelledSpeech], table: WordTable) -> dict[str, Passage]:
    names = {speech.speaker: speech.first.speaker for speech in speeches}
    return {speaker: encode(name, table) for speaker, name in names.items() if name}


def excerpt(speeches: Sequence[LabelledSpeech], length_s: float, random: np.random.Generator) -> list[LabelledSpeech]:
    """A stretch of about that length, cut as archives cut them.

    An item starts with the host. A short clip is more often of one person, whoever that is, and starts anywhere.
    """
    ends = np.cumsum([len(speech.passage) for speech in speeches])
    starts, length = np.r_[0, ends[:-1]], int(length_s * WORDS_PER_S)
    ample = [i for i, speech in enumerate(speeches) if len(speech.passage) > ITEM_WORDS]
    hosts = [i for i in ample if speeches[i].first.role == "host"]
    low = int(random.integers(max(ends[-1] - length // 2, 1)))
    if hosts and random.random() < (0.2 if length_s < CLIP_S else 0.65):
        item = random.choice(hosts)
        low = max(starts[item], ends[item] - int(random.integers(ITEM_WORDS // 2, min(length, 4 * ITEM_WORDS) + 1)))
    elif ample and length_s < CLIP_S:
        speaker = random.choice(sorted({speeches[i].speaker for i in ample}))
        own = random.choice([i for i in ample if speeches[i].speaker == speaker])
        low = int(random.integers(starts[own], max(starts[own], ends[own] - length * 3 // 4) + 1))
    return [
        replace(speech, passage=speech.passage[max(low - start, 0) : low + length - start], skipped=max(low - start, 0))
        for speech, start, end in zip(speeches, starts, ends, strict=True)
        if end > low and start < low + length
    ]


def badly_diarized(speeches: Sequence[LabelledSpeech], random: np.random.Generator) -> list[LabelledSpeech]:
    """Short interjections are swallowed, some voices fall into two clusters, and some changes come a word late."""
    split = {speaker for speaker in dict.fromkeys(s.speaker for s in speeches) if random.random() < 0.1}
    heard: list[LabelledSpeech] = []
    for speech in speeches:
        if speech.speaker in split and random.random() < 0.3:
            speech = replace(speech, speaker=f"{speech.speaker}'")
        swallowed = len(speech.passage) < 6 and random.random() < 0.6
        same = bool(heard) and (swallowed or heard[-1].speaker == speech.speaker)
        late = len(speech.passage) if same else int(bool(heard) and random.random() < 0.1)
        if late:
            heard[-1] = replace(heard[-1], passage=np.r_[heard[-1].passage, speech.passage[:late]])
        if not same:
            heard.append(replace(speech, passage=speech.passage[late:]))
    return heard


def co_presented(speeches: Sequence[LabelledSpeech], random: np.random.Generator) -> list[LabelledSpeech]:
    """Two hosts share the host's words, changing over between sentences. Many bulletins have two; few sources do."""
    shared: list[LabelledSpeech] = []
    partner = False
    for speech in speeches:
        stops = np.flatnonzero(speech.passage[:-1, SHAPE] == Shape.STOP) + 1
        changes = speech.first.role == "host" and len(stops) > 0 and (not shared or random.random() < 0.25)
        for i, passage in enumerate(np.split(speech.passage, [random.choice(stops)] if changes else [])):
            partner ^= i > 0
            second = partner and speech.first.role == "host"
            shared.append(LabelledSpeech(speech.speaker + "+" * second, passage, speech.first))
    return shared


def badly_heard(passage: Passage, random: np.random.Generator, punctuated: bool = True) -> Passage:
    """Some words are lost, and some names are spelt another way."""
    passage = passage[(random.random(len(passage)) > 0.03) & (punctuated | (passage[:, SHAPE] < Shape.COMMA))]
    passage[random.random(len(passage)) < 0.05, SPELLING] ^= 1 << STEM_BITS
    return passage


def _captions(speeches: Sequence[LabelledSpeech], random: np.random.Generator) -> dict[str, str]:
    """Title lines for some people. A journalist's caption often gives only a place."""
    share = random.choice((0, 0.4, 0.9))
    titles = {}
    for speaker, turn in {speech.speaker: speech.first for speech in speeches}.items():
        # The publishers' labels were mapped by a rule that leaves every editor and journalist as `other`.
        doubtful = turn.role == "other" and any(title_features(turn.label)[1:3])
        if turn.speaker and turn.label and not doubtful and random.random() < share / (1 + (turn.role == "host")):
            titles[speaker] = turn.label if random.random() < 0.8 else "somewhere"
    return titles


def _trust(turn: TranscriptTurn) -> float:
    """A role read from the text teaches only the rule that read it. An unidentified voice is only part of a person."""
    return 0.0 if turn.basis == "cue" else 1.0 if turn.speaker_id else 0.2


def _lessons(
    speeches: Sequence[LabelledSpeech], episode: Episode, table: WordTable, random: np.random.Generator
) -> Lessons:
    if random.random() < 0.2:
        speeches = co_presented(speeches, random)
    if random.random() < 0.6:
        speeches = badly_diarized(speeches, random)
    script = bare_script(speeches)
    pace = random.uniform(0.8, 1.4) * random.lognormal(0, 0.1, len(speeches))
    punctuated, wordless, anonymous = random.random(3) < (0.93, 0.12, 0.3)
    passages = [p[:0] if wordless else badly_heard(p, random, punctuated) for p in script.passages]
    if anonymous:  # most channels are not in the phrase list
        for passage in passages:
            passage[passage[:, KIND] == KINDS["network"], KIND] = 0
    share = random.choice((0, 0.7))
    names = {speaker: name for speaker, name in names_of(speeches, table).items() if random.random() < share}
    durations_s = (script.durations_s * pace).astype(np.float32)
    script = RoleScript(script.speakers, durations_s, passages, _captions(speeches, random), names)
    allowed = np.array([[role == speech.first.role for role in ROLES] for speech in speeches])
    if episode.language != "en":  # no French speaker is labelled a reporter, and that must not be learnt
        allowed[~allowed[:, 0], 1:] = True
    shares = (durations_s + 1) / script.totals(durations_s + 1)[script.person]
    shares *= [_trust(speech.first) for speech in speeches]
    return Lessons(examples_of(script), torch.from_numpy(allowed), torch.from_numpy(shares))


def lessons_from(episodes: Sequence[Episode], table: WordTable, seed: int) -> Iterator[tuple[str, Lessons]]:
    """Each episode whole and in excerpts, with its source. Each person in a window weighs the same."""
    random = np.random.default_rng(seed)
    four_roles = {e.source for e in episodes if any(turn.role == "reporter" for turn in e.turns)}
    for episode in episodes:
        speeches = speeches_of(episode, table)
        whole_s = sum(len(speech.passage) for speech in speeches) / WORDS_PER_S
        rich = episode.source in four_roles
        count = MIN_EXCERPTS + int(EXCERPTS_PER_HOUR * whole_s / 3600) if rich else 2
        lengths_s = np.exp(random.uniform(np.log(SHORTEST_S), np.log(LONGEST_S), count))
        for window in [speeches] * (2 if rich else 0) + [excerpt(speeches, length, random) for length in lengths_s]:
            lessons = _lessons(window, episode, table, random)
            is_clip = sum(len(speech.passage) for speech in window) < CLIP_S * WORDS_PER_S
            weight = (1 if rich else TWO_ROLE_WEIGHT) * (CLIP_WEIGHT if is_clip else 1)
            yield episode.source, replace(lessons, weights=lessons.weights * weight)
