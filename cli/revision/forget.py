"""`castlist forget`: remove a person, with their face and voice."""

from pathlib import Path
from typing import Annotated

import typer

from ...records.errors import InputError, counted
from ..messages import notify, say


def forget(
    folders: Annotated[list[Path], typer.Argument(metavar="FOLDER...", help="Output folders and galleries.")],
    name: Annotated[str, typer.Argument(metavar="NAME", help="In full.")],
) -> None:
    """Remove a person's name, pictures and face and voice embeddings. This cannot be undone."""
    from ...archive.forgetting.forgotten import Forgotten
    from ...archive.forgetting.leftovers import files_naming, recordings_in, stores_in
    from ...archive.forgetting.removal import forget as forget_in
    from ...archive.searching import unknown_name, videos_with
    from ...formats.result_file import result_stamps
    from ...records.names.comparison import is_full
    from ...report import write_report

    if missing := [folder for folder in folders if not folder.is_dir()]:
        raise InputError(f"{missing[0]} is not a folder; give output folders or galleries, and then the name.")
    stores = {folder: stores_in(folder) for folder in folders}
    outs = [out for own, _ in stores.values() for out in own if result_stamps(out)]
    galleries = [gallery for _, own in stores.values() for gallery in own]
    if not (
        any(gallery.has(name) for gallery in galleries)
        or any(videos_with(out, name) or Forgotten(out).includes(name) for out in outs)
        or (is_full(name) and any(next(files_naming(folder, [name]), None) for folder in folders))
    ):
        raise InputError(unknown_name(outs[0], name) if outs else f"nobody is named {name!r} in {folders[0]}")
    done, names, left = [], {name}, set()
    for folder, out in ((folder, out) for folder, (own, _) in stores.items() for out in own):
        removal = forget_in(out, name)
        write_report(out)
        names |= removal.names
        left.update(recordings_in(folder, out, removal.videos))
        done.append(f"{counted(len(removal.videos), 'video')} of {out}")
    done += [f"the gallery {gallery.folder}" for gallery in galleries if gallery.remove(*names)]
    if left := left.union(*(files_naming(folder, names) for folder in folders)):
        notify(f"{name} is still in these files, which are yours to change or delete:", "red")
        notify("\n".join(map(str, sorted(left))))
        raise typer.Exit(1)
    say(f"Removed {name} from {' and '.join(done)}.")
