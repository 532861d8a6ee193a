from types import SimpleNamespace

import pytest

from tests.archive.folders import castlist
from tests.archive.stand_in import stand_in


@pytest.fixture
def desk(tmp_path, monkeypatch, capsys):
    """Places for videos, output and a gallery, and the command, which runs on scripts."""
    stand_in(monkeypatch)
    tv, out = tmp_path / "work" / "tv", tmp_path / "work" / "out"

    def do(*arguments, **expected):
        return castlist(capsys, *arguments, **expected)

    def run(*options, **expected):
        return do("run", tv, "-o", out, *options, **expected)

    return SimpleNamespace(tv=tv, out=out, gallery=tmp_path / "work" / "gallery", do=do, run=run)
