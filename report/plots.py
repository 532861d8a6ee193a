"""A video's timeline, as a matplotlib figure."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..records import InputError, Result, Span, name_key
from ..records.geometry import covered_s
from .palette import ROLE_COLOURS, UNNAMED_COLOUR

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_INK = "#1a1f2b"
_SEEN_ALPHA = 0.28


def timeline(
    result: Result, start_s: float = 0.0, end_s: float | None = None, max_people: int = 25, ax: "Axes | None" = None
) -> "Axes":
    """Draw who is heard, seen and captioned between two times, in a lane for each of those longest on air.

    It draws on `ax`, or on a new pyplot figure, which a notebook shows.
    """
    import matplotlib.pyplot as plt

    if not isinstance(result, Result):
        raise InputError("timeline draws one video's result: call it as timeline(load(OUT)[VIDEO])")
    window = Span(start_s, result.duration_s if end_s is None else end_s)
    if not window.duration > 0:
        raise InputError(f"The timeline would end at {window.end:g} s, which is not after its start at {start_s:g} s")
    heard: dict[str, list[Span]] = {person.id: [] for person in result.people}
    seen: dict[str, list[Span]] = {person.id: [] for person in result.people}
    for spans, parts in ((heard, result.turns), (seen, result.faces)):
        for part in parts:
            if part.span.overlap(window):
                spans[part.person].append(part.span.common(window))
    on_air_s = {person: covered_s(heard[person] + seen[person]) for person in heard}
    present = sorted((one for one in result.people if on_air_s[one.id]), key=lambda one: -on_air_s[one.id])
    people = present[:max_people]

    ax = ax or plt.subplots(figsize=(10, 1.5 + 0.4 * len(people)), layout="constrained")[1]
    for odd in (0, 1):
        _bars(ax, [shot.span for shot in result.shots[odd::2]], 0, 0.5, UNNAMED_COLOUR, 0.3 if odd else 0.65)
    for lane, person in enumerate(people, 1):
        colour = ROLE_COLOURS[person.role] if person.name else UNNAMED_COLOUR
        _bars(ax, seen[person.id], lane, 0.7, colour, _SEEN_ALPHA)
        _bars(ax, heard[person.id], lane, 0.3, colour)
        captions = [one.span for one in result.captions if person.name and name_key(one.name) == name_key(person.name)]
        _bars(ax, captions, lane + 0.33, 0.1, _INK)
    labels = ["shots", *(f"{person.name or person.id} ({person.role})".removesuffix(" ()") for person in people)]
    ax.set_yticks(range(len(labels)), labels, parse_math=False)  # a name with two dollar signs is not a formula
    left_out = f" ({len(people)} of {len(present)} people)" if len(people) < len(present) else ""
    ax.set_title(result.video + left_out, loc="left", parse_math=False)
    ax.set(xlim=(window.start, window.end), ylim=(len(people) + 0.6, -0.6), xlabel="seconds")
    _decorate(ax)
    return ax


def _bars(ax: "Axes", spans: Iterable[Span], lane: float, height: float, colour: str, alpha: float = 1.0) -> None:
    ranges = [(span.start, span.duration) for span in spans]
    ax.broken_barh(ranges, (lane - height / 2, height), facecolor=colour, alpha=alpha)


def _decorate(ax: "Axes") -> None:
    from matplotlib.lines import Line2D

    keys = [
        Line2D([], [], color=UNNAMED_COLOUR, linewidth=5, solid_capstyle="butt", label="heard"),
        Line2D([], [], color=UNNAMED_COLOUR, linewidth=12, solid_capstyle="butt", alpha=_SEEN_ALPHA, label="seen"),
        Line2D([], [], color=_INK, linewidth=2, label="captioned"),
    ]
    ax.legend(handles=keys, loc="lower right", bbox_to_anchor=(1, 1), ncols=3, frameon=False, borderaxespad=0)
    ax.spines[["left", "right", "top"]].set_visible(False)
    ax.tick_params(axis="y", length=0)
