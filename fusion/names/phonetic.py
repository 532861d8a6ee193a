"""To be deleted once its importers use `records.names.comparison`."""

from ...records.names.comparison import *  # noqa: F403
