"""Prints an evaluation, or a comparison of two, as tables."""

import math
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from ..evaluation import Evaluation, compare
from ..evaluation.metrics.bootstrap import LEVEL
from ..records.timecodes import clock

_TITLES = {
    **{
        f"{subject}_{metric}": f"{who} {what}"
        for subject, who in (("speaker", "Speaker"), ("head", "Head"), ("both", "Speaker and head"))
        for metric, what in (
            ("eger", "EGER"),
            ("precision", "precision"),
            ("recall", "recall"),
            ("eger_early", "EGER, early convention"),
        )
    },
    "map": "MAP",
    "ewmap": "EwMAP",
    "ewmap_unweighted": "MAP on EwMAP's queries",
    "evidence_correctness": "Evidence correctness",
    "der": "Diarization error",
    "der_miss": "  missed speech",
    "der_false_alarm": "  false alarm",
    "der_confusion": "  confusion",
    "speaking_time_error": "Speaking-time error",
    "role_accuracy": "Role accuracy",
    "role_macro_f1": "Role macro-F1",
    "role_time_accuracy": "Role accuracy by time",
    "name_and_role_accuracy": "Name and role right",
}
_MAIN = (
    *("speaker_eger", "speaker_precision", "speaker_recall", "head_eger", "head_precision", "head_recall"),
    *("map", "der", "role_macro_f1"),
)
"""What is shown unless all is asked for, and the columns of the tables by video and by role."""
_MAX_TIMES = 3
_PIPE_WIDTH = 200
"""Output that goes to a file is not wrapped, so that each row stays on one line."""
_INTERVAL = f"{LEVEL:.0%} interval"


class _Printer:
    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False)
        if not self._console.is_terminal:
            self._console.width = _PIPE_WIDTH

    def conditions(self, evaluation: Evaluation, label: str = "") -> None:
        count = len(evaluation.videos)
        for line in (f"Scored {count} video{'s' * (count != 1)}. Condition: {evaluation.condition}", *evaluation.notes):
            self._console.print(f"{label}{_printable(line)}.")

    def table(self, title: str, header: Sequence[str], rows: Iterable[Sequence[object]], numbers: slice) -> None:
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
        for position, heading in enumerate(header):
            is_number = position in range(len(header))[numbers]
            table.add_column(heading, justify="right" if is_number else "left", overflow="fold")
        for row in rows:
            table.add_row(*map(_printable, row))
        if table.row_count:
            self._console.print(f"\n{title}", style="bold")
            self._console.print(table)


def print_comparison(a: Evaluation, b: Evaluation, everything: bool) -> None:
    differences, printer = compare(a, b), _Printer()
    printer.conditions(a, "A: ")
    printer.conditions(b, "B: ")
    rows = [
        (_TITLES[metric], *map(_percent, values), _interval(low, high), "*" * (low > 0 or high < 0))
        for metric, *values, low, high in differences.itertuples()
        if everything or metric in _MAIN
    ]
    title = "Total, %. A star marks an interval that leaves out 0."
    printer.table(title, ("Metric", "A", "B", "B - A", f"Paired {_INTERVAL}", ""), rows, slice(1, None))


def print_evaluation(evaluation: Evaluation, max_errors: int, everything: bool = True) -> None:
    printer = _Printer()
    printer.conditions(evaluation)
    totals = (s for s in evaluation.all_scores if s.scope == "total" and (everything or s.metric in _MAIN))
    rows = [(_TITLES[s.metric], _percent(s.value), _interval(s.low, s.high)) for s in totals]
    printer.table("Total" if everything else "Total (--all has more)", ("Metric", "%", _INTERVAL), rows, slice(1, None))
    if everything:
        _print_breakdowns(evaluation, max_errors, printer)
    errors = evaluation.errors[:max_errors].fillna("").itertuples(index=False, name=None)
    rows = [
        (_percent(cost), _TITLES[metric], video, kind.replace("_", " "), expected, given, _times(spans))
        for metric, video, kind, expected, given, cost, spans in errors
    ]
    header = "Points", "Metric", "Video", "Error", "Expected", "Given", "At"
    printer.table("Costliest errors", header, rows, slice(0, 1))


def _print_breakdowns(evaluation: Evaluation, max_errors: int, printer: _Printer) -> None:
    show, main = printer.table, [metric for metric in _MAIN if metric in evaluation.total]
    for scope, wide in (("Video", evaluation.per_video), ("Role", evaluation.per_role)):
        rows = [(group, *map(_percent, values)) for group, *values in wide[main].itertuples()]
        show(f"By {scope.lower()}, %", (scope, *(_TITLES[metric] for metric in main)), rows, slice(1, None))
    confusion = evaluation.role_confusion
    show("People by true role (rows) and given role", ("", *confusion.columns), confusion.itertuples(), slice(1, None))
    times = evaluation.speaking_time[:max_errors].itertuples(index=False, name=None)
    rows = [
        (v, name, f"{true:.1f}", f"{got:.1f}", f"{gap:+.1f}") for v, name, _, true, got, gap in times if round(gap, 1)
    ]
    show("Largest speaking-time errors, s", ("Video", "Name", "True", "Given", "Error"), rows, slice(2, None))


def _printable(value: object) -> str:
    """Names come from files and videos, and must neither steer the terminal nor stop it with a script it lacks."""
    text = "".join(character if character.isprintable() else " " for character in str(value))
    return text.encode(sys.stdout.encoding or "utf-8", "replace").decode(sys.stdout.encoding or "utf-8")


def _percent(rate: float) -> str:
    return "-" if math.isnan(rate) else f"{100 * rate:.1f}"


def _interval(low: float, high: float) -> str:
    return "" if math.isnan(low) else f"{_percent(low)} to {_percent(high)}"


def _times(spans: list[tuple[float, float]]) -> str:
    """The longest stretches, in time order."""
    longest = sorted(sorted(spans, key=lambda span: span[0] - span[1])[:_MAX_TIMES])
    shown = ", ".join("-".join(dict.fromkeys(map(clock, span))) for span in longest)
    return shown + (f" and {len(spans) - _MAX_TIMES} more" if len(spans) > _MAX_TIMES else "")
