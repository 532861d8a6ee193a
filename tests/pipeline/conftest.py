from types import SimpleNamespace

import pytest

from tests.demo_clips import GUEST, HOST, cut


@pytest.fixture(scope="session")
def people(tmp_path_factory):
    """Two clips in which someone is captioned and speaks, an undisturbed run on them, and places for other runs."""
    from castlist.pipeline import run

    root = tmp_path_factory.mktemp("people")
    (videos := root / "in").mkdir()
    cut(videos / "host.mp4", *HOST)
    cut(videos / "guest.mp4", *GUEST)
    results = run(videos, root / "clean", model_set="light")
    assert list(results.people["name"].dropna()) == ["Edith Marlowe", "Nora Whitfield"]
    assert all(len(result.words) > 5 for result in results.values())
    return SimpleNamespace(videos=videos, clean=root / "clean", place=lambda name: root / name.strip("[]"))
