"""Decides which model fills each slot, before the first video starts."""

import logging
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from .model_store import ModelStore
from .registry import MINILM, SLOTS, Model, Slot, whisper
from .sources import DownloadError

log = logging.getLogger(__name__)

ModelSet = Literal["auto", "default", "light"]
_ADVICE = "`castlist models --download` tries again; --models names a folder that holds the files."


@dataclass(frozen=True, slots=True)
class Choice:
    model: Model
    reason: str | None = None
    """Why the default is not used, where the user did not ask for that."""


def recent_failure(store: ModelStore, model: Model) -> str | None:
    return next(filter(None, map(store.recent_failure, model.files)), None)


def expected_choices(
    store: ModelStore, model_set: ModelSet = "auto", whisper_name: str | None = None
) -> dict[Slot, Choice]:
    """What a run would try first, from what is on this machine. Downloads nothing."""
    choices: dict[Slot, Choice] = {}
    for slot, (default, *light) in SLOTS.items():
        failure = recent_failure(store, default)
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
        log.warning("\n".join(["Using light models, which are less accurate:", *stand_ins, _ADVICE]))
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


def sentence_encoder_files(store: ModelStore) -> list[Path]:
    """None of them if it cannot be had. Roles are then found without words, which beats finding no names."""
    failure = recent_failure(store, MINILM)
    try:
        if not failure:
            return list(map(store.path, MINILM.files))
    except DownloadError as error:
        failure = str(error)
    _warn_once(f"Roles are found without titles or words, since there is no {MINILM.name} ({failure}).\n{_ADVICE}")
    return []


_warn_once = cache(log.warning)
