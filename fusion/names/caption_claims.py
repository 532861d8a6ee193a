"""Whom a caption is about: one of the faces beside it, or else whoever is speaking."""

import math
from collections import defaultdict

from ...records import Box, Caption, Cues, Evidence, Span
from ...records.geometry import SpanIndex
from ..probability import updated
from .claims import Claim

# A name caption that is rightly read still names nobody present now and then: a credit, a campaign's banner.
NAMES_SOMEONE = 0.97
# One that is up for the whole recording, and for longer than this, never comes or goes with anyone.
BANNER_S, BANNER_NAMES_SOMEONE = 10.0, 0.85
# A caption comes up while its person is silent this often.
WHILE_SILENT = 0.2
# With a face on screen, the caption is seldom for a voice off screen, such as a caller's.
FOR_VOICE_OFF = 0.06
# Where faces were looked for and none is on screen, the name is as often a credit as that of the voice.
FOR_UNSEEN_VOICE = 0.7
# Where every face is smaller than this share of the picture's height, a caption points at none: it is the speaker's.
WIDE_SHOT_HEIGHT, FOR_VOICE_IN_WIDE_SHOT = 0.09, 0.95
# A face with this share of all the faces' area is the subject of the picture, and the rest are background.
SUBJECT_SHARE = 0.7
# Among several faces: how often a caption's place says whose it is. One that stands where the programme puts every
# caption is mostly for the speaker, wherever they sit.
PLACED_BESIDE_OTHERS, PLACED_ALONE, PLACED_AS_USUAL = 0.98, 0.88, 0.4
# How far a caption lies from its face, across and down, in fractions of the picture.
SPREAD_ACROSS, SPREAD_DOWN = 0.13, 0.35
# Two captions whose left edges or centres are this close stand in the same place.
SAME_PLACE = 0.03
# Enough instants to share a caption out fairly among the shots that it runs through.
INSTANTS = 12


def place_captions(cues: Cues) -> list[Claim]:
    """One for each caption."""
    placer = _Placer(cues)
    return [placer.place(caption) for caption in cues.captions]


class _Placer:
    def __init__(self, cues: Cues) -> None:
        self.cues = cues
        self.turns, self.tracks, self.captions = (
            SpanIndex([part.span for part in parts]) for parts in (cues.turns, cues.tracks, cues.captions)
        )
        spans = [part.span for part in (*cues.turns, *cues.tracks, *cues.captions)]
        self.whole_s = cues.duration_s - min((span.start for span in spans), default=0.0)
        self.lips = {(pair.turn, pair.track): pair.probability for pair in cues.speaking_faces}
        self.unmeasured = {i for i, track in enumerate(cues.tracks) if track.face is None} - {i for _, i in self.lips}
        self.usual_places = [
            caption.box
            for caption in cues.captions
            if caption.box and len(self.tracks.overlapping(_instant(caption.span.middle))) == 1
        ]

    def place(self, caption: Caption) -> Claim:
        span = caption.span
        is_banner = span.duration > max(BANNER_S, 0.95 * self.whole_s)
        trust = caption.confidence * (BANNER_NAMES_SOMEONE if is_banner else NAMES_SOMEONE)
        times = (span.start + span.duration * (i + 0.5) / INSTANTS for i in range(INSTANTS))
        moments = [(self.tracks.overlapping(_instant(t)), self.turns.overlapping(_instant(t)), t) for t in times]
        moments = [moment for moment in moments if moment[0] or moment[1]]
        tracks: dict[int, float] = defaultdict(float)
        voice = 0.0
        for seen, heard, time in moments:
            faces, for_voice = self._at(caption, time, seen, heard)
            voice += trust * for_voice / len(moments)
            for track, share in faces.items():
                tracks[track] += trust * share / len(moments)
        # Squared, because a caption that outlasts its speaker by a second is not for the next one.
        heard = {i: self.cues.turns[i].span.overlap(span) ** 2 + 1e-9 for i in self.turns.overlapping(span)}
        turns = {i: voice * share for i, share in _normalised(heard).items()}
        evidence = Evidence("caption", span, ", ".join(filter(None, (caption.text, caption.title))))
        return Claim(caption.name, evidence, turns, dict(tracks), caption.title)

    def _at(self, caption: Caption, time: float, seen: list[int], heard: list[int]) -> tuple[dict[int, float], float]:
        """The share of each face on screen, and of the voice."""
        if caption.labels_speech:
            return {}, float(bool(heard))
        if not seen:
            return {}, FOR_UNSEEN_VOICE if self.cues.faces else 1.0
        boxes = {i: box for i in seen if (box := self.cues.tracks[i].box)}
        lips = {i: max((self.lips.get((turn, i), 0.5) for turn in heard), default=0.5) + 0.01 for i in seen}
        if len(boxes) < len(seen):  # nothing tells the subject from a face in the crowd, except that it speaks
            faces = _normalised(lips)
            for_voice = min(0.9, 1.5 * max(lips.values()) + 0.5 * (len(seen) > 1))
        else:
            up = (self.cues.captions[i] for i in self.captions.overlapping(_instant(time)))
            others = [other.box for other in up if other.name != caption.name and other.box and caption.box]
            sizes = _normalised({i: box.area + 1e-9 for i, box in boxes.items()})
            talking = _normalised({i: sizes[i] ** 2 * lips[i] for i in seen})
            nearest = _normalised({i: sizes[i] * _nearness(caption.box, boxes[i]) for i in seen})
            placed = PLACED_BESIDE_OTHERS if others else self._placed(caption, max(sizes.values()), _fit(nearest, lips))
            unclear = 0.0 if max(sizes.values()) >= SUBJECT_SHARE else (1 - placed) * 0.8
            faces = _normalised({i: placed * nearest[i] + (1 - placed - unclear) * talking[i] for i in seen})
            for i in seen:  # a face that lies nearer another name is that one's: this one's camera may be off
                faces[i] *= _nearness(caption.box, boxes[i]) / max(
                    _nearness(b, boxes[i]) for b in (caption.box, *others)
                )
            for_voice = unclear + (1 - unclear) * updated(FOR_VOICE_OFF, 1 / _fit(talking, lips))
            tallest = max(box.height for box in boxes.values())
            for_voice = max(for_voice, FOR_VOICE_IN_WIDE_SHOT * (1 - min(1.0, tallest / WIDE_SHOT_HEIGHT) ** 4))
            # A face with neither vector nor lips can pass its name to no voice, so it counts as no face.
            for_voice = max(for_voice, FOR_UNSEEN_VOICE * sum(faces[i] for i in seen if i in self.unmeasured))
        for_voice *= bool(heard)
        return {i: share * (1 - for_voice) for i, share in faces.items()}, for_voice

    def _placed(self, caption: Caption, largest_share: float, fit: float) -> float:
        """The probability that a lone caption's place is meant to say whose it is."""
        if caption.box is None or largest_share >= SUBJECT_SHARE:
            return 0.0
        as_usual = any(_same_place(caption.box, box) for box in self.usual_places)
        return updated(PLACED_AS_USUAL, fit) if as_usual else PLACED_ALONE


def _instant(time: float) -> Span:
    return Span(time, time + 1e-6)


def _normalised(weights: dict[int, float]) -> dict[int, float]:
    total = sum(weights.values())
    return {i: weight / total for i, weight in weights.items()}


def _fit(faces: dict[int, float], lips: dict[int, float]) -> float:
    """How well the lips of these faces, each with its share, fit a caption's being theirs: 1 unless they are still."""
    return sum(share * (WHILE_SILENT + (1 - WHILE_SILENT) * min(1, 2 * lips[i]) ** 1.4) for i, share in faces.items())


def _same_place(first: Box, second: Box) -> bool:
    across = min(abs(first.left - second.left), abs(first.centre[0] - second.centre[0]))
    return max(across, abs(first.centre[1] - second.centre[1])) < SAME_PLACE


def _nearness(caption: Box | None, face: Box) -> float:
    """A caption stands under its face. One above a face is for the row above, if there is one."""
    if caption is None:
        return 1.0
    across, down = caption.centre[0] - face.centre[0], caption.centre[1] - face.centre[1]
    distance = (across / SPREAD_ACROSS) ** 2 + (down / SPREAD_DOWN) ** 2
    return math.exp(-distance / 2) * (1.0 if down > 0 else 0.03) + 1e-12
