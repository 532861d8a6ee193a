"""A real server, on a free port of this machine, and a real browser at its address."""

from contextlib import ExitStack
from threading import Thread

import pytest

from castlist.server.listener import listening
from tests.report.conftest import browser  # noqa: F401 - a fixture


@pytest.fixture
def serve():
    """Gives the server of a folder. It is stopped after the test, or by its `stop`."""
    with ExitStack() as stack:

        def started(out):
            own = stack.enter_context(ExitStack())
            server = own.enter_context(listening(out, 0))
            (thread := Thread(target=server.answer)).start()
            own.callback(thread.join)
            own.callback(setattr, server, "should_exit", True)
            server.stop = own.close
            return server

        yield started


@pytest.fixture
def tab(browser, serve):  # noqa: F811
    """Opens a tab. The test fails if the page raises, breaks its own policy, or asks anyone but its server."""
    context, faults = browser.new_context(viewport={"width": 1300, "height": 900}), []

    def opened(server, fragment=""):
        page, allowed = context.new_page(), (server.address, "data:", "blob:")
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda asked: asked.url.startswith(allowed) or faults.append(asked.url))
        page.goto(f"{server.address}#{fragment}")
        return page

    yield opened
    context.close()
    assert not faults
