"""What the commands say. Text from a video or a file name is never read as markup or as terminal codes."""

import logging
import re
import sys
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

output = Console(highlight=False)
notices = Console(stderr=True, highlight=False)


def plain(text: object, style: str = "") -> Text:
    return Text(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", str(text)), style)


def say(text: object) -> None:
    """On standard output. Notices go to standard error."""
    output.print(plain(text), soft_wrap=True)


def notify(text: object, style: str = "") -> None:
    notices.print(plain(text, style), soft_wrap=True)


def write_out(texts: Iterable[str], *, is_csv: bool = False) -> None:
    """Data for standard output, as UTF-8 whatever the terminal's encoding."""
    from ..formats.text import csv_mark_for

    stream = sys.stdout.buffer
    stream.write(csv_mark_for(stream) if is_csv else b"")
    stream.writelines(text.encode() for text in texts)
    stream.flush()


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notify(record.getMessage(), "yellow" if record.levelno >= logging.WARNING else "dim")


def show_log() -> None:
    log = logging.getLogger("castlist")
    log.setLevel(logging.INFO)
    log.handlers = [_Notices()]
