"""Prints an evaluation, or a comparison of two, as tables."""

import math
from collections.abc import Sequence

from ..evaluation import Evaluation, compare
from ..evaluation.metrics.bootstrap import LEVEL
from ..records.errors import counted, some
from ..records.timecodes import clock
from .messages import output, say
from .tables import print_table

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
_INTERVAL = f"{LEVEL:.0%} interval"


def print_comparison(a: Evaluation, b: Evaluation, everything: bool) -> None:
    differences = compare(a, b)
    _print_conditions(a, "A: ")
    _print_conditions(b, "B: ")
    rows = [
        (_TITLES[metric], *map(_percent, values), _interval(low, high), "*" * (low > 0 or high < 0))
        for metric, *values, low, high in differences.itertuples()
        if everything or metric in _MAIN
    ]
    title = "Total, %. A star marks an interval that leaves out 0."
    _show(title, ("Metric", "A", "B", "B - A", f"Paired {_INTERVAL}", ""), rows)


def print_evaluation(evaluation: Evaluation, max_errors: int, everything: bool = True) -> None:
    _print_conditions(evaluation)
    totals = (s for s in evaluation.all_scores if s.scope == "total" and (everything or s.metric in _MAIN))
    rows = [(_TITLES[s.metric], _percent(s.value), _interval(s.low, s.high)) for s in totals]
    _show("Total" if everything else "Total (--all has more)", ("Metric", "%", _INTERVAL), rows)
    if everything:
        _print_breakdowns(evaluation, max_errors)
    errors = evaluation.errors[:max_errors].fillna("").itertuples(index=False, name=None)
    rows = [
        (_percent(cost), _TITLES[metric], video, kind.replace("_", " "), expected, given, _times(spans))
        for metric, video, kind, expected, given, cost, spans in errors
    ]
    header = "Points", "Metric", "Video", "Error", "Expected", "Given", "At"
    _show("Costliest errors", header, rows, slice(0, 1))


def _print_breakdowns(evaluation: Evaluation, max_errors: int) -> None:
    main = [metric for metric in _MAIN if metric in evaluation.total]
    for scope, wide in (("Video", evaluation.per_video), ("Role", evaluation.per_role)):
        rows = [(group, *map(_percent, values)) for group, *values in wide[main].itertuples()]
        _show(f"By {scope.lower()}, %", (scope, *(_TITLES[metric] for metric in main)), rows)
    confusion = evaluation.role_confusion
    _show("People by true role (rows) and given role", ("", *confusion.columns), list(confusion.itertuples()))
    times = evaluation.speaking_time[:max_errors].itertuples(index=False, name=None)
    rows = [
        (v, name, f"{true:.1f}", f"{got:.1f}", f"{gap:+.1f}") for v, name, _, true, got, gap in times if round(gap, 1)
    ]
    _show("Largest speaking-time errors, s", ("Video", "Name", "True", "Given", "Error"), rows, slice(2, None))


def _print_conditions(evaluation: Evaluation, label: str = "") -> None:
    scored = f"Scored {counted(len(evaluation.videos), 'video')}. Condition: {evaluation.condition}"
    for line in (scored, *evaluation.notes):
        say(f"{label}{line}.")


def _show(title: str, header: Sequence[str], rows: Sequence[Sequence[object]], numbers: slice = slice(1, None)) -> None:
    if rows:
        output.print(f"\n{title}", style="bold", markup=False)
        print_table(header, rows, range(len(header))[numbers])


def _percent(rate: float) -> str:
    return "-" if math.isnan(rate) else f"{100 * rate:.1f}"


def _interval(low: float, high: float) -> str:
    return "" if math.isnan(low) else f"{_percent(low)} to {_percent(high)}"


def _times(spans: list[tuple[float, float]]) -> str:
    """The longest stretches, in time order."""
    longest = sorted(spans, key=lambda span: span[0] - span[1])
    ordered = *sorted(longest[:_MAX_TIMES]), *longest[_MAX_TIMES:]
    return some(["-".join(dict.fromkeys(map(clock, span))) for span in ordered], _MAX_TIMES)
