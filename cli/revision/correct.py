"""`castlist correct`: put a name or a role right."""

from pathlib import Path
from typing import Annotated

import typer

from ...records.errors import InputError, some
from ..messages import notify, say
from ..options import Finished

MAX_LISTED = 5  # videos, of those that changed


def correct(
    out: Finished,
    video: Annotated[
        str, typer.Argument(metavar="[VIDEO]", help="Its id. Without it, --was holds in all videos.")
    ] = "",
    at: Annotated[
        str, typer.Option(metavar="SECONDS", help="When they speak or are seen: 83.5, 1:23.5, or a timecode.")
    ] = "",
    speaker: Annotated[str, typer.Option(metavar="NAME", help="Who speaks then. ? takes the name away.")] = "",
    face: Annotated[str, typer.Option(metavar="NAME", help="Who is seen then. ? takes the name away.")] = "",
    role: Annotated[str, typer.Option("--role", metavar="ROLE", help="host, commentator, reporter or other.")] = "",
    x: Annotated[str, typer.Option("--x", metavar="PLACE", help="Which face: left, right, or from 0 to 1.")] = "",
    scope: Annotated[
        str,
        typer.Option(
            "--scope",
            metavar="SCOPE",
            help="person: their voice and face. voice or face: that alone. part: this turn or track. "
            "split: two people were taken for one.",
        ),
    ] = "person",
    was: Annotated[str, typer.Option(metavar="NAME", help="Point at someone by name or id, in place of --at.")] = "",
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The new name for --was, or ?.")] = "",
    everywhere: Annotated[
        bool, typer.Option("--everywhere", help="Also correct whoever has the old name in other videos.")
    ] = False,
    file: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Add the corrections in a CSV file.")
    ] = None,
) -> None:
    """Rename, merge, split or unname a person, or set a role. With only OUT, apply OUT/corrections.csv as it is now."""
    from ...archive import amending
    from ...formats.result_file import result_stamps
    from ...report import write_report

    cells = {"video": video, "at": at, "speaker": speaker, "face": face, "role": role, "x": x, "was": was, "name": name}
    if file and any(cells.values()):
        raise InputError("Give either --from or one correction, not both.")
    given = ""
    if file:
        done = amending.correct_from(out, file)
    elif any(cells.values()):
        new, taken = amending.understood(out, cells | {"scope": scope}, videos := result_stamps(out))
        done = amending.correct(out, amending.everywhere(out, new, videos) if everywhere else [new])
        given = new.speaker or new.face
        if taken:
            say(taken)
    else:
        done = amending.correct(out)
    write_report(out)
    if done.changed:
        say(f"Corrected {some(done.changed, MAX_LISTED)}.")
    else:
        notify("The results already follow the corrections.")
    if given:
        _show_reach(out, video.strip(), given)


def _show_reach(out: Path, video: str, name: str) -> None:
    from ...archive import load
    from ...formats.video_ids import find_ids
    from ...records.timecodes import clock

    results = load(out)
    result = results[find_ids([video], results)[video]]
    for person in (person for person in result.people if person.name == " ".join(name.split())):
        shots = sum(appearance.person == person.id for appearance in result.appearances)
        times = f"speaks for {clock(round(person.speaking_s))} and is seen for {clock(round(person.visible_s))}"
        say(f"{person.name} {times}, in {shots} shots of {result.video}.")
