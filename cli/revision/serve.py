"""`castlist serve`: watch, check and correct in a browser."""

from contextlib import suppress
from typing import Annotated

import typer

from ..messages import notify
from ..options import Finished


def serve(
    out: Finished,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the address in a browser.")] = True,
) -> None:
    """Play any video, check names and correct them, in a page that only this machine can open."""
    import webbrowser
    from threading import Thread

    from ...server.listener import listening

    with listening(out, port) as server, suppress(KeyboardInterrupt):
        typer.echo(server.address)
        notify("Whoever has this address can see and correct the results. Ctrl-C stops the server.", "dim")
        if browser:  # some browsers return only when they are closed
            Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
        server.answer()
