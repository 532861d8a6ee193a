"""An SQLite file that sums up the results, so that nothing has to read them all. It can always be built again."""

from .database import Database, with_index
from .entries import with_fresh_index

__all__ = ["Database", "with_fresh_index", "with_index"]
