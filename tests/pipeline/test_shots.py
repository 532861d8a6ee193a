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
