"""Measures the diarizer alone, before fusion joins any voices.

    python benchmarks/extractors/diarization.py FOLDER... [--models DIR] [--no-segmentation]

A FOLDER of `NAME.flac` with `NAME.rttm` gives diarization error, with overlap and no collar, for each kind of name.
A FOLDER of `videos/` and `truth/NAME.csv` has rough labels, so it gives:
purity: the share of speech whose voice is mostly its own speaker's (all unnamed speakers count as one);
coverage: the share of named speakers' speech that is in their largest voice;
how many pairs of turns, of one speaker and of two, get a probability above one half.
"""

import argparse
import csv
import time
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

from pyannote.core import Annotation, Segment, Timeline
from pyannote.database.util import load_rttm
from pyannote.metrics.diarization import DiarizationCoverage, DiarizationErrorRate, DiarizationPurity

from castlist.models.runtime.device import Device
from castlist.models.store import registry
from castlist.models.store.model_store import ModelStore
from castlist.models.store.selection import select_models
from castlist.models.toolkit import Toolkit
from castlist.pipeline.decoding.media import Media
from castlist.pipeline.decoding.sound import decoded_sound
from castlist.pipeline.speakers.diarization import Voices, diarize

UNNAMED, UNSCORED = "unknown", "?"
SHORT_S = 2.0


class Diarizer:
    def __init__(self, toolkit: Toolkit) -> None:
        self.toolkit, self.cpu_s, self.sound_s = toolkit, 0.0, 0.0

    def __call__(self, path: Path) -> tuple[Voices, Annotation, Timeline]:
        with Media(path) as media, decoded_sound(media) as sound:
            started_s = time.process_time()
            _, voices = diarize(sound, self.toolkit)
            self.cpu_s += time.process_time() - started_s
            self.sound_s += sound.duration_s
        hypothesis = Annotation()
        for turn in voices.turns:
            hypothesis[Segment(turn.span.start, turn.span.end), turn.voice] = turn.voice
        return voices, hypothesis, Timeline([Segment(0, sound.duration_s)])


def print_error_rates(folder: Path, diarizer: Diarizer) -> None:
    metrics = defaultdict(DiarizationErrorRate)
    for path in sorted(folder.glob("*.flac")):
        (reference,) = load_rttm(path.with_suffix(".rttm")).values()
        _, hypothesis, whole = diarizer(path)
        metrics[path.stem.rstrip("0123456789")](reference, hypothesis, uem=whole)
    for kind, metric in metrics.items():
        print(f"{kind}: diarization error {abs(metric):.1%} of {metric['total']:.0f} s")


def labels_of(path: Path) -> Annotation:
    labels = Annotation()
    for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines()):
        if row["modality"] != "head" and row["name"] != UNSCORED:
            labels[Segment(float(row["start"]), float(row["end"]))] = row["name"].lstrip("~")
    return labels


def print_purity(folder: Path, diarizer: Diarizer) -> None:
    purity, coverage, pairs, accepted = DiarizationPurity(), DiarizationCoverage(), Counter(), Counter()
    for path in sorted((folder / "videos").iterdir()):
        labels = labels_of(folder / "truth" / f"{path.stem}.csv")
        voices, hypothesis, _ = diarizer(path)
        purity(labels, hypothesis.crop(labels.get_timeline().support()))
        coverage(labels.subset({UNNAMED}, invert=True).crop(hypothesis.get_timeline().support()), hypothesis)
        alike = voices.embeddings(diarizer.toolkit.identities["voice embedding"]).probabilities()
        speakers = [labels.argmax(Segment(turn.span.start, turn.span.end)) for turn in voices.turns]
        for a, b in combinations((i for i, name in enumerate(speakers) if name and voices.seconds[i]), 2):
            if {speakers[a], speakers[b]} != {UNNAMED}:
                kind = min(voices.seconds[[a, b]]) < SHORT_S, speakers[a] == speakers[b]
                pairs[kind] += 1
                accepted[kind] += alike[a, b] > 0.5
    print(f"{folder.name}: purity {abs(purity):.1%}, coverage {abs(coverage):.1%}")
    for (is_short, is_same), count in sorted(pairs.items()):
        kind = f"{'one speaker' if is_same else 'two speakers'}, {'one turn short' if is_short else 'both turns long'}"
        print(f"  {kind}: {accepted[is_short, is_same] / count:.1%} of {count} pairs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--models", type=Path)
    parser.add_argument("--no-segmentation", action="store_true", help="as where the hub does not serve that model")
    arguments = parser.parse_args()
    store = ModelStore(arguments.models)
    selection = select_models(store)
    if arguments.no_segmentation:
        selection["voice activity"] = registry.SILERO
    print(selection["voice activity"].name, "with", selection["voice embedding"].name)
    diarizer = Diarizer(Toolkit(store, selection, Device()))
    for folder in arguments.folders:
        (print_purity if (folder / "truth").is_dir() else print_error_rates)(folder, diarizer)
    print(f"{diarizer.cpu_s / diarizer.sound_s:.3f} CPU seconds for each second of sound")


if __name__ == "__main__":
    main()
