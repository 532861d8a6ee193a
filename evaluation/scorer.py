"""Scores a hypothesis on every metric that its reference allows."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ..formats.annotations.aliases import read_aliases
from ..formats.annotations.labels import Annotations, Modality
from ..formats.annotations.mediaeval import read_queries
from ..formats.annotations.nist import read_frames
from ..formats.text import read_entries
from ..formats.video_ids import match_videos
from ..records import InputError, name_key
from ..records.errors import some
from ..records.files import AnyPath
from . import rough
from .conditions import aids, warnings
from .metrics.bootstrap import scores
from .metrics.eger import eger
from .metrics.retrieval import ALL_VIDEOS, evidence_weighted, mean_average_precision
from .metrics.roles import role_scores
from .metrics.speech import diarization_error, speaking_time
from .metrics.tally import Tally
from .names import Names
from .outcome import Evaluation
from .settings import Settings
from .shots import on_reference_shots
from .sides import Hypothesis, Reference, load_hypothesis, load_reference
from .timeline import timelines


def evaluate(
    hypothesis: Hypothesis,
    reference: Reference,
    settings: Settings | None = None,
    *,
    aliases: AnyPath | Mapping[str, str] | None = None,
    videos: AnyPath | Iterable[str] | None = None,
    frames: AnyPath | None = None,
    queries: AnyPath | None = None,
    skip_missing: bool = False,
) -> Evaluation:
    """Scores an output folder, results, or another system's files against reference files or folders.

    `aliases` maps variants to names, on both sides. `videos` limits the scoring to those ids. `frames` lists the
    instants for EGER, and `queries` the names for MAP. A video with no result counts as missed, unless `skip_missing`.
    """
    truth = load_reference(reference, hypothesis)
    if frames is not None:
        listed = read_frames(Path(frames))
        truth = _with_frames(truth, listed.renamed(match_videos({f.video for f in listed.frames}, truth.videos())))
    if queries is not None:
        truth = replace(truth, queries=read_queries(Path(queries)).queries)
    truth = _annotated(truth if videos is None else _chosen(truth, videos))
    settings = rough.settled(settings or Settings(), truth)
    given = load_hypothesis(hypothesis, truth.videos())
    missing = sorted(set(truth.videos()) - set(given.annotations.videos()))
    if skip_missing:
        if missing == truth.videos():
            raise InputError(
                f"none of the reference's videos ({some(missing)}) has a result, so nothing is left to score"
            )
        truth = truth.only(set(given.annotations.videos()))
    notes = [*truth.notes, *given.annotations.notes, *warnings(truth, given)]
    if settings.rough:
        notes.append(rough.NOTE)
    if missing:
        notes.insert(0, f"No result, so {'left out' if skip_missing else 'counted as missed'}: {some(missing)}")

    names = Names(_aliases(aliases), settings.unnamed)
    truth, guess = names.applied(truth, bool(settings.rough)), names.applied(given.annotations)
    tallies = _tallies(truth, guess, settings)
    if not tallies:
        raise InputError(
            "the reference and the hypothesis have nothing in common to score: speakers or heads with times, "
            "MediaEval shot labels, or roles. Labels with times need the reference's .shot file to be scored by shot"
        )
    roles: dict[tuple[str, str], str] = {}
    for (video, person), role in sorted(truth.person_roles(str).items()):
        roles[video, person] = role
        roles.setdefault((ALL_VIDEOS, person), role)
    return Evaluation(
        all_scores=tuple(score for tally in tallies for score in scores(tally, roles, settings.resamples)),
        tallies={tally.name: tally for tally in tallies},
        videos=truth.videos(),
        missing=missing,
        aids=aids(given.results),
        notes=list(dict.fromkeys(notes)),
        settings=settings,
        roles=roles,
        spellings=names.spellings,
    )


def _aliases(aliases: AnyPath | Mapping[str, str] | None) -> dict[str, str]:
    if isinstance(aliases, str | PathLike):
        return read_aliases(Path(aliases))
    return {name_key(variant): name for variant, name in (aliases or {}).items()}


def _with_frames(truth: Annotations, listed: Annotations) -> Annotations:
    if any(frame.names for frame in truth.frames):
        raise InputError("a per-frame reference can be scored only at its own frames; leave out the list of frames")
    if not (videos := {frame.video for frame in listed.frames} & set(truth.videos())):
        raise InputError(f"the list of frames has none of the reference's videos ({some(truth.videos())})")
    return replace(truth, frames=listed.frames).only(videos)


def _chosen(truth: Annotations, videos: AnyPath | Iterable[str]) -> Annotations:
    wanted = read_entries(Path(videos)) if isinstance(videos, str | PathLike) else list(videos)
    matches = match_videos(wanted, truth.videos())
    if unknown := [video for video in wanted if video not in matches]:
        raise InputError(f"the reference does not have {some(unknown)}; its videos are {some(truth.videos())}")
    return truth.only(set(matches.values()))


def _annotated(truth: Annotations) -> Annotations:
    """Where there is a UEM, nothing outside it is annotated. Shot labels have their own list of shots."""
    if truth.regions:
        inside = {region.video for region in truth.regions} | {c.video for c in truth.coverage if c.layer == "shot"}
        if not inside & set(truth.videos()):
            raise InputError(f"the .uem file has none of the reference's videos ({some(truth.videos())})")
        if outside := sorted({coverage.video for coverage in truth.coverage} - inside):
            truth = replace(
                truth.only(inside), notes=(*truth.notes, f"Not in the .uem file, so not scored: {some(outside)}")
            )
    if truth.consensus:
        truth = replace(truth, shots=truth.only({shot.video for shot in truth.consensus}).shots)
    if not truth.coverage and not truth.roles:
        raise InputError("; ".join(["the reference has no annotations of people", *truth.notes[:3]]))
    return truth


def _tallies(truth: Annotations, guess: Annotations, settings: Settings) -> list[Tally]:
    """A kind of label that the hypothesis never gives is not scored, unless the hypothesis is empty."""
    asked, offered = ({coverage.layer for coverage in side.coverage} for side in (truth, guess))
    empty = not guess.coverage and not guess.roles
    modalities: list[Modality] = [m for m in ("speaker", "head") if m in asked and (m in offered or empty)]
    lines = {modality: timelines(truth, guess, modality, bool(settings.rough)) for modality in modalities}
    tallies = [eger(modality, lines[modality], settings) for modality in modalities]
    if len(modalities) == 2:
        tallies.append(eger("both", lines["speaker"] + lines["head"], settings))
    if "shot" in asked and ("shot" in offered or empty or (truth.shots and offered >= {"speaker", "head"})):
        guess = on_reference_shots(truth, guess)
        tallies.append(mean_average_precision(truth, guess))
        if truth.evidence and (guess.evidence or not guess.shot_labels):
            tallies.append(evidence_weighted(truth, guess))
    if turns := [timeline for timeline in lines.get("speaker", []) if not timeline.is_frames_only]:
        tallies += [diarization_error(turns, settings.collar_s), speaking_time(turns)]
    if truth.person_roles() and (empty or guess.person_roles() or offered >= {"speaker", "shot"}):
        tallies.append(role_scores(truth, guess, timelines(truth, guess, "speaker", bool(settings.rough))))
    return tallies
