"""Which stages a run needs, and what the result of each depends on."""

from collections.abc import Mapping
from typing import Literal

from ...records.files import key_of
from ..choices import EMBEDDED
from ..imports.inputs import Supplied
from ..options import Options

Lane = Literal["pictures", "sound"]
LANES: dict[Lane, tuple[str, ...]] = {
    "sound": ("voices", "subtitles", "words"),
    "pictures": ("shots", "faces", "text", "stills"),
}
"""The stages that share one decoding of a stream. The two lanes do not wait for each other."""

# A stage's number goes up when the same input would give another result, and only then: its work is all done again.
_VERSIONS = {"shots": 5, "faces": 4, "text": 3, "stills": 2, "voices": 5, "words": 5, "subtitles": 1}
_SLOTS = {
    "faces": ("face detection", "face embedding", "lips"),
    "text": ("text",),
    "voices": ("voice activity", "voice embedding"),
    "words": ("transcript",),
}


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
