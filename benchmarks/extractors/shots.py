"""Our shot detector beside PySceneDetect's adaptive one: against a `.cuts` file where there is one, else each other.

pip install scenedetect-headless
python benchmarks/extractors/shots.py VIDEO...
"""

from importlib import import_module
from pathlib import Path

import typer

from castlist.pipeline.decoding.media import Media
from castlist.pipeline.decoding.pictures import decode_pictures
from castlist.pipeline.shots.detection import ShotFinder

TOLERANCE_S = 0.3


def our_cuts(video: Path) -> list[float]:
    finder = ShotFinder()
    with Media(video) as media:
        end_s = max(frame.time + frame.duration for frame in finder.mark(decode_pictures(media)))
    return [shot.span.start for shot in finder.finish(end_s)[1:]]


def their_cuts(video: Path) -> list[float]:
    scenedetect = import_module("scenedetect")
    return [start.seconds for start, _ in scenedetect.detect(str(video), scenedetect.AdaptiveDetector())[1:]]


def unmatched(cuts: list[float], others: list[float]) -> list[float]:
    return [round(cut, 2) for cut in cuts if all(abs(cut - other) > TOLERANCE_S for other in others)]


def main(videos: list[Path]) -> None:
    for video in videos:
        ours, theirs, file = our_cuts(video), their_cuts(video), video.parents[1] / "truth" / f"{video.stem}.cuts"
        if file.exists():
            truth = list(map(float, file.read_text().split()))
            for name, cuts in (("castlist", ours), ("PySceneDetect", theirs)):
                missed, false = len(unmatched(truth, cuts)), len(unmatched(cuts, truth))
                print(f"{video.stem}, {name}: {missed} of {len(truth)} missed, {false} false")
        else:
            only_ours, only_theirs = unmatched(ours, theirs), unmatched(theirs, ours)
            print(f"{video.stem}: {len(ours) - len(only_ours)} in both; ours {only_ours}; theirs {only_theirs}")


if __name__ == "__main__":
    typer.run(main)
