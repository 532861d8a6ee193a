"""The slow stages: what each saves, and what its result depends on."""

import ast
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from ..records import InputError, Shot
from ..records.files import key_of
from .choices import EMBEDDED
from .decoding.media import Decoding
from .imports.inputs import Supplied
from .options import Options
from .speakers.diarization import Voices
from .speakers.vad import Speech

Lane = Literal["pictures", "sound"]
LANES: dict[Lane, tuple[str, ...]] = {
    "sound": ("voices", "subtitles", "words"),
    "pictures": ("shots", "faces", "text", "stills"),
}
"""The stages that share one decoding of a stream. The two lanes do not wait for each other."""

# A stage's number goes up when the same input would give another result, and only then: its work is all done again.
_VERSIONS = {"shots": 4, "faces": 3, "text": 2, "stills": 1, "voices": 4, "words": 4, "subtitles": 1}
_SLOTS = {
    "faces": ("face detection", "face embedding", "lips"),
    "text": ("text",),
    "voices": ("voice activity", "voice embedding"),
    "words": ("transcript",),
}


@dataclass(frozen=True, slots=True)
class ShotsStage:
    decoding: Decoding
    shots: tuple[Shot, ...]


@dataclass(frozen=True, slots=True)
class VoicesStage:
    decoding: Decoding
    speech: Speech
    voices: Voices


def wanted_stages(options: Options) -> set[str]:
    """Those of `--only`, those that are supplied, and those that they build on."""
    wanted = set(options.only or _SLOTS) | {
        stage for stage, given in (("voices", options.turns), ("words", options.words)) if given
    }
    if wanted & {*LANES["pictures"]}:
        wanted |= {"shots", "stills"}
    return wanted | {*LANES["sound"]} if "words" in wanted else wanted


def unused_slots(options: Options) -> set[str]:
    """The models that a run need not download."""
    run = wanted_stages(options) - ({"words"} if options.has_words else set())
    return {slot for stage, slots in _SLOTS.items() if stage not in run for slot in slots}


def stage_keys(models: Mapping[str, str], options: Options, supplied: Supplied) -> dict[str, str]:
    """The key of each wanted stage. Name lists, corrections and galleries never enter one."""
    keys: dict[str, str] = {}
    wanted = wanted_stages(options)

    def add(stage: str, *dependencies: object) -> None:
        if stage in wanted:
            given = supplied.stages.get(stage)
            keys[stage] = f"{stage}-{key_of(_VERSIONS[stage], *([given.key] if given else dependencies))}"

    used = {stage: [models.get(slot) for slot in slots] for stage, slots in _SLOTS.items()}
    add("shots")
    add("faces", keys.get("shots"), *used["faces"])
    second_reading = models.get("text reading")
    add("text", keys.get("shots"), *used["text"], second_reading and (second_reading, options.ocr))
    add("stills", keys.get("text"))
    add("voices", options.audio_track, *used["voices"], *([] if supplied.turns is None else [supplied.turns]))
    add("subtitles", options.audio_track)
    in_their_place = [keys["subtitles"]] if options.words == EMBEDDED else []
    add("words", keys.get("voices"), options.language, options.transcript, *used["words"], *in_their_place)
    return keys


@cache
def code_digest(*patterns: str) -> str:
    """Stands for some of the package's code and weights, so that an upgrade does their work again."""
    root = Path(__file__).parents[1]
    files = sorted({path for pattern in patterns for path in root.glob(pattern) if path.parent.name != "revision"})
    return key_of(*(logic_of(path.read_bytes()) if path.suffix == ".py" else digest_of(path) for path in files))


def digest_of(path: Path | None) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest() if path else ""
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def logic_of(source: bytes) -> str:
    """Python code without its comments, docstrings and layout."""
    tree = ast.parse(source)
    blocks: list[ast.AST] = [tree]
    while blocks:
        if isinstance(block := blocks.pop(), ast.Module | ast.ClassDef | ast.FunctionDef):
            block.body = [s for s in block.body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))]
            blocks += block.body
    return ast.dump(tree, annotate_fields=False)
