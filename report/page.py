"""Writing `index.html`."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from ..archive.edits import protect_edits, rewriting
from ..archive.folder import Folder, locked
from ..formats.corrections import read_corrections
from ..formats.result_file import require_results
from ..formats.scripts import data_script, inert_json
from ..records import ROLES, InputError
from ..records.files import AnyPath, write_whole
from .lists import Catalogue
from .palette import ROLE_COLOURS, UNNAMED_COLOUR
from .summaries import Summary, refresh_summaries

# The page itself holds this many entries of each list. The rest load when asked for, so it opens at once at any size.
INLINE_ENTRIES = 300

_TEMPLATES = Path(__file__).with_name("templates")
_SCRIPTS = ("dom", "data", "people", "lists", "player", "timeline", "transcript", "video", "router")
"""A page on disk may not import modules, so these are joined, in this order, into one."""


class Page:
    """The page's code. What it does with a correction is in the `own` scripts, which differ on disk and served."""

    def __init__(self, own: Sequence[Path]) -> None:
        shared = ("page.css", "video.css", *(f"{name}.js" for name in _SCRIPTS))
        files = [*(_TEMPLATES / name for name in shared), *own]
        self.layout = _text([_TEMPLATES / "index.html"])
        self.style, self.script = (_text([f for f in files if f.suffix == suffix]) for suffix in (".css", ".js"))

    def html(self, data: Mapping[str, object], is_served: bool = False) -> str:
        template = Environment(autoescape=True, undefined=StrictUndefined).from_string(self.layout)
        return template.render(
            colours={**ROLE_COLOURS, "unnamed": UNNAMED_COLOUR},
            style=self.style,
            script=self.script,
            script_hash=_hash(self.script),
            data=inert_json({**data, "roles": ROLES}).decode(),
            is_served=is_served,
        )


def write_report(out: AnyPath) -> Path:
    """Bring the report of an output folder up to date with its results, and give the path of its page."""
    folder = Folder(Path(out))
    if not folder.exists():
        require_results(folder.out)
    protect_edits(folder.out)
    with locked(folder.out):
        summaries, entries, page = refresh_summaries(folder), _entries(folder), Page([_TEMPLATES / "pending.js"])
        stamps = (summary.video + summary.stamp for summary in summaries)
        edition = _hash("".join((page.layout, page.style, page.script, *entries, *stamps)))
        if not _is_written(folder, edition):
            html = page.html({**_lists(folder, summaries), "edition": edition, "entries": entries})
            with rewriting(folder.out, folder.page) as draft:
                draft.write_bytes(html.encode())
    return folder.page


def _entries(folder: Folder) -> list[str]:
    """The marks of the corrections that came from the page and were applied, so that it stops offering them."""
    with suppress(InputError):
        return sorted({row.entry for row in read_corrections(folder.applied_corrections).values()} - {""})
    return []


def _is_written(folder: Folder, edition: str) -> bool:
    page = folder.page.read_bytes() if folder.page.is_file() else b""
    return edition.encode() in page and (_address(folder).encode() not in page or folder.page_lists.is_file())


def _lists(folder: Folder, summaries: Sequence[Summary]) -> dict[str, object]:
    """What the page holds of the lists, and the file that has the whole of them where that is more."""
    lists = Catalogue(summaries).lists()
    start = lists.first(INLINE_ENTRIES)
    if start == lists:
        folder.page_lists.unlink(missing_ok=True)
        return {"catalogue": start, "rest": None}
    write_whole(folder.page_lists, data_script(lists))
    return {"catalogue": start, "rest": _address(folder)}


def _address(folder: Folder) -> str:
    return folder.page_lists.relative_to(folder.out).as_posix()


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _text(files: Sequence[Path]) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in files)
