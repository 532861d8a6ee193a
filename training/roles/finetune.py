"""Trains and validates a role model on a user's own videos."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from ...fusion.roles.classifying import examples_of
from ...fusion.roles.media import voice_model_of
from ...models.roles.embedding_fusion import EARLIER, EMBEDDING_FUSION, Examples, RoleNetwork, joined, present
from ...models.roles.role_model import RoleModel
from ...records import ROLES, InputError
from ...records.files import AnyPath, write_whole
from .fitting import Lessons, Schedule, fitted
from .labels import LabelledVideo, answers_of
from .scoring import UNLABELLED, Answers, scores_row

MIN_PEOPLE = 8
"""With fewer labelled people in all, a validation score says nothing."""
MIN_PEOPLE_PER_ROLE = 10
"""With fewer, one person moves that role's score by a tenth or more."""
PRESENT_MODEL = "present model"

Track = Callable[[Sequence[Any], str], Iterable[Any]]
"""Goes through the steps of a long task, and may show their progress under its name."""


@dataclass(frozen=True, slots=True, eq=False)
class Recipe:
    start: RoleNetwork
    """A blank one trains from scratch."""
    present: RoleModel
    """The model to beat."""
    schedule: Schedule
    seed: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Trained:
    model: RoleModel
    scores: pd.DataFrame
    """Per speaker, on held-out videos: a row for each branch, each kind of fusion and the present model."""
    held_out: int
    """The number of those videos."""
    warnings: list[str]

    def save(self, path: AnyPath) -> None:
        write_whole(Path(path), self.model.to_bytes())


def _label_warnings(answers: Answers) -> list[str]:
    counts = np.bincount(answers.people(), minlength=len(ROLES))
    if counts.sum() < MIN_PEOPLE or np.count_nonzero(counts) < 2:
        found = ", ".join(f"{count} {role}" for role, count in zip(ROLES, counts, strict=True))
        raise InputError(
            f"There are too few labels to train on: {found}. "
            f"Label at least {MIN_PEOPLE} speakers, in two roles or more."
        )
    return [
        f"Too few labels for {role}: {count} people, where {MIN_PEOPLE_PER_ROLE} are needed for its score to mean much."
        if count
        else f"Nobody is labelled {role}, so the new model will unlearn that role."
        for role, count in zip(ROLES, counts, strict=True)
        if count < MIN_PEOPLE_PER_ROLE
    ]


def check_labels(videos: Sequence[LabelledVideo]) -> list[str]:
    """Warnings about roles with few labels. Stops where there are too few to train at all."""
    return _label_warnings(Answers.join([answers_of(video) for video in videos]))


def _examples(videos: Sequence[LabelledVideo], model: RoleModel) -> Examples:
    return joined([examples_of(video.cues, video.who, model) for video in videos])


def train(videos: Sequence[LabelledVideo], folds: Sequence[Collection[str]], recipe: Recipe, track: Track) -> Trained:
    """Each fold is held out in turn. The model is then trained on all videos, unless the one fold is a fixed split."""
    warnings, parts = check_labels(videos), [answers_of(video) for video in videos]
    answers = Answers.join(parts)
    video_ids = np.repeat([video.cues.video for video in videos], [len(part.role) for part in parts])
    voice_model = Counter(voice_model_of(video.cues) for video in videos).most_common(1)[0][0]
    if "sound" in recipe.start.branches:
        voice_model = recipe.present.voice_model
    examples, weights = _examples(videos, replace(recipe.present, voice_model=voice_model)), answers.weights()
    lessons = Lessons(examples, np.eye(len(ROLES), dtype=bool)[answers.role], weights)

    def trained_without(rows: np.ndarray) -> RoleNetwork:
        torch.manual_seed(recipe.seed)
        every_other = np.unique(video_ids[~rows])[1::2]
        half = np.isin(video_ids, every_other) if len(every_other) else answers.person % 2 == 1
        first, second = (set(answers.role[side & ~rows & (weights > 0)]) for side in (half, ~half))
        # A branch that never saw a role would teach the fusion network nonsense about it.
        return fitted(recipe.start, lessons.only(~rows), recipe.schedule, half if first == second else None)

    opinions: dict[str, np.ndarray] = {}
    held_out, network = np.zeros(len(video_ids), bool), recipe.start
    for fold in track(folds, "Training"):
        rows = np.isin(video_ids, list(fold))
        network = trained_without(rows)
        for name, opinion in network.opinions(examples).items():
            if name.startswith(EARLIER) or (name in examples and not present(examples[name]).any()):
                continue
            opinions.setdefault(name, np.zeros((len(rows), len(ROLES)), np.float32))[rows] = opinion[rows]
        held_out |= rows
    if held_out.all():
        network = trained_without(~held_out)
    before = examples if recipe.present.voice_model in ("", voice_model) else _examples(videos, recipe.present)
    opinions[PRESENT_MODEL] = recipe.present.network.opinions(before)[EMBEDDING_FUSION]
    scored = Answers(answers.person, answers.durations_s, np.where(held_out, answers.role, UNLABELLED))
    scores = pd.DataFrame([scores_row(scored, opinion) for opinion in opinions.values()], list(opinions))
    new, old = scores["macro-F1"][EMBEDDING_FUSION], scores["macro-F1"][PRESENT_MODEL]
    if new <= old:
        warnings.append(
            f"The new model is no better than the present one (macro-F1 {new:.2f} against {old:.2f}). "
            "Keep the present one, or label more videos."
        )
    count = len(videos) if held_out.all() else len(videos) - len(folds[0])
    voice_model = voice_model if "sound" in network.branches else ""
    model = replace(
        recipe.present, network=network, trained_on=f"{count} of the user's videos", voice_model=voice_model
    )
    return Trained(model, scores, sum(map(len, folds)), warnings)
