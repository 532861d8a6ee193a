"""Prints what each naming strategy adds on real videos, alone and with their cues joined end to end.

castlist run VIDEOS -o OUT --isolated
python benchmarks/naming/propagation_shows.py OUT REFERENCE
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from castlist.archive.provenance import all_provenances
from castlist.evaluation import Settings, evaluate
from castlist.fusion.fuse import fuse
from castlist.pipeline.cues import load_cues
from castlist.pipeline.fusion_config import load_fusion
from castlist.records import Cues, Embeddings, Result, Scenes, Span

ABLATIONS = {
    "direct rule": {"attribution": None, "scenes": False, "start": "direct"},
    "one-to-one rule": {"attribution": None, "scenes": False, "start": "one-to-one"},
    "TF-IDF rule": {"attribution": None, "scenes": False, "start": "tf-idf"},
    "constrained clustering": {"attribution": None, "scenes": False},
    "clustering, spoken names": {"scenes": False},
    "everything": {},
}
METRICS = "speaker_eger", "speaker_precision", "head_eger", "head_precision"


def moved(parts: Sequence[Any], seconds: float) -> list[Any]:
    return [replace(part, span=Span(part.span.start + seconds, part.span.end + seconds)) for part in parts]


def clustered(parts: Sequence[Embeddings]) -> tuple[Embeddings, list[str | None]]:
    """All the vectors, and a cluster for each that is usable."""
    whole = replace(parts[0], vectors=np.vstack([part.vectors for part in parts]))
    usable = ~np.isnan(whole.vectors[:, 0])
    labels = iter(fcluster(linkage(whole.vectors[usable], "average"), whole.calibration.even_distance, "distance"))
    return whole, [str(next(labels)) if is_usable else None for is_usable in usable]


def joined(videos: Sequence[Cues]) -> Cues:
    parts: dict[str, list] = {kind: [] for kind in ("shots", "tracks", "captions", "turns", "words", "mentions")}
    lips, start, cameras = [], 0.0, []
    for cues in videos:
        turns, tracks = len(parts["turns"]), len(parts["tracks"])
        lips += [replace(pair, turn=pair.turn + turns, track=pair.track + tracks) for pair in cues.speaking_faces]
        cameras += [camera + len(parts["shots"]) for camera in cues.scenes.cameras]
        for kind, own in parts.items():
            own += moved(getattr(cues, kind), start)
        start += cues.duration_s
    voices, voice_labels = clustered([cues.voices for cues in videos if isinstance(cues.voices, Embeddings)])
    faces, face_labels = clustered([cues.faces for cues in videos if isinstance(cues.faces, Embeddings)])
    parts["turns"] = [replace(turn, voice=voice_labels[i] or f"alone {i}") for i, turn in enumerate(parts["turns"])]
    parts["tracks"] = [replace(track, face=face_labels[i]) for i, track in enumerate(parts["tracks"])]
    parts["shots"] = [replace(shot, number=number) for number, shot in enumerate(parts["shots"], 1)]
    scenes = Scenes(tuple(cameras), tuple(sketch for cues in videos for sketch in cues.scenes.sketches))
    whole = replace(videos[0], duration_s=start, voices=voices, faces=faces, scenes=scenes, speaking_faces=tuple(lips))
    return replace(whole, **{kind: tuple(own) for kind, own in parts.items()})


def cut_up(result: Result, videos: Sequence[Cues]) -> Iterator[Result]:
    for cues, end in zip(videos, accumulate(cues.duration_s for cues in videos), strict=True):
        within = Span(end - cues.duration_s, end)
        turns, faces = (
            tuple(moved([part for part in parts if within.contains(part.span.middle)], -within.start))
            for parts in (result.turns, result.faces)
        )
        yield replace(result, video=cues.video, turns=turns, faces=faces)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path, help="the output folder of a run")
    parser.add_argument("reference", type=Path, help="its speaker and head references")
    arguments = parser.parse_args()
    videos = [load_cues(arguments.out, provenance) for provenance in all_provenances(arguments.out)]
    fusion, whole = load_fusion(), joined(videos)
    rows = {label: [fuse(cues, replace(fusion, **changes)) for cues in videos] for label, changes in ABLATIONS.items()}
    rows["joined, no scene context"] = list(cut_up(fuse(whole, replace(fusion, scenes=False)), videos))
    rows["joined, everything"] = list(cut_up(fuse(whole, fusion), videos))
    print(f"{'':26}" + "".join(f"{metric:>19}" for metric in METRICS))
    for label, results in rows.items():
        scores = evaluate(results, arguments.reference, Settings(step_s=1, collar_s=0.4, resamples=0))
        print(f"{label:26}" + "".join(f"{100 * scores[metric]:19.1f}" for metric in METRICS))


if __name__ == "__main__":
    main()
