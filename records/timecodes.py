"""Times as people and editing desks write them."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

ROUNDING_S = 0.025
"""How far before its true start an exported start can lie: a timecode is rounded by up to half a frame."""
_TIMECODE = re.compile(r"(\d{1,2}):(\d\d):(\d\d)([:;.,])(\d{2,3})")


def clock(seconds: float) -> str:
    """`1:05` or `1:02:05`, as a player shows it."""
    minutes, rest = divmod(int(max(seconds, 0)), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def precise_clock(seconds: float) -> str:
    """`00:01:05.250`."""
    whole, milliseconds = divmod(max(0, round(1000 * seconds)), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"


def clock_within(start: float, end: float) -> str:
    """The first time of a stretch that is short to write, such as `1:39` or `1:38.7`. Rounding down would miss it."""
    scale = next((scale for scale in (1, 10, 100) if math.ceil(start * scale) / scale < end - ROUNDING_S), 100)
    whole, rest = divmod(math.ceil(max(start, 0) * scale), scale)
    return clock(whole) + (f"{rest / scale:g}"[1:] if rest else "")


@dataclass(frozen=True, slots=True)
class Timebase:
    """How a file's frames are numbered."""

    rate: Fraction
    drops_frames: bool = False

    @classmethod
    def of(cls, start: str, frame_rate: float) -> "Timebase":
        """Of a file with this first timecode, which may be empty."""
        found, nominal = _TIMECODE.fullmatch(start.strip()), max(1, round(frame_rate))
        ntsc = Fraction(1000 * nominal, 1001)
        rate = ntsc if abs(frame_rate - ntsc) < 0.005 else Fraction(frame_rate).limit_denominator(1000)
        return cls(rate, bool(found) and found[4] != ":" and nominal % 30 == 0)

    @property
    def nominal(self) -> int:
        """The frames in a second of timecode."""
        return max(1, round(self.rate))

    def frames(self, timecode: str) -> int:
        """Since midnight; 0 for what is not a timecode."""
        if not (found := _TIMECODE.fullmatch(timecode.strip())):
            return 0
        hour, minute, second, frame = (int(found[group]) for group in (1, 2, 3, 5))
        minutes = 60 * hour + minute
        return (60 * minutes + second) * self.nominal + frame - self._dropped * (minutes - minutes // 10)

    def timecode(self, frames: int) -> str:
        """The hours go on past 23."""
        rate, dropped = self.nominal, self._dropped
        tens, rest = divmod(frames, 600 * rate - 9 * dropped)
        total, frame = divmod(frames + dropped * (9 * tens + max(rest - dropped, 0) // (60 * rate - dropped)), rate)
        return f"{total // 3600:02}:{total // 60 % 60:02}:{total % 60:02}{';' if dropped else ':'}{frame:02}"

    @property
    def day(self) -> int:
        """In frames."""
        return 144 * (600 * self.nominal - 9 * self._dropped)

    @property
    def _dropped(self) -> int:
        """The frame numbers that are left out in each minute but every tenth."""
        return self.nominal // 15 * self.drops_frames


def timecode_at(start: str, frame_rate: float, seconds: float) -> str:
    """The SMPTE timecode so long after `start`, dropping frame numbers if that does. Empty if either is unknown."""
    if not (base := _timebase(start, frame_rate)):
        return ""
    return base.timecode((base.frames(start) + round(seconds * frame_rate)) % base.day)


def is_timecode(text: str) -> bool:
    """`0:01:23.50` is a clock time."""
    return bool((found := _TIMECODE.fullmatch(text)) and found[4] in ":;")


def seconds_at(start: str, frame_rate: float, timecode: str) -> float | None:
    """The inverse of `timecode_at`, past midnight too. None if `start` or the rate is unknown."""
    if not (base := _timebase(start, frame_rate)) or not _TIMECODE.fullmatch(timecode):
        return None
    return (base.frames(timecode) - base.frames(start)) % base.day / frame_rate


@lru_cache
def _timebase(start: str, frame_rate: float) -> Timebase | None:
    return Timebase.of(start, frame_rate) if _TIMECODE.fullmatch(start.strip()) and round(frame_rate) >= 1 else None
