"""The outcome of an evaluation, as pandas tables and as JSON."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import msgspec
import pandas as pd

from ..records import ROLES
from ..records.geometry import merged
from .conditions import describe
from .metrics.bootstrap import Score
from .metrics.roles import NO_ROLE, cell
from .metrics.tally import Tally
from .settings import Settings

_SAME_MISTAKE_GAP_S = 1.0
"""A mistake that goes on after a pause shorter than this is listed as one stretch."""


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class Evaluation:
    """Rates are fractions. `evaluation["map"]` gives one total."""

    all_scores: tuple[Score, ...]
    tallies: dict[str, Tally]
    videos: list[str]
    missing: list[str]
    """The videos of the reference that have no result."""
    aids: dict[str, int | None]
    """The number of videos that a gallery, other videos, corrections and a name list helped; None if unknown."""
    notes: list[str]
    settings: Settings
    roles: Mapping[tuple[str, str], str]
    spellings: Mapping[str, str]

    def __getitem__(self, metric: str) -> float:
        return self.total[metric]

    def __repr__(self) -> str:
        totals = ", ".join(f"{metric}={value:.3f}" for metric, value in self.total.items())
        return f"Evaluation({len(self.videos)} videos; {self.condition}; {totals})"

    @property
    def condition(self) -> str:
        return describe(self.aids)

    @property
    def total(self) -> dict[str, float]:
        return {score.metric: score.value for score in self.all_scores if score.scope == "total"}

    @property
    def scores(self) -> pd.DataFrame:
        """Every score with its interval: scope, group, metric, value, low, high."""
        return pd.DataFrame(list(self.all_scores))

    @property
    def per_video(self) -> pd.DataFrame:
        return self._wide("video")

    @property
    def per_role(self) -> pd.DataFrame:
        """By the role that the reference gives. Empty if it gives none."""
        return self._wide("role")

    @property
    def errors(self) -> pd.DataFrame:
        """Mistakes, the costliest first. `cost` is what the metric would gain if the mistake were put right."""
        rows = [
            {
                "metric": next(iter(tally.rates)),
                "video": mistake.video,
                "kind": "spelling" if mistake.is_spelling else mistake.kind,
                "expected": self._spelt(mistake.expected),
                "given": self._spelt(mistake.given),
                "cost": cost / unit,
                "times": [(s.start, s.end) for s in merged(tally.times[mistake], _SAME_MISTAKE_GAP_S)],
            }
            for tally in self.tallies.values()
            if tally.name != "both" and (unit := max(tally.total(tally.cost_unit), 1))
            for mistake, cost in tally.costs.items()
        ]
        rows.sort(key=lambda row: (-row["cost"], row["video"], row["times"]))
        return pd.DataFrame(rows, columns=["metric", "video", "kind", "expected", "given", "cost", "times"])

    @property
    def speaking_time(self) -> pd.DataFrame:
        """Each named person's seconds of speech on both sides, the largest error first."""
        table = self.counts("speaking_time").reindex(columns=["video", "name", "role", "reference_s", "hypothesis_s"])
        table["error_s"] = table["hypothesis_s"] - table["reference_s"]
        return table.sort_values("error_s", key=lambda errors: -errors.abs(), kind="stable", ignore_index=True)

    @property
    def queries(self) -> pd.DataFrame:
        """The average precision of each query of MAP."""
        return self.counts("map").reindex(columns=["name", "role", "relevant_shots", "average_precision"])

    @property
    def role_confusion(self) -> pd.DataFrame:
        """People, by the reference's role (rows) and the given one (columns). Empty if roles were not scored."""
        if (tally := self.tallies.get("role")) is None:
            return pd.DataFrame()
        cells = {given: [int(tally.total(cell(role, given))) for role in ROLES] for given in (*ROLES, NO_ROLE)}
        return pd.DataFrame(cells, index=pd.Index(ROLES, name="reference"))

    def counts(self, tally: str) -> pd.DataFrame:
        """The counts behind a group of metrics, for each video and person. `tallies` has the groups' names."""
        people = sorted(self.tallies[tally].counts.items()) if tally in self.tallies else []
        people = [(key, counts) for key, counts in people if key[1]]
        who = [(video, self._spelt(person), self.roles.get((video, person))) for (video, person), _ in people]
        numbers = pd.DataFrame([dict(counts) for _, counts in people], dtype=float).fillna(0.0)
        return pd.DataFrame(who, columns=["video", "name", "role"]).join(numbers.sort_index(axis="columns"))

    def to_json(self, max_errors: int | None = None) -> str:
        """Everything but the counts. A rate that is undefined is null."""
        groups: dict[str, dict[str, dict[str, Any]]] = {"total": {}, "video": {}, "role": {}}
        for s in self.all_scores:
            groups[s.scope].setdefault(s.group, {})[s.metric] = {"value": s.value, "low": s.low, "high": s.high}
        report = {
            "condition": {"description": self.condition, **self.aids},
            "settings": asdict(self.settings),
            "videos": self.videos,
            "missing": self.missing,
            "notes": self.notes,
            "total": groups["total"]["all"],
            "per_video": groups["video"],
            "per_role": groups["role"],
            "role_confusion": self.role_confusion.to_dict("index"),
            "speaking_time": self.speaking_time.to_dict("records"),
            "queries": self.queries.to_dict("records"),
            "errors": self.errors[:max_errors].to_dict("records"),
        }
        return msgspec.json.format(
            msgspec.json.encode(report, enc_hook=lambda number: number.item()), indent=1
        ).decode()

    def _wide(self, scope: str) -> pd.DataFrame:
        rows: dict[str, dict[str, float]] = {}
        for score in self.all_scores:
            if score.scope == scope:
                rows.setdefault(score.group, {})[score.metric] = score.value
        order = [role for role in ROLES if role in rows] if scope == "role" else sorted(rows)
        return pd.DataFrame([rows[group] for group in order], pd.Index(order, name=scope), list(self.total))

    def _spelt(self, key: str | None) -> str | None:
        return key and self.spellings.get(key, key)
