"""Trains the shipped role model: `python -m castlist.training.roles DATA_DIR RUNS_DIR`."""

import argparse
from pathlib import Path

from ...fusion.roles.inputs import input_headings
from ...models.roles.role_model import SHIPPED_MODEL, RoleModel
from .shipped.material import RoleMaterial
from .shipped.probing import title_probes
from .shipped.recipe import lessons_and_probes, trained_on


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds roles/ and benchmarks/")
    parser.add_argument(
        "runs", type=Path, help="the folder that holds broadcast/, two-ways/ and mediaeval2016/, as castlist wrote them"
    )
    parser.add_argument("--output", type=Path, default=SHIPPED_MODEL)
    arguments = parser.parse_args()
    material = RoleMaterial.load(arguments.data, arguments.runs)
    titles = title_probes(material.episodes, material.encode)
    windows = material.windows(titles)
    lessons, probes = lessons_and_probes(windows, titles)
    videos = {window.programme for window in windows if window.kind != "transcripts"}
    origin = f"{len(material.episodes)} transcripts and {len(videos)} videos"
    arguments.output.write_bytes(
        RoleModel(trained_on(lessons), probes, material.encode, input_headings(), origin).to_bytes()
    )
    print(f"Written to {arguments.output}")


if __name__ == "__main__":
    main()
