"""`castlist fuse`: from other tools' cues to results."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ..options import Names, Out, RoleModelFile, StrategyChoice, Unset, Without, chosen


def fuse(
    cues: Annotated[
        Path, typer.Argument(metavar="CUES_DIR", help="MediaEval's files, or RTTM turns with a CSV of captions.")
    ],
    out: Out,
    names: Names = None,
    min_confidence: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="P", help="Give only names at least this likely. Else 0.5.")
    ] = None,
    role_model: RoleModelFile = None,
    strategy: StrategyChoice = None,
    without: Without = None,
    unset: Unset = None,
) -> None:
    """Name people from cues that other tools made, with the same fusion as `run`."""
    from rich.progress import track

    from ...archive import publish
    from ...formats.cue_files import read_cues
    from ...fusion.fuse import fuse as fuse_cues
    from ...pipeline.fusion_config import load_fusion
    from ...pipeline.imports.checks import checked
    from ...pipeline.imports.names import with_names_found
    from ...pipeline.options import options_for, remember
    from ...report import write_report
    from ..messages import notices
    from ..summary import print_summary

    options = options_for(out, chosen(unset, names=names, role_model=role_model, strategy=strategy, without=without))
    videos = read_cues(cues)
    loaded = load_fusion(options.names, options.role_model, options.strategy, options.without, options.models)
    if min_confidence is not None:
        loaded = replace(loaded, min_confidence=min_confidence)
    progress = track(videos, "Fusing", console=notices, transient=True, disable=not notices.is_terminal)
    results = {video.video: fuse_cues(with_names_found(checked(video)), loaded) for video in progress}
    publish(out, results.values())
    remember(out, options)
    write_report(out)
    print_summary(results, out)
