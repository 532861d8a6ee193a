"""Writes pictures and sound as an MP4 file that browsers play."""

from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

FRAME_RATE = 25
SAMPLE_RATE = 16_000

Samples = NDArray[np.float32]
"""Mono, at `SAMPLE_RATE`."""


def write_mp4(path: Path, frames: Iterable[Image], size: tuple[int, int], sound: Samples, preset: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w", format="mp4", options={"movflags": "+faststart"}) as container:
        video = container.add_stream("libx264", FRAME_RATE, {"preset": preset, "crf": "25", "g": "125"})
        video.codec_context.width, video.codec_context.height = size
        audio = container.add_stream("aac", SAMPLE_RATE, layout="mono", bit_rate=48_000)
        sound_frame = av.AudioFrame.from_ndarray(sound[None], "fltp", "mono")
        sound_frame.sample_rate, sound_frame.pts = SAMPLE_RATE, 0
        container.mux([*audio.encode(sound_frame), *audio.encode()])
        for number, image in enumerate(frames):
            frame = av.VideoFrame.from_image(image)
            frame.pts = number
            container.mux(video.encode(frame))
        container.mux(video.encode())
