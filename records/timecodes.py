"""Times as people and editing desks write them."""

import math
import re

ROUNDING_S = 0.025
"""How far before its true start an exported start can lie: a timecode is rounded by up to half a frame."""
_TIMECODE = re.compile(r"(\d{1,2}):(\d\d):(\d\d)([:;.,])(\d{2,3})")


def clock(seconds: float) -> str:
    """`1:05` or `1:02:05`, as a player shows it."""
    minutes, rest = divmod(int(max(seconds, 0)), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def clock_within(start: float, end: float) -> str:
    """The first time of a stretch that is short to write, such as `1:39` or `1:38.7`. Rounding down would miss it."""
    scale = next((scale for scale in (1, 10, 100) if math.ceil(start * scale) / scale < end - ROUNDING_S), 100)
    whole, rest = divmod(math.ceil(max(start, 0) * scale), scale)
    return clock(whole) + (f"{rest / scale:g}"[1:] if rest else "")


def timecode_at(start: str, frame_rate: float, seconds: float) -> str:
    """The SMPTE timecode so long after `start`, dropping frame numbers if that does. Empty if either is unknown."""
    if not (found := _TIMECODE.fullmatch(start.strip())) or (rate := round(frame_rate)) < 1:
        return ""
    dropped = _dropped(found, rate)
    frames = _frames(found, rate, dropped) + round(seconds * frame_rate)
    tens, rest = divmod(frames, 600 * rate - 9 * dropped)
    frames += dropped * (9 * tens + max(rest - dropped, 0) // (60 * rate - dropped))
    total, frame = divmod(frames, rate)
    return f"{total // 3600 % 24:02}:{total // 60 % 60:02}:{total % 60:02}{';' if dropped else ':'}{frame:02}"


def is_timecode(text: str) -> bool:
    """`0:01:23.50` is a clock time."""
    return bool((found := _TIMECODE.fullmatch(text)) and found[4] in ":;")


def seconds_at(start: str, frame_rate: float, timecode: str) -> float | None:
    """The inverse of `timecode_at`, past midnight too. None if `start` or the rate is unknown."""
    first, found = _TIMECODE.fullmatch(start.strip()), _TIMECODE.fullmatch(timecode)
    if not first or not found or (rate := round(frame_rate)) < 1:
        return None
    dropped = _dropped(first, rate)
    day = 144 * (600 * rate - 9 * dropped)
    return (_frames(found, rate, dropped) - _frames(first, rate, dropped)) % day / frame_rate


def _dropped(timecode: re.Match[str], rate: int) -> int:
    """The frame numbers that are left out in each minute but every tenth."""
    return rate // 15 if timecode[4] != ":" and rate % 30 == 0 else 0


def _frames(timecode: re.Match[str], rate: int, dropped: int) -> int:
    hour, minute, second, frame = (int(timecode[group]) for group in (1, 2, 3, 5))
    minutes = 60 * hour + minute
    return (60 * minutes + second) * rate + frame - dropped * (minutes - minutes // 10)
