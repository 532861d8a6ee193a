"""Caption accuracy on text and on real pictures, and the cost of reading.

python benchmarks/extractors/captions.py DATA_DIR
"""

import json
import random
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import typer

from castlist.formats.text import read_rows
from castlist.models.ocr.caption_model import WEIGHTS, CaptionModel
from castlist.models.ocr.ppocr import LineDetector, LineReader
from castlist.models.runtime.device import Device
from castlist.models.runtime.network import load_network
from castlist.models.store import registry
from castlist.models.store.model_store import ModelStore
from castlist.pipeline.decoding.frames import Frame, scaled_size
from castlist.pipeline.decoding.pictures import read_frames
from castlist.pipeline.ocr import TextFollower, find_captions
from castlist.records import Box, Caption, Span, name_key
from castlist.records.captions import TextLine
from castlist.records.names.keys import bare_name
from castlist.records.pictures import Image
from castlist.training.captions.corpora import CAPTION_MARK, HELD_OUT_FOLD, read_screen_text, third_eye_lines

STILL_S = 3.0
SHUFFLES = 3
MIN_HEADLINE_WORDS = 4


@dataclass
class Still:
    """A photograph shown as a frame of video."""

    picture: Image
    time: float
    width: int
    height: int
    shot: int = 0

    def image(self, long_side: int | None = None) -> Image:
        size = scaled_size(self.width, self.height, long_side)
        return np.asarray(cv2.resize(self.picture, size, interpolation=cv2.INTER_AREA), np.uint8)

    def grey(self, long_side: int) -> Image:
        return np.asarray(cv2.cvtColor(self.image(long_side), cv2.COLOR_BGR2GRAY), np.uint8)


class CaptionReader:
    """The caption stage alone, without shots or faces. It adds up the CPU time that it takes."""

    def __init__(self, model: CaptionModel) -> None:
        cv2.setNumThreads(1)
        store, device = ModelStore(), Device()
        self.detector = LineDetector(load_network(store.path(registry.TEXT_DETECTOR), device))
        self.reader = LineReader(load_network(store.path(registry.TEXT_READER), device))
        self.model = model
        self.cpu_s = self.video_s = 0.0

    def captions(self, frames: Iterable[Frame]) -> tuple[Caption, ...]:
        follower, end_s = TextFollower(self.detector, self.reader), 0.0
        for frame in frames:
            started = time.process_time()
            follower.see(frame)
            self.cpu_s += time.process_time() - started
            end_s = frame.time + 0.04
        started = time.process_time()
        captions = find_captions(follower.finish(end_s), (), (), end_s, self.model)
        self.cpu_s += time.process_time() - started
        self.video_s += end_s
        return captions

    def report_cost(self, what: str) -> None:
        print(f"{what}: {self.cpu_s / self.video_s:.3f} CPU seconds per video second, over {self.video_s:.0f} s")
        self.cpu_s = self.video_s = 0.0


def frames_of(path: Path) -> Iterator[Frame]:
    if path.suffix != ".jpg":
        return read_frames(path)
    picture = np.asarray(cv2.imread(str(path)), np.uint8)
    return (Still(picture, step / 25, *picture.shape[1::-1]) for step in range(round(25 * STILL_S)))


def names_in(texts: Sequence[str], model: CaptionModel) -> list[str]:
    """The names found in lines of one size, stacked in the lower third."""
    tops = (0.9 - 0.06 * rows for rows in range(len(texts), 0, -1))
    boxes = (
        Box(0.1, top, min(0.95, 0.1 + 0.018 * len(text)), top + 0.055) for top, text in zip(tops, texts, strict=True)
    )
    lines = [TextLine(Span(1, 5), box, text) for box, text in zip(boxes, texts, strict=True)]
    return [name_key(caption.name) for caption in find_captions(lines, (), (), 6, model)]


def score_text(data: Path, model: CaptionModel, fold: int, errors: bool) -> None:
    rng = random.Random(0)
    gold = [record for record in read_screen_text(data, "aapb-gold") if record.name and record.fold == fold]
    trials = [(record, rng.sample(record.lines, len(record.lines))) for record in gold for _ in range(SHUFFLES)]
    found = [(record, lines, names_in(lines, model)) for record, lines in trials]
    wrong = [trial for trial in found if trial[2] != [name_key(bare_name(trial[0].name or ""))]]
    print(f"aapb-gold, {len(gold)} unseen captions, lines shuffled: {1 - len(wrong) / len(trials):.1%} exactly right")
    screens = (third_eye_lines(record) for record in read_screen_text(data, "thirdeye-ocr") if record.fold == fold)
    first_lines = sorted({lines[0] for lines in screens if lines})
    headlines = [t for t in first_lines if len(t.split()) >= MIN_HEADLINE_WORDS and not CAPTION_MARK.search(t)]
    taken = [text for text in headlines if names_in([text], model)]
    print(f"Third Eye, {len(headlines)} unseen headlines: {len(taken) / len(headlines):.2%} yield a caption")
    if errors:
        print(
            *{record.name: f"  {record.name}: {names} from {lines}" for record, lines, names in wrong}.values(),
            sep="\n",
        )
        print(*(f"  {text}" for text in taken), sep="\n")


def score_labelled(data: Path, reader: CaptionReader) -> None:
    labels = json.loads((data / "labels.json").read_bytes())
    wanted, found = set(), set()
    for folder in ("frames", "clips"):
        for file in sorted(file for file in labels if file.startswith(folder)):
            wanted |= {(file, bare_name(caption["name"]).casefold()) for caption in labels[file]["captions"]}
            found |= {(file, caption.name.casefold()) for caption in reader.captions(frames_of(data / file))}
        reader.report_cost(folder)
    print(f"frames and clips: {len(wanted & found)} of {len(wanted)} names read exactly, {len(found - wanted)} false")
    print(f"  missed: {sorted(wanted - found)}\n  false: {sorted(found - wanted)}")


def score_shows(data: Path, reader: CaptionReader) -> None:
    slips, wanted, false = [], 0, 0
    for video in sorted((data / "shows" / "videos").iterdir()):
        rows = (row.fields for row in read_rows(data / "shows" / "truth" / f"{video.stem}.ref"))
        truth = [
            Caption(Span(float(start), float(end)), name, "") for _, start, end, kind, name in rows if kind == "written"
        ]
        wanted += len(truth)
        for caption in reader.captions(read_frames(video)):
            if true := match(
                replace(caption, name=name_key(caption.name)), [replace(c, name=name_key(c.name)) for c in truth]
            ):
                slips.append(slip_s(caption, true))
            else:
                false += 1
    print(f"shows: {len(slips)} of {wanted} captions, {false} false; starts and ends within {max(slips):.2f} s")
    reader.report_cost("shows")


def match(caption: Caption, truth: Iterable[Caption]) -> Caption | None:
    return next((true for true in truth if true.name == caption.name and true.span.overlap(caption.span)), None)


def slip_s(caption: Caption, true: Caption) -> float:
    return max(abs(caption.span.start - true.span.start), abs(caption.span.end - true.span.end))


def main(
    data: Path,
    pictures: Annotated[bool, typer.Option(help="Also read the frames, clips and shows.")] = True,
    errors: Annotated[bool, typer.Option(help="List the texts that were judged wrongly.")] = False,
    weights: Path = WEIGHTS,
    fold: int = HELD_OUT_FOLD,
) -> None:
    model = CaptionModel.load(weights)
    score_text(data, model, fold, errors)
    if pictures:
        reader = CaptionReader(model)
        score_labelled(data, reader)
        score_shows(data, reader)


if __name__ == "__main__":
    typer.run(main)
