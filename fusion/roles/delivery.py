"""What the audio branch reads: how each person speaks. Nothing here can tell one voice from another."""

from collections.abc import Sequence

import numpy as np

from ...records import Cues, Word
from .columns import Columns, columns_of
from .identities import Identities
from .script import RoleScript

PAUSE_S, SILENCE_S = 0.25, 2.0
"""A gap between two words is a pause if it lies between these."""
MIN_WORDS = 5


def delivery_features(cues: Cues, who: Identities, script: RoleScript, spoken: Sequence[Sequence[Word]]) -> Columns:
    """For each person. `spoken` has the words of each speech.

    Each depends on the language and the recogniser, so it is taken against the whole video's.
    """
    rows = []
    pitches: dict[str, list[float]] = {person: [] for person in script.people}
    for turn, speaker in zip(cues.turns, who.speakers, strict=True):
        pitches[speaker] += [np.log2(turn.pitch_hz)] if turn.pitch_hz else []
    for person, speeches in zip(script.people, script.speeches_of, strict=True):
        words = [word for speech in speeches for word in spoken[speech]]
        enough = len(words) >= MIN_WORDS
        table = (
            [(w.span.start, w.span.end, len(w.text), w.probability) for w in words] if enough else [[np.nan] * 4] * 2
        )
        starts, ends, letters, sureness = np.array(table).T
        gaps, lengths = starts[1:] - ends[:-1], np.maximum(ends - starts, 0.02)
        rows.append(
            {
                "pace": np.log(letters.sum() / (script.durations_s[speeches].sum() + 0.1)),
                "clarity": sureness.mean(),
                "pauses": ((gaps > PAUSE_S) & (gaps < SILENCE_S)).mean() if enough else np.nan,
                "unevenness": np.log(lengths / (letters + 2)).std(),
                "pitch range": np.std(pitches[person], ddof=1) if len(pitches[person]) > 1 else np.nan,
            }
        )
    columns, spoken_s = columns_of(rows), script.totals(script.durations_s) + 0.1
    for heading in columns:
        if (known := ~np.isnan(columns[heading])).any():
            columns[heading] -= np.average(columns[heading][known], weights=spoken_s[known])
    return columns
