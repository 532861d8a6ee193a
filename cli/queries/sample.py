"""`castlist sample`: draw moments to be judged, so that shares can be corrected."""

from typing import Annotated

import typer

from ..messages import notify, say
from ..options import Finished, Manifest, Pattern, Since, Until, Where


def sample(
    out: Finished,
    size: Annotated[int, typer.Option("-n", "--size", metavar="N", help="How many moments there are to be.")] = 200,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Makes the draw repeatable.")] = None,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    manifest: Manifest = None,
    pattern: Pattern = None,
) -> None:
    """Draw moments at random into OUT/sample.csv. Those that it has already stay, with their verdicts."""
    from ...archive.folder import Folder
    from ...archive.totals.sample import draw_sample

    selection = {"where": where or (), "since": since, "until": until, "manifest": manifest, "pattern": pattern}
    moments = draw_sample(out, size, seed, **selection)
    left = sum(not moment.verdict for moment in moments)
    say(f"{Folder(out).sample} has {len(moments)} moments, {left} still to be judged.")
    if left:
        notify(
            f"Judge them in `castlist serve {out}`, or fill in the column verdict: right, the right name, "
            f"? for someone whom you cannot name, or nobody. Then run `castlist totals {out} --share`.",
            "dim",
        )
