"""What the server answers, address by address. The page finds a video's files where it would on disk."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from ..archive.folder import VideoFiles
from ..archive.totals import totals
from ..archive.totals.sample import draw_sample, judge, load_sample
from ..formats.result_file import REPORT_DATA
from ..formats.scripts import data_script
from ..records import CastlistError
from ..records.files import printable
from ..report.cast import members_of
from ..report.page import INLINE_ENTRIES, Page
from ..report.video import video_data
from . import playback
from .follow_up import FollowUp
from .guard import Guard
from .history import History
from .hits import hits_for
from .live_catalogue import LiveCatalogue
from .suggestions import suggestions_for

_TEMPLATES = Path(__file__).with_name("templates")
_SCRIPTS = ("api", "segments", "outcome", "editing", "preview", "queue", "hits", "totals", "sample", "start")
_TYPES = {".js": "text/javascript; charset=utf-8", ".webp": "image/webp", ".jpg": "image/jpeg"}


class Question(msgspec.Struct):
    """All that any address can be asked, in its path, its query or its body."""

    video: str = ""
    person: str = ""
    file: str = ""
    since: int | None = None
    number: int = 0
    q: str = ""
    by: str = "person"
    cells: dict[str, str] = {}
    everywhere: bool = False
    step: str = ""
    verdict: str = ""
    role_verdict: str = ""


class Site:
    def __init__(self, out: Path) -> None:
        self._out = out
        self._page = Page([_TEMPLATES / "served.css", *(_TEMPLATES / f"{name}.js" for name in _SCRIPTS)])
        self._catalogue = LiveCatalogue(out)
        self._history = History(out, self._catalogue)
        self.follow_up = FollowUp(out, self._catalogue.set_groups)
        self._grouped = self._catalogue.videos()

    def app(self, key: str) -> ASGIApp:
        media = self.playing, self.recording, self.segment
        asked = self.changes, self.suggestions, self.hits, self.totals, self.steps, self.sample, *media
        told = self.correct, self.undo, self.draw, self.judge
        routes = [
            Route("/", _endpoint(self.page)),
            *(Route(f"/{REPORT_DATA}/{one.__name__}", _endpoint(one)) for one in asked),
            *(Route(f"/{REPORT_DATA}/{one.__name__}", _endpoint(one), methods=["POST"]) for one in told),
            Route("/{video:path}/faces/{person}.jpg", _endpoint(self.portrait)),
            Route("/{video:path}/{file}", _endpoint(self.video_file)),
        ]
        return Guard(Starlette(routes=[Mount(f"/{key}", routes=routes)]), key)

    def page(self, _: Question) -> Response:
        self._catch_up()
        lists = self._catalogue.changes(None).lists
        data = {"catalogue": lists and lists.first(INLINE_ENTRIES), "rest": None}
        return HTMLResponse(self._page.html(data, is_served=True))

    def changes(self, question: Question) -> object:
        # In this order, nothing that the follow-up did is still to come once it is said to be done.
        state = {"is_spreading": self.follow_up.is_spreading, "notices": self.follow_up.notices}
        self._catch_up()
        return state | msgspec.structs.asdict(self._catalogue.changes(question.since))

    def video_file(self, question: Question) -> Response:
        files = self._files(question)
        if question.file == files.page_data.name:
            result = files.result()
            data = video_data(result, members_of(result, files.portraits), files, [])
            return Response(data_script(data), media_type=_TYPES[".js"])
        return self._file(next((file for file in (files.stills, files.poster) if file.name == question.file), None))

    def portrait(self, question: Question) -> Response:
        files, summary = self._files(question), self._catalogue.summary(question.video)
        is_member = summary and any(member.id == question.person for member in summary.members)
        return self._file(files.portraits / f"{question.person}.jpg" if is_member else None)

    def playing(self, question: Question) -> object:
        return playback.way_to_play(self._files(question))

    def recording(self, question: Question) -> Response:
        return playback.whole(self._files(question))

    def segment(self, question: Question) -> Response:
        return playback.segment(self._files(question), question.number)

    def suggestions(self, question: Question) -> object:
        return suggestions_for(self._files(question), question.person)

    def hits(self, question: Question) -> object:
        return hits_for(self._out, question.q)

    def totals(self, question: Question) -> object:
        return totals(self._out, question.by.split(","), share=True)

    def sample(self, _: Question) -> object:
        return load_sample(self._out)

    def draw(self, question: Question) -> object:
        return draw_sample(self._out, question.number)

    def judge(self, question: Question) -> object:
        judge(self._out, question.number, question.verdict, question.role_verdict)
        return self.sample(question)

    def steps(self, _: Question) -> object:
        return self._history.steps()

    def correct(self, question: Question) -> object:
        with self.follow_up.after():
            return self._history.add(question.cells, question.everywhere)

    def undo(self, question: Question) -> object:
        with self.follow_up.after():
            return self._history.undo(question.step)

    def _catch_up(self) -> None:
        self._catalogue.catch_up()
        if (videos := self._catalogue.videos()) != self._grouped and self.follow_up.regroup():
            self._grouped = videos

    def _files(self, question: Question) -> VideoFiles:
        """Only an id that the folder has ever becomes a path."""
        if not self._catalogue.summary(question.video):
            raise HTTPException(404, "That video is not in this folder.")
        return VideoFiles(self._out, question.video)

    def _file(self, path: Path | None) -> Response:
        """A link could lead anywhere, in a folder that came from someone else."""
        if not path or not path.is_file() or path.resolve() != self._out.resolve() / path.relative_to(self._out):
            raise HTTPException(404)
        return Response(path.read_bytes(), media_type=_TYPES[path.suffix])


def _endpoint(answer: Callable[[Question], Any]) -> Callable[[Request], Awaitable[Response]]:
    """What the user can put right is answered with status 400, and in words."""

    def respond(question: Question) -> Response:
        content = answer(question)
        is_whole = isinstance(content, Response)
        return content if is_whole else Response(msgspec.json.encode(content), media_type="application/json")

    async def endpoint(request: Request) -> Response:
        try:
            if request.method == "POST":
                question = msgspec.json.decode(await request.body(), type=Question)
            else:
                question = msgspec.convert({**request.query_params, **request.path_params}, Question, strict=False)
            return await run_in_threadpool(respond, question)
        except (CastlistError, OSError, msgspec.DecodeError, UnicodeError) as error:
            raise HTTPException(400, printable(str(error))) from error

    return endpoint
