"""`castlist train`: fits a model to the user's own videos."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...records import InputError
from ..messages import notices, notify, output, plain
from ..options import ModelsFolder

if TYPE_CHECKING:
    from ...training.roles.finetune import Trained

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
    from rich.progress import Progress

    from ...training.roles import labelled_videos, train_roles

    if model_file.suffix != ".safetensors" or model_file.is_dir():
        raise InputError(f"-o is {model_file}; give a file name that ends in .safetensors.")
    warn = partial(notify, style="yellow")
    videos = labelled_videos(out, *labels or (), reference_turns=reference_turns, notify=warn)
    with Progress(console=notices, transient=True, disable=not notices.is_terminal) as progress:
        trained = train_roles(
            out,
            videos,
            start=start,
            from_scratch=from_scratch,
            leave_out=leave_out.value,
            validation=validation,
            cautious=cautious,
            text_only=text_only,
            seed=seed,
            device=device,
            models=models,
            notify=warn,
            track=lambda steps, description: progress.track(steps, description=description),
        )
    trained.save(model_file)
    _show(trained)
    output.print(plain(f"Trained on {trained.model.trained_on}. Use it with --role-model {model_file}"), soft_wrap=True)


def _show(trained: "Trained") -> None:
    from rich import box
    from rich.table import Column, Table

    from ...records import ROLES

    headings = "Accuracy", "Macro\nF1", *(f"F1\n{role}" for role in ROLES), "Macro F1\nby turn"
    columns = (Column(heading, justify="right", no_wrap=True) for heading in headings)
    table = Table(Column("", no_wrap=True), *columns, box=box.SIMPLE_HEAD, padding=0, show_edge=False)
    for name, *figures in trained.scores.itertuples():
        table.add_row(name, *(f"{figure:.2f}".replace("nan", "-") for figure in figures))
    output.print(f"Per speaker, on {trained.held_out} held-out video{'s' * (trained.held_out != 1)}", table)
    for warning in trained.warnings:
        notify(warning, "yellow")
