"""Makes a portrait talk."""

import math
import zlib
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from .pictures import Instant, Picture

Point = tuple[float, float]
MAX_OPENING = 0.19  # of the mouth's width
INSIDE_OF_MOUTH = (52, 16, 20, 255)


@dataclass(frozen=True, slots=True)
class Puppet:
    image: Image.Image
    """An RGBA cut-out, at the size at which it is shown."""
    lips: tuple[Point, Point, Point]
    """The left end, the middle and the right end of the line where the mouth opens, in the image's pixels."""

    def with_mouth_open(self, opening: float) -> Image.Image:
        """The lower lip and the jaw drop, and the gap is dark."""
        (left, _), (_, middle_y), (right, _) = self.lips
        width, centre = right - left, (left + right) / 2
        box = tuple(round(edge) for edge in (left - width, middle_y - width / 2, right + width, middle_y + 2 * width))
        ys, xs = np.mgrid[box[1] : box[3], box[0] : box[2]].astype(np.float32)
        line = np.polyval(np.polyfit([x for x, _ in self.lips], [y for _, y in self.lips], 2), xs.clip(left, right))
        across, below = (xs - centre) / width, (ys - line) / width
        lip = np.clip(1 - (2 * across) ** 2, 0, 1) ** 0.8
        jaw = 0.7 * np.exp(-((across / 0.7) ** 2)) * np.clip((1.7 - below) / 0.9, 0, 1)
        towards_jaw = np.clip((below - 0.15) / 0.4, 0, 1)
        drop = opening * MAX_OPENING * width * (below > 0) * (lip * (1 - towards_jaw) + jaw * towards_jaw)
        source_ys = (ys - drop).astype(np.float32)
        patch = cv2.remap(np.asarray(self.image), xs, source_ys, cv2.INTER_LINEAR)
        gap = cv2.GaussianBlur(((below > 0) & (source_ys < line)).astype(np.float32), (0, 0), 0.8)[..., None]
        image = self.image.copy()
        image.paste(Image.fromarray((patch * (1 - gap) + gap * INSIDE_OF_MOUTH).astype(np.uint8)), (box[0], box[1]))
        return image


def acting(name: str, puppet: Puppet, background: Picture, mouth_at: Point) -> Picture:
    """The puppet before a background. It sways a little, and its mouth moves while `name` speaks."""
    phase = zlib.crc32(name.encode()) % 7
    mouth_x, mouth_y = puppet.lips[1]

    def picture(moment: Instant) -> Image.Image:
        time = moment.show_s + phase
        degrees = 0.7 * math.sin(1.1 * time) + 0.3 * math.sin(2.3 * time)
        placing = cv2.getRotationMatrix2D((mouth_x, puppet.image.height), degrees, 1)
        placing[:, 2] += mouth_at[0] - mouth_x, mouth_at[1] - mouth_y + 1.5 * math.sin(1.7 * time)
        screen = background(moment).copy()
        posed = np.asarray(puppet.with_mouth_open(moment.mouths.get(name, 0.0)))
        layer = Image.fromarray(cv2.warpAffine(posed, placing, screen.size))
        screen.paste(layer, mask=layer)
        return screen

    return picture
