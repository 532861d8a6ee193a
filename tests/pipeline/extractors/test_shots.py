from dataclasses import dataclass

import cv2
import numpy as np
import pytest

from castlist.pipeline.shots.detection import ShotFinder

FPS = 25


@dataclass
class Picture:
    time: float
    pixels: np.ndarray
    shot: int = -1

    def image(self, long_side=None):
        return self.pixels


def scene(seed, width=128):
    blobs = np.random.default_rng(seed).integers(20, 200, (5, width // 16, 3)).astype(np.float32)
    return cv2.resize(blobs, (width, 72), interpolation=cv2.INTER_CUBIC)


def held(image, seconds=2):
    return [image] * round(seconds * FPS)


def mixed(first, last, seconds):
    return [first + share * (last - first) for share in np.linspace(0, 1, round(seconds * FPS))]


def boundaries(images):
    noise, finder = np.random.default_rng(0), ShotFinder()
    pixels = (np.clip(image + noise.normal(0, 4, image.shape), 0, 255).astype(np.uint8) for image in images)
    frames = list(finder.mark(Picture(index / FPS, image) for index, image in enumerate(pixels)))
    shots = finder.finish(len(images) / FPS)
    assert len(frames) == len(images)
    assert all(shots[frame.shot].span.contains(frame.time) for frame in frames)
    return [shot.span.start for shot in shots[1:]]


def test_cuts_are_found_to_the_frame():
    assert boundaries(held(scene(1)) + held(scene(2), 0.4) + held(scene(3))) == [2, 2.4]


@pytest.mark.parametrize("seconds", [0.3, 0.6, 1, 2])
def test_a_dissolve_is_one_boundary_near_its_middle(seconds):
    found = boundaries(held(scene(1)) + mixed(scene(1), scene(2), seconds) + held(scene(2)))
    assert found == pytest.approx([2 + seconds / 2], abs=0.3)


def test_a_fade_through_black_parts_two_shots():
    black = 0 * scene(1)
    found = boundaries(held(scene(1)) + mixed(scene(1), black, 0.6) + mixed(black, scene(2), 0.6) + held(scene(2)))
    assert found
    assert all(2 <= time <= 3.2 for time in found)


def test_a_flash_is_no_cut():
    assert boundaries([*held(scene(1)), *held(scene(1) + 120, 0.08), *held(scene(1))]) == []


def test_a_change_of_light_is_no_dissolve():
    assert boundaries(held(scene(1)) + mixed(scene(1), scene(1) * 1.3, 1) + held(scene(1) * 1.3)) == []


@pytest.mark.parametrize("speed", [0.3, 1, 4])
def test_a_pan_is_one_shot(speed):
    wide = scene(1, 640)
    assert boundaries([wide[:, round(speed * index) :][:, :128] for index in range(100)]) == []


def test_a_single_frame_is_a_shot():
    assert boundaries([scene(1)]) == []


def talking(image, seconds=2):
    """The picture, with a middle that sways as a speaker's head does."""
    rows, columns = np.mgrid[:72, :128].astype(np.float32)
    head = np.exp(-(((rows - 36) / 25) ** 2) - ((columns - 64) / 40) ** 2)
    sways = (6 * np.sin(index / 4) * head for index in range(round(seconds * FPS)))
    return [cv2.remap(image, columns + np.float32(sway), rows, cv2.INTER_LINEAR) for sway in sways]


def inset(backdrops, images, left, top, width, height):
    shown = [backdrop.copy() for backdrop in backdrops]
    for picture, image in zip(shown, images, strict=True):
        if image is not None:
            picture[top : top + height, left : left + width] = cv2.resize(image, (width, height))
    return shown


def dim(seed):
    return 40 + 0.4 * scene(seed)


WINDOWS = {"upright, at one side": (4, 0, 28, 72), "slit": (0, 24, 128, 24), "corner": (76, 4, 48, 32)}


@pytest.mark.parametrize("window", WINDOWS.values(), ids=WINDOWS)
@pytest.mark.parametrize("surround", [0 * scene(9), scene(9)], ids=["bars", "frame"])
def test_bars_and_frames_hide_no_cut_or_dissolve(window, surround):
    images = talking(dim(1)) + talking(dim(2)) + mixed(dim(2), dim(3), 0.6) + held(dim(3)) + held(dim(4))
    assert boundaries(inset([surround] * len(images), images, *window)) == pytest.approx([2, 4.3, 6.6], abs=0.15)


def test_a_ticker_hides_no_cut_in_a_window():
    text = scene(7, 640)
    frame = inset(held(scene(9), 4), [text[:, 2 * index :][:, :128] for index in range(100)], 0, 64, 128, 8)
    assert boundaries(inset(frame, talking(dim(1)) + talking(dim(2)), 8, 8, 56, 40)) == [2]


@pytest.mark.parametrize(
    "place", [(0, 52, 128, 20), (0, 0, 36, 60), (84, 32, 44, 40)], ids=["lower third", "side panel", "corner"]
)
def test_a_graphic_that_comes_changes_and_goes_is_no_cut(place):
    graphics = [None] * 50 + held(200 + scene(2) / 4) + held(scene(3) / 4) + [None] * 50
    assert boundaries(inset(talking(scene(1), 8), graphics, *place)) == []


def test_a_large_window_beside_a_speaker_has_cuts_of_its_own():
    speaker = inset(held(scene(9), 4), talking(scene(1), 4), 0, 0, 48, 72)
    assert boundaries(inset(speaker, held(scene(2)) + held(scene(3)), 52, 0, 76, 72)) == [2]
