"""Trains a role model on the labelled videos of an output folder."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from ...archive import load
from ...archive.corrections import corrected_roles
from ...archive.provenance import load_provenance
from ...formats.annotations.files import read_annotations
from ...formats.text import read_lines
from ...formats.video_ids import match_videos
from ...fusion.roles import checked
from ...models.roles.embedding_fusion import RoleNetwork
from ...models.roles.role_model import RoleModel
from ...models.runtime.device import choose_devices
from ...models.store.model_store import ModelStore
from ...pipeline.cues import load_cues
from ...pipeline.role_features import TurnDescriber
from ...records import CastlistError, InputError, ModelError
from ...records.files import AnyPath
from .finetune import Recipe, Track, Trained, check_labels, train
from .fitting import CAUTIOUS, Schedule
from .labels import LabelledVideo, cues_in, on_found_turns, on_reference_turns
from .splits import folds_of, own_split

Notify = Callable[[str], object]


def labelled_videos(
    out: AnyPath, *labels: AnyPath, reference_turns: bool = False, notify: Notify = print
) -> list[LabelledVideo]:
    """The videos of an output folder that have roles, from its corrections and from these files or folders.

    With `reference_turns`, the labels' own turns and transcripts stand in for those that castlist found.
    """
    out, given = Path(out), read_annotations(*map(Path, labels))
    results, corrected = load(out), {} if reference_turns else corrected_roles(out)
    matches = match_videos(given.videos(), results)
    for note in given.notes:
        notify(note)
    for name in sorted(set(given.videos()) - matches.keys()):
        notify(f"Left out {name}: it has no result in {out}.")
    given, videos = given.only(matches).renamed(matches), []
    for name in sorted({*matches.values(), *corrected}):
        result, provenance, own = results[name], load_provenance(out, name), given.only([name])
        cues = cues_in(result)
        with suppress(InputError):  # its stages go when someone in it is forgotten
            cues = load_cues(out, provenance) if provenance else cues
        if reference_turns:
            video = on_reference_turns(cues, result, own)
        else:
            video = on_found_turns(cues, result, own, corrected.get(name, {}))
        if any(video.roles):
            videos.append(video)
        else:
            notify(f"Left out {name}: no {'annotated ' * reference_turns}turn of it has a role.")
    if not videos:
        raise InputError(
            f"No speaker in {out} is labelled. Give --labels with the same video ids and names, "
            "or use `castlist correct --role`."
        )
    return videos


def train_roles(
    out: AnyPath,
    videos: Sequence[LabelledVideo],
    *,
    start: AnyPath | None = None,
    from_scratch: bool = False,
    leave_out: Literal["video", "show"] = "video",
    validation: AnyPath | None = None,
    cautious: bool = False,
    text_only: bool = False,
    seed: int = 0,
    device: str = "auto",
    models: AnyPath | None = None,
    notify: Notify = print,
    track: Track = lambda steps, description: steps,
) -> Trained:
    """The keywords are the options of `castlist train roles`. Each turn's sound and picture are saved in `out`."""
    chosen = choose_devices(device)[0]
    present = checked(RoleModel.load(start, models))
    if text_only and present.needs_media and not from_scratch:
        raise InputError(f"{start} reads sound and pictures, so --text-only cannot go on from it. Add --from-scratch.")
    check_labels(videos)
    ids = [video.cues.video for video in videos]
    folds = own_split(ids, _listed(Path(validation), ids, notify)) if validation else folds_of(ids, leave_out == "show")
    first = RoleNetwork() if from_scratch else present.network
    if not text_only:
        describer = TurnDescriber(ModelStore(Path(models) if models else None), chosen)
        videos = [_described(video, Path(out), describer, notify) for video in track(videos, "Sound and pictures")]
    return train(videos, folds, Recipe(first, present, CAUTIOUS if cautious else Schedule(), seed), track)


def _listed(path: Path, videos: Iterable[str], notify: Notify) -> list[str]:
    listed = {video: line for line, video in read_lines(path)}
    matches = match_videos(listed, videos)
    for video in listed.keys() - matches.keys():
        notify(f"{path}, line {listed[video]}: {video} is not among the labelled videos.")
    return list(matches.values())


def _described(video: LabelledVideo, out: Path, describer: TurnDescriber, notify: Notify) -> LabelledVideo:
    try:
        return replace(video, cues=describer.added_to(video.cues, out, video.audio_track))
    except ModelError:
        raise
    except CastlistError as error:
        notify(f"Training without the sound and pictures of {video.cues.video}: {error}.")
        return video
