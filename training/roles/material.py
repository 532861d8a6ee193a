"""All that the shipped role model learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...formats.cue_files import read_cues
from ...fusion.fuse import fuse
from ...models.roles.probes import Probes
from ...models.roles.sentences import WIDTH, Encode, encoder_in, unread
from ...models.store.model_store import ModelStore
from ...pipeline.fusion_config import load_fusion
from ...pipeline.imports.names import with_names_found
from ...records import Floats
from ..transcripts import Episode, read_episodes
from .catalogue import catalogued, credited, read_catalogue
from .from_folder import labelled_videos
from .labels import LabelledVideo
from .recipe import Window, transcript_windows, video_windows

REAL_SETS = "broadcast", "two-ways"


def _remembering(encode: Encode) -> Encode:
    """Excerpts share most of their passages with the whole."""
    known: dict[str, Floats] = {}

    def remembered(texts: Sequence[str]) -> Floats:
        new = sorted(set(texts) - known.keys())
        known.update(zip(new, encode(new), strict=True))
        return np.array([known[text] for text in texts], np.float32).reshape(-1, WIDTH)

    return remembered


@dataclass(frozen=True, slots=True, eq=False)
class RoleMaterial:
    episodes: list[Episode]
    videos: list[LabelledVideo]
    catalogued: list[LabelledVideo]
    credits: dict[str, dict[str, list[str]]]
    """By catalogued video and person id."""
    encode: Encode

    @staticmethod
    def load(data: Path, runs: Path) -> "RoleMaterial":
        """`runs` has an output folder for each of `REAL_SETS`. The present model's roles in them are not used."""
        folder, fusion = data / "benchmarks" / "mediaeval2016", load_fusion()
        fusion, catalogue = (
            replace(fusion, roles=replace(fusion.roles, encode=unread)),
            read_catalogue(folder / "catalogue.csv"),
        )
        cues = [with_names_found(own) for own in read_cues(folder / "cues") if own.video in catalogue]
        fused = [(own, fuse(own, fusion), catalogue[own.video]) for own in cues]
        return RoleMaterial(
            read_episodes(data / "roles"),
            [video for name in REAL_SETS for video in labelled_videos(runs / name, data / name / "truth")],
            [catalogued(*each) for each in fused],
            {result.video: credited(result, entries) for _, result, entries in fused},
            _remembering(encoder_in(ModelStore())),
        )

    def windows(self, titles: Probes) -> list[Window]:
        windows = list(transcript_windows(self.episodes, self.encode, titles))
        for kind, videos in (("videos", self.videos), ("catalogue", self.catalogued)):
            for video in videos:
                windows += video_windows(video, kind, self.encode, titles) if any(video.roles) else ()
        return windows
