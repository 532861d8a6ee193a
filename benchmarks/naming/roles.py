"""Measures the role model's recipe on programmes that it was not trained on.

    python benchmarks/naming/roles.py DATA_DIR RUNS_DIR

RUNS_DIR is as for training (docs/methods/roles.md). Each of three folds leaves out one network's transcripts,
a third of the catalogue's time slots, and some channels of the real videos. No Persian title is learnt from. A turn or
person that gets no role counts as wrong.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from castlist.archive import load
from castlist.archive.folder import layout_of
from castlist.archive.update import save_result, update
from castlist.fusion.people import likeliest_role, person_of
from castlist.fusion.revision import Biometrics
from castlist.fusion.roles import classify
from castlist.fusion.roles.classifying import examples_of
from castlist.fusion.roles.inputs import input_headings, script_inputs
from castlist.fusion.roles.script import speech_of_turns
from castlist.models.roles.embedding_fusion import EMBEDDING_FUSION
from castlist.models.roles.role_model import RoleModel
from castlist.records import ROLES, Embeddings, Result, SeenFace, Span, SpeakerTurn
from castlist.training.roles.labels import LabelledVideo, cut_to
from castlist.training.roles.scoring import UNLABELLED, Answers, scores_row
from castlist.training.roles.shipped.catalogue import FITS
from castlist.training.roles.shipped.material import RoleMaterial
from castlist.training.roles.shipped.probing import title_probes
from castlist.training.roles.shipped.recipe import lessons_and_probes, trained_on
from castlist.training.roles.shipped.windows import script_of, speeches_of

NETWORKS = "cnn", "msnbc", "npr"
CHANNELS = ("eyewitness", "abc", "khou", "bundestag", "bbc", "cspan"), ("iranintl",)
"""Those of the first two folds. The rest are in the third."""
PIECE_S = 10


def folds_of(material: RoleMaterial) -> dict[str, int]:
    """By episode or video. A catalogued video's id ends in its channel and hour."""
    slots = sorted({video.cues.video[-9:] for video in material.catalogued})
    real = [video.cues.video for video in material.videos]
    return (
        {episode.id: NETWORKS.index(episode.source) for episode in material.episodes if episode.source in NETWORKS}
        | {video.cues.video: slots.index(video.cues.video[-9:]) % 3 for video in material.catalogued}
        | {id: next((fold for fold, own in enumerate(CHANNELS) if any(c in id for c in own)), 2) for id in real}
    )


def held_out_models(material: RoleMaterial, seeds: int) -> list[dict[str, RoleModel]]:
    """For each seed, the model that each programme is judged by."""
    titles, folds = title_probes(material.episodes, material.encode, left_out=["fa"]), folds_of(material)
    windows, models = material.windows(titles), {}
    for fold in range(3):
        lessons, probes = lessons_and_probes([w for w in windows if folds.get(w.programme) != fold], titles)
        for seed in range(seeds):
            models[seed, fold] = RoleModel(trained_on(lessons, seed), probes, material.encode, input_headings(), "")
    return [{id: models[seed, fold] for id, fold in folds.items()} for seed in range(seeds)]


def confusions(video: LabelledVideo, given: list[str]) -> np.ndarray:
    """Seconds by true role and given role, with a last column for none."""
    seconds = np.zeros((len(ROLES), len(ROLES) + 1))
    for turn, true, role in zip(video.cues.turns, video.roles, given, strict=True):
        if true:
            seconds[ROLES.index(true), [*ROLES, ""].index(role)] += turn.span.duration
    return seconds


def f1_of(seconds: np.ndarray) -> np.ndarray:
    """In percent; NaN for a role that the labels lack."""
    true = seconds.sum(axis=1)
    return 200 * seconds.diagonal() / np.where(true, true + seconds.sum(axis=0)[:-1], np.nan)


def real_videos(material: RoleMaterial, seeds: list[dict[str, RoleModel]]) -> pd.DataFrame:
    """The interval is of 95%, over videos. A branch alone gives its likeliest role, and none where it reads nothing."""
    tables = defaultdict(lambda: np.zeros((len(material.videos), len(ROLES), len(ROLES) + 1)))
    for models in seeds:
        for row, video in enumerate(material.videos):
            model = models[video.cues.video]
            for name, opinion in model.network.opinions(examples_of(video.cues, video.who, model)).items():
                rows = opinion[speech_of_turns(video.who.speakers)]
                alone = [ROLES[own.argmax()] if np.ptp(own) else "" for own in rows]
                tables[name][row] += confusions(
                    video, [likeliest_role(own)[0] for own in rows] if name == EMBEDDING_FUSION else alone
                )
    draws, scores = np.random.default_rng(0).integers(len(material.videos), size=(1000, len(material.videos))), {}
    for name, table in tables.items():
        interval = np.percentile([np.nanmean(f1_of(table[draw].sum(axis=0))) for draw in draws], (2.5, 97.5))
        scores[name] = [f1_of(table.sum(axis=0)).mean(), *interval, *f1_of(table.sum(axis=0))]
    return pd.DataFrame(scores, ["macro-F1", "from", "to", *ROLES]).T


def catalogue(material: RoleMaterial, seeds: list[dict[str, RoleModel]]) -> dict[str, str]:
    """For each credit, how many of those who are named and speak get a role that fits it."""
    right, people = Counter[str](), Counter[str]()
    for models in seeds:
        for video in material.catalogued:
            rows, speakers = (
                classify(video.cues, video.who, models[video.cues.video]).turns,
                np.array(video.who.speakers),
            )
            seconds = np.array([turn.span.duration for turn in video.cues.turns])
            for person, credits in material.credits[video.cues.video].items():
                role, _ = likeliest_role(np.average(rows, 0, seconds * (speakers == person)))
                people.update((credits[0], "all"))
                right.update((credits[0], "all") if any(role in FITS[credit] for credit in credits) else ())
    return {credit: f"{right[credit] / count:.0%} of {count // len(seeds)}" for credit, count in people.items()}


def transcripts(material: RoleMaterial, seeds: list[dict[str, RoleModel]]) -> pd.Series:
    """Per speaker, in whole episodes. Speakers have their true names, but no title or label."""
    answers, opinions = [], defaultdict(list)
    for episode in (episode for episode in material.episodes if episode.source in NETWORKS):
        speeches, probes = speeches_of(episode), seeds[0][episode.id].probes
        script, cued = script_of(speeches), {speech.speaker for speech in speeches if speech.first.basis == "cue"}
        roles = [
            ROLES.index(s.first.role) if s.first.speaker_id and s.speaker not in cued else UNLABELLED for s in speeches
        ]
        answers.append(Answers(script.person, script.durations_s, np.array(roles)))
        examples = script_inputs(script, material.encode, probes).examples(probes)
        for seed, models in enumerate(seeds):
            opinions[seed].append(models[episode.id].network.opinions(examples)[EMBEDDING_FUSION])
    return pd.DataFrame([scores_row(Answers.join(answers), np.vstack(own)) for own in opinions.values()]).mean()


def pieces_of(video: LabelledVideo, model: RoleModel) -> Iterator[tuple[LabelledVideo, Result, Biometrics]]:
    """The cues are cut, not the file, so a voice or face has the vector of its whole turn or track."""
    for start in range(0, int(video.cues.duration_s), PIECE_S):
        if not any((piece := cut_to(video, Span(start, start + PIECE_S))).roles):
            continue
        cues, who, titles = piece.cues, piece.who, piece.who.all_titles(piece.cues.captions)
        heard = zip(cues.turns, who.speakers, classify(cues, who, model).turns, strict=True)
        turns = tuple(SpeakerTurn(turn.span, person, 0.0, *likeliest_role(row)) for turn, person, row in heard)
        faces = tuple(SeenFace(track.span, person, 0.0) for track, person in zip(cues.tracks, who.faces, strict=True))
        people = tuple(
            person_of(
                id, None, [part for part in (*turns, *faces) if part.person == id], "".join(titles.get(id, ())), ()
            )
            for id in dict.fromkeys((*who.speakers, *who.faces))
        )
        result = Result(f"{cues.video}_{start}", cues.duration_s, people, cues.shots, turns=turns, faces=faces)
        sides = (side if isinstance(side, Embeddings) else None for side in (cues.voices, cues.faces))
        yield piece, result, Biometrics(layout_of(result), *sides)


def pieces(material: RoleMaterial, models: dict[str, RoleModel]) -> dict[str, float]:
    """Macro-F1 on the two-ways in pieces, each by itself and as one folder."""
    videos = [video for video in material.videos if CHANNELS[1][0] in video.cues.video]
    cut = [piece for video in videos for piece in pieces_of(video, models[video.cues.video])]
    with tempfile.TemporaryDirectory() as folder:
        for _, result, biometrics in cut:
            save_result(Path(folder), result, biometrics)
        update(Path(folder))
        ways = {"isolated": {result.video: result for _, result, _ in cut}, "one folder": dict(load(Path(folder)))}
    seconds = {
        way: np.sum([confusions(piece, [turn.role for turn in results[own.video].turns]) for piece, own, _ in cut], 0)
        for way, results in ways.items()
    }
    return {way: float(np.nanmean(f1_of(own))) for way, own in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("runs", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    material = RoleMaterial.load(arguments.data, arguments.runs)
    seeds = held_out_models(material, arguments.seeds)
    print(f"Real videos, F1 by time\n{real_videos(material, seeds).round()}")
    print(f"\nCatalogue: {catalogue(material, seeds)}")
    print(f"\nTranscripts\n{transcripts(material, seeds).round(3).to_string()}\n")
    by_seed = pd.DataFrame([pieces(material, models) for models in seeds])
    print(f"Two-ways in pieces of {PIECE_S} s, macro-F1\n{by_seed.agg(['mean', 'min', 'max']).round()}")


if __name__ == "__main__":
    main()
