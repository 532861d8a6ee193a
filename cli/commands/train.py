"""`castlist train`: fits a model to the user's own videos."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...records import CastlistError, InputError
from ..messages import notices, notify, output, plain
from ..options import ModelsFolder

if TYPE_CHECKING:
    from ...formats.annotations.labels import Annotations
    from ...pipeline.role_features import TurnDescriber
    from ...training.roles.finetune import Outcome
    from ...training.roles.labels import LabelledVideo

train = typer.Typer(no_args_is_help=True, help="Train a model on your own videos.")


class Unit(StrEnum):
    video = "video"
    show = "show"


@train.command()
def roles(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The output folder of a run on the labelled videos.")],
    model_file: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The model to write.")],
    labels: Annotated[
        list[Path] | None,
        typer.Option("--labels", "-l", help="Roles as .xgtf or CSV, turns as .trs, or a folder. Can be repeated."),
    ] = None,
    start: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A model to start from and to beat. Default: the shipped one.")
    ] = None,
    from_scratch: Annotated[bool, typer.Option("--from-scratch", help="Start from random weights.")] = False,
    leave_out: Annotated[
        Unit, typer.Option(case_sensitive=False, help="What validation leaves out whole.")
    ] = Unit.video,
    validation: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own split: videos never to train on, one id a line.")
    ] = None,
    reference_turns: Annotated[
        bool, typer.Option("--reference-turns", help="Use the labels' turns and transcripts, not those found.")
    ] = False,
    cautious: Annotated[
        bool, typer.Option("--cautious", help="Fit less closely, for use on channels that have no labels.")
    ] = False,
    text_only: Annotated[
        bool, typer.Option("--text-only", help="Leave out sound and pictures; needs no video file.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="The same seed gives the same model.")] = 0,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")] = "auto",
    models: ModelsFolder = None,
) -> None:
    """Train every branch of the role model, and their fusion, for use with --role-model.

    Roles set with `castlist correct` count as labels, and outrank the others.
    """
    import torch
    from rich.progress import Progress

    from ...formats.annotations.files import read_annotations
    from ...fusion.roles import checked
    from ...models.roles.role_model import RoleModel, blank_network
    from ...models.runtime.device import choose_devices
    from ...models.store.model_store import ModelStore
    from ...pipeline.role_features import TurnDescriber
    from ...records.files import write_whole
    from ...training.roles import finetune
    from ...training.roles.fitting import CAUTIOUS, Schedule

    if model_file.suffix != ".safetensors" or model_file.is_dir():
        raise InputError(f"-o is {model_file}; give a file name that ends in .safetensors.")
    chosen = choose_devices(device)[0]
    present = checked(RoleModel.load(start, chosen.name))
    if text_only and present.needs_media and not from_scratch:
        raise InputError(f"{start} reads sound and pictures, so --text-only cannot go on from it. Add --from-scratch.")
    videos = list(_labelled_videos(out, read_annotations(*labels or ()), reference_turns))
    if not videos:
        raise InputError(
            f"No speaker in {out} is labelled. Give --labels with the same video ids and names, "
            "or use `castlist correct --role`."
        )
    finetune.check_labels(videos)
    folds = _folds([video.cues.video for video in videos], leave_out, validation)
    torch.manual_seed(seed)
    first = blank_network().to(chosen.name) if from_scratch else present.network
    with Progress(console=notices, transient=True, disable=not notices.is_terminal) as progress:
        if not text_only:
            describer = TurnDescriber(ModelStore(models), chosen)
            videos = [_described(v, out, describer) for v in progress.track(videos, description="Sound and pictures")]
        task = progress.add_task("Training", total=len(folds) + 1)
        recipe = finetune.Recipe(first, present, CAUTIOUS if cautious else Schedule(), seed)
        outcome = finetune.train(videos, folds, recipe, lambda: progress.advance(task))
    write_whole(model_file, outcome.model.to_bytes())
    _show(outcome, sum(map(len, folds)))
    output.print(plain(f"Trained on {outcome.model.trained_on}. Use it with --role-model {model_file}"), soft_wrap=True)


def _labelled_videos(out: Path, labels: "Annotations", reference_turns: bool) -> Iterator["LabelledVideo"]:
    from ...archive import load
    from ...archive.corrections import corrected_roles
    from ...archive.provenance import load_provenance
    from ...formats.video_ids import match_videos
    from ...pipeline.cues import load_cues
    from ...training.roles.labels import cues_in, on_found_turns, on_reference_turns

    results = load(out)
    corrected = {} if reference_turns else corrected_roles(out)
    matches = match_videos(labels.videos(), results)
    for note in labels.notes:
        notify(note, "yellow")
    for given in sorted(set(labels.videos()) - matches.keys()):
        notify(f"Left out {given}: it has no result in {out}.", "yellow")
    labels = labels.only(matches).renamed(matches)
    for name in sorted({*matches.values(), *corrected}):
        result, provenance, own = results[name], load_provenance(out, name), labels.only([name])
        cues = load_cues(out, provenance) if provenance else cues_in(result)
        if reference_turns:
            video = on_reference_turns(cues, result, own)
        else:
            video = on_found_turns(cues, result, own, corrected.get(name, {}))
        if any(video.roles):
            yield video
        else:
            notify(f"Left out {name}: no {'annotated ' * reference_turns}turn of it has a role.", "yellow")


def _folds(videos: list[str], leave_out: Unit, validation: Path | None) -> list[set[str]]:
    from ...formats.text import read_lines
    from ...formats.video_ids import match_videos
    from ...training.roles.splits import folds_of, own_split

    if not validation:
        return folds_of(videos, by_show=leave_out == Unit.show)
    listed = {video: line for line, video in read_lines(validation)}
    matches = match_videos(listed, videos)
    for video in listed.keys() - matches.keys():
        notify(f"{validation}, line {listed[video]}: {video} is not among the labelled videos.", "yellow")
    return own_split(videos, matches.values())


def _described(video: "LabelledVideo", out: Path, describer: "TurnDescriber") -> "LabelledVideo":
    from dataclasses import replace

    from ...records import ModelError

    try:
        return replace(video, cues=describer.added_to(video.cues, out, video.audio_track))
    except ModelError:
        raise
    except CastlistError as error:
        notify(f"Training without the sound and pictures of {video.cues.video}: {error}.", "yellow")
        return video


def _show(outcome: "Outcome", held_out: int) -> None:
    from rich import box
    from rich.table import Column, Table

    from ...records import ROLES

    headings = "Accuracy", "Macro\nF1", *(f"F1\n{role}" for role in ROLES), "Macro F1\nby turn"
    columns = (Column(heading, justify="right", no_wrap=True) for heading in headings)
    table = Table(Column("", no_wrap=True), *columns, box=box.SIMPLE_HEAD, padding=0, show_edge=False)
    for name, scores in outcome.people.items():
        figures = scores.accuracy, scores.macro_f1, *scores.f1, outcome.turns[name].macro_f1
        table.add_row(name, *(f"{figure:.2f}".replace("nan", "-") for figure in figures))
    output.print(f"Per speaker, on {held_out} held-out video{'s' * (held_out != 1)}", table)
    for warning in outcome.warnings:
        notify(warning, "yellow")
