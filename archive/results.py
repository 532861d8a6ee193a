"""The results of an output folder, as records and as pandas tables."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ..formats.result_file import find_results, no_results, read_result
from ..records import InputError, Result
from ..records.files import AnyPath
from .index.tables import PEOPLE, SHOTS, TURNS, Table

if TYPE_CHECKING:
    import pandas

    from .inspection.tables import CueTables


class Results(Mapping[str, Result]):
    """Each video's `Result` by its id. A result is read from disk when it is asked for."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        self._files = files

    def __getitem__(self, video: str) -> Result:
        return read_result(self._files[video])

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)

    def __contains__(self, video: object) -> bool:
        return video in self._files

    def __repr__(self) -> str:
        return f"<Results of {len(self)} videos: see .people, .shots, .turns, .cues(video) or [video]>"

    @property
    def people(self) -> "pandas.DataFrame":
        """A row for each person and video."""
        return self._table(PEOPLE)

    @property
    def shots(self) -> "pandas.DataFrame":
        """A row for each shot and person."""
        return self._table(SHOTS)

    @property
    def turns(self) -> "pandas.DataFrame":
        """A row for each speaker turn."""
        return self._table(TURNS)

    def cues(self, video: str) -> "CueTables":
        """What each extractor found in one video, and how it was weighed."""
        from .inspection.tables import cue_tables

        if video not in self:
            raise InputError(f"There is no result for {video!r}; the ids look like {next(iter(self), '')!r}.")
        return cue_tables(self._files[video])

    def _table(self, table: Table) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(
            [row for result in self.values() for row in table.rows(result)], columns=list(table.columns)
        )


def load(out: AnyPath) -> Results:
    """The results in an output folder, or in one video's folder within it."""
    if files := find_results(Path(out)):
        return Results(files)
    raise no_results(Path(out))
