"""Times each command on a folder of generated hour-long results.

    python -m benchmarks.timing.large_archive OUT [--videos 10000] [--only WORD ...]

What the folder lacks is generated first, which can be stopped and taken up again. `--only` times just the commands
whose label starts with one of the words. `OUT-inputs` holds a manifest, an advert log, a name list, and a few bytes in
place of each recording. Each result has a full cast with face and voice vectors, and every shot, turn and word of its
transcript. The times of single words are left out: they would treble the size of the results.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random
from timeit import timeit
from unittest.mock import patch

import msgspec
import numpy as np
from faker import Faker

from castlist.archive.corrections import load_corrections, save_corrections
from castlist.archive.folder import Folder, VideoFiles, layout_of
from castlist.archive.provenance import Provenance, save_provenance
from castlist.archive.register import fingerprint_of
from castlist.archive.totals.sample import judge
from castlist.archive.update import save_result, update, update_tables
from castlist.formats.packed import save_packed
from castlist.formats.text import csv_file
from castlist.fusion.people import appearances_of, person_of
from castlist.fusion.revision import Biometrics
from castlist.models.face.embedding import SFACE
from castlist.models.voice.embedding import CAMPP
from castlist.records import ROLES, Caption, Embeddings, Evidence, Recording, Result, SeenFace, Span, SpeakerTurn
from castlist.records.captions import TextLine
from castlist.records.corrections import Correction
from castlist.records.similarity import unit
from tests import builders

HOUR_S, SHOTS, TURNS, WORDS_PER_TURN = 3600, 400, 200, 45
REGULARS, GUESTS, UNNAMED = 3, 12, 5
ALL_REGULARS, ALL_GUESTS = 200, 60_000
UNCAPTIONED_SHARE = 0.1  # of the programmes have a regular among their unnamed people
TEMPLATES, CHANNELS, HEADLINES, ADVERTS, LISTED, MOMENTS = 20, 20, 30, 3, 5000, 200
_SIDES = (("voice", 192, CAMPP.calibration), ("face", 128, SFACE.calibration))


@cache
def all_names() -> list[str]:
    Faker.seed(0)
    fake = Faker(["en_US", "fr_FR", "de_DE"], use_weighting=False)
    names = dict.fromkeys(f"{fake.first_name()} {fake.last_name()}" for _ in range(2 * ALL_GUESTS))
    return list(names)[: ALL_REGULARS + ALL_GUESTS]


@cache
def template(number: int) -> tuple[Result, bytes]:
    """A programme whose video id and names are placeholders, and its JSON, with one for the shots too."""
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
    lines = [TextLine(turn.span, builders.CLOSE_UP, turn.text[:40]) for turn in turns[-HEADLINES:]]
    result = Result("<video>", HOUR_S, *map(tuple, parts), captions=tuple(captions), text_lines=tuple(lines))  # type: ignore[arg-type]
    result = replace(result, recording=Recording("<path>", "<fingerprint>", timecode="10:00:00:00", frame_rate=25))
    return result, msgspec.json.encode(replace(result, shots="<shots>"))


def inputs(out: Path) -> Path:
    return out.resolve().with_name(f"{out.name}-inputs")


def video_of(number: int) -> str:
    return f"channel-{number % CHANNELS}/news-{number}"


def programme(out: Path, number: int) -> tuple[bytes, Biometrics]:
    """Its JSON and its biometrics. Each person's first turns and tracks have a vector, and its cuts are its own."""
    (file := inputs(out) / f"{video_of(number)}.mp4").parent.mkdir(parents=True, exist_ok=True)
    file.write_text(str(number))
    random, (model, text) = Random(number), template(number % TEMPLATES)
    regulars = random.sample(range(ALL_REGULARS), REGULARS + 1)
    named = [*regulars[1:], *random.sample(range(ALL_REGULARS, len(all_names())), GUESTS)]
    strangers = [10**6 + number * UNNAMED + i for i in range(UNNAMED)]
    cast = [*named, *strangers[1:], regulars[0] if number % round(1 / UNCAPTIONED_SHARE) == 0 else strangers[0]]
    cuts = (round(shot.span.start + random.random() * shot.span.duration, 2) for shot in model.shots[1:])
    text = text.replace(b'"<shots>"', msgspec.json.encode(builders.shots(0.0, *cuts, float(HOUR_S))))
    pieces = {"video": video_of(number), "path": file.as_posix(), "fingerprint": fingerprint_of(file)}
    pieces |= {str(i): all_names()[person] for i, person in enumerate(named)}
    text = re.sub(rb"<(\w+)>", lambda found: pieces[found[1].decode()].encode(), text)
    noise, sides = np.random.default_rng(number), []
    for (side, size, calibration), parts in zip(_SIDES, (model.turns, model.faces), strict=True):
        own = np.stack([np.random.default_rng([person, size]).standard_normal(size, np.float32) for person in cast])
        vectors = np.full((len(parts), size), np.nan, np.float16)
        vectors[: len(cast)] = unit(own + 0.6 * noise.standard_normal(own.shape, np.float32))
        sides.append(Embeddings(side, vectors, calibration))  # type: ignore[arg-type]
    return text, Biometrics(_layout(number % TEMPLATES), *sides)


@cache
def _layout(number: int) -> str:
    return layout_of(template(number)[0])


def generate(out: Path, videos: int) -> None:
    for number in range(videos):
        if not (files := VideoFiles(out, video_of(number))).result_file.exists():
            text, biometrics = programme(out, number)
            save_packed(files.biometrics_file, biometrics)
            files.folder.mkdir(parents=True, exist_ok=True)
            files.result_file.write_bytes(text)
    starts = [(f"C{n % CHANNELS}", datetime(2024, 1, 1) + timedelta(hours=n // CHANNELS * 7)) for n in range(videos)]
    breaks = [(channel, start + timedelta(minutes=15 * i + 10)) for channel, start in starts for i in range(ADVERTS)]
    tables = {
        "manifest": csv_file(("video", "channel", "start"), ((video_of(n), *own) for n, own in enumerate(starts))),
        "adverts": csv_file(("channel", "start", "duration", "kind"), ((*own, 180, "advert") for own in breaks)),
        "names": csv_file(("name", "party"), ((name, f"P{i % 7}") for i, name in enumerate(all_names()[:LISTED]))),
    }
    for name, content in tables.items():
        (inputs(out) / f"{name}.csv").write_bytes(content)
    update(out)


def adopt(out: Path, _: int) -> None:
    """Makes the results pass for a run's own, and writes the report."""
    from castlist.pipeline import run
    from castlist.pipeline.fuse_video import VideoFuser

    def stale(fuser: VideoFuser, wanted: Iterable[Provenance], _: object) -> tuple[()]:
        for provenance in wanted:
            stamp = VideoFiles(out, provenance.video).stamp()
            save_provenance(out, replace(provenance, conclusion=fuser._key, result_stamp=stamp))
        return ()

    with patch.object(VideoFuser, "stale", stale):
        run(inputs(out), out)


def judge_all(out: Path, _: int) -> None:
    for position in range(MOMENTS):
        judge(out, position, "right" if position % 10 else "nobody")


def serve_correction(out: Path, _: int) -> None:
    """What the server does for one correction: the video in view, and afterwards the rest."""
    earlier = list(load_corrections(out).values())
    save_corrections(out, [*earlier, Correction(video_of(2), at_s=0.01, speaker=f"Ann Lee {len(earlier)}")])
    steps = {
        "in view": lambda: update(out, [video_of(2)]),
        "other videos": lambda: update(out, tables=False),
        "tables": lambda: update_tables(out),
    }
    print(", ".join(f"{label} {timeit(step, number=1):.2f} s" for label, step in steps.items()))


def add_one(out: Path, _: int) -> None:
    """What a run does once a video is analysed and fused, the report aside."""
    text, biometrics = programme(out, 10 * count_videos(out))
    save_result(out, msgspec.json.decode(text, type=Result), biometrics)
    print(f"revised: {update(out).changed}")


def count_videos(out: Path) -> int:
    return len(list(out.glob("channel-*/news-*/result.json")))


STEPS = {step.__name__: step for step in (generate, adopt, judge_all, serve_correction, add_one)}


def measure(label: str, arguments: Sequence[object]) -> None:
    """In a process of its own, start-up included."""
    started_s = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        first, more = process.stdout.readline(), sum(1 for _ in process.stdout)  # type: ignore[union-attr]
        _, status, usage = os.wait4(process.pid, 0)
    cost = f"{time.perf_counter() - started_s:.2f} s | {usage.ru_utime + usage.ru_stime:.2f} s"
    said = "FAILED" if status else f"{more + 1} lines" if more else first.strip()
    print(f"| {label} | {cost} | {usage.ru_maxrss / 1024:.0f} MB | {said} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--videos", type=int, default=10_000)
    parser.add_argument("--only", nargs="+", default=[""], metavar="WORD")
    parser.add_argument("--step", choices=STEPS, help="do only this, in this process")
    arguments = parser.parse_args()
    out, videos, only = arguments.out, arguments.videos, tuple(arguments.only)
    if arguments.step:
        STEPS[arguments.step](out, videos)
        return
    myself, castlist = ["benchmarks.timing.large_archive", out, "--videos", videos, "--step"], "castlist.cli"
    print("| Step | Wall | CPU | Memory | Output |\n|---|---|---|---|---|")
    measure("generate and index what is missing", [*myself, "generate"])
    people = VideoFiles(out, video_of(1)).result().people
    regular, guest, given = people[0].name, people[REGULARS].name or "", inputs(out)
    study = ["--by", "channel,party", "--share", "--names", given / "names.csv", "--manifest", given / "manifest.csv"]
    adverts = ["--segments", given / "adverts.csv", "--exclude", "advert"]
    commands = {
        "totals by person": [castlist, "totals", out],
        "totals by role": [castlist, "totals", out, "--by", "role"],
        "totals by channel and party": [castlist, "totals", out, *study],
        f"totals, the same less {ADVERTS} advert breaks an hour": [castlist, "totals", out, *study, *adverts],
        "search, a regular": [castlist, "search", out, regular],
        "search, a guest with a typo": [castlist, "search", out, guest[:-2] + guest[:-3:-1]],
        "search, a common word": [castlist, "search", out, Faker().get_words_list()[0]],
        "clips of a guest, as an EDL": [castlist, "clips", out, guest, "--format", "edl", "-o", f"{out}-clips"],
        "export, one video": [castlist, "export", out, "--format", "rttm", "--video", video_of(1)],
        "export, all": [castlist, "export", out, "--format", "rttm"],
        f"sample {MOMENTS} moments": [castlist, "sample", out, "-n", MOMENTS],
        "sample, judging all": [*myself, "judge_all"],
        "sample, corrected totals by person": [castlist, "totals", out, "--share"],
        "run, adopting the results and writing the report": [*myself, "adopt"],
        "run with nothing to do": [castlist, "run", given, "-o", out],
        "status": [castlist, "status", out],
        "served correction": [*myself, "serve_correction"],
        "correct": [castlist, "correct", out, video_of(3), "--at", "0.01", "--speaker", f"Bob Ray {time.time_ns()}"],
        "add a video": [*myself, "add_one"],
    }
    Folder(out).sample.unlink(missing_ok=True)
    for label, command in commands.items():
        if label.startswith(only):
            place = given.rename(f"{given}-aside") if "clips" in command else given  # a timeline would open them
            try:
                measure(label, command)
            finally:
                place.rename(given)


if __name__ == "__main__":
    main()
