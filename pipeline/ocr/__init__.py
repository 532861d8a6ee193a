"""Names on screen: `TextFollower` reads all still text, and `find_captions` picks out the names."""

from .captions import find_captions, judge_lines
from .lines.tracking import TextFollower

__all__ = ["TextFollower", "find_captions", "judge_lines"]
