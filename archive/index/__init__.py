"""An SQLite file that sums up the results, so that nothing has to read them all. It can always be built again."""

from .database import Database, with_index
from .entries import Occurrence, enter_result, known_videos, refresh, stale_videos

__all__ = ["Database", "Occurrence", "enter_result", "known_videos", "refresh", "stale_videos", "with_index"]
