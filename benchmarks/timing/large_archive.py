"""Search, and one more video, in a folder of generated hour-long results.

    python -m benchmarks.timing.large_archive SCRATCH_DIR [--videos 10000]

Each result has a full cast with face and voice vectors, and every shot, turn and word of its transcript. The times of
single words are left out: the index does not hold them, and they would treble the size of the results.
`benchmarks/timing/report.py` times the report, which is left out here.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random

import msgspec
import numpy as np
from faker import Faker

from castlist.archive.folder import VideoFiles, layout_of
from castlist.archive.update import save_result, update
from castlist.formats.packed import save_packed
from castlist.formats.result_file import RESULT_FILE
from castlist.fusion.revision import Biometrics
from castlist.models.face.embedding import SFACE
from castlist.models.voice.embedding import CAMPP
from castlist.records import ROLES, Caption, Embeddings, Evidence, Recording, Result, SeenFace, Span, SpeakerTurn
from castlist.records.people import appearances_of, person_of
from castlist.records.similarity import unit
from tests import builders

HOUR_S, SHOTS, TURNS, WORDS_PER_TURN = 3600, 400, 200, 45
REGULARS, GUESTS, UNNAMED = 3, 12, 5
ALL_REGULARS, ALL_GUESTS = 200, 60_000
UNCAPTIONED_SHARE = 0.1  # of the programmes have a regular among their unnamed people
TEMPLATES = 20
_SIDES = (("voice", 192, CAMPP.calibration), ("face", 128, SFACE.calibration))


@cache
def all_names() -> list[str]:
    Faker.seed(0)
    fake = Faker(["en_US", "fr_FR", "de_DE"], use_weighting=False)
    names = dict.fromkeys(f"{fake.first_name()} {fake.last_name()}" for _ in range(2 * ALL_GUESTS))
    return list(names)[: ALL_REGULARS + ALL_GUESTS]


@cache
def template(number: int) -> tuple[Result, bytes]:
    """A programme whose video id and names are placeholders, and its JSON."""
    random, cast = Random(number), range(REGULARS + GUESTS + UNNAMED)
    names = [f"<{i}>" if i < REGULARS + GUESTS else None for i in cast]
    words = Faker().get_words_list()

    def spans(count: int) -> list[tuple[Span, str, float]]:
        edges = [0.0, *sorted(round(random.uniform(0, HOUR_S), 2) for _ in range(count - 1)), float(HOUR_S)]
        return [
            (Span(*e), f"voice-{i % len(cast)}", 0.9 * bool(names[i % len(cast)]))
            for i, e in enumerate(pairwise(edges))
        ]

    roles = dict.fromkeys(ROLES, 0.25)
    turns = [SpeakerTurn(*s, "other", roles, " ".join(random.choices(words, k=WORDS_PER_TURN))) for s in spans(TURNS)]
    faces = [SeenFace(*s, builders.CLOSE_UP) for s in spans(SHOTS)]
    shots = builders.shots(0.0, *(face.span.end for face in faces))
    captions = [Caption(turns[i].span, name, name, "Town councillor") for i, name in enumerate(names) if name]
    people = [
        person_of(f"voice-{i}", name, [*turns[i :: len(cast)], *faces[i :: len(cast)]], "", evidence)
        for i, name in enumerate(names)
        for evidence in [[Evidence("caption", turns[i].span, name)] if name else []]
    ]
    parts = people, shots, appearances_of(shots, turns, faces), turns, faces
    result = Result("<video>", HOUR_S, *map(tuple, parts), captions=tuple(captions), recording=Recording("", "<video>"))  # type: ignore[arg-type]
    return result, msgspec.json.encode(result)


def programme(number: int) -> tuple[str, bytes, Biometrics]:
    """Its id, its JSON and its biometrics. Each person's first turns and tracks have a vector."""
    random, (model, text) = Random(number), template(number % TEMPLATES)
    regulars = random.sample(range(ALL_REGULARS), REGULARS + 1)
    named = [*regulars[1:], *random.sample(range(ALL_REGULARS, len(all_names())), GUESTS)]
    strangers = [10**6 + number * UNNAMED + i for i in range(UNNAMED)]
    cast = [*named, *strangers[1:], regulars[0] if number % round(1 / UNCAPTIONED_SHARE) == 0 else strangers[0]]
    video = f"channel-{number % 20}/news-{number}"
    pieces = {"video": video, **{str(i): all_names()[person] for i, person in enumerate(named)}}
    for placeholder, value in pieces.items():
        text = text.replace(f"<{placeholder}>".encode(), value.encode())
    noise, sides = np.random.default_rng(number), []
    for (side, size, calibration), parts in zip(_SIDES, (model.turns, model.faces), strict=True):
        own = np.stack([np.random.default_rng([person, size]).standard_normal(size, np.float32) for person in cast])
        vectors = np.full((len(parts), size), np.nan, np.float16)
        vectors[: len(cast)] = unit(own + 0.6 * noise.standard_normal(own.shape, np.float32))
        sides.append(Embeddings(side, vectors, calibration))  # type: ignore[arg-type]
    return video, text, Biometrics(_layout(number % TEMPLATES), *sides)


@cache
def _layout(number: int) -> str:
    return layout_of(template(number)[0])


def generate(out: Path, videos: int) -> None:
    for video, text, biometrics in map(programme, range(videos)):
        if not (file := out / video / RESULT_FILE).exists():
            save_packed(VideoFiles(out, video).biometrics_file, biometrics)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text)
    update(out)


def add_one(out: Path, number: int) -> None:
    """What a run does once a video is analysed and fused, the report aside."""
    _, text, biometrics = programme(number)
    started_s, cpu_s = time.perf_counter(), time.process_time()
    save_result(out, msgspec.json.decode(text, type=Result), biometrics)
    changed = update(out).changed
    print(f"{time.perf_counter() - started_s:.1f} s, {time.process_time() - cpu_s:.1f} CPU s, revised: {changed}")


def measure(label: str, arguments: Sequence[object]) -> None:
    """In a process of its own, start-up included."""
    started_s = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        lines = process.stdout.readlines() if process.stdout else []
        usage = os.wait4(process.pid, 0)[2]
    cost = f"{time.perf_counter() - started_s:.2f} s | {usage.ru_utime + usage.ru_stime:.2f} s"
    said = lines[0].strip() if len(lines) == 1 else f"{len(lines)} lines"
    print(f"| {label} | {cost} | {usage.ru_maxrss / 1024:.0f} MB | {said} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--videos", type=int, default=10_000)
    parser.add_argument("--step", choices=("generate", "add"), help="do only this, in this process")
    arguments = parser.parse_args()
    out, videos = arguments.out, arguments.videos
    if arguments.step == "generate":
        return generate(out, videos)
    count = len(list(out.glob("channel-*/news-*")))
    if arguments.step == "add":
        return add_one(out, 10 * count)
    myself, command = ["benchmarks.timing.large_archive", out, "--videos", videos, "--step"], "castlist.cli"
    regular, guest = all_names()[0], msgspec.json.decode(programme(1)[1], type=Result).people[-1 - UNNAMED].name or ""
    print("| Step | Wall | CPU | Memory | Output |\n|---|---|---|---|---|")
    if count < videos:
        measure("generate and index", [*myself, "generate"])
    measure("search, a regular", [command, "search", out, regular])
    measure("search, a guest with a typo", [command, "search", out, guest[:-2] + guest[:-3:-1]])
    measure("search, common words", [command, "search", out, "town councillor"])
    measure("add a video", [*myself, "add"])
    return None


if __name__ == "__main__":
    main()
