"""Prints fusion's time and memory on made-up cues of 3, 8 and 24 hours, with castlist's own kind of vectors.

    python benchmarks/timing/fusion.py [HOURS ...]

A day has about 8,000 turns, 15,000 face tracks and 600 names. Each story has a host, a reporter and guests.
The cues have mentions but no words, so the role model reads no text.
"""

import resource
import sys
import time
from collections.abc import Iterator

import numpy as np
from faker import Faker

from castlist.fusion.fuse import fuse
from castlist.models.face.embedding import SFACE
from castlist.models.voice.embedding import CAMPP
from castlist.pipeline.fusion_config import load_fusion
from castlist.records import Box, Caption, Cues, Embeddings, FaceTrack, Mention, Shot, Span, SpeakingFace, Turn
from castlist.records.similarity import VoiceEmbeddings, unit

TURN_S, STORY_TURNS, GUESTS, HOSTS, REPORTERS = 10.8, 27, 2, 6, 20
FACE = Box(0.4, 0.2, 0.6, 0.6)


def speakers(hours: float, chance: np.random.Generator) -> Iterator[str]:
    for story in range(round(hours * 3600 / TURN_S / STORY_TURNS)):
        yield f"host {int(story * STORY_TURNS * TURN_S / 3600) % HOSTS}"
        cast = [f"reporter {chance.integers(REPORTERS)}", *(f"guest {story} {n}" for n in range(GUESTS))]
        yield from (cast[turn % len(cast)] for turn in range(STORY_TURNS - 1))


def vectors(people: list[str], chance: np.random.Generator) -> np.ndarray:
    numbers = np.unique(people, return_inverse=True)[1]
    centres, noise = (unit(chance.standard_normal((n, 128), np.float32)) for n in (numbers.max() + 1, len(people)))
    return unit(centres[numbers] + 0.4 * noise)


def made_up(hours: float) -> Cues:
    chance, fake = np.random.default_rng(0), Faker()
    fake.seed_instance(0)
    turns = [Turn(Span(i * TURN_S, (i + 1) * TURN_S), who) for i, who in enumerate(speakers(hours, chance))]
    shots, tracks, lips, captions, mentions = [], [], [], {}, []
    for i, turn in enumerate(turns):
        start, middle = turn.span.start, turn.span.middle
        if turn.voice not in captions:
            name = f"{fake.first_name()} {fake.last_name()}"
            captions[turn.voice] = Caption(Span(start + 1, start + 5), name, name)
            mentions.append(Mention(Span(max(start - 2, 0), max(start - 1, 1)), name, "Joining us now is", "."))
        cutaway = chance.choice(np.array([turn.voice, f"passer-by {i}", None]), p=[0.5, 0.38, 0.12])
        for span, face in ((Span(start, middle), turn.voice), (Span(middle, turn.span.end), cutaway)):
            shots.append(Shot(span, len(shots) + 1))
            if face:
                lips.append(SpeakingFace(i, len(tracks), 0.75 if face == turn.voice else 0.2))
                tracks.append(FaceTrack(span, face, FACE))
    heard, seen = vectors([t.voice for t in turns], chance), vectors([str(t.face) for t in tracks], chance)
    seconds = np.full(len(turns), TURN_S, np.float32)
    return Cues(
        "day",
        turns[-1].span.end,
        shots=tuple(shots),
        turns=tuple(turns),
        voices=VoiceEmbeddings("made up", heard, CAMPP.calibration, CAMPP.curve, seconds),
        tracks=tuple(tracks),
        faces=Embeddings("made up", seen, SFACE.calibration),
        speaking_faces=tuple(lips),
        captions=tuple(captions.values()),
        mentions=tuple(mentions),
    )


def main() -> None:
    fusion = load_fusion()
    for hours in map(float, sys.argv[1:] or (3, 8, 24)):
        cues, started = made_up(hours), time.process_time()
        result = fuse(cues, fusion)
        seconds, peak_gb = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        names = dict(zip(dict.fromkeys(t.voice for t in cues.turns), (c.name for c in cues.captions), strict=True))
        people = result.people_by_id()
        given = [people[turn.person].name for turn in result.turns]
        right = np.mean([name == names[turn.voice] for name, turn in zip(given, cues.turns, strict=True)])
        print(
            f"{hours:g} h, {len(cues.turns)} turns, {len(cues.tracks)} tracks, {len(names)} names: "
            f"{seconds:.1f} CPU s, peak {peak_gb:.2f} GB; {right:.1%} of turns have their name"
        )


if __name__ == "__main__":
    main()
