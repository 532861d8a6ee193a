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


def chosen(unset: list[str] | None, **options: object) -> dict[str, object]:
    """The options that the user gave, and None for those that they took back."""
    names = [name.lstrip("-") for given in unset or () for name in given.split(",")]
    if unknown := [name for name in names if name not in get_args(Remembered)]:
        raise InputError(f"--unset {unknown[0]}: it can be {', '.join(get_args(Remembered))}.")
    taken_back = dict.fromkeys(name.replace("-", "_") for name in names)
    return taken_back | {name: value for name, value in options.items() if value is not None}
