import pytest

from castlist.pipeline.fusion_config import load_fusion


@pytest.fixture(scope="session")
def fusion():
    return load_fusion()
