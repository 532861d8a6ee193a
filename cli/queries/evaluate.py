"""`castlist evaluate`: scores against reference annotations."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..messages import write_out


def evaluate(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="An output folder, or another system's hypothesis file.")],
    other: Annotated[Path | None, typer.Argument(metavar="[OTHER]", help="A second one, to compare with it.")] = None,
    *,
    reference: Annotated[
        list[Path], typer.Option("--reference", "-r", help="An annotation file, or a folder of them. Can be repeated.")
    ],
    aliases: Annotated[
        Path | None, typer.Option(help="Other spellings of names: `variant = name` lines, or CSV.")
    ] = None,
    videos: Annotated[Path | None, typer.Option(help="Score only the videos in this list, one id a line.")] = None,
    skip_missing: Annotated[
        bool, typer.Option("--skip-missing", help="Leave out videos with no result. By default they count as missed.")
    ] = False,
    step: Annotated[
        float | None, typer.Option(help="Seconds between the instants of EGER. Default: the key frames, or else 1.")
    ] = None,
    frames: Annotated[Path | None, typer.Option(help="The instants of EGER: `video seconds` lines.")] = None,
    collar: Annotated[float, typer.Option(help="Seconds left out on each side of the reference's boundaries.")] = 0.0,
    confusion_cost: Annotated[float, typer.Option(help="What a wrong name costs in EGER; a miss costs 1.")] = 1.0,
    anonymous: Annotated[bool, typer.Option("--anonymous", help="Count unnamed people in EGER.")] = False,
    unnamed: Annotated[
        str | None, typer.Option(help="A regular expression for unnamed people's labels, in place of the usual ones.")
    ] = None,
    rough: Annotated[
        bool | None,
        typer.Option(
            "--rough/--exact", help="Forgive loose times and near spellings. Default: if a label has ~ or is ?."
        ),
    ] = None,
    queries: Annotated[Path | None, typer.Option(help="The names that MAP asks for, one a line.")] = None,
    resamples: Annotated[int, typer.Option(help="Bootstrap resamples; 0 gives no intervals.")] = 1000,
    errors: Annotated[int, typer.Option(min=0, help="How many of the costliest errors to list.")] = 5,
    everything: Annotated[bool, typer.Option("--all", help="Every metric, and tables by video and by role.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Score names, speaking time and roles against reference annotations, or compare two runs."""
    from ... import evaluation
    from ..score_tables import print_comparison, print_evaluation

    score = partial(
        evaluation.evaluate,
        reference=reference,
        settings=evaluation.Settings(step, collar, confusion_cost, anonymous, resamples, unnamed, rough),
        aliases=aliases,
        videos=videos,
        frames=frames,
        queries=queries,
        skip_missing=skip_missing,
    )
    first, second = score(out), other and score(other)
    if as_json:
        text = evaluation.compare(first, second).to_json(orient="index", indent=1) if second else first.to_json(errors)
        write_out([text, "\n"])
    elif second:
        print_comparison(first, second, everything)
    else:
        print_evaluation(first, errors, everything)
