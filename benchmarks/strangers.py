"""How often a voice is taken for a stranger's in another recording, and how often it is found, by its length.

    python benchmarks/strangers.py DATA_DIR [--model-set light] [--cache DIR]

Every real voice in DATA_DIR is cut into pieces of several lengths, and every piece is compared with every other.
Two pieces are of strangers if their labels differ, or, where one has no label, if they come from different sources.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from castlist.formats.packed import load_packed, save_packed
from castlist.models.toolkit import Toolkit
from castlist.models.voice.embedding import WINDOW_S
from castlist.pipeline.decoding.media import Media
from castlist.pipeline.decoding.sound import decoded_sound
from castlist.pipeline.speakers.diarization import diarize
from castlist.records import Floats, Span
from castlist.records.files import key_of

MAX_WINDOWS = 32  # of one voice


@dataclass(frozen=True)
class Voice:
    recording: str
    source: str
    """The channel or the corpus, whose recordings can share people who have no label."""
    person: str
    """Empty if it has no label."""
    windows: Floats


Labels = list[tuple[Span, str]]
"""A label that starts with `#` tells voices apart within one recording only."""


def recordings(data: Path) -> Iterator[tuple[Path, str, Labels | None]]:
    """Each file with its source and its labels. The diarizer finds the voices of one that has none."""
    for video in (*sorted(data.glob("broadcast/videos/*")), *sorted(data.glob("two-ways/videos/*"))):
        with (video.parents[1] / "truth" / f"{video.stem}.csv").open(encoding="utf-8") as truth:
            rows = [row for row in csv.DictReader(truth) if row["modality"] == "speaker" and row["name"] != "?"]
        names = (row["name"].lstrip("~") if " " in row["name"] else f"#{i}" for i, row in enumerate(rows))
        spans = (Span(float(row["start"]), float(row["end"])) for row in rows)
        yield video, "_".join(video.stem.split("_")[:2]), list(zip(spans, names, strict=True))
    for sound in sorted(data.glob("speech/conversations/*.flac")):
        rows = [line.split() for line in sound.with_suffix(".rttm").read_text(encoding="utf-8").splitlines()]
        yield sound, sound.stem.split("_")[0], [(Span(float(r[3]), float(r[3]) + float(r[4])), r[7]) for r in rows]
    for file in (*sorted(data.glob("clips/*")), *sorted(data.glob("talking-heads/*/*.mp4"))):
        yield file, file.stem if file.parent.name == "clips" else file.parent.name, None
    for file in sorted(data.glob("speech/read/*.ogg")):
        yield file, file.stem.rpartition("-")[0], None


def voices_in(file: Path, source: str, labels: Labels | None, toolkit: Toolkit) -> Iterator[Voice]:
    with Media(file) as media, decoded_sound(media) as sound:
        if labels is None:
            turns = diarize(sound, toolkit)[1].turns
            labels = [(turn.span, source if source.startswith("person") else f"#{turn.voice}") for turn in turns]
        windows = defaultdict(list)
        for span, label in labels:
            for start in np.arange(span.start, min(span.end, sound.duration_s) - WINDOW_S, WINDOW_S).tolist():
                window = Span(start, start + WINDOW_S)
                if not any(other.overlap(window) for other, theirs in labels if theirs != label):
                    windows[label].append(window)
        for label, own in windows.items():
            vectors = toolkit.voice_embedder.embed([sound.samples(window) for window in own[:MAX_WINDOWS]])
            yield Voice(f"{source}/{file.stem}", source, "" if label.startswith("#") else label, vectors)


def all_voices(data: Path, toolkit: Toolkit, cache: Path) -> list[Voice]:
    file = cache / key_of("voices", toolkit.identities["voice embedding"])
    if not (voices := load_packed(file, list[Voice])):
        voices = [voice for recording in recordings(data) for voice in voices_in(*recording, toolkit)]
        save_packed(file, voices)
    return voices
