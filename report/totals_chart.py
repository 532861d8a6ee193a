"""The speaking time of a table of totals, as a chart."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..archive.totals import Totals
from ..archive.totals.people import UNANALYSED, UNNAMED
from ..records import InputError
from ..records.files import replacing
from .palette import ROLE_COLOURS, UNNAMED_COLOUR

FORMATS = ".png", ".svg", ".pdf"
# Beyond these, bars are summed up as the rest, panels become stacks, and labels are thinned out.
MAX_BARS, MAX_STACKED, MAX_PANELS, MAX_TICKS = 20, 8, 4, 40
MAX_STACKS = 2000
_REST, _MAX_LABEL = "(all others)", 48
_GREYS = {_REST: "#5c6370", UNNAMED: UNNAMED_COLOUR, UNANALYSED: "#d5d8de"}
_STYLE: Any = {"text.parse_math": False, "svg.fonttype": "none", "axes.spines.top": False, "axes.spines.right": False}

Rows = dict[str, dict[str, Any]]
"""By label."""


def save_chart(table: Totals, file: Path) -> None:
    """A few groups get a panel of bars each, with the corrected shares. More get a stack each."""
    if file.suffix.lower() not in FORMATS:
        raise InputError(f"A chart is saved as {', '.join(FORMATS)}; give {file} one of these endings.")
    if "speaking_share" in table.columns:
        figure, unit, label = "speaking_share", 1, "Share of speaking time"
    else:
        is_long = any(row[len(table.keys)] > 7200 for row in table.rows)
        figure, unit, label = "speaking_s", *((3600, "Hours speaking") if is_long else (60, "Minutes speaking"))
    groups: dict[str, Rows] = defaultdict(dict)
    for row in (dict(zip(table.columns, cells, strict=True)) for cells in table.rows):
        if row[figure] or row.get("corrected_share"):
            who = ", ".join(dict.fromkeys(row[key] for key in table.keys if key not in table.groups))
            groups[", ".join(row[key] for key in table.groups)][who] = row | {"value": (row[figure] or 0) / unit}
    if not 0 < len(groups) <= MAX_STACKS:
        raise InputError(
            f"A chart takes from 1 to {MAX_STACKS} groups with speech in them, and there are {len(groups)}."
        )
    with matplotlib.rc_context(_STYLE), replacing(file) as draft:
        chart, axis = (_panels if len(groups) <= MAX_PANELS else _stacks)(groups)
        axis.set_label_text(label)
        if unit == 1:
            axis.set_major_formatter(PercentFormatter(1))
        chart.savefig(draft, dpi=150)


def _panels(groups: dict[str, Rows]) -> tuple[Figure, Any]:
    groups = {title: _summed_up(rows, _largest([rows], MAX_BARS)) for title, rows in groups.items()}
    heights = [len(rows) + 0.5 for rows in groups.values()]
    chart = Figure((8, 0.9 + 0.4 * len(groups) + 0.28 * sum(heights)), layout="constrained")
    panels = chart.subplots(len(groups), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for panel, (title, rows) in zip(panels, groups.items(), strict=True):
        colours = [_GREYS.get(who, ROLE_COLOURS["host"]) for who in rows]
        panel.barh(range(len(rows)), [row["value"] for row in rows.values()], color=colours, alpha=0.7)
        panel.set_yticks(range(len(rows)), map(_short, rows))
        panel.set_ylim(len(rows) - 0.4, -0.6)
        panel.set_title(_short(title), loc="left")
        if judged := {place: row for place, row in enumerate(rows.values()) if row.get("low") is not None}:
            low, share, high = ([row[key] for row in judged.values()] for key in ("low", "corrected_share", "high"))
            panel.hlines(list(judged), low, high, "black")
            dots = panel.plot(share, list(judged), "ko", markersize=4)
            chart.legends = []
            chart.legend(
                dots, ["Corrected by the sample, with its 95% interval"], loc="outside upper right", frameon=False
            )
    return chart, panels[-1].xaxis


def _stacks(groups: dict[str, Rows]) -> tuple[Figure, Any]:
    kept = _largest(list(groups.values()), MAX_STACKED)
    stacks, floors = [_summed_up(rows, kept) for rows in groups.values()], [0.0] * len(groups)
    chart = Figure((10, 5), layout="constrained")
    panel, bars = chart.subplots(), {}
    colours = iter(("C0", "C1", "C2", "C3", "C4", "C5", "C6", "C8"))  # C7 is grey
    for who in (who for who in (*kept, *_GREYS) if any(who in rows for rows in stacks)):
        values = [rows[who]["value"] if who in rows else 0.0 for rows in stacks]
        bars[who] = panel.bar(range(len(groups)), values, bottom=floors, color=_GREYS.get(who) or next(colours))
        floors = [floor + value for floor, value in zip(floors, values, strict=True)]
    step = -(-len(groups) // MAX_TICKS)
    panel.set_xticks(range(0, len(groups), step), map(_short, list(groups)[::step]), rotation=45, ha="right")
    chart.legend(list(bars.values())[::-1], list(map(_short, bars))[::-1], loc="outside right upper", frameon=False)
    return chart, panel.yaxis


def _largest(groups: list[Rows], count: int) -> list[str]:
    sums: Counter[str] = Counter()
    for rows in groups:
        sums.update({who: row["value"] for who, row in rows.items() if who not in _GREYS})
    return [who for who, _ in sums.most_common(count)]


def _summed_up(rows: Rows, kept: list[str]) -> Rows:
    rest = sum(row["value"] for who, row in rows.items() if who not in kept and who not in _GREYS)
    rows = rows | ({_REST: {"value": rest}} if rest else {})
    return {who: rows[who] for who in (*kept, *_GREYS) if who in rows}


def _short(label: str) -> str:
    return label if len(label) <= _MAX_LABEL else f"{label[: _MAX_LABEL - 1]}…"
