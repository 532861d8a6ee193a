from dataclasses import dataclass

import cv2
import numpy as np
import pytest
from matplotlib import cbook

from castlist.models.face.detection import Detection, YuNet
from castlist.models.face.embedding import SFACE
from castlist.models.runtime.device import Device
from castlist.models.store import registry
from castlist.models.store.graphs import GRAPHS
from castlist.models.voice.vad import STEP_S
from castlist.pipeline.faces.active_speaker import find_speaking_faces
from castlist.pipeline.faces.clustering import cluster_faces
from castlist.pipeline.faces.tracking import FaceFollower, FollowedFace
from castlist.pipeline.speakers.vad import Speech
from castlist.records import Box, Span, Turn
from castlist.records.similarity import unit
from tests.real_models import store_with

POINTS = np.array([(0.3, 0.4), (0.7, 0.4), (0.5, 0.6), (0.35, 0.8), (0.65, 0.8)], np.float32)


@dataclass
class Stage:
    """Stands for the frame and all three models. `faces(time)` gives each face's left edge and width."""

    faces: object
    time: float = 0.0
    shot: int = 0
    embedded: int = 0
    score: float = 0.95
    gap: float = 0.0
    looks: int = 0
    width, height, long_side, step_s, geometry, batch_size = 640, 360, 640, 0.3, SFACE, 1

    def image(self, long_side=None):
        picture = np.zeros((36, 64, 3), np.uint8)
        for x, size in self.faces(self.time):
            picture[7 : round(7 + 72 * size), round(64 * x) : round(64 * (x + size))] = 100
        return picture

    def detect_all(self, images):
        self.looks += len(images)
        return [self.detect()]

    def detect(self):
        return [
            Detection(Box(x, 0.2, x + size, 0.2 + 2 * size), POINTS * (size, 2 * size) + (x, 0.2), self.score)
            for x, size in self.faces(self.time)
        ]

    def crop(self, image, points):
        return image

    def vectors(self, crops):
        self.embedded += len(crops)
        return np.eye(4, dtype=np.float32)[[crop[0, 0, 0] for crop in crops]]

    def mean(self, vectors):
        return unit(vectors.mean(axis=0))

    def gaps(self, crops):
        return np.full(len(crops), self.gap, np.float32)

    def follow(self, seconds, cuts=()):
        follower = FaceFollower(self, self, self)
        for index in range(25 * seconds):
            self.time, self.shot = index / 25, sum(index / 25 >= cut for cut in cuts)
            follower.see(self)
        return follower.finish(seconds)


def test_a_cut_ends_a_track_though_the_next_face_is_in_the_same_place():
    assert [face.span for face in Stage(lambda _: [(0.4, 0.2)]).follow(6, cuts=[2.52])] == [
        Span(0, 2.52),
        Span(2.52, 6),
    ]


def test_two_moving_faces_are_two_tracks_through_a_short_loss():
    stage = Stage(lambda t: [(0.1 + t / 60, 0.15)] + [(0.7, 0.15)] * (not 2 < t < 3))
    assert [face.span for face in stage.follow(6)] == [Span(0, 6)] * 2


def test_a_face_that_comes_and_goes_is_timed_and_a_flicker_is_dropped():
    (face,) = Stage(lambda t: [(0.1, 0.2)] * (2 <= t < 4) + [(0.7, 0.2)] * (0.3 < t < 0.5)).follow(8)
    assert (face.span.start, face.span.end) == pytest.approx((2, 4), abs=0.45)


def test_a_tiny_face_is_tracked_but_not_recognised():
    (face,) = Stage(lambda _: [(0.1, 0.03)]).follow(2)
    assert face.vector is None


def test_a_doubtful_face_is_kept_only_if_it_has_lips():
    assert len(Stage(lambda _: [(0.4, 0.2)], score=0.8).follow(2)) == 1
    assert Stage(lambda _: [(0.4, 0.2)], score=0.8, gap=np.nan).follow(2) == ()


def test_only_a_few_views_of_a_long_track_are_embedded():
    stage = Stage(lambda _: [(0.4, 0.2)])
    stage.follow(30)
    assert stage.embedded == 2


@pytest.mark.parametrize(("faces", "looks", "pause_s"), [([(0.4, 0.2)], 8, 6.2), ([(0.2, 0.2), (0.6, 0.2)], 11, 2.6)])
def test_a_picture_that_stays_as_it_is_gets_few_looks_and_bursts_of_lips(faces, looks, pause_s):
    stage = Stage(lambda _: faces)
    face, *_ = stage.follow(30)
    assert (face.span, stage.looks) == (Span(0, 30), looks)
    steps = np.diff(face.lip_times)
    assert len(steps) < 120 and np.median(steps) < 0.13 and steps.max() < pause_s


@pytest.mark.parametrize(("size", "sides"), [(0.2, [640, 640, 400]), (0.06, [640] * 3)])
def test_large_faces_are_found_again_in_a_smaller_picture(size, sides):
    stage, asked = Stage(lambda _: [(0.4, size)]), []
    stage.image = lambda long_side: np.zeros((long_side * 9 // 16, long_side, 3), np.uint8)
    stage.detect_all = lambda images: asked.append(images[0].shape[1]) or [stage.detect()]
    stage.follow(5)
    assert [*asked[:2], asked[-1]] == sides


@dataclass
class Tile(Stage):
    """One face that stays in place. `who(time)` gives the person's number, and how bright the picture is."""

    who: object = None

    def image(self, long_side=None):
        person, light = self.who(self.time)
        return np.full((360, 640, 3), (person, light, light), np.uint8)


def test_a_track_is_split_where_another_person_takes_the_place():
    faces = Tile(lambda _: [(0.4, 0.2)], who=lambda t: (1, 160) if 20 <= t < 22 else (0, 100)).follow(30)
    assert [face.span.end for face in faces] == pytest.approx([20, 22, 30], abs=0.35)
    assert [face.vector.tolist() for face in faces] == [[1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 0, 0]]
    assert all(face.span.contains(time) for face in faces for time in face.lip_times)


def test_neither_a_change_of_light_nor_one_odd_view_splits_a_track():
    for who in (lambda t: (0, 100 + 60 * (int(t) % 2)), lambda t: (1, 200) if 3 <= t < 3.3 else (0, 100)):
        assert [face.span for face in Tile(lambda _: [(0.4, 0.2)], who=who).follow(8)] == [Span(0, 8)]


@pytest.mark.real_models
def test_a_batch_of_pictures_gives_what_each_gives_alone():
    photo = cv2.resize(cv2.imread(str(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))), (128, 150))
    images, store = [photo, 0 * photo, photo[:, ::-1].copy()], store_with(registry.YUNET)
    alone, batched = (YuNet(GRAPHS[registry.YUNET][0].load(store, Device(through_torch=on))) for on in (False, True))
    found = [[face.box.left for face in faces] for faces in batched.detect_all(images)]
    assert found == [pytest.approx([face.box.left for face in alone.detect(image)], abs=1e-3) for image in images]
    assert list(map(len, found)) == [1, 0, 1]


def followed(start, end, vector=None, lips=None):
    times = np.arange(start, end, 0.1, np.float32)
    return FollowedFace(
        Span(start, end),
        Box(0, 0, 1, 1),
        vector and unit(np.array(vector, np.float32)),
        times,
        lips(times) if lips else 0 * times,
        b"",
    )


def clusters(*faces):
    return [track.face for track in cluster_faces(faces, "SFace", SFACE.calibration)[0]]


def test_lookalikes_are_one_person_unless_seen_together():
    assert clusters(followed(0, 5, [1, 0]), followed(5, 9, [0.55, 0.83]), followed(9, 12)) == ["f1", "f1", None]
    assert clusters(followed(0, 5, [1, 0]), followed(0, 5, [0.55, 0.83])) == ["f1", "f2"]


def test_a_guest_can_sit_beside_footage_of_himself():
    assert clusters(followed(0, 5, [1, 0]), followed(0, 5, [0.85, 0.5])) == ["f1", "f1"]


def test_lips_in_step_outweigh_lips_that_move_and_still_lips_count_against():
    def syllables(times):
        return 1 + np.sin(2 * np.pi * 2.1 * times)

    speech = Speech((Span(0, 8),), syllables(np.arange(260) * STEP_S).astype(np.float32))
    faces = [
        followed(0, 8, lips=lambda t: 0.03 * syllables(t + 0.04)),
        followed(0, 8, lips=lambda t: 0.03 * syllables(1.37 * t)),
        followed(0, 8),
        followed(7.8, 12),
    ]
    in_step, moving, still = (pair.probability for pair in find_speaking_faces(faces, [Turn(Span(0, 8), "v1")], speech))
    assert in_step > moving > 0.5 > 0.15 > still
