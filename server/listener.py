"""Starts and stops the server."""

import logging
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn

from ..archive.update import update
from ..formats.result_file import require_results
from ..records import InputError
from .app import Site
from .guard import LOOPBACK

log = logging.getLogger(__name__)

_SHUTDOWN_S = 2  # a browser holds a video's connection open for as long as it likes


class Server(uvicorn.Server):
    def __init__(self, site: Site, listener: socket.socket) -> None:
        key = secrets.token_urlsafe(24)
        self.address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/{key}/"
        self.site, self._listener = site, listener
        # An access log would hold the key, and the names that were searched for.
        quiet = {"access_log": False, "log_level": "error", "server_header": False, "proxy_headers": False}
        super().__init__(
            uvicorn.Config(site.app(key), lifespan="off", ws="none", timeout_graceful_shutdown=_SHUTDOWN_S, **quiet)
        )

    def answer(self) -> None:
        """Until Ctrl-C, or until `should_exit` is set."""
        self.run([self._listener])


@contextmanager
def listening(out: Path, port: int) -> Iterator[Server]:
    """A server that has its port. Afterwards the folder is up to date with every correction."""
    require_results(out)
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"Port {port} cannot be used: {error.strerror}. Give another, or --port 0.") from error
    with listener:
        site = Site(out)
        try:
            with site.follow_up.after():
                update(out, tables=False)
            yield Server(site, listener)
        finally:
            if site.follow_up.is_running():
                log.info("Bringing the tables and index.html up to date.")
            site.follow_up.wait()
