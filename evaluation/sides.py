"""Loads the reference and the hypothesis, under the same video ids."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from ..formats.annotations.files import HYPOTHESIS_READERS, REFERENCE_READERS, is_output_folder, read_annotations
from ..formats.annotations.labels import Annotations, suffix_of
from ..formats.result_file import find_results, read_result
from ..formats.result_labels import annotations_of
from ..formats.video_ids import match_videos, unify_videos
from ..records import InputError, Result
from ..records.files import AnyPath

Hypothesis = AnyPath | Result | Iterable[Result] | Mapping[str, Result] | Annotations
Reference = AnyPath | Iterable[AnyPath] | Annotations


@dataclass(frozen=True, slots=True)
class Given:
    """A hypothesis under the reference's video ids."""

    annotations: Annotations
    results: list[Result] | None
    """None for another system's files."""
    unscored: list[str]
    """Its videos that the reference lacks."""


def load_reference(reference: Reference, hypothesis: Hypothesis) -> Annotations:
    """A hypothesis that lies in the reference's folder is not part of the reference."""
    if isinstance(reference, Annotations):
        return reference
    paths = [reference] if isinstance(reference, str | PathLike) else reference
    skip = Path(hypothesis) if isinstance(hypothesis, str | PathLike) else None
    if skip and skip.is_file() and suffix_of(skip) not in HYPOTHESIS_READERS:
        skip = None  # a reference file, scored against itself as a check
    annotations = read_annotations(*map(Path, paths), skip=skip)
    return annotations.renamed(unify_videos([*annotations.videos(), *(region.video for region in annotations.regions)]))


def load_hypothesis(hypothesis: Hypothesis, videos: list[str]) -> Given:
    if isinstance(hypothesis, str | PathLike):
        path = Path(hypothesis)
        files = find_results(path) if path.is_dir() or suffix_of(path) == ".json" else {}
        if not files and not is_output_folder(path):
            return load_hypothesis(_read_files(path), videos)
        return _of_results(files, lambda video: read_result(files[video]), videos)
    if isinstance(hypothesis, Annotations):
        hypothesis = hypothesis.renamed(unify_videos(hypothesis.videos()))
        matches = match_videos(hypothesis.videos(), videos)
        kept = replace(hypothesis.only(matches), evidence=hypothesis.evidence)  # a name may be proved in any video
        return Given(kept.renamed(matches), None, sorted(set(hypothesis.videos()) - matches.keys()))
    if isinstance(hypothesis, Result):
        hypothesis = [hypothesis]
    by_id: Mapping[str, Result] = hypothesis if isinstance(hypothesis, Mapping) else {r.video: r for r in hypothesis}  # pyright: ignore[reportAssignmentType]
    return _of_results(by_id, by_id.__getitem__, videos)


def _of_results(ids: Collection[str], result_of: Callable[[str], Result], videos: list[str]) -> Given:
    """Only the results that are scored are read."""
    matches = match_videos(ids, videos)
    results = [replace(result_of(video), video=matches[video]) for video in sorted(matches)]
    return Given(annotations_of(results), results, sorted(set(ids) - matches.keys()))


def _read_files(path: Path) -> Annotations:
    suffixes = {suffix_of(file) for file in path.rglob("*")}
    kinds = REFERENCE_READERS if path.is_dir() and not suffixes & {".hyp", ".label"} else HYPOTHESIS_READERS
    if path.is_dir() and not suffixes & kinds.keys():
        raise InputError(f"{path} holds no results; give an output folder, or a hypothesis file such as run.hyp")
    stem = path.with_suffix("") if path.suffix.lower() == ".gz" else path
    beside = [stem.with_suffix(s) for s in (".evidence", ".evidence.gz")] if suffix_of(path) == ".label" else []
    return read_annotations(path, *[file for file in beside if file.is_file()][:1], kinds=kinds)
