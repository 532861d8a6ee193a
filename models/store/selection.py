"""Decides which model fills each slot, before the first video starts."""

import logging
from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

from .model_store import ModelStore
from .registry import SLOTS, Model, Slot, whisper
from .sources import DownloadError

log = logging.getLogger(__name__)

ModelSet = Literal["auto", "default", "light"]


@dataclass(frozen=True, slots=True)
class Choice:
    model: Model
    reason: str | None = None
    """Why the default is not used, where the user did not ask for that."""


def expected_choices(
    store: ModelStore, model_set: ModelSet = "auto", whisper_name: str | None = None
) -> dict[Slot, Choice]:
    """What a run would try first, from what is on this machine. Downloads nothing."""
    choices: dict[Slot, Choice] = {}
    for slot, (default, *light) in SLOTS.items():
        failure = next(filter(None, map(store.recent_failure, default.files)), None)
        if failure and model_set == "auto" and light:
            choices[slot] = Choice(light[0], failure)
        else:
            choices[slot] = Choice(light[0] if model_set == "light" and light else default)
    if whisper_name:
        choices["transcript"] = Choice(whisper(whisper_name))
    return choices


def select_models(
    store: ModelStore, model_set: ModelSet = "auto", whisper_name: str | None = None, unused: Container[str] = ()
) -> dict[Slot, Model]:
    """A model for each slot, with its files at hand. Under `auto`, the light one stands in for a missing default."""
    selection: dict[Slot, Model] = {}
    stand_ins = []
    for slot, choice in expected_choices(store, model_set, whisper_name).items():
        if slot in unused:
            continue
        default, *light = SLOTS[slot]
        fallbacks = [] if model_set != "auto" or (whisper_name and slot == "transcript") else [default, *light]
        candidates = [choice.model, *(model for model in fallbacks if model != choice.model)]
        selection[slot], failure = _first_available(store, candidates, slot)
        if selection[slot] != default and (reason := choice.reason or failure):
            stand_ins.append(f"  {slot}: {selection[slot].name}, not {default.name} ({reason})")
    if stand_ins:
        advice = "`castlist models --download` tries again; --models names a folder that holds the files."
        log.warning("\n".join(["Using light models, which are less accurate:", *stand_ins, advice]))
    return selection


def _first_available(store: ModelStore, candidates: list[Model], slot: Slot) -> tuple[Model, str | None]:
    failures: list[str] = []
    for model in candidates:
        try:
            store.identity(model.files)
        except DownloadError as error:
            failures.append(str(error))
        else:
            return model, failures[0] if failures else None
    advice = "On a machine with a network, `castlist models --fill DIR` makes a folder to use here with --models DIR."
    raise DownloadError(f"There is no model for {slot}: {'; '.join(failures)}. {advice}", refused=False)
