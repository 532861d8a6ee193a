"""Prints what each naming strategy adds on real videos.

castlist run VIDEOS -o OUT --isolated
python -m benchmarks.naming.propagation_shows OUT REFERENCE
"""

import argparse
from dataclasses import replace
from pathlib import Path

from castlist.archive.provenance import all_provenances
from castlist.evaluation import Settings, evaluate
from castlist.fusion.fuse import fuse
from castlist.pipeline.cues import load_cues
from castlist.pipeline.fusion_config import load_fusion

from .propagation import ABLATIONS

METRICS = "speaker_eger", "speaker_precision", "head_eger", "head_precision"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path, help="the output folder of a run")
    parser.add_argument("reference", type=Path, help="its speaker and head references")
    arguments = parser.parse_args()
    videos = [load_cues(arguments.out, provenance) for provenance in all_provenances(arguments.out)]
    fusion = load_fusion()
    print(f"{'':26}" + "".join(f"{metric:>19}" for metric in METRICS))
    for label, changes in (ABLATIONS | {"everything": {}}).items():
        results = [fuse(cues, replace(fusion, **changes)) for cues in videos]
        scores = evaluate(results, arguments.reference, Settings(step_s=1, collar_s=0.4, resamples=0))
        print(f"{label:26}" + "".join(f"{100 * scores[metric]:19.1f}" for metric in METRICS))


if __name__ == "__main__":
    main()
