import pytest

pytestmark = pytest.mark.real_models


def test_the_walkthrough(walk_through):
    assert "Nora Whitfield" in walk_through("monitor")[0]
