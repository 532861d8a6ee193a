"""How often a voice is taken for a stranger's in another recording, and how often it is found, by its length.

    python benchmarks/naming/strangers.py DATA_DIR [--model-set light] [--cache DIR]

Every real voice in DATA_DIR is cut into pieces of several lengths, and every piece is compared with every other.
Two pieces are of strangers if their labels differ, or, where one has no label, if they come from different sources.
"""

import argparse
import csv
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from castlist.formats.packed import load_packed, save_packed
from castlist.fusion.revision.recognition import bar_for
from castlist.fusion.revision.strangers import CURVES
from castlist.models.toolkit import Toolkit, name_in
from castlist.models.voice.embedding import WINDOW_S
from castlist.pipeline.decoding.media import Media
from castlist.pipeline.decoding.sound import decoded_sound
from castlist.pipeline.enrolling import Sampler
from castlist.pipeline.speakers.diarization import diarize
from castlist.records import Floats, Span, name_key
from castlist.records.files import key_of
from castlist.records.similarity import distances, unit

MAX_WINDOWS = 32  # of one voice
LENGTHS = (2, 2), (2, 16), (4, 4), (4, 16), (8, 8), (16, 16)  # in windows
NAMES = 64, 1000, 10_000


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


def relation(first: Voice, second: Voice) -> int:
    """1 for one person in two recordings, -1 for strangers, and 0 where it is not known."""
    if first.recording == second.recording:
        return 0
    if first.person and second.person:
        return 1 if first.person == second.person else -1
    named, other = (first, second) if first.person else (second, first)
    is_in_file_name = named.person and name_key(named.person).rpartition("_")[2] in other.recording.split("_")
    return 0 if first.source == second.source or is_in_file_name else -1


def pieces(voices: list[Voice], windows: int) -> tuple[list[int], Floats]:
    """Each piece's voice, and its mean vector."""
    starts = [(i, start) for i, own in enumerate(voices) for start in range(0, len(own.windows) - windows + 1, windows)]
    return [i for i, _ in starts], unit(np.stack([voices[i].windows[s : s + windows].mean(axis=0) for i, s in starts]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model-set", choices=("default", "light"), default="default")
    parser.add_argument("--cache", type=Path, help="keeps the embeddings for the next time")
    arguments = parser.parse_args()
    toolkit = Sampler.load(None, arguments.model_set).toolkit
    with tempfile.TemporaryDirectory() as scratch:
        voices = all_voices(arguments.data, toolkit, arguments.cache or Path(scratch))
    model = name_in(toolkit.identities["voice embedding"])
    relations = np.array([[relation(first, second) for second in voices] for first in voices])
    bars = " / ".join(f"{names:,}" for names in NAMES)
    print(f"{model}: {len(voices)} voices, {sum(len(v.windows) for v in voices) * WINDOW_S / 60:.0f} min")
    print(f"| Seconds | Pairs of strangers | Over 0 | Over the bar for {bars} names | Pairs of one person | Found |")
    print("|---|---|---|---|---|---|")
    for first, second in LENGTHS:
        (rows, ours), (columns, theirs) = pieces(voices, first), pieces(voices, second)
        scores = CURVES[model].score(distances(ours, theirs), first * WINDOW_S, np.array(second * WINDOW_S))
        related = relations[np.ix_(rows, columns)]
        related = np.triu(related) if first == second else related
        strangers, same = scores[related < 0], scores[related > 0]
        named = " / ".join(str((strangers >= bar_for(names)).sum()) for names in NAMES)
        found = " / ".join(f"{(same >= bar_for(names)).mean():.0%}" for names in NAMES) if len(same) else ""
        print(
            f"| {first * WINDOW_S:g} and {second * WINDOW_S:g} | {len(strangers):,} | {(strangers >= 0).mean():.2%}"
            f" | {named} | {len(same)} | {found} |"
        )


if __name__ == "__main__":
    main()
