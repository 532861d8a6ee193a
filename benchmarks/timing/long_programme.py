"""Stages programmes of 6, 18 and 180 minutes, with turns of half a minute, for `benchmarks/timing/speed.py`.

    python -m benchmarks.timing.long_programme DATA_DIR FOLDER

Each of 60 people has the photos of one person in `faces`, and the voice of one in `talking-heads` at one of six speeds.
Their items are encoded once and then joined, so the longest programme repeats each five or six times. The reference
has heads only, since a voice over a photograph is not its subject's.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from faker import Faker
from PIL import Image, ImageOps
from scipy.signal import resample_poly

from castlist.formats.annotations.labels import Label
from castlist.formats.annotations.repere import repere_text
from castlist.records import Span
from demo.staging import SAMPLE_RATE, SIZE, Show, headline, lower_third, read_sound, still, ticker

from .joining import join

PEOPLE, ITEM_S, SHOT_S, PAUSE_S = 60, 32, 6.4, 0.5
LENGTHS = (80, 88, 96, 105, 115, 126)
"""Of a voice's sound, in percent."""
MINUTES = (6, 18, 180)


def stage_item(path: Path, name: str, photos: Path, clips: Path, length: int) -> None:
    show, pictures = Show(), sorted(photos.iterdir())
    for number in range(round(ITEM_S / SHOT_S)):
        photo = Image.open(pictures[number % len(pictures)])
        show.cut(still(ImageOps.pad(photo, SIZE, color=photo.getpixel((5, 5)))), after_s=number * SHOT_S)
    show.overlay(lower_third(name, "Town councillor"), 4, after_s=1)
    show.overlay(headline("Council votes on the new harbour bridge"), 10, after_s=14)
    show.overlay(ticker("Markets close higher", "Storm warning for the coast", "Rail strike called off"))
    voice = resample_poly(np.concatenate([read_sound(clip) for clip in sorted(clips.iterdir())]), length, 100)
    show.say(name, np.resize(voice, round((ITEM_S - PAUSE_S) * SAMPLE_RATE)).astype(np.float32), PAUSE_S)
    show.write(path, "veryfast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    arguments, fake, chance = parser.parse_args(), Faker(), np.random.default_rng(0)
    fake.seed_instance(0)
    names = [f"{fake.unique.first_name()} {fake.unique.last_name()}" for _ in range(PEOPLE)]
    items = [arguments.folder / "items" / f"{person}.mp4" for person in range(PEOPLE)]
    faces, voices = (sorted((arguments.data / kind).glob("*/")) for kind in ("faces", "talking-heads"))
    with ProcessPoolExecutor() as pool:
        list(pool.map(stage_item, items, names, faces, voices * len(LENGTHS), np.repeat(LENGTHS, len(voices))))
    order = np.concatenate([chance.permutation(PEOPLE) for _ in range(6)])
    for minutes in MINUTES:
        video, cast = f"minutes_{minutes}", order[: round(60 * minutes / ITEM_S)]
        join([(items[person], ITEM_S) for person in cast], arguments.folder / video / f"{video}.mp4")
        labels = [
            Label(video, Span(number * ITEM_S, (number + 1) * ITEM_S), "head", names[person])
            for number, person in enumerate(cast)
        ]
        (arguments.folder / f"{video}.ref").write_text(repere_text(labels), encoding="utf-8")


if __name__ == "__main__":
    main()
