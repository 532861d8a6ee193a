from dataclasses import dataclass

import numpy as np

from castlist.pipeline.shots.cameras import SceneWatcher


@dataclass
class Still:
    time: float
    shot: int
    picture: np.ndarray

    def image(self, long_side=None):
        return self.picture


def view(seed):
    return np.random.default_rng(seed).integers(0, 256, (6, 8, 3), np.uint8).repeat(12, axis=0).repeat(16, axis=1)


def watch(*shots):
    watcher, time = SceneWatcher(), 0.0
    for shot, pictures in enumerate(shots):
        for picture in pictures:
            watcher.see(Still(time := time + 0.1, shot, picture))
    return watcher.finish(time)


def test_a_set_up_recurs_in_spite_of_a_caption():
    captioned = view(1)
    captioned[56:66, 10:70] = 255
    assert watch([view(1)] * 9, [view(2)], [captioned] * 9, [view(3)], [view(2)]).cameras == (0, 1, 0, 2, 1)


def test_a_sketch_is_the_typical_picture_of_the_whole_shot():
    grey, flash = np.full((72, 128, 3), 90, np.uint8), np.full((72, 128, 3), 255, np.uint8)
    assert (watch([flash] * 30 + [grey] * 170).sketch(0) == 90).all()


def test_no_frames_give_no_scenes():
    assert watch().cameras == ()
