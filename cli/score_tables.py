"""Prints an evaluation as tables."""

import math
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from ..evaluation import Evaluation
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
_MAIN = ("speaker_eger", "speaker_precision", "head_eger", "head_precision", "map", "der", "role_accuracy")
"""The columns of the tables by video and by role. JSON has every metric."""
_MAX_TIMES = 3
_PIPE_WIDTH = 200
"""Output that goes to a file is not wrapped, so that each row stays on one line."""


def print_evaluation(evaluation: Evaluation, max_errors: int) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    count = len(evaluation.videos)
    for line in (f"Scored {count} video{'s' * (count != 1)}. Condition: {evaluation.condition}", *evaluation.notes):
        console.print(f"{_printable(line)}.")

    def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]], numbers: slice) -> None:
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
        for position, heading in enumerate(header):
            is_number = position in range(len(header))[numbers]
            table.add_column(heading, justify="right" if is_number else "left", overflow="fold")
        for row in rows:
            table.add_row(*map(_printable, row))
        if table.row_count:
            console.print(f"\n{title}", style="bold")
            console.print(table)

    totals = (score for score in evaluation.all_scores if score.scope == "total")
    rows = [(_TITLES[s.metric], _percent(s.value), _interval(s.low, s.high)) for s in totals]
    show("Total", ("Metric", "%", f"{LEVEL:.0%} interval"), rows, slice(1, None))
    main = [metric for metric in _MAIN if metric in evaluation.total]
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
    errors = evaluation.errors[:max_errors].fillna("").itertuples(index=False, name=None)
    rows = [
        (_percent(cost), _TITLES[metric], video, kind.replace("_", " "), expected, given, _times(spans))
        for metric, video, kind, expected, given, cost, spans in errors
    ]
    show("Costliest errors", ("Points", "Metric", "Video", "Error", "Expected", "Given", "At"), rows, slice(0, 1))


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
