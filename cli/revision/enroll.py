"""`castlist enroll`: a gallery of known people."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...models.store.selection import ModelSet
from ...records.errors import InputError
from ..messages import notify
from ..options import ModelSetChoice, ModelsFolder
from ..tables import print_columns

if TYPE_CHECKING:
    from ...archive.recognition.gallery import Gallery


def enroll(
    folder: Annotated[Path, typer.Argument(metavar="GALLERY", help="Its folder, which is made if it is not there.")],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH...]",
            help="Photos, voice samples or clips; a folder with a sub-folder for each person; or an output folder.",
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="Whose they are. Else the folder's or file's name.")
    ] = None,
    models: ModelsFolder = None,
    model_set: ModelSetChoice = None,
) -> None:
    """Add people to a gallery, for `run --gallery`. With no PATH, list who is in it."""
    from ...archive.folder import Folder
    from ...archive.recognition.enrolling import samples_of_run
    from ...archive.recognition.gallery import Gallery

    gallery, name = Gallery(folder), " ".join((name or "").split()) or None
    runs = [path for path in paths or () if Folder(path).exists()]
    for run in runs:
        if not (found := samples_of_run(run, name)):
            raise InputError(f"{run} has no face or voice that is surely {'that of ' + name if name else 'named'}.")
        for person, samples in found.items():
            gallery.add(person, samples)
    files = [path for path in paths or () if path not in runs]
    failures = _enroll_files(gallery, files, name, models, model_set or "auto") if files else 0
    if folder.is_dir() or not failures:
        sides = {person.name: [sample.side for sample in person.samples] for person in gallery.people()}
        rows = ((person, own.count("face"), own.count("voice")) for person, own in sides.items())
        print_columns(("Name", "Faces", "Voices"), rows, right=(1, 2))
    if failures:
        raise typer.Exit(1)


def _enroll_files(
    gallery: "Gallery", paths: list[Path], name: str | None, models: Path | None, chosen: ModelSet
) -> int:
    """Gives the number of files that could not be used."""
    from ...pipeline.enrolling import Sampler, files_by_name, without_strangers

    files, failures = files_by_name(paths, name), 0
    sampler = Sampler.load(models, chosen)
    for person, own in files.items():
        samples = []
        for file in own:
            try:
                samples += sampler.samples(file)
            except (InputError, OSError) as error:
                failures += 1
                notify(f"Left out {file}: {error}", "yellow")
        if samples:
            gallery.add(person, without_strangers(samples))
    return failures
