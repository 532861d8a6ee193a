"""Rough labels: typed by ear and eye, with loose times and spellings, and marks for what the recording leaves open."""

from collections.abc import Set
from dataclasses import replace

from rapidfuzz.distance import Indel

from ..formats.annotations.labels import Annotations
from .settings import Settings

OPTIONAL, UNSCORED = "~", "?"
"""`~Name` may be given or not. Where the name is `?`, nothing is scored."""
STEP_S, COLLAR_S = 0.5, 0.4
NEAR = 0.7
"""The likeness from which a spelling is right. Nobody can spell a name that is only heard."""
NOTE = f"Scored as rough labels: up to the last label, with a collar, and a name is right from a likeness of {NEAR}"


def settled(settings: Settings, reference: Annotations) -> Settings:
    """The settings, with those of rough labels where they apply and no others were given."""
    marked = any(label.name == UNSCORED or label.name.startswith(OPTIONAL) for label in reference.labels)
    if not (marked if settings.rough is None else settings.rough):
        return replace(settings, rough=False)
    return replace(settings, rough=True, step_s=settings.step_s or STEP_S, collar_s=settings.collar_s or COLLAR_S)


def forgiven(expected: Set[str], given: Set[str], optional: Set[str]) -> frozenset[str]:
    """The given names less the optional ones, whole or in part, and with the expected spelling where one is near."""
    names = {
        name
        for name in given
        if not any(name in other.split("_") or Indel.normalized_similarity(name, other) >= NEAR for other in optional)
    }
    for wanted in sorted(expected - names):
        likeness, name = max(((Indel.normalized_similarity(wanted, x), x) for x in names - expected), default=(0, ""))
        if likeness >= NEAR:
            names ^= {name, wanted}
    return frozenset(names)
