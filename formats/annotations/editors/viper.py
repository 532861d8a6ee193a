"""ViPER's `.xgtf` files, in which REPERE gives heads, roles and overlays, and the `.idx` files that time them."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ....records import InputError, Span
from ...role_labels import parse_role
from ...text import read_rows
from ...video_ids import without_extension
from ..labels import Annotations, KeyFrame, Label, covering, joined, suffix_of, video_of
from ..repere import tagged_names, untagged
from .xml_files import Element, read_xml

DEFAULT_FRAME_RATE = 25.0
"""REPERE's. Used only for a file that has no index and states no rate."""


@dataclass(frozen=True, slots=True, eq=False)
class FrameClock:
    """From frame numbers to seconds."""

    step_s: float
    numbers: np.ndarray | None = None
    times: np.ndarray | None = None

    def time(self, frame: int) -> float:
        if self.numbers is None or self.times is None:
            return frame * self.step_s
        return float(np.interp(frame, self.numbers, self.times))

    def span(self, first: int, last: int) -> Span:
        """A frame lasts one step, centred on its time."""
        return Span(self.time(first) - self.step_s / 2, self.time(last) + self.step_s / 2)


def read_idx(path: Path) -> FrameClock:
    """The streams' times sometimes run backwards, so the closest times that never do are used."""
    from scipy.optimize import isotonic_regression

    pairs = {}
    for row in read_rows(path):
        frame, _, _, time = row.expect("frame type offset seconds")
        pairs[row.parse_integer(frame, "the frame")] = row.parse_seconds(time, "the time")
    if not pairs:
        raise InputError(f"{path} lists no frames; restore it, or remove it to time the frames by their rate")
    numbers, times = np.array(sorted(pairs.items())).T.copy()
    steps = np.diff(times) / np.diff(numbers)
    step_s = float(np.median(steps[steps > 0])) if (steps > 0).any() else 1 / DEFAULT_FRAME_RATE
    return FrameClock(step_s, numbers, isotonic_regression(times).x)


def indexed_video(idx: Path) -> str:
    """`ID.MPG.idx` and `ID.idx` both index the video `ID`."""
    return without_extension(video_of(idx))


def read_xgtf(path: Path, idx: Path | None = None) -> Annotations:
    """Heads with their roles, the names in captions, and the key frames. With no `idx`, one beside the file is used."""
    sources = list(read_xml(path, "viper").descendants("sourcefile"))
    if len(sources) == 1:
        return _read_source(sources[0], video_of(path), idx)
    return joined(_read_source(s, Path(s.require("filename").replace("\\", "/")).stem, None) for s in sources)


def _read_source(source: Element, video: str, idx: Path | None) -> Annotations:
    beside = (path for path in sorted(source.path.parent.iterdir()) if suffix_of(path) == ".idx")
    idx = idx or next((path for path in beside if indexed_video(path) == video), None)
    clock = read_idx(idx) if idx else FrameClock(1 / _frame_rate(source))
    labels, key_frames, is_repere = [], set(), False
    for element in source.descendants("object"):
        key = element.parse_integer(re.split(r"[:\s,]", element.require("framespan"))[0], "the key frame")
        key_frames.add(key)
        is_repere |= element.get("name") in ("PERSONNE", "TEXTE")
        labels += _labels(video, element, key, clock)
    if not is_repere:
        return Annotations(notes=(f"{source.path.name} has no PERSONNE or TEXTE object, and was left out",))
    note = (
        f"{source.path.name} has no .idx file; its frames were timed at {1 / clock.step_s:g} a second, which may drift"
    )
    return Annotations(
        covering([video], ["head", "written"]),
        tuple(dict.fromkeys(labels)),
        frames=tuple(KeyFrame(video, clock.time(frame)) for frame in sorted(key_frames)),
        notes=() if idx else (note,),
    )


def _values(element: Element) -> dict[str, str]:
    return {a.get("name"): a.children[0].get("value") for a in element.descendants("attribute") if a.children}


def _frame_rate(source: Element) -> float:
    """ViPER also writes 1.0, as a factor of the video's own rate."""
    for element in source.descendants("file"):
        if (text := _values(element).get("FRAMERATE")) and (rate := element.parse_number(text, "the frame rate")) > 1:
            return rate
    return DEFAULT_FRAME_RATE


def _labels(video: str, element: Element, key: int, clock: FrameClock) -> list[Label]:
    values = _values(element)
    first, last = (element.parse_integer(values.get(end) or str(key), end) for end in ("STARTFRAME", "ENDFRAME"))
    span = clock.span(min(first, key), max(last, key))
    if element.get("name") == "PERSONNE":
        name = values.get("NOM") or f"Inconnu_object_{element.get('id')}"
        return [Label(video, span, "head", name, parse_role(element, values.get("ROLE", "")))]
    if element.get("name") == "TEXTE" and values.get("CARTOUCHE", "").lower() == "true":
        text = values.get("TRANSCRIPTION", "")
        return [Label(video, span, "written", n, text=untagged(text.replace("\\n", " "))) for n in tagged_names(text)]
    return []
