"""Measures the role model's branch and fusion code on TIB's features of German news, by their folds and by channel.

    python benchmarks/naming/roles_tib.py DATA_DIR

Every figure is a mean over seeds. `roles.py` measures the shipped recipe.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from sklearn.metrics import recall_score

from castlist.models.roles.embedding_fusion import Examples, RoleNetwork
from castlist.records import ROLES
from castlist.training.roles.fitting import CAUTIOUS, Lessons, Schedule, fitted

TIB_PLAN = {"steps": 200, "batch": 128, "learning_rate": 8e-3, "balance": 1, "fusion_balance": 1}
"""A thousand rows need less training. Mean recall counts every role the same, so training does too."""
LOOK_ALIKE = 0.3
"""The squared distance between two TIB turns' picture scores at which they count as 1/e of one person."""


def tib_examples(turns: pd.DataFrame) -> Examples:
    """The three published groups of features, and a context made from them without labels.

    The table does not say who speaks, so a person's other turns are those of the video that look alike.
    """
    published = turns.filter(like=":")
    features = published.abs().pow(0.5) * published.apply(np.sign)
    pictures = turns.filter(like="image:clip_")
    features[pictures.columns] = np.log(pictures + 1e-3)
    video, by_video = turns["video"], turns.groupby("video")
    before, after = (features.groupby(video).shift(step).fillna(features) for step in (1, -1))
    looks, same_video = torch.tensor(pictures.to_numpy()).sqrt(), video.to_numpy()[:, None] == video.to_numpy()
    alike = np.exp(-(torch.cdist(looks, looks).numpy() ** 2) / LOOK_ALIKE) * same_video
    starts, length = turns["start"].to_numpy(), by_video["end"].transform("max").to_numpy()
    first, turn_count = (by_video.cumcount() == 0).to_numpy(), alike.sum(axis=1)
    context = np.column_stack(
        [
            features - (before + after) / 2,
            alike @ features.to_numpy() / turn_count[:, None],
            turn_count / same_video.sum(axis=1),
            (alike * np.abs(starts[:, None] - starts)).sum(axis=1) / turn_count / length,
            alike @ first,
            first,
            starts / length,
            turns["end"] == length,
            np.log1p(turns["end"] - starts),
            np.log1p((starts - by_video["end"].shift(1).fillna(0)).clip(lower=0)),
            np.log1p((by_video["start"].shift(-1) - turns["end"]).clip(lower=0)),
        ]
    )
    groups = {name: features.filter(like=f"{name}:").to_numpy() for name in ("image", "text", "timing")}
    return {name: rows.astype(np.float32) for name, rows in (groups | {"context": context}).items()}


def tib(path: Path, seeds: int) -> None:
    turns = pd.read_csv(path).sort_values(["video", "start"], ignore_index=True)
    examples, roles = tib_examples(turns), np.array([ROLES.index(role) for role in turns["role"]])
    allowed = np.eye(len(ROLES), dtype=bool)[roles]
    rows = []
    for seed in range(seeds):
        for split in ("fold", "channel"):
            for label, schedule in (("default", Schedule()), ("cautious", CAUTIOUS)):
                given = defaultdict(lambda: np.zeros_like(roles))
                for group in turns[split].unique():
                    held_out = (turns[split] == group).to_numpy()
                    torch.manual_seed(seed)
                    network = fitted(
                        RoleNetwork(),
                        Lessons(examples, allowed, np.float32(~held_out)),
                        replace(schedule, shallow=("context",), **TIB_PLAN),
                    )
                    for name, opinion in network.opinions(examples).items():
                        given[name][held_out] = opinion.argmax(axis=1)[held_out]
                recalls = {
                    name: recall_score(roles, guesses, labels=np.unique(roles), average="macro")
                    for name, guesses in reversed(given.items())
                }
                rows.append({"left out": split, "training": label} | recalls)
    print("Mean recall over three roles, pooled")
    print(pd.DataFrame(rows).groupby(["left out", "training"], sort=False).mean().round(3).to_string())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds roles/")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    tib(arguments.data / "roles" / "tib-turns.csv", arguments.seeds)


if __name__ == "__main__":
    main()
