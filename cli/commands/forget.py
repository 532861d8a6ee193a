"""`castlist forget`: remove a person, with their face and voice."""

from pathlib import Path
from typing import Annotated

import typer

from ...records.errors import InputError
from ..messages import output, plain


def forget(
    folders: Annotated[list[Path], typer.Argument(metavar="FOLDER...", help="Output folders and galleries.")],
    name: Annotated[str, typer.Argument(metavar="NAME", help="In full.")],
) -> None:
    """Remove a person's name, pictures and face and voice embeddings. This cannot be undone."""
    from ...archive.gallery import Gallery
    from ...archive.searching import unknown_name
    from ...formats.result_file import result_stamps
    from ...pipeline.forgetting import forget as forget_in

    if missing := [folder for folder in folders if not folder.is_dir()]:
        raise InputError(f"{missing[0]} is not a folder; give output folders or galleries, and then the name.")
    outs = [folder for folder in folders if result_stamps(folder)]
    # Output folders go first: once the gallery has lost the person, nothing says whom it named.
    done = [
        f"{len(videos)} video{'s' * (len(videos) > 1)} of {out}" for out in outs if (videos := forget_in(out, name))
    ]
    done += [f"the gallery {folder}" for folder in folders if folder not in outs and Gallery(folder).remove(name)]
    if not done:
        raise InputError(unknown_name(outs[0], name) if outs else f"nobody is named {name!r} in {folders[0]}")
    output.print(plain(f"Removed {name} from {' and '.join(done)}."), soft_wrap=True)
