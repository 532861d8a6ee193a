"""An SQLite file that sums up the results, so that nothing has to read them all. It can always be built again."""

from .database import Database, with_index
from .entries import Facts, Occurrence, enter_result, refresh, remove_video, stale_videos

__all__ = ["Database", "Facts", "Occurrence", "enter_result", "refresh", "remove_video", "stale_videos", "with_index"]
