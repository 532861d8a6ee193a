"""The `castlist` command. Each sub-command imports what it needs only when it runs, so that `--help` is instant."""

import atexit
import gc
import io
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from ..records.errors import CastlistError
from .analysis.fuse import fuse
from .analysis.models import models
from .analysis.run import run
from .analysis.status import status
from .analysis.train import train
from .messages import notify, show_log
from .queries.clips import clips
from .queries.evaluate import evaluate
from .queries.export import export
from .queries.sample import sample
from .queries.search import search
from .queries.totals import totals
from .revision.correct import correct
from .revision.enroll import enroll
from .revision.forget import forget
from .revision.serve import serve

WRONG_CALL = 2

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    run,
    serve,
    status,
    search,
    totals,
    sample,
    clips,
    export,
    correct,
    enroll,
    forget,
    fuse,
    evaluate,
    models,
):
    app.command()(command)
app.add_typer(train, name="train")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"castlist {version('castlist')}")
        raise typer.Exit


@app.callback()
def _castlist(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Who is seen, who speaks and in what role, for every shot of a folder of TV videos."""


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may lack the letters of a name
    gc.set_threshold(10_000)  # to search torch's objects for garbage takes a second, on import and at exit
    atexit.register(gc.freeze)
    show_log()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(arguments, prog_name="castlist")
    except CastlistError as error:
        notify(f"Error: {error}", "red")
        sys.exit(WRONG_CALL)
    except OSError as error:
        notify(f"Error: {error}", "red")
        sys.exit(1)
