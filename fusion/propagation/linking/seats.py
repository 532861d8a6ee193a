"""Scene context: a face that is too small or turned away is whoever sits in that place.

Three things, all learnt from the video itself, say whose place it is: a camera set-up that recurs with a known face
in the same spot; a close-up whose surroundings are the part of the wider shot around the face; and a set-up that is
cut to whenever one person speaks.
"""

import math
from collections import defaultdict

import numpy as np
from scipy.special import expit

from ....records import Span
from ...probability import Flags, Ints, Reals, matched
from ..belief import Belief, Grouping
from ..graph import Graph
from .clustering import Clusters
from .surroundings import differences, surroundings

# The odds of one person, for a seat in one set-up and for a matching close-up, with no time between them.
SAME_SEAT, SAME_SURROUNDINGS = 25.0, 20.0
# A seat is the same while the face stays within this many of its own widths, and within this ratio of its size.
SEAT_REACH, SEAT_SIZE = 0.8, 1.6
# Surroundings match below this difference. In one seat, only a difference this many times larger is someone else.
ALIKE, ALIKE_SOFTNESS, SEAT_TOLERANCE = 0.55, 0.05, 1.6
# The log odds that an unrecognised seat is a speaker's before any sighting, the worth of its sightings, and the cost
# of each under another voice. Two shots only just suffice: a camera may be there for a listener's nods.
SPEAKER_S_SEAT, SIGHTING_WORTH, UNDER_ANOTHER = -2.8, 0.75, 1.0
# Between two sightings of someone in a seat, it is theirs. Beyond them the odds fall by e in the first of these
# times while the person is still seen or heard, and in the second once they are not ...
AROUND_S, GONE_S = 200.0, 60.0
# ... and then by this factor with each person who is first heard, which is the sign of a new story.
NEWCOMER = 0.15
# Below this share of the picture's height, a face that matches nobody may just be too small to match.
SMALL = 0.14
# No seat is remembered for longer than this.
MEMORY_S = 600.0

Offers = dict[int, tuple[float, Reals]]
"""For each person who may be some face: the odds, and the probability of each name for that person."""


def name_by_seats(graph: Graph, clusters: Clusters, belief: Belief, grouping: Grouping) -> tuple[Belief, Grouping]:
    """The same belief and grouping, with the unrecognised faces put in their places."""
    cues, known = graph.cues, _known(graph, clusters)
    if known.all() or not 0 < len(cues.shots) == len(cues.scenes.cameras) or not all(t.box for t in cues.tracks):
        return belief, grouping
    stage = _Stage(graph, belief, grouping, known)
    names, people, strangers = belief.tracks.copy(), grouping.tracks.copy(), grouping.tracks.copy()
    for shot in np.unique(stage.shots[~known]):
        tracks = np.flatnonzero(~known & (stage.shots == shot))
        offers, seats = zip(*map(stage.offers, tracks.tolist()), strict=True)
        for track, seat in zip(tracks, seats, strict=True):  # a seat that is nobody's is still one person's
            if clusters.faces[track] < 0 and len(seat):
                people[track] = strangers[track] = strangers[seat[0]]
        candidates = sorted({person for offer in offers for person in offer})
        odds = np.array([[offer[person][0] if person in offer else 0.0 for person in candidates] for offer in offers])
        for row in np.flatnonzero(odds.any(axis=1)):
            track, rivals = tracks[row], stage.at_once(tracks[row])[tracks]
            rivals[row] = True
            chances = matched(odds[rivals])[rivals[:row].sum()]
            names[track] *= 1 - chances.sum()
            for person, (_, own_names) in offers[row].items():
                names[track] += chances[candidates.index(person)] * own_names
            if chances.max() > 0.5:
                people[track] = candidates[chances.argmax()]
    return Belief(belief.turns, names), Grouping(grouping.turns, people)


def _known(graph: Graph, clusters: Clusters) -> Flags:
    """A small face makes a poor vector, so a group of small ones with no name and no voice tells of nobody new."""
    large = np.array([track.box is None or track.box.height >= SMALL for track in graph.cues.tracks], bool)
    anchored = {*clusters.faces[large | graph.faces.seeds.any(axis=1)], *np.nonzero(clusters.links > 0.5)[1]}
    return np.isin(clusters.faces, list(anchored - {-1}))


class _Stage:
    """Where each face was seen, and when each person was around."""

    def __init__(self, graph: Graph, belief: Belief, grouping: Grouping, known: Flags) -> None:
        cues = graph.cues
        self.graph, self.belief, self.grouping, self.known = graph, belief, grouping, known
        boxes = [track.box for track in cues.tracks if track.box]
        self.centres, self.sizes = np.array([b.centre for b in boxes]), np.array([(b.width, b.height) for b in boxes])
        self.starts, self.ends = np.array([(track.span.start, track.span.end) for track in cues.tracks]).T
        cuts = [shot.span.start for shot in cues.shots]
        self.shots = np.maximum(np.searchsorted(cuts, (self.starts + self.ends) / 2, "right") - 1, 0)
        self.cameras = np.array(cues.scenes.cameras)[self.shots]
        self.looks = None
        if len(cues.scenes.sketches) == len(cues.shots):
            self.looks = np.array(
                [surroundings(cues.scenes.sketch(s), b) for s, b in zip(self.shots, boxes, strict=True)]
            )
        self.around: dict[int, Span] = {}
        for part, person in zip((*cues.turns, *cues.tracks), (*grouping.turns, *grouping.tracks), strict=True):
            so_far = self.around.get(person, part.span)
            self.around[person] = Span(min(so_far.start, part.span.start), max(so_far.end, part.span.end))
        speakers = [self.around[person] for person in np.unique(grouping.turns)]
        self.arrivals, self.departures = np.reshape([(span.start, span.end) for span in speakers], (-1, 2)).T

    def at_once(self, track: int) -> Flags:
        return (self.starts < self.ends[track]) & (self.starts[track] < self.ends)

    def offers(self, track: int) -> tuple[Offers, Ints]:
        """Who the face may be, and all the unrecognised tracks of its seat."""
        near = np.flatnonzero(np.abs(self.starts - self.starts[track]) < MEMORY_S)
        unlike = np.full(len(near), np.nan) if self.looks is None else differences(self.looks[track], self.looks[near])
        seated, known = self._same_seat(track, near), self.known[near]
        as_seated = np.where(np.isnan(unlike), 1, _alike(unlike / SEAT_TOLERANCE)) * seated
        # Only the last and the next known occupant count: anyone before them has left the seat.
        before = np.flatnonzero(seated & known & (near < track))[-1:]
        after = np.flatnonzero(seated & known & (near > track))[:1]
        odds = SAME_SURROUNDINGS * np.nan_to_num(_alike(unlike)) * (known & ~seated)
        odds[[*before, *after]] = SAME_SEAT * as_seated[[*before, *after]]
        matches = defaultdict(list)
        for i in np.flatnonzero(odds > 0.05):
            matches[int(self.grouping.tracks[near[i]])].append((float(odds[i]), int(near[i])))
        seat = near[(as_seated > 0.5) & ~known & (~self.at_once(track)[near] | (near == track))]
        offers = self._speakers(seat)
        for person, found in matches.items():
            best, witness = max(found)
            seen = best * self._in_time(track, person, [i for _, i in found])
            offers[person] = seen + (offers[person][0] if person in offers else 0), self.belief.tracks[witness]
        elsewhere = set(self.grouping.tracks[self.known & self.at_once(track)].tolist())
        return {person: offer for person, offer in offers.items() if person not in elsewhere}, seat

    def _speakers(self, seat: Ints) -> Offers:
        """Whose voice is heard whenever this seat is shown."""
        sightings = self.graph.sightings
        rows = np.flatnonzero(np.isin(sightings.tracks, seat)) if len(seat) > 1 else np.zeros(0, np.intp)
        people, offers = self.grouping.turns[sightings.turns[rows]], {}
        for person in np.unique(people).tolist():
            own, others = rows[people == person], rows[people != person]
            evidence = SIGHTING_WORTH * (sightings.weights * sightings.log_ratios)[own].sum()
            log_odds = SPEAKER_S_SEAT + evidence - UNDER_ANOTHER * sightings.weights[others].sum()
            offers[person] = min(math.exp(min(log_odds, 9)), SAME_SEAT), self.belief.turns[sightings.turns[own]].mean(0)
        return offers

    def _in_time(self, track: int, person: int, witnesses: list[int]) -> float:
        """How much of the odds is left, given when the person was seen in that place."""
        tracks, around = self.graph.cues.tracks, self.around[person]
        span = tracks[track].span
        if min(witnesses) < track < max(witnesses):
            return 1.0
        if around.contains(span.middle):
            return math.exp(-min(span.gap(tracks[i].span) for i in witnesses) / AROUND_S)
        if span.middle >= around.end:
            newcomers = (around.end - 1 <= self.arrivals) & (self.arrivals < span.end)
        else:
            newcomers = (span.start < self.departures) & (self.departures <= around.start + 1)
        return math.exp(-span.gap(around) / GONE_S) * NEWCOMER ** int(newcomers.sum())

    def _same_seat(self, track: int, others: Ints) -> Flags:
        larger, smaller = (pick(self.sizes[others], self.sizes[track]) for pick in (np.maximum, np.minimum))
        close = (np.abs(self.centres[others] - self.centres[track]) < SEAT_REACH * larger).all(axis=1)
        return close & (larger < SEAT_SIZE * smaller)[:, 1] & (self.cameras[others] == self.cameras[track])


def _alike(difference: Reals) -> Reals:
    return expit((ALIKE - difference) / ALIKE_SOFTNESS)
