"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, get_args

import typer

from ..models.store.selection import ModelSet
from ..pipeline.choices import Ablation, Remembered, Strategy
from ..records.errors import InputError

_MODELS, PARTS = "Models", "Swapping parts"
Out = Annotated[Path, typer.Option("--out", "--output", "-o", metavar="OUT", help="The output folder.")]
Names = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A list of names, as text or CSV, to correct spellings to.")
]
RoleModelFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A model made by `castlist train roles`.", rich_help_panel=_MODELS)
]
ModelsFolder = Annotated[
    Path | None,
    typer.Option(
        "--models",
        metavar="DIR",
        help="A folder searched for model files before any download. Also CASTLIST_MODELS.",
        rich_help_panel=_MODELS,
    ),
]
ModelSetChoice = Annotated[
    ModelSet | None,
    typer.Option(
        case_sensitive=False,
        help="auto takes the light model where the default cannot be had.",
        rich_help_panel=_MODELS,
    ),
]
WhisperName = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Another Whisper, such as medium or openai/whisper-large-v3.", rich_help_panel=_MODELS
    ),
]
StrategyChoice = Annotated[
    Strategy | None,
    typer.Option(case_sensitive=False, help="How names are spread. Else clustering.", rich_help_panel=PARTS),
]
Without = Annotated[
    list[str] | None,
    typer.Option(metavar="STEPS", help=f"Leave out any of {', '.join(get_args(Ablation))}.", rich_help_panel=PARTS),
]
Unset = Annotated[
    list[str] | None,
    typer.Option(metavar="OPTION", help="Go back to the default of an option that OUT remembers, such as names."),
]
Finished = Annotated[Path, typer.Argument(metavar="OUT", help="The output folder of `run` or `fuse`.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Write CSV, with times in seconds.")]
Manifest = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A table of video, channel, programme, start and duration.")
]
Pattern = Annotated[str | None, typer.Option(help="How videos are named, such as {channel}_{date}_{time}_{programme}.")]
Where = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="Only this; with != all but this. Can be repeated.")
]
Since = Annotated[str | None, typer.Option("--from", "--since", metavar="DATE", help="The first day, month or year.")]
Until = Annotated[str | None, typer.Option("--to", "--until", metavar="DATE", help="The last day, month or year.")]
Videos = Annotated[list[str] | None, typer.Option("--video", metavar="ID", help="Only this video. Can be repeated.")]


def split(given: list[str] | None) -> list[str]:
    """The values of an option that can be repeated, or hold several between commas."""
    return [part for text in given or () for part in text.split(",") if part.strip()]


def chosen(unset: list[str] | None, **options: object) -> dict[str, object]:
    """The options that the user gave, and None for those that they took back."""
    names = [name.lstrip("-") for name in split(unset)]
    if unknown := [name for name in names if name not in get_args(Remembered)]:
        raise InputError(f"--unset {unknown[0]}: it can be {', '.join(get_args(Remembered))}.")
    taken_back = dict.fromkeys(name.replace("-", "_") for name in names)
    return taken_back | {name: value for name, value in options.items() if value is not None}
