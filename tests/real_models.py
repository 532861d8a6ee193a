"""Loads pretrained models for tests."""

from functools import cache

import pytest

from castlist.models.runtime.device import Device
from castlist.models.store.model_store import ModelStore
from castlist.models.store.registry import SLOTS
from castlist.models.store.sources import DownloadError
from castlist.models.toolkit import Toolkit
from tests.shared_data import SHARED


def store_with(*models):
    """The user's cache, with ../shared/models if it is there. Skips the test if the hub refuses one of the models."""
    store = ModelStore(SHARED / "models" if (SHARED / "models").is_dir() else None)
    for model in models:
        try:
            store.identity(model.files)
        except DownloadError as error:
            if not error.refused:
                raise
            pytest.skip(f"{model.name} cannot be had here: {error}")
    return store


@cache
def toolkit(model_set):
    """The default or the light face and voice models, with the default Whisper."""
    selection = {
        slot: models[-1 if model_set == "light" and slot != "transcript" else 0] for slot, models in SLOTS.items()
    }
    return Toolkit(store_with(*selection.values()), selection, Device())
