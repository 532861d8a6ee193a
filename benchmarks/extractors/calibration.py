"""Measures the face and voice models on labelled clips: the source of their thresholds.

    python benchmarks/extractors/calibration.py DATA [--model-set light]

DATA holds `talking-heads/PERSON/*.mp4`, and `speech/conversations/*.flac` with `.rttm` files.
"""

import argparse
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from castlist.archive.provenance import all_provenances
from castlist.evaluation import Settings, evaluate
from castlist.pipeline import run
from castlist.pipeline.cues import load_cues
from castlist.records import Calibration, Embeddings, FaceTrack, Floats, Likeness, Turn
from castlist.records.similarity import distances


def longest(likeness: Likeness | None, parts: tuple[Turn, ...] | tuple[FaceTrack, ...]) -> Floats | None:
    if not isinstance(likeness, Embeddings):
        return None
    vector = likeness.vectors[max(range(len(parts)), key=lambda index: parts[index].span.duration)]
    return None if np.isnan(vector).any() else vector


def print_calibration(model: str, used: Calibration, vectors: Floats, people: list[str]) -> None:
    pairs = np.triu_indices(len(people), 1)
    apart, same = distances(vectors, vectors)[pairs], np.equal.outer(people, people)[pairs]
    fit = LogisticRegression(C=1e4, class_weight="balanced").fit(apart[:, None], same)
    slope, accepted = -fit.coef_[0, 0], used.probability(apart) > 0.5
    print(
        f"{model}: fitted even distance {fit.intercept_[0] / slope:.2f}, slope {slope:.0f}; "
        f"in use {used.even_distance}, {used.slope}, which accepts {accepted[same].mean():.1%} of one person's pairs "
        f"and {accepted[~same].mean():.2%} of others"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model-set", default="auto")
    arguments = parser.parse_args()
    options = {"model_set": arguments.model_set, "isolated": True}
    with tempfile.TemporaryDirectory() as scratch:
        run(arguments.data / "talking-heads", heads := Path(scratch, "heads"), whisper="tiny", **options)
        found = defaultdict(list)
        for cues in (load_cues(heads, provenance) for provenance in all_provenances(heads)):
            for likeness, parts in ((cues.faces, cues.tracks), (cues.voices, cues.turns)):
                if (vector := longest(likeness, parts)) is not None and isinstance(likeness, Embeddings):
                    found[likeness.model, likeness.calibration].append((vector, cues.video.split("/")[0]))
        for (model, used), rows in found.items():
            print_calibration(model, used, np.stack([vector for vector, _ in rows]), [person for _, person in rows])

        conversations = arguments.data / "speech" / "conversations"
        for corpus in sorted({path.name.split("_")[0] for path in conversations.glob("*.flac")}):
            results = run(
                sorted(conversations.glob(f"{corpus}_*.flac")), Path(scratch, corpus), whisper="tiny", **options
            )
            ids = {video: (conversations / f"{video}.rttm").read_text().split()[1] for video in results}
            renamed = [replace(result, video=ids[video]) for video, result in results.items()]
            scores = evaluate(renamed, conversations, Settings(resamples=0), videos=ids.values())
            print(f"diarization error on {corpus}: {scores['der']:.1%}")


if __name__ == "__main__":
    main()
