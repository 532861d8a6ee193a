"""What the server refuses. Every request goes to the test's own server."""

import json
import signal
import socket
import subprocess
import sys
from dataclasses import replace
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from castlist.archive import publish
from castlist.archive.register import fingerprint_of
from castlist.records import Recording
from tests import builders
from tests.archive.folders import castlist
from tests.server.folders import archive, rows

NAMING = json.dumps({"cells": {"video": "news", "at": "55", "speaker": "Eve Moss"}})


def ask(address, path="", body=None, **headers):
    """The status and the text. The path is sent as it is written, and from the root if it starts with a slash."""
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc)
    target = path if path.startswith("/") else parts.path + path
    connection.request("POST" if body else "GET", target, body, {k.replace("_", "-"): v for k, v in headers.items()})
    with connection.getresponse() as response:
        answer = response.status, response.read().decode(errors="replace")
    connection.close()
    return answer


def test_only_its_own_page_is_answered_and_only_with_the_key(tmp_path, serve):
    address = serve(archive(tmp_path)).address
    assert urlsplit(address).hostname == "127.0.0.1"
    assert ask(address)[0] == ask(address, Host="localhost:9000")[0] == 200
    assert ask(address, Sec_Fetch_Site="cross-site", Sec_Fetch_Mode="navigate")[0] == 200
    for path in (
        "/",
        "/index.html",
        "/news/report.js",
        "/wrong/news/report.js",
        "/%C3%A9/",
        urlsplit(address).path[:-2],
    ):
        assert ask(address, path)[0] == 403, path
    foreign = {"Host": "castlist.invalid"}, {"Origin": "http://localhost:1"}, {"Origin": "null"}
    for headers in (*foreign, {"Sec_Fetch_Site": "same-site"}):
        assert ask(address, "news/report.js", **headers)[0] == 403, headers
        assert ask(address, "_report/correct", NAMING, **headers)[0] == 403, headers
    assert ask(address, "_report/correct", NAMING + 70_000 * " ")[0] == 403
    assert ask(address, "_report/correct?" + NAMING.replace(" ", ""))[0] in (404, 405)
    assert rows(tmp_path) == []


def test_nothing_is_served_but_results_and_their_own_videos(tmp_path, serve):
    out, secret = archive(tmp_path / "out"), tmp_path / "secret.txt"
    secret.write_text("a secret")
    (out / "news" / "notes.js").write_text("a secret")
    (out / "news" / "poster.webp").symlink_to(secret)
    publish(out, [replace(builders.result("odd"), recording=Recording(str(secret), fingerprint_of(secret)))])
    address = serve(out).address
    assert ask(address, "news/faces/person-1.jpg") == (200, "picture of dee")
    private = [path.relative_to(out).as_posix() for path in (out / ".castlist").rglob("*")]
    outside = "../secret.txt", "news/../../secret.txt", "news/..%2f..%2fsecret.txt", "news/faces/..%2f..%2fx.jpg"
    others = "news/notes.js", "news/poster.webp", "corrections.csv", "news/%00", "_report/recording?video=.."
    for path in (*private, *outside, *others):
        assert ask(address, path)[0] == 404, path
    for path in ("recording?video=odd", "segment?video=odd", "segment?video=news&number=x", "totals?by=x", "hits"):
        status, text = ask(address, f"_report/{path}")
        assert (status, "a secret" in text) == (400, False), path
    for body in ("{", "[]", '{"cells": {"video": "..", "at": "1", "speaker": "A"}}', '{"cells": {}}'):
        assert ask(address, "_report/correct", body)[0] == 400, body
    for path in ("", "news/report.js", "_report/changes", "_report/suggestions?video=news&person=person-3"):
        status, text = ask(address, path)
        assert (status, "vector" in text) == (200, False), path


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
def test_the_command_prints_its_address_and_leaves_the_tables_up_to_date(tmp_path):
    command = [sys.executable, "-P", "-m", "castlist.cli", "serve", archive(tmp_path), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert ask(process.stdout.readline().strip(), "_report/correct", NAMING)[0] == 200
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    assert "Eve Moss" in (tmp_path / "people.csv").read_text(encoding="utf-8")


def test_a_wrong_folder_or_a_port_in_use_is_said(tmp_path, capsys):
    assert "holds no results" in castlist(capsys, "serve", tmp_path, status=2)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot be used" in castlist(
            capsys, "serve", archive(tmp_path), "--port", taken.getsockname()[1], status=2
        )
