"""Follows faces within shots, keeping the best views of each and the movement of its lips.

A track is kept in stretches, a new one wherever the face's look changes at once. Where the views of two stretches are
of two people, the picture changed with no cut, as in one tile of a video call, and the track is split there.
"""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from ...models.face.detection import Detection, FaceDetector
from ...models.face.embedding import FaceEmbedder, aligned
from ...models.face.lips import LipReader
from ...records import Box, Floats, Span
from ...records.pictures import Image
from ...records.similarity import distances
from ..decoding.frames import Frame
from .sampling import FaceSample, FaceSampler

LONG_SIDE = 640
SHARP_LONG_SIDE = 1280  # for the crops of faces that are small at LONG_SIDE
MIN_SHARP_EYE_GAP_PX = 30
# Once a shot has shown only faces of this height, the detector gets pictures of this share of its size.
MIN_LARGE_HEIGHT, LARGE_FACE_SCALE = 0.2, 5 / 8
MIN_IOU = 0.25
SWAY_PER_S = 0.4  # how far a speaker moves to either side between two looks, in widths of the face
MAX_LOST_S = 1.5  # a head turns away, or a hand passes, for about this long
VIEW_S = 0.7  # views closer in time than this are near copies, so only the better is kept
MAX_VIEWS = 4
MAX_TURN = 0.75  # the nose's offset from between the eyes, in eye gaps; a full profile is about 1 and more
MIN_LIP_HEIGHT = 0.1  # of the picture; smaller lips are a few pixels
MAX_LIP_TURN = 0.5  # from further round, a moving mouth measures as still
MAX_LIP_FACES = 6
MIN_HEIGHT = 0.05  # smaller faces are the crowd behind
# A carving or a pattern gets a middling score. Face Mesh then finds no face in it, but is a fair judge only head on.
MIN_SURE_SCORE, MAX_CHECKED_TURN = 0.9, 0.25
LOOK_SIDE = 8
MIN_LOOK_CHANGE = 16.0  # in grey levels of 255, from one detection to the next
MAX_SPLIT_PROBABILITY = 0.05  # that the views on either side of a split are of one person
_PORTRAIT_POINTS = np.array([(36.0, 42.0), (60.0, 42.0), (48.0, 55.0), (38.0, 67.0), (58.0, 67.0)], np.float32)


@dataclass(frozen=True, slots=True, eq=False)
class FollowedFace:
    span: Span
    box: Box
    vector: Floats | None
    lip_times: Floats
    lip_gaps: Floats
    portrait: bytes
    """A small JPEG of the best view."""


@dataclass(slots=True, eq=False)
class _View:
    quality: float
    is_usable: bool
    crop: Image
    portrait: Image
    vector: Floats | None = None


@dataclass(slots=True, eq=False)
class _Stretch:
    start_s: float
    detections: list[Detection] = field(default_factory=list)
    views: dict[int, _View] = field(default_factory=dict)
    """By moment."""

    def best_views(self) -> list[_View]:
        return sorted(self.views.values(), key=lambda view: -view.quality)[:MAX_VIEWS]


@dataclass(slots=True, eq=False)
class _Track:
    stretches: list[_Stretch]
    seen_s: float
    face: Detection
    """The latest."""
    look: Image | None = None
    lips: list[tuple[float, float]] = field(default_factory=list)
    is_doubted: bool = False
    is_confirmed: bool = False


class FaceFollower:
    def __init__(self, detector: FaceDetector, embedder: FaceEmbedder, lip_reader: LipReader) -> None:
        self._detector, self._embedder, self._lip_reader = detector, embedder, lip_reader
        self._tracks: list[_Track] = []
        self._followed: list[FollowedFace] = []
        self._sampler = FaceSampler(detector.step_s)
        # Each network's work waits until there is a batch of it.
        self._samples: list[FaceSample] = []
        self._unread_lips: list[tuple[_Track, float, Image]] = []
        self._unembedded: list[tuple[FollowedFace, list[_View]]] = []
        self._shot_start_s = self._looked_s = 0.0

    def see(self, frame: Frame) -> None:
        if sample := self._sampler.sample(frame, is_alone=len(self._tracks) == 1):
            self._samples.append(sample)
            if sum(sample.looks for sample in self._samples) % self._detector.batch_size == 0:
                self._follow()

    def finish(self, end_s: float) -> tuple[FollowedFace, ...]:
        self._follow()
        self._end_shot(end_s)
        self._embed_faces()
        return tuple(sorted(self._followed, key=lambda face: (face.span, face.box.left)))

    def _follow(self) -> None:
        images = [sample.frame.image(self._long_side(sample)) for sample in self._samples if sample.looks]
        found = iter(self._detector.detect_all(images) if images else ())
        for sample in self._samples:
            frame = sample.frame
            if sample.opens_shot:
                self._end_shot(frame.time)
                self._shot_start_s = self._looked_s = frame.time
            if sample.looks:
                self._match([face for face in next(found) if face.box.height >= MIN_HEIGHT], frame)
            elif sample.holds:
                self._hold(frame.time)
            if sample.reads_lips:
                self._crop_lips(frame)
        self._samples.clear()

    def _long_side(self, sample: FaceSample) -> int:
        """A batch has one size, and is detected before its first picture's faces are known."""
        is_known = self._detector.batch_size == 1 and not sample.opens_shot and self._looked_s > self._shot_start_s
        heights = [track.face.box.height if track.seen_s == self._looked_s else 0 for track in self._tracks]
        are_large = is_known and min(heights, default=0) >= MIN_LARGE_HEIGHT
        return round(self._detector.long_side * (LARGE_FACE_SCALE if are_large else 1))

    def _hold(self, time: float) -> None:
        """The faces are where they were."""
        for track in self._tracks:
            if track.seen_s == self._looked_s:
                track.seen_s = time
                track.stretches[-1].detections.append(track.face)
        self._looked_s = time

    def _match(self, found: list[Detection], frame: Frame) -> None:
        pairs = [(_likeness(track, face, frame.time), track, face) for track in self._tracks for face in found]
        for iou, track, face in sorted(pairs, key=lambda pair: -pair[0]):
            if iou >= MIN_IOU and track.seen_s < frame.time and face in found:
                found.remove(face)
                self._extend(track, face, frame)
        # A new face came at some time since the last look. In a shot's first moments, blur or a fade hid it.
        start_s = self._looked_s if self._looked_s == self._shot_start_s else (self._looked_s + frame.time) / 2
        for face in found:
            self._tracks.append(_Track([_Stretch(start_s)], frame.time, face))
            self._extend(self._tracks[-1], face, frame)
        self._looked_s = frame.time
        for track in list(self._tracks):
            if track.seen_s == frame.time:
                self._consider_view(track, frame)
            elif frame.time - track.seen_s > MAX_LOST_S:
                self._close(track, track.seen_s + self._detector.step_s / 2)

    def _extend(self, track: _Track, face: Detection, frame: Frame) -> None:
        portrait = _portrait(_image(frame, LONG_SIDE), face)
        look = np.asarray(cv2.resize(portrait, (LOOK_SIDE, LOOK_SIDE), interpolation=cv2.INTER_AREA), np.uint8)
        if track.look is not None and cv2.norm(look, track.look, cv2.NORM_L1) / look.size >= MIN_LOOK_CHANGE:
            self._settle(track)
            track.stretches.append(_Stretch((track.seen_s + frame.time) / 2))
        track.seen_s, track.face, track.look = frame.time, face, look
        track.stretches[-1].detections.append(face)

    def _settle(self, track: _Track) -> None:
        """Joins the last stretch to the one before it, unless they show two people."""
        if len(track.stretches) < 2 or self._are_two_people(*track.stretches[-2:]):
            return
        last, kept = track.stretches.pop(), track.stretches[-1]
        kept.detections += last.detections
        views = sorted([*kept.views.items(), *last.views.items()], key=lambda item: item[1].quality)
        kept.views = dict(views[-MAX_VIEWS:])

    def _are_two_people(self, first: _Stretch, second: _Stretch) -> bool:
        # One detection may be a blur or a passing hand.
        if not all(len(stretch.detections) > 1 and stretch.best_views()[0].is_usable for stretch in (first, second)):
            return False
        views = [stretch.best_views()[0] for stretch in (first, second)]
        self._embed(views)
        apart = distances(*(self._mean([view])[None] for view in views))
        return self._embedder.geometry.calibration.probability(apart).item() <= MAX_SPLIT_PROBABILITY

    def _embed(self, views: list[_View]) -> None:
        if new := [view for view in views if view.vector is None]:
            for view, vector in zip(new, self._embedder.vectors([view.crop for view in new]), strict=True):
                view.vector = vector

    def _mean(self, views: list[_View]) -> Floats:
        return self._embedder.mean(np.array([view.vector for view in views]))

    def _consider_view(self, track: _Track, frame: Frame) -> None:
        face, views = track.face, track.stretches[-1].views
        eye_gap_px, turn = _pose(face, frame)
        quality = face.score * min(1.0, eye_gap_px / MIN_SHARP_EYE_GAP_PX) / (1 + 4 * turn**2)
        moment = int((frame.time - track.stretches[0].start_s) / VIEW_S)
        is_full = len(views) == MAX_VIEWS and moment not in views
        rival = min(views, key=lambda key: views[key].quality) if is_full else moment
        if rival in views and views[rival].quality >= quality:
            return
        views.pop(rival, None)
        track.is_confirmed |= face.score >= MIN_SURE_SCORE or bool(track.lips)
        if not track.is_confirmed and turn <= MAX_CHECKED_TURN:
            track.is_doubted = True
            crop = self._lip_reader.crop(_image(frame, LONG_SIDE), face.points)
            track.is_confirmed = not np.isnan(self._lip_reader.gaps([crop])[0])
        is_small = eye_gap_px * LONG_SIDE / max(frame.width, frame.height) < MIN_SHARP_EYE_GAP_PX
        image = _image(frame, SHARP_LONG_SIDE if is_small else LONG_SIDE)
        is_usable = eye_gap_px >= self._embedder.geometry.min_eye_gap_px and turn <= MAX_TURN
        views[moment] = _View(quality, is_usable, self._embedder.crop(image, face.points), _portrait(image, face))

    def _crop_lips(self, frame: Frame) -> None:
        present = [
            track
            for track in self._tracks
            if track.seen_s == self._looked_s
            and track.face.box.height >= MIN_LIP_HEIGHT
            and _pose(track.face, frame)[1] <= MAX_LIP_TURN
        ]
        for track in sorted(present, key=lambda track: -track.face.box.area)[:MAX_LIP_FACES]:
            crop = self._lip_reader.crop(_image(frame, LONG_SIDE), track.face.points)
            self._unread_lips.append((track, frame.time, crop))
        if len(self._unread_lips) >= self._lip_reader.batch_size:
            self._read_lips()

    def _read_lips(self) -> None:
        if self._unread_lips:
            gaps = self._lip_reader.gaps([crop for _, _, crop in self._unread_lips])
            for (track, time, _), gap in zip(self._unread_lips, gaps.tolist(), strict=True):
                if not np.isnan(gap):
                    track.lips.append((time, gap))
            self._unread_lips.clear()

    def _end_shot(self, end_s: float) -> None:
        for track in list(self._tracks):
            lasts = end_s - track.seen_s <= 2.5 * self._detector.step_s
            self._close(track, end_s if lasts else track.seen_s + self._detector.step_s / 2)

    def _close(self, track: _Track, end_s: float) -> None:
        self._read_lips()
        self._tracks.remove(track)
        self._settle(track)
        first = track.stretches[0]
        is_whole_shot = first.start_s == self._shot_start_s and track.seen_s == self._looked_s
        if len(first.detections) == 1 and not is_whole_shot:
            return  # seen once: more often a pattern than a face
        if track.is_doubted and not (track.is_confirmed or track.lips):
            return
        ends = [*(stretch.start_s for stretch in track.stretches[1:]), end_s]
        for stretch, until_s in zip(track.stretches, ends, strict=True):
            self._unembedded.append((self._followed_face(stretch, until_s, track), self._chosen_views(stretch)))
        if len(self._unembedded) >= self._embedder.batch_size // MAX_VIEWS:
            self._embed_faces()

    def _chosen_views(self, stretch: _Stretch) -> list[_View]:
        """The best, until they are enough, and any other that is embedded already."""
        views, chosen = stretch.best_views(), list[_View]()
        for view in views:
            is_wanted = sum(kept.quality for kept in chosen) < self._embedder.geometry.enough_quality
            if view.is_usable and view.quality >= views[0].quality / 2 and (is_wanted or view.vector is not None):
                chosen.append(view)
        return chosen

    def _embed_faces(self) -> None:
        self._embed([view for _, views in self._unembedded for view in views])
        self._followed += [
            replace(face, vector=self._mean(views)) if views else face for face, views in self._unembedded
        ]
        self._unembedded.clear()

    def _followed_face(self, stretch: _Stretch, end_s: float, track: _Track) -> FollowedFace:
        boxes = [(face.box.left, face.box.top, face.box.right, face.box.bottom) for face in stretch.detections]
        is_last = stretch is track.stretches[-1]
        lips = [(time, gap) for time, gap in track.lips if stretch.start_s <= time and (is_last or time < end_s)]
        times, gaps = np.array(lips, np.float32).reshape(-1, 2).T
        return FollowedFace(
            Span(stretch.start_s, end_s),
            Box(*np.median(boxes, axis=0).round(4).tolist()),
            None,
            times,
            gaps,
            cv2.imencode(".jpg", stretch.best_views()[0].portrait, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes(),
        )


def _likeness(track: _Track, face: Detection, time: float) -> float:
    """The IoU of the two boxes, each widened by what a head can move meanwhile."""
    sway = SWAY_PER_S * min(time - track.seen_s, MAX_LOST_S) * min(face.box.width, track.face.box.width)
    first, second = (replace(box, left=box.left - sway, right=box.right + sway) for box in (track.face.box, face.box))
    return first.iou(second)


def _image(frame: Frame, long_side: int) -> Image:
    """To crop from, so it is never enlarged."""
    return frame.image(min(long_side, max(frame.width, frame.height)))


def _portrait(image: Image, face: Detection) -> Image:
    return aligned(image, face.points * image.shape[1::-1], _PORTRAIT_POINTS, 96)


def _pose(face: Detection, frame: Frame) -> tuple[float, float]:
    """The gap between the eyes in the frame's pixels, and how far the head is turned."""
    left_eye, right_eye, nose = face.points[:3] * (frame.width, frame.height)
    eye_gap_px = max(float(np.linalg.norm(right_eye - left_eye)), 1e-3)
    return eye_gap_px, abs(float((nose - (left_eye + right_eye) / 2) @ (right_eye - left_eye))) / eye_gap_px**2
