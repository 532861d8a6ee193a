"""Stages overlays in many designs over real footage, as short compressed videos."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from castlist.records import Span

WIDTH, HEIGHT, RATE = 1024, 576, 10
ANIMATION_S = 0.4
ANIMATIONS = ("cut", "fade", "wipe", "slide", "type", "drift")
ENCODINGS = ("576p", "576i", "288p")
_COLOURS = (
    ("white", "#12306b"),
    ("white", "#b3131b"),
    ("black", "white"),
    ("#101040", "#f2c200"),
    ("white", "#00000090"),
    ("#ffe14d", "#202020"),
    ("white", "#2a9d8f"),
    ("#c01020", "#e8e8e8"),
    ("white", None),
    ("white", None),
    ("#ffe14d", None),
)
"""Ink and backing. Bare text gets a thin shadow."""


@dataclass(frozen=True)
class Text:
    words: str
    x: float
    y: float
    """The left end of the baseline, or its middle if `centred`, in fractions of the picture."""
    size: float
    """In picture heights."""
    centred: bool = False


@dataclass(frozen=True)
class Overlay:
    texts: Sequence[Text]
    span: Span
    animation: str = "cut"
    """One of `ANIMATIONS`, or `crawl` for a ticker."""


def draw(texts: Sequence[Text], font: Path, rng: random.Random) -> Image.Image:
    layer = Image.new("RGBA", (WIDTH, HEIGHT))
    pen = ImageDraw.Draw(layer)
    ink, backing = rng.choice(_COLOURS)
    placed = [
        (
            (text.x * WIDTH, text.y * HEIGHT),
            text.words,
            ImageFont.truetype(font, text.size * HEIGHT),
            "ms" if text.centred else "ls",
        )
        for text in texts
    ]
    for (x, y), words, face, anchor in placed:
        left, _, right, _ = pen.textbbox((x, y), words, face, anchor)
        if backing:
            pen.rectangle((left - 10, y - face.size, right + 10, y + 0.3 * face.size), backing)
        else:
            pen.text((x + 1, y + 1), words, "black", face, anchor, stroke_width=1)
    for place, words, face, anchor in placed:
        pen.text(place, words, ink, face, anchor)
    return layer


def _show(picture: Image.Image, layer: Image.Image, overlay: Overlay, time: float) -> None:
    """The animations end where the span starts, except that fades and typing are halfway there."""
    since = time - overlay.span.start
    arrived = float(np.clip(since / ANIMATION_S + 1, 0, 1))
    left, top, right, bottom = layer.getbbox() or (0, 0, 1, 1)
    shift, opacity, shown = 0, float(overlay.span.contains(time)), 1.0
    if overlay.animation == "fade":
        opacity = float(np.clip(min(since, overlay.span.end - time) / ANIMATION_S + 0.5, 0, 1))
    elif overlay.animation in ("wipe", "slide"):
        opacity = float(time < overlay.span.end and arrived > 0)
        shown, shift = (arrived, 0) if overlay.animation == "wipe" else (1.0, round(-right * (1 - arrived)))
    elif overlay.animation == "type":
        shown = float(np.clip(since / (3 * ANIMATION_S) + 0.5, 0, 1))
        opacity = float(time < overlay.span.end and shown > 0)
    elif overlay.animation in ("drift", "crawl"):
        shift = round(since * (4 if overlay.animation == "drift" else -110))
    part = layer.crop((left, top, left + max(1, round((right - left) * shown)), bottom))
    picture.paste(part, (left + shift, top), part.getchannel("A").point([round(a * opacity) for a in range(256)]))


def write_video(
    path: Path, footage: Sequence[Image.Image], layers: Sequence[tuple[Overlay, Image.Image]], encoding: str
) -> None:
    """576i is anamorphic MPEG-2 whose odd lines lag behind; the others are H.264."""
    with av.open(path, "w", format="matroska") as container:
        if encoding == "576i":
            stream = container.add_stream("mpeg2video", 25, {"flags": "+ildct+ilme", "b": "2500k", "aspect": "64/45"})
            stream.codec_context.width, stream.codec_context.height = 720, HEIGHT
        else:
            stream = container.add_stream("libx264", 25, {"preset": "veryfast", "crf": "28"})
            stream.codec_context.width, stream.codec_context.height = (
                (WIDTH, HEIGHT) if encoding == "576p" else (WIDTH // 2, HEIGHT // 2)
            )
        previous = None
        for step, background in enumerate(footage):
            picture = background.copy()
            for overlay, layer in layers:
                _show(picture, layer, overlay, step / RATE)
            pixels, odd_field = np.array(picture), previous
            previous = pixels[1::2].copy()
            if encoding == "576i" and odd_field is not None:
                pixels[1::2] = odd_field
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
            frame.pts, frame.time_base = step, Fraction(1, RATE)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
