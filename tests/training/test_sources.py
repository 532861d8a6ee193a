import re
import tomllib
from hashlib import sha256

import pytest

from castlist.models import WEIGHTS
from castlist.training.sources import MANIFEST, teacher
from tests.shared_data import shared

SOURCES = tomllib.loads(MANIFEST.read_text("utf-8"))


def test_every_weights_file_has_its_sources_and_every_teacher_is_pinned():
    listed = {name for group in SOURCES.values() for source in group.values() for name in source["weights"]}
    assert listed == {path.stem for path in WEIGHTS.iterdir()}
    assert all(re.fullmatch("[0-9a-f]{40}", teacher(name)[1]) for name in SOURCES["teachers"])


@pytest.mark.parametrize("name", [name for name, source in SOURCES["data"].items() if "files" in source])
def test_the_data_is_what_the_weights_were_trained_on(name):
    source = SOURCES["data"][name]
    files = sorted(path for path in shared("data").glob(source["files"]) if path.is_file())
    assert sha256(b"".join(path.read_bytes() for path in files)).hexdigest() == source["sha256"]
