"""Several readings of one line vote on its spelling, in a character confusion network."""

from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from ....models.ocr.ppocr import Reading

_ABSENCE_SCORE = 0.7
"""The vote of a reading for no character in a place. Readers lose characters more often than they invent sure ones."""


def vote(readings: Sequence[Reading], weights: Sequence[float]) -> Reading:
    """Aligns the readings with the most central one. In each place, the character with the most probability wins.

    The result can differ from every reading. Its scores are each winner's share of the possible vote.
    """
    totals: dict[str, float] = defaultdict(float)  # a logo is read thousands of times, in a few spellings
    for reading, weight in zip(readings, weights, strict=True):
        totals[reading.text] += weight
    pivot = min(totals, key=lambda text: sum(w * Levenshtein.distance(text, other) for other, w in totals.items()))
    places: dict[tuple[int, int], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    aligned = [_align(reading, pivot) for reading in readings]
    total = sum(weights)
    for place in {place for characters in aligned for place in characters}:
        for characters, weight in zip(aligned, weights, strict=True):
            character, score = characters.get(place, ("", _ABSENCE_SCORE))
            places[place][character] += weight * score
    winners = [max(places[place].items(), key=lambda entry: entry[1]) for place in sorted(places)]
    kept = [(character, score / total) for character, score in winners if character]
    return Reading("".join(character for character, _ in kept), tuple(score for _, score in kept))


def _align(reading: Reading, pivot: str) -> dict[tuple[int, int], tuple[str, float]]:
    """Each character by its place: (i, 0) is the pivot's character i, and (i, -n) an insertion before it."""
    characters = {}
    for step in Levenshtein.opcodes(pivot, reading.text):
        for offset, at in enumerate(range(step.dest_start, step.dest_end)):
            place = (step.src_start, at - step.dest_end) if step.tag == "insert" else (step.src_start + offset, 0)
            characters[place] = reading.text[at], reading.scores[at]
    return characters
