"""Measures the role model. Every figure is a mean over seeds.

    python benchmarks/naming/roles.py DATA_DIR [--staged OUT]

Transcripts: each of CNN, MSNBC and NPR is left out of training in turn, and the predictions are pooled. Speakers
have the names that the shipped spoken-name models give them from the text, except in the rows that say otherwise.
TIB: the same training code on another group's features of German news, by their folds and by channel.
Staged shows: the roles in an output folder of `castlist run`, against their truth.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from sklearn.metrics import recall_score

from castlist.evaluation import evaluate
from castlist.fusion.config import FusionConfig
from castlist.fusion.fuse import fuse
from castlist.fusion.roles.inputs import examples_of
from castlist.fusion.roles.passages import Passage, encode
from castlist.models.mentions.tagger import NameTagger, find_mentions
from castlist.models.roles.embedding_fusion import EMBEDDING_FUSION, Examples, joined
from castlist.models.roles.role_model import blank_network
from castlist.models.roles.words import WordTable, split_words
from castlist.pipeline.fusion_config import load_fusion
from castlist.records import ROLES, Cues, Span, Turn, Word
from castlist.training.roles.fitting import CAUTIOUS, Lessons, Schedule, fit, train_on_transcripts
from castlist.training.roles.scoring import UNLABELLED, Answers, scores_row
from castlist.training.roles.windows import (
    WORDS_PER_S,
    LabelledSpeech,
    bare_script,
    excerpt,
    lessons_from,
    names_of,
    speeches_of,
)
from castlist.training.transcripts import Episode, read_episodes

NETWORKS = "cnn", "msnbc", "npr"
FRENCH = "fr-fredsum"
WHOLE = "whole episodes"
UNIDENTIFIED = "with each unidentified turn as a speaker"
CONDITIONS = (
    WHOLE,
    UNIDENTIFIED,
    "with true names",
    "with no names",
    "2-minute excerpts",
    "20-second excerpts",
    "no words",
)
EXCERPTS_S = {"2-minute excerpts": 120.0, "20-second excerpts": 20.0}
EXCERPTS_PER_EPISODE = 3
TIB_PLAN = {"steps": 200, "batch": 128, "learning_rate": 8e-3, "balance": 1, "fusion_balance": 1}
"""A thousand rows need less training. Mean recall counts every role the same, so training does too."""
LOOK_ALIKE = 0.3
"""The squared distance between two TIB turns' picture scores at which they count as 1/e of one person."""


def show(title: str, rows: Iterable[dict[str, object]], keys: list[str]) -> None:
    """The mean over seeds, and the spread of macro-F1 or else of the first figure."""
    groups = pd.DataFrame(rows).groupby(keys, sort=False)
    table = groups.mean()
    table["sd"] = groups.std().drop(columns="accuracy", errors="ignore").iloc[:, 0]
    print(f"\n{title}\n{table.to_string(float_format='{:.3f}'.format, na_rep='-')}")


def heard_names(speeches: Sequence[LabelledSpeech], tagger: NameTagger, config: FusionConfig) -> dict[str, Passage]:
    """The names that fusion gives to the speakers, from these words alone."""
    words, turns = [], []
    for speech in speeches:
        written, start = speech.text.split(), len(words)
        sources = [position for position, word in enumerate(written) for _ in split_words(word)]
        for position in dict.fromkeys(sources[speech.skipped :][: len(speech.passage)]):
            words.append(Word(Span(len(words) / WORDS_PER_S, (len(words) + 1) / WORDS_PER_S), written[position]))
        if words[start:]:
            turns.append(Turn(Span(words[start].span.start, words[-1].span.end), speech.speaker))
    mentions = find_mentions(words, tagger)
    result = fuse(Cues("", len(words) / WORDS_PER_S, turns=tuple(turns), words=tuple(words), mentions=mentions), config)
    people = result.people_by_id()
    names = {turn.voice: people[named.person].name for turn, named in zip(turns, result.turns, strict=True)}
    return {speaker: encode(name, WordTable.load()) for speaker, name in names.items() if name}


def test_set(programmes: Sequence[list[LabelledSpeech]], condition: str, namer: Callable) -> tuple[Examples, Answers]:
    """The publisher's label is never an input, and the true name only where the condition says so."""
    if length_s := EXCERPTS_S.get(condition):
        random = np.random.default_rng(0)
        programmes = [excerpt(whole, length_s, random) for whole in programmes for _ in range(EXCERPTS_PER_EPISODE)]
    examples, answers = [], []
    for speeches in programmes:
        script = bare_script(speeches)
        if condition == "with true names":
            script = replace(script, names=names_of(speeches, WordTable.load()))
        elif condition == "no words":
            script = replace(script, passages=[passage[:0] for passage in script.passages])
        elif condition != "with no names":
            script = replace(script, names=namer(tuple(speeches)))
        cued = {speech.speaker for speech in speeches if speech.first.basis == "cue"}
        scored = [s.speaker not in cued and (bool(s.first.speaker_id) or condition == UNIDENTIFIED) for s in speeches]
        roles = np.where(scored, [ROLES.index(speech.first.role) for speech in speeches], UNLABELLED)
        examples.append(examples_of(script))
        answers.append(Answers(script.person, script.durations_s, roles))
    return joined(examples), Answers.join(answers)


def transcripts(episodes: list[Episode], seeds: int) -> None:
    table, namer = WordTable.load(), cache(partial(heard_names, tagger=NameTagger.load(), config=load_fusion()))
    speeches = {s: [speeches_of(e, table) for e in episodes if e.source == s] for s in (*NETWORKS, FRENCH)}
    tests = {(source, name): test_set(speeches[source], name, namer) for source in NETWORKS for name in CONDITIONS}
    french, french_answers = test_set(speeches[FRENCH], WHOLE, namer)
    pooled, single = [], []
    lessons = list(lessons_from(episodes, table, seed=0))
    for seed in range(seeds):
        opinions = defaultdict(list)
        for source in NETWORKS:
            network = train_on_transcripts([part for origin, part in lessons if origin != source], seed)
            for condition in CONDITIONS:
                for name, opinion in network.opinions(tests[source, condition][0]).items():
                    if (condition == WHOLE and name != "title") or name == EMBEDDING_FUSION:
                        opinions[condition, name].append(opinion.numpy())
            single.append(
                {"left out": source} | scores_row(tests[source, WHOLE][1], opinions[WHOLE, EMBEDDING_FUSION][-1])
            )
        for (condition, name), parts in opinions.items():
            answers = Answers.join([tests[source, condition][1] for source in NETWORKS])
            pooled.append({"condition": condition, "model": name} | scores_row(answers, np.concatenate(parts)))
        network = train_on_transcripts([part for origin, part in lessons if origin != FRENCH], seed)
        opinion = network.opinions(french)[EMBEDDING_FUSION].numpy()
        single.append({"left out": "all French"} | scores_row(french_answers, opinion))
    show("F1 per speaker, each network left out in turn, pooled", pooled, ["condition", "model"])
    show("Each source by itself", single, ["left out"])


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
    return {name: torch.tensor(rows, dtype=torch.float32) for name, rows in (groups | {"context": context}).items()}


def tib(path: Path, seeds: int) -> None:
    turns = pd.read_csv(path).sort_values(["video", "start"], ignore_index=True)
    examples, roles = tib_examples(turns), np.array([ROLES.index(role) for role in turns["role"]])
    allowed = torch.eye(len(ROLES), dtype=torch.bool)[roles]
    rows = []
    for seed in range(seeds):
        for split in ("fold", "channel"):
            for label, schedule in (("default", Schedule()), ("cautious", CAUTIOUS)):
                given = defaultdict(lambda: np.zeros_like(roles))
                for group in turns[split].unique():
                    held_out = (turns[split] == group).to_numpy()
                    torch.manual_seed(seed)
                    network = blank_network()
                    fit(
                        network,
                        Lessons(examples, allowed, torch.tensor(~held_out).float()),
                        replace(schedule, **TIB_PLAN),
                    )
                    for name, opinion in network.opinions(examples).items():
                        given[name][held_out] = opinion.argmax(dim=1).numpy()[held_out]
                recalls = {
                    name: recall_score(roles, guesses, labels=np.unique(roles), average="macro")
                    for name, guesses in reversed(given.items())
                }
                rows.append({"left out": split, "training": label} | recalls)
    show("TIB: mean recall over three roles, pooled", rows, ["left out", "training"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds roles/ and shows/")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--only", choices=("transcripts", "tib", "staged"))
    parser.add_argument("--staged", type=Path, metavar="OUT", help="the output folder of a run on shows/videos")
    arguments = parser.parse_args()
    if arguments.only in (None, "transcripts"):
        transcripts(read_episodes(arguments.data / "roles"), arguments.seeds)
    if arguments.only in (None, "tib"):
        tib(arguments.data / "roles" / "tib-turns.csv", arguments.seeds)
    if arguments.staged:
        scores = evaluate(arguments.staged, arguments.data / "shows" / "truth")
        print(f"\nStaged shows: role right for {scores['role_accuracy']:.1%} of speakers", end="; ")
        print(f"name and role right for {scores['name_and_role_accuracy']:.1%} of named people")


if __name__ == "__main__":
    main()
