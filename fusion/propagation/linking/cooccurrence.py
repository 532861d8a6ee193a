"""What it says about a voice and a face that they occur together."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....records import Cues, Span
from ....records.geometry import SpanIndex
from ...names.claims import Claim
from ...probability import Ints, Reals, logit

# A shot shows the speaker about 7 times in 10, and any one other person about once in 14.
SHOWS_SPEAKER = 10.0
# With that, a voice and a lone face that meet once are one person about 3 times in 4.
LINK_PRIOR = math.log(0.27)
# A caption mostly comes up while its person speaks, so it makes its face this many times likelier the speaker,
# times the lips' odds: reporters are captioned among cutaways, and so are portraits under a narrator.
CAPTIONED = 5.0
# The cost of shots that don't show the face while the voice speaks. It grows with the logarithm of their number,
# since some speakers, hosts above all, are heard over pictures most of the time.
# The first few count for less, since anyone's turn may have a cutaway.
MISSED, CUTAWAYS = 1.7, 2.0
# A shot with a face that cannot be recognised counts this much as one that does not show the speaker.
MAY_SHOW_ANYONE = 0.5
# A shorter overlap counts for less: turns and shots have loose ends.
FULL_OVERLAP_S = 2.0
# A director stays longer than this only on whoever is speaking, so a longer overlap counts for more, if slowly.
LONG_TAKE_S = 10.0
# Whoever speaks is shown large. Below this height a face counts for less.
FULL_HEIGHT = 0.1
# Lips are measured with errors, so one measure is never surer than this. Within that, the measures are timid.
LIPS_FLOOR, LIPS_GAIN = 0.06, 1.3


@dataclass(frozen=True, slots=True, eq=False)
class Sightings:
    """A row for each turn and face track that overlap."""

    turns: Ints
    tracks: Ints
    weights: Reals
    """How much of a shot's worth each is."""
    log_ratios: Reals
    """How much likelier the sighting is if the face speaks the turn than if it does not."""
    exposure: Reals
    """For each turn, the weight that a face would gather by being on screen throughout."""

    @property
    def evidence(self) -> Reals:
        """What each adds, taken alone, to the log odds that the voice and the face are one person."""
        return self.weights * self.log_ratios

    def independence(self, faces: Ints) -> Reals:
        """Less than 1 where one of these groups of tracks returns within a turn, which says little that is new."""
        returns = np.unique(self.turns * (len(faces) + 1) + faces[self.tracks], return_inverse=True)[1]
        return np.maximum(np.bincount(returns, self.weights), 1)[returns] ** -0.5

    def table(self, values: Reals, voices: Ints, faces: Ints) -> Reals:
        """The sightings' values added up by group of turns and group of tracks. Group -1 is left out."""
        table = np.zeros((voices.max(initial=-1) + 1, faces.max(initial=-1) + 1))
        kept = faces[self.tracks] >= 0
        np.add.at(table, (voices[self.turns[kept]], faces[self.tracks[kept]]), values[kept])
        return table

    def link_log_odds(self, voices: Ints, faces: Ints) -> Reals:
        """For each group of turns and each group of tracks, the log odds of one person, rivals aside."""
        met = self.table(self.weights, voices, faces)
        missed = np.maximum(np.bincount(voices, self.exposure)[:, None] - met, 0)
        evidence = self.table(self.evidence * self.independence(faces), voices, faces)
        evidence -= MISSED * np.log1p(missed**2 / (missed + CUTAWAYS))
        # Two that barely meet are no likelier one person than any other pair.
        return np.minimum(LINK_PRIOR + evidence - 4 * np.maximum(1 - 3 * met, 0), 30)


def find_sightings(cues: Cues, claims: Sequence[Claim]) -> Sightings:
    tracks, shots = SpanIndex([t.span for t in cues.tracks]), SpanIndex([s.span for s in cues.shots])
    lips = {(pair.turn, pair.track): pair.probability for pair in cues.speaking_faces}
    captioned = defaultdict(list)
    for claim in claims:
        for track, share in claim.tracks.items():
            captioned[track].append((claim.evidence.span, share))
    unknown = {i for track in cues.tracks if track.face is None for i in shots.overlapping(track.span)}
    telling = [MAY_SHOW_ANYONE if i in unknown else 1.0 for i in range(len(cues.shots))]
    rows, exposure = [], []
    for number, turn in enumerate(cues.turns):
        shown = sum(telling[i] * _weight(turn.span, cues.shots[i].span) for i in shots.overlapping(turn.span))
        exposure.append(shown or _weight(turn.span, turn.span))
        for track in tracks.overlapping(turn.span):
            span = cues.tracks[track].span
            common = Span(max(span.start, turn.span.start), min(span.end, turn.span.end))
            prominence = _prominence(cues, track, common, tracks.overlapping(common))
            caption = max((s * min(1, common.overlap(at)) for at, s in captioned[track]), default=0.0)
            moving = LIPS_GAIN * float(logit(lips.get((number, track), 0.5), LIPS_FLOOR))
            ratio = SHOWS_SPEAKER * max(prominence, caption / 2) * (1 + CAPTIONED * caption * math.exp(moving))
            log_ratio = math.log(ratio + 1e-3) + moving
            rows.append((number, track, _weight(turn.span, span), log_ratio))
    turn_of, track_of, weights, log_ratios = np.reshape(rows, (-1, 4)).T
    return Sightings(turn_of.astype(np.intp), track_of.astype(np.intp), weights, log_ratios, np.array(exposure))


def _weight(first: Span, second: Span) -> float:
    overlap_s = first.overlap(second)
    return min(1.0, overlap_s / FULL_OVERLAP_S) + math.log(max(1.0, overlap_s / LONG_TAKE_S))


def _prominence(cues: Cues, track: int, during: Span, beside: list[int]) -> float:
    """The face's share of the faces on screen, by area where that is known; less if it is small."""
    box = cues.tracks[track].box

    def mass(i: int) -> float:
        other = cues.tracks[i]
        return other.span.overlap(during) * (other.box.area if box and other.box else 1.0)

    total = sum(map(mass, beside))
    return (mass(track) / total if total else 0.0) * (min(1.0, box.height / FULL_HEIGHT) if box else 1.0)
