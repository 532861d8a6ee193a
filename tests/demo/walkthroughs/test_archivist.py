import pytest

pytestmark = pytest.mark.real_models


def test_the_walkthrough(walk_through, tmp_path):
    walk_through("archivist")
    assert "Oliver Bennet," in (tmp_path / "catalogue.csv").read_text("utf-8-sig")
    assert "Nora Whitfield" in (tmp_path / "evening_news.srt").read_text("utf-8-sig")
