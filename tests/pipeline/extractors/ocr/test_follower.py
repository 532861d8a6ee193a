from dataclasses import dataclass

import cv2
import numpy as np
import pytest

from castlist.models.ocr.ppocr import LineDetector, LineReader
from castlist.models.runtime.device import Device
from castlist.models.runtime.network import load_network
from castlist.models.store import registry
from castlist.models.store.model_store import ModelStore
from castlist.pipeline.ocr import TextFollower

pytestmark = pytest.mark.real_models


@dataclass
class Drawn:
    """A frame with white texts, each given as (words, x, y), on a plain ground."""

    time: float
    texts: list
    shot: int = 0
    width: int = 640
    height: int = 360

    def image(self, long_side=None):
        picture = np.full((self.height, self.width, 3), (110, 50, 20), np.uint8)
        for words, x, y in self.texts:
            cv2.putText(picture, words, (round(x), y), cv2.FONT_HERSHEY_DUPLEX, 0.8, (255, 255, 255), 1, cv2.LINE_AA)
        return picture

    def grey(self, long_side):
        return cv2.cvtColor(self.image(long_side), cv2.COLOR_BGR2GRAY)


class Counting(LineReader):
    calls = 0

    def read_all(self, lines):
        self.calls += len(lines)
        return super().read_all(lines)


@pytest.fixture(scope="module")
def networks():
    return [load_network(ModelStore().path(file), Device()) for file in (registry.TEXT_DETECTOR, registry.TEXT_READER)]


@pytest.fixture
def reader(networks):
    return Counting(networks[1])


@pytest.fixture
def follow(networks, reader):
    def follow(duration_s, texts_at, height_at=lambda time: 360, batch_size=1):
        detector = LineDetector(networks[0])
        detector.batch_size = batch_size
        follower = TextFollower(detector, reader)
        for time in np.arange(0, duration_s, 0.04).tolist():
            follower.see(Drawn(time, texts_at(time), height=height_at(time)))
        lines = follower.finish(duration_s)
        return [(line.text, pytest.approx((line.span.start, line.span.end), abs=0.15)) for line in lines]

    return follow


def test_a_caption_of_one_second_is_read_and_timed(follow):
    assert follow(3, lambda t: [("Maria Keller", 60, 280)] * (1.1 <= t < 2.1)) == [("Maria Keller", (1.1, 2.1))]


def test_still_text_is_read_a_few_times_and_a_ticker_never(follow, reader):
    ticker = "Peter Novak wins vote - Anna Ruiz visits Rome - " * 6
    assert follow(20, lambda t: [("Maria Keller", 60, 280), (ticker, -90 * t, 345)]) == [("Maria Keller", (0, 20))]
    assert reader.calls <= 3


def test_a_headline_that_returns_is_read_once(follow, reader):
    headline = "Storm closes the coast road"
    assert follow(5, lambda t: [(headline, 60, 280)] * (not 2 <= t < 3)) == [(headline, (0, 2)), (headline, (3, 5))]
    assert reader.calls == 1


def test_a_name_that_replaces_a_similar_one_is_a_new_line(follow):
    found = follow(4, lambda t: [("Susan Parker" if t < 2 else "Susan Molina", 60, 280)])
    assert found == [("Susan Parker", (0, 2)), ("Susan Molina", (2, 4))]


def test_the_same_caption_is_found_each_time_it_returns(follow):
    found = follow(6, lambda t: [("Maria Keller", 60, 280)] * (not 2 <= t < 4))
    assert found == [("Maria Keller", (0, 2)), ("Maria Keller", (4, 6))]


@pytest.mark.parametrize(
    "second", ["Maria Keller-Roth", "Maria Kellen", "Marta Keller", "Marla Keller", "Maria Kelier"]
)
def test_a_similar_name_in_the_same_place_is_not_taken_for_one_that_returns(follow, second):
    found = follow(5, lambda t: [("Maria Keller" if t < 2 else second, 60, 280)] * (not 2 <= t < 3))
    assert found == [("Maria Keller", (0, 2)), (second, (3, 5))]


def test_batches_of_whole_pictures_find_the_same(follow):
    found = follow(2, lambda t: [("Maria Keller", 60, 280)] * (t >= 0.7), batch_size=2)
    assert found == [("Maria Keller", (0.7, 2))]


def test_a_last_letter_that_comes_late_is_read(follow):
    found = follow(5, lambda t: [("Maria Hoffman" + "n" * (t > 0.9), 60, 280)])
    assert [text for text, _ in found] == ["Maria Hoffmann"]


def test_a_video_of_one_frame_is_read(follow):
    assert follow(0.04, lambda t: [("Maria Keller", 60, 280)]) == [("Maria Keller", (0, 0.04))]


def test_a_video_without_frames_has_no_text(follow):
    assert follow(0, lambda t: []) == []


def test_text_is_still_followed_after_the_picture_changes_shape(follow):
    found = follow(4, lambda t: [("Maria Keller", 60, 280)], height_at=lambda t: 360 if t < 2 else 480)
    assert found == [("Maria Keller", (0, 2)), ("Maria Keller", (2, 4))]
