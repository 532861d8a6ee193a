"""Names across videos, and a correction, on a staged show and real clips.

    python -m benchmarks.naming.across_videos DATA_DIR SCRATCH_DIR

The folder holds a staged show, a copy with its captions covered, and a clip of each person in `talking-heads`. Some of
those people are the show's guests. Which is which is found without the models, by looking for each clip's waveform in
the show's sound; the clip that goes into the folder is the one that is least there.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
from scipy.signal import oaconvolve

from castlist.archive import load
from castlist.evaluation import Settings, evaluate
from castlist.formats.annotations.files import read_annotations
from castlist.pipeline import run
from castlist.records import Span, name_key
from demo.staging import read_sound
from demo.staging.encoding import SAMPLE_RATE, Samples

SHOW = "dev_show_2"
MIN_CORRELATION = 0.5  # other recordings reach about 0.2
COVERED_FROM = 0.68  # of the picture's height
UNNAMED, GIVEN = "inconnu_001", "Gail Newcomer"


def cover_captions(source: Path, target: Path) -> None:
    with av.open(source) as reader, av.open(target, "w") as writer:
        picture, sound = reader.streams.video[0], writer.add_stream_from_template(reader.streams.audio[0])
        covered = writer.add_stream("libx264", picture.average_rate, {"preset": "ultrafast", "crf": "23"})
        covered.codec_context.width, covered.codec_context.height = (
            picture.codec_context.width,
            picture.codec_context.height,
        )
        for packet in reader.demux(picture, reader.streams.audio[0]):
            if packet.stream is picture:
                for frame in packet.decode():
                    assert isinstance(frame, av.VideoFrame)
                    planes = frame.to_ndarray(format="yuv420p").copy()
                    planes[round(COVERED_FROM * frame.height) : frame.height] = 16
                    dark = av.VideoFrame.from_ndarray(planes, "yuv420p")
                    dark.pts, dark.time_base = frame.pts, frame.time_base
                    writer.mux(covered.encode(dark))
            elif packet.dts is not None:
                packet.stream = sound
                writer.mux(packet)
        writer.mux(covered.encode())


def best_place(show: Samples, clip: Samples) -> tuple[float, float]:
    """The highest correlation of the clip's second to fourth seconds with the show, and its time."""
    piece = clip[SAMPLE_RATE : 4 * SAMPLE_RATE]
    sums = np.cumsum(np.square(show, dtype=float))
    energies = np.append(sums[len(piece) - 1], sums[len(piece) :] - sums[: -len(piece)])
    correlations = oaconvolve(show, piece[::-1], "valid") / np.sqrt((energies + 1e-3) * np.square(piece).sum())
    return float(correlations.max()), float(correlations.argmax() + len(piece) / 2) / SAMPLE_RATE


def prepare(data: Path, videos: Path, truth: Path) -> dict[str, str]:
    """Gives each guest's name in the show, by the id of their clip."""
    videos.mkdir(parents=True, exist_ok=True)
    shutil.copy(show := data / "shows" / "videos" / f"{SHOW}.mp4", videos)
    if not (videos / "covered.mp4").exists():
        cover_captions(show, videos / "covered.mp4")
    sound, guests = read_sound(show), {}
    turns = [label for label in read_annotations(truth).labels if label.modality == "speaker"]
    for person in sorted((data / "talking-heads").iterdir()):
        places = {clip: best_place(sound, read_sound(clip)) for clip in sorted(person.glob("*.mp4"))}
        shutil.copy(min(places, key=places.__getitem__), videos / f"{person.name}.mp4")
        correlation, time_s = max(places.values())
        if correlation >= MIN_CORRELATION:
            guests[person.name] = next(turn.name for turn in turns if turn.span.contains(time_s))
        print(f"{person.name}: correlations from {min(places.values())[0]:.2f} to {correlation:.2f}")
    return guests


def score_copy(out: Path, truth: Path) -> str:
    copy = replace(load(out)["covered"], video=SHOW)
    scores = evaluate([copy], truth, Settings(collar_s=0.4, resamples=0))
    kinds = ((side, kind) for side in ("speaker", "head") for kind in ("eger", "precision"))
    return ", ".join(f"{side} {kind} {100 * scores[f'{side}_{kind}']:.1f}" for side, kind in kinds)


def score_correction(out: Path, truth: Path) -> str:
    """Of the reference's stretches of the unnamed guest, how many have the given name in their middle."""
    result = load(out)[SHOW]
    named = {person.id for person in result.people if person.name == GIVEN}
    found = {"speaker": result.turns, "head": result.faces}
    labels = [label for label in read_annotations(truth).labels if name_key(label.name) == UNNAMED]
    right = sum(any(p.person in named and p.span.contains(x.span.middle) for p in found[x.modality]) for x in labels)
    parts = [part for side in found.values() for part in side if part.person in named]
    wrong = sum(not any(label.span.contains(part.span.middle) for label in labels) for part in parts)
    return f"{right} of the guest's {len(labels)} turns and shots have the name, and {wrong} others"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    arguments = parser.parse_args()
    videos, out = arguments.scratch / "videos", arguments.scratch / "out"
    truth = arguments.data / "shows" / "truth" / f"{SHOW}.ref"
    guests = prepare(arguments.data, videos, truth)
    (out / "corrections.csv").unlink(missing_ok=True)
    run(videos, out, isolated=True)
    print(f"Covered copy, isolated: {score_copy(out, truth)}")
    results = run(videos, out, isolated=False)
    print(f"Covered copy: {score_copy(out, truth)}")
    for clip in (video for video in results if video.startswith("person")):
        given = [(person.name, person.confidence) for person in results[clip].people if person.name]
        print(f"{clip}: {guests.get(clip, 'not found')} in the show's sound, named {given}")

    first: Span = min(label.span for label in read_annotations(truth).labels if name_key(label.name) == UNNAMED)
    command = "correct", out, SHOW, "--at", first.middle, "--speaker", GIVEN
    started_s, before = time.perf_counter(), os.times()
    subprocess.run([sys.executable, "-m", "castlist.cli", *map(str, command)], check=True)
    cpu_s = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"Correction, {time.perf_counter() - started_s:.1f} s ({cpu_s:.1f} CPU s): {score_correction(out, truth)}")
    shutil.rmtree(out / ".castlist" / "stages" / getattr(results[SHOW].recording, "fingerprint", "-"))
    shutil.rmtree(out / SHOW)
    run(videos, out)
    print(f"After analysing the show again: {score_correction(out, truth)}")


if __name__ == "__main__":
    main()
