"""Writing `index.html`."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from ..records import ROLES
from ..records.files import write_whole
from .lists import catalogue_of
from .palette import ROLE_COLOURS, UNNAMED_COLOUR
from .scripts import data_script, inert_json
from .summaries import Summary, refresh_summaries

REPORT_FILE = "index.html"
SUMMARIES_FILE = "_report/summaries.msgpack"
CATALOGUE_FILE = "_report/catalogue.js"
# The page itself holds this many entries of each list. The rest load when asked for, so it opens at once at any size.
INLINE_ENTRIES = 300

_TEMPLATES = Path(__file__).with_name("templates")
_SCRIPTS = ("dom", "data", "corrections", "people", "lists", "player", "timeline", "transcript", "video", "main")
"""A page on disk may not import modules, so these are joined, in this order, into one."""


def write_report(out: Path) -> Path:
    """Bring the report of an output folder up to date with its results, and give the path of its page."""
    summaries = refresh_summaries(out, out / SUMMARIES_FILE)
    layout, style = _template("index.html"), _template("page.css") + _template("video.css")
    script = "\n".join(_template(f"{name}.js") for name in _SCRIPTS)
    edition = _hash("".join((layout, style, script, *(summary.video + summary.stamp for summary in summaries))))
    if not _is_written(out, edition):
        template = Environment(autoescape=True, undefined=StrictUndefined).from_string(layout)
        html = template.render(
            colours={**ROLE_COLOURS, "unnamed": UNNAMED_COLOUR},
            style=style,
            script=script,
            script_hash=_hash(script),
            data=inert_json({**_lists(out, summaries), "roles": ROLES, "edition": edition}).decode(),
        )
        write_whole(out / REPORT_FILE, html.encode())
    return out / REPORT_FILE


def _is_written(out: Path, edition: str) -> bool:
    page = (out / REPORT_FILE).read_bytes() if (out / REPORT_FILE).is_file() else b""
    has_lists = CATALOGUE_FILE.encode() not in page or (out / CATALOGUE_FILE).is_file()
    return edition.encode() in page and page.endswith(b"</html>") and has_lists


def _lists(out: Path, summaries: Sequence[Summary]) -> dict[str, object]:
    """What the page holds of the catalogue, and the file that has the whole of it where that is more."""
    catalogue = catalogue_of(summaries)
    start = catalogue.first(INLINE_ENTRIES)
    if start == catalogue:
        (out / CATALOGUE_FILE).unlink(missing_ok=True)
        return {"catalogue": start, "rest": None}
    write_whole(out / CATALOGUE_FILE, data_script(catalogue))
    return {"catalogue": start, "rest": CATALOGUE_FILE}


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _template(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")
