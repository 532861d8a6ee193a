"""`castlist models`: which models are in use, and a folder of them for a machine with no network."""

from pathlib import Path
from typing import Annotated

import typer

from ..messages import say
from ..options import ModelSetChoice, ModelsFolder, WhisperName
from ..tables import print_table


def models(
    download: Annotated[
        bool, typer.Option("--download", help="Fetch the models now, trying refused ones again.")
    ] = False,
    fill: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also copy them to a folder, to use with --models elsewhere.")
    ] = None,
    folder: ModelsFolder = None,
    model_set: ModelSetChoice = None,
    whisper: WhisperName = None,
) -> None:
    """Show the models in use and their licences, or fetch them."""
    from ...models.store.model_store import ModelStore
    from ...models.store.registry import MINILM, RESNET
    from ...models.store.selection import Choice, expected_choices, select_models

    store = ModelStore(folder)
    if download or fill:
        store.forget_failures()
        selection = select_models(store, model_set or "auto", whisper)
        store.identity(MINILM.files)
        if fill:
            store.copy_to(fill, [file for model in (*selection.values(), MINILM, RESNET) for file in model.files])
    rows, notes = [], []
    choices = expected_choices(store, model_set or "auto", whisper).items()
    for slot, choice in (*choices, ("roles", Choice(MINILM)), ("training roles", Choice(RESNET))):
        paths = list(filter(None, map(store.find, choice.model.files)))
        place = "in the cache" if all(path.is_relative_to(store.cache) for path in paths) else "in your folder"
        size = f"{sum(path.stat().st_size for path in paths) / 1e6:.1f} MB {place}"
        is_whole = len(paths) == len(choice.model.files)
        rows.append((slot, choice.model.name, choice.model.licence, size if is_whole else "not fetched yet"))
        if choice.reason:
            notes.append(f"{choice.model.name} is the light stand-in for {slot}: {choice.reason}.")
    rows.append(("names, roles, fusion", "castlist's own", "Apache-2.0", "in the package"))
    print_table(("Slot", "Model", "Licence", "Files"), rows)
    notes += [f"Cache: {store.cache}", *([f"Your folder: {store.folder}"] if store.folder else [])]
    if fill:
        notes.append(f"Copy {fill} to the other machine, and give it with --models or CASTLIST_MODELS.")
    say("\n".join(notes))
