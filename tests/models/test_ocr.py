import numpy as np
import pytest

from castlist.models.ocr.ppocr import LineDetector, LineReader
from castlist.models.runtime.network import RuntimeGraph
from castlist.records import ModelError

LETTERS = "AB"
PICTURE = np.zeros((40, 100, 3), np.uint8)


class Canned(RuntimeGraph):
    def __init__(self, output, metadata=None):
        self.output = output
        self.metadata = {"character": "\n".join(LETTERS)} if metadata is None else metadata

    def __call__(self, *inputs):
        self.shape = inputs[0].shape
        return [self.output]


def read(path):
    """`path` has a sign for each step: a letter, a space, `.` for nothing, or `~` for a faint space."""
    signs = f".{LETTERS} "
    steps = [[0.7, 0, 0, 0.3] if sign == "~" else np.eye(len(signs))[signs.index(sign)] for sign in path]
    return LineReader(Canned(np.array([steps], np.float32))).read_all([PICTURE])[0]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("AA.AB", "AAB"),
        (" A . B ", "A B"),
        ("A.~.B", "A B"),
        ("A.B.A............B.A", "ABA | BA"),
        ("A..........B..........A", "ABA"),
        ("....", ""),
    ],
)
def test_the_reader_decodes_letters_spaces_and_breaks(path, text):
    reading = read(path)
    assert reading.text == text
    assert len(reading.scores) == len(text)


def test_a_reader_without_characters_is_refused():
    with pytest.raises(ModelError, match="lists no characters"):
        LineReader(Canned(None, metadata={}))


def test_the_detector_grows_sure_cores_and_keeps_them_inside_the_picture():
    scores = np.zeros((1, 1, 64, 128), np.float32)
    scores[..., 10:20, 0:40] = 0.9
    scores[..., 30:36, 50:90] = 0.35
    network = Canned(scores)
    assert LineDetector(network).find_all([PICTURE])[0] == pytest.approx(np.array([[0, 3.6, 46.4, 26.4]]))
    assert network.shape == (1, 3, 64, 128)
