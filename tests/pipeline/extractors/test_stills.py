from dataclasses import dataclass

import cv2
import numpy as np
import pytest

from castlist.pipeline.shots.stills import StillTaker
from castlist.records import Box, Span
from castlist.records.captions import TextLine

NAME, TITLE, LOGO = Box(0.1, 0.7, 0.4, 0.76), Box(0.1, 0.78, 0.6, 0.82), Box(0.8, 0.05, 0.95, 0.1)


@dataclass
class GreyFrame:
    """Its grey level is twice its time in seconds."""

    time: float
    shot: int

    def image(self, long_side=None):
        return np.full((360, 640, 3), 2 * self.time, np.uint8)


def stills_of(cuts, lines=()):
    taker = StillTaker()
    for time in np.arange(0, cuts[-1], 0.25).tolist():
        taker.see(GreyFrame(time, int(np.searchsorted(cuts, time, "right"))))
    return taker.finish(cuts[-1], lines)


def decoded(still):
    return cv2.imdecode(np.frombuffer(still.webp, np.uint8), cv2.IMREAD_GRAYSCALE)


def test_each_shot_gets_a_key_frame_and_a_long_one_several():
    frames = stills_of([5, 6, 66]).frames
    assert [frame.time for frame in frames] == pytest.approx([2.5, 5.5, 21, 51], abs=0.5)
    assert [decoded(frame).mean() for frame in frames] == pytest.approx([2 * frame.time for frame in frames], abs=3)


def test_a_line_is_pictured_while_it_is_shown_with_its_title_and_nothing_else():
    lines = [
        TextLine(Span(0, 20), LOGO, "24"),
        TextLine(Span(10, 14), NAME, "Ann Lee"),
        TextLine(Span(10, 14), TITLE, "Harbour pilot"),
    ]
    texts = stills_of([20], lines).texts
    assert [still.box for still in texts] == [NAME, TITLE]
    assert decoded(texts[0]).mean() == pytest.approx(24, abs=4)
    assert decoded(texts[0]).shape == pytest.approx((0.12 * 360, 0.5 * 640), abs=12)


def test_a_file_with_no_picture_has_no_stills():
    assert StillTaker().finish(0.0).frames == ()
