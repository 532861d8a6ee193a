"""`castlist run`: from videos to results."""

from pathlib import Path
from typing import Annotated, get_args

import typer

from ...pipeline.choices import Coverage, Ocr, Stage
from ..options import (
    PARTS,
    ModelSetChoice,
    ModelsFolder,
    Names,
    Out,
    RoleModelFile,
    StrategyChoice,
    Unset,
    WhisperName,
    Without,
    chosen,
)


def run(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Videos, or folders of them.")],
    out: Out,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="Such as en or fr. Detected if not given.")
    ] = None,
    transcript: Annotated[
        Coverage | None,
        typer.Option(case_sensitive=False, help="needed is faster: it hears only the ends of long turns."),
    ] = None,
    names: Names = None,
    gallery: Annotated[Path | None, typer.Option(metavar="DIR", help="Known people, from `castlist enroll`.")] = None,
    isolated: Annotated[bool | None, typer.Option(help="Take no names from the folder's other videos.")] = None,
    audio_track: Annotated[int | None, typer.Option(metavar="N", help="Counts from 1. Else the default track.")] = None,
    unset: Unset = None,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda, cuda:N, or torch-cpu to try the GPU's code.")] = "auto",
    workers: Annotated[int | None, typer.Option(metavar="N", help="Processes. Else as cores and memory allow.")] = None,
    timings: Annotated[bool, typer.Option("--timings", help="Print the seconds spent in each stage.")] = False,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Spread the work over a Ray cluster.")] = None,
    models: ModelsFolder = None,
    model_set: ModelSetChoice = None,
    whisper: WhisperName = None,
    ocr: Annotated[
        Ocr | None,
        typer.Option(case_sensitive=False, help="tesseract reads all text; give --language.", rich_help_panel="Models"),
    ] = None,
    role_model: RoleModelFile = None,
    turns: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Another diarizer's RTTM, or a folder.", rich_help_panel=PARTS)
    ] = None,
    words: Annotated[
        str | None,
        typer.Option(
            metavar="PATH",
            help="A transcript (CTM, WhisperX JSON, SRT, WebVTT) or a folder; embedded takes a video's subtitles.",
            rich_help_panel=PARTS,
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="STAGES", help=f"Run only some of {', '.join(get_args(Stage))}.", rich_help_panel=PARTS),
    ] = None,
    strategy: StrategyChoice = None,
    without: Without = None,
) -> None:
    """Find who is seen, who speaks and in what role, in every shot. OUT remembers its options."""
    from ...pipeline import run as run_pipeline
    from ..bars import Bars
    from ..messages import notify
    from ..summary import print_summary

    options = chosen(
        unset,
        language=language,
        transcript=transcript,
        ray=ray,
        names=names,
        gallery=gallery,
        isolated=isolated,
        audio_track=audio_track,
        device=device,
        workers=workers,
        models=models,
        model_set=model_set,
        whisper=whisper,
        ocr=ocr,
        role_model=role_model,
        turns=turns,
        words=words,
        only=only,
        strategy=strategy,
        without=without,
    )
    with Bars() as bars:
        results = run_pipeline(paths, out, progress=bars, **options)
    print_summary(results, out, len(results.failures), results.renewed)
    if timings:
        notify("Seconds by stage: " + ", ".join(f"{stage} {spent:.1f}" for stage, spent in results.seconds.items()))
    if transcript == "needed" and results.renewed:
        notify("The transcripts and mentions are partial: the middles of long turns were not transcribed.")
    if results.failures:
        raise typer.Exit(1)
