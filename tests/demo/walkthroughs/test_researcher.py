import pytest

pytestmark = pytest.mark.real_models


def test_the_walkthrough(walk_through, tmp_path):
    walk_through("researcher")
    assert (tmp_path / "turns.rttm").read_text("utf-8").startswith("SPEAKER evening_news")
