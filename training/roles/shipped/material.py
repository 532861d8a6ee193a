"""All that the shipped role model learns from."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

import numpy as np

from ....archive import load
from ....models.roles.probes import Probes
from ....models.roles.sentences import WIDTH, Encode, encoder_in
from ....models.store.model_store import ModelStore
from ....models.store.registry import MINILM
from ....records import Floats
from ...transcripts import Episode, read_episodes
from ..from_folder import labelled_videos
from ..labels import LabelledVideo
from .catalogue import catalogued, credited, read_catalogue
from .recipe import Window, transcript_windows, video_windows

REAL_SETS = "broadcast", "two-ways"
FUSED_SET = "mediaeval2016"


_KNOWN = np.dtype([("text", "V16"), ("vector", "<f2", WIDTH)])


def _remembering(encode: Encode, path: Path) -> Encode:
    """Encoding is most of the work, and excerpts share most of their passages with the whole."""
    path.touch()
    known = {bytes(text): vector for text, vector in np.fromfile(path, _KNOWN)}

    def remembered(texts: Sequence[str]) -> Floats:
        keys = [blake2b(text.encode(errors="replace"), digest_size=16).digest() for text in texts]
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            rows = np.array(list(zip(new, encode(list(new.values())), strict=True)), _KNOWN)
            known.update(zip(new, rows["vector"], strict=True))
            with path.open("ab") as file:
                rows.tofile(file)
        return np.array([known[key] for key in keys], np.float32).reshape(-1, WIDTH)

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
        """`runs` has an output folder for each of `REAL_SETS`, and for `FUSED_SET`. Their roles are not used."""
        catalogue, store = read_catalogue(data / "benchmarks" / FUSED_SET / "catalogue.csv"), ModelStore()
        results = load(runs / FUSED_SET)
        fused = [(results[video], entries) for video, entries in catalogue.items() if video in results]
        return RoleMaterial(
            read_episodes(data / "roles"),
            [video for name in REAL_SETS for video in labelled_videos(runs / name, data / name / "truth")],
            [catalogued(*each) for each in fused],
            {result.video: credited(result, entries) for result, entries in fused},
            _remembering(encoder_in(store), store.cache / f"sentence-vectors-{store.identity(MINILM.files)}"),
        )

    def windows(self, titles: Probes) -> list[Window]:
        windows = list(transcript_windows(self.episodes, self.encode, titles))
        for kind, videos in (("videos", self.videos), ("catalogue", self.catalogued)):
            for video in videos:
                windows += video_windows(video, kind, self.encode, titles) if any(video.roles) else ()
        return windows
