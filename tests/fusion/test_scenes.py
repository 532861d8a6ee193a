"""Seats name the faces that are too small to recognise, and names stay within their story."""

from dataclasses import replace

import numpy as np

from castlist.fusion.fuse import fuse
from castlist.records import Box, Scenes
from castlist.records.pictures import SKETCH_HEIGHT, SKETCH_WIDTH
from tests.builders import CLOSE_UP, Programme, faces_at

SEAT_1, SEAT_2 = Box(0.27, 0.4, 0.31, 0.48), Box(0.67, 0.4, 0.71, 0.48)
WIDE = [(None, SEAT_1), (None, SEAT_2)]
RED, GREEN, BLUE = (30, 30, 200), (40, 170, 40), (200, 60, 30)


def sketch(*people):
    """A grey studio, and under each face a jacket of the given colour."""
    picture = np.full((SKETCH_HEIGHT, SKETCH_WIDTH, 3), 120, np.uint8)
    for box, colour in people:
        left, right = (round(max(x, 0) * SKETCH_WIDTH) for x in (box.left - box.width, box.right + box.width))
        top, bottom = (round(y * SKETCH_HEIGHT) for y in (box.bottom, box.bottom + 2 * box.height))
        picture[top:bottom, left:right] = colour
    return picture.tobytes()


def debate():
    show = Programme().shot(6, "a", ["a"], "Ann Lee").shot(6, "b", ["b"], "Bo Chen")
    return show.shot(4, "a", [("a", SEAT_1), ("b", SEAT_2)]).shot(5, "b", ["b"]).shot(4, "a", WIDE)


def test_a_recurring_set_up_names_faces_by_their_seats(fusion):
    cues = debate().cues(scenes=Scenes((0, 1, 2, 1, 2)))
    assert faces_at(fuse(cues, fusion), 23) == ["Ann Lee", "Bo Chen"]
    assert faces_at(fuse(cues, replace(fusion, scenes=False)), 23) == [None, None]


def test_the_same_spot_in_another_set_up_is_no_seat(fusion):
    assert faces_at(fuse(debate().cues(scenes=Scenes((0, 1, 2, 1, 3))), fusion), 23) == [None, None]


def test_close_ups_name_their_part_of_a_wide_shot_in_which_nobody_is_ever_recognised(fusion):
    show = Programme().shot(6, "a", ["a"], "Ann Lee").shot(6, "b", ["b"], "Bo Chen").shot(4, "a", WIDE)
    sketches = sketch((CLOSE_UP, RED)), sketch((CLOSE_UP, GREEN)), sketch((SEAT_1, GREEN), (SEAT_2, RED))
    assert faces_at(fuse(show.cues(scenes=Scenes((0, 1, 2), sketches)), fusion), 14) == ["Bo Chen", "Ann Lee"]


def test_seats_that_look_alike_name_nobody(fusion):
    show = Programme().shot(6, "a", ["a"], "Ann Lee").shot(6, "b", ["b"], "Bo Chen").shot(4, "a", WIDE)
    sketches = sketch((CLOSE_UP, RED)), sketch((CLOSE_UP, RED)), sketch((SEAT_1, RED), (SEAT_2, RED))
    assert faces_at(fuse(show.cues(scenes=Scenes((0, 1, 2), sketches)), fusion), 14) == [None, None]


def test_the_next_story_s_guest_does_not_inherit_the_seat(fusion):
    show = debate().shot(20, "r").shot(6, "a", ["a"]).shot(5, "c", WIDE).shot(5, "a", [("a", SEAT_1), (None, SEAT_2)])
    result = fuse(show.cues(scenes=Scenes((0, 1, 2, 1, 2, 3, 0, 2, 2))), fusion)
    assert faces_at(result, 53) == ["Ann Lee", None]


def test_someone_in_other_clothes_does_not_inherit_the_seat(fusion):
    show = Programme().shot(6, "a", [("a", SEAT_1)], "Ann Lee").shot(4, "a").shot(4, "a", [(None, SEAT_1)])
    for jacket, seen in ((RED, "Ann Lee"), (BLUE, None)):
        scenes = Scenes((0, 1, 0), (sketch((SEAT_1, RED)), sketch(), sketch((SEAT_1, jacket))))
        assert faces_at(fuse(show.cues(scenes=scenes), fusion), 12) == [seen]


def test_a_camera_that_is_cut_to_whenever_someone_speaks_shows_them_though_in_profile(fusion):
    show = Programme().shot(6, "a", ["a"], "Ann Lee")
    for _ in range(3):
        show.shot(5, "b", ["b"]).shot(4, "a", [(None, CLOSE_UP)])
    assert faces_at(fuse(show.cues(scenes=Scenes((0, 1, 2, 1, 2, 1, 2))), fusion), 13) == ["Ann Lee"]
    assert faces_at(fuse(show.cues(scenes=Scenes((0, 1, 2, 1, 3, 1, 4))), fusion), 13) == [None]
