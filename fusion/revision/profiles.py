"""One face vector and one voice vector for each person of a video: what is compared across videos."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from ...records import ROLES, Calibration, Embeddings, Floats, Person, Result
from ...records.geometry import SpanIndex
from ...records.result import TurnOrFace
from ...records.roles import MIN_FACE_HEIGHT, FoundRole
from ...records.speech import turns_of_words
from .biometrics import Biometrics

DIRECT_SOURCES = "correction", "caption", "speech"
"""What can make a name a seed, best first. A name that was itself matched is none, so matches never chain."""
# A seed's mistake is copied to other videos, so it needs more than the even odds at which a name is given.
MIN_SEED_CONFIDENCE = 0.75
# Less speech gives a vector that says more about the words and the room than about the voice.
MIN_VOICE_S = 2.0
# Song, and a voice under music or noise, sound alike in every video, whoever it is. The recogniser is less sure of
# such words: under this share of its mean for the video, which allows for a language that it knows less well.
MIN_CLARITY = 0.9
# A turn or track counts by its length up to here, so that one long take does not drown the others.
FULL_WEIGHT_S = 10.0
# A name that the video itself finds this likely for someone, though too doubtful to give, keeps other names off.
MIN_LEANING = 0.25
# A role is clear if it is this likely: with a title, in a conversation, and for a lone voice, which is all but a guess.
CLEAR_TITLED, CLEAR_IN_COMPANY, CLEAR_ALONE = 0.5, 0.75, 0.95


@dataclass(frozen=True, slots=True)
class Embedding:
    model: str
    calibration: Calibration
    vector: bytes
    """In half precision."""
    seconds: float = 8.0
    """How much of the voice or the face it is the mean of. A photo counts as 1; the default serves older galleries."""

    @property
    def array(self) -> Floats:
        return np.frombuffer(self.vector, "<f2").astype(np.float32)


@dataclass(frozen=True, slots=True)
class Profile:
    video: str
    person: str
    name: str = ""
    face: Embedding | None = None
    voice: Embedding | None = None
    confidence: float = 0.0
    """That the name is right; 0 where it has no direct evidence."""
    reason: str = ""
    """That evidence, in words."""
    reason_s: float = 0.0
    leaning: str = ""
    roles: tuple[float, ...] = ()
    """The probability of each of `ROLES`, from this video alone."""
    teaches: FoundRole | None = None
    """Empty for someone who learns their role from other videos. None for someone silent whose role is known."""
    set_up: str | None = None
    """How the picture mostly shows them when they speak."""

    @property
    def is_seed(self) -> bool:
        return self.confidence >= MIN_SEED_CONFIDENCE


def mean_embedding(
    model: str, calibration: Calibration, vectors: Floats, weights: Sequence[float], seconds: float | None = None
) -> Embedding:
    """The mean keeps the length of its vectors, which averaging would shrink. Rows of NaN are left out.

    Without `seconds`, the weights are taken for them.
    """
    is_known = ~np.isnan(vectors).any(axis=1)
    vectors, weights = vectors[is_known], np.array(weights)[is_known].tolist()
    mean = np.average(vectors, axis=0, weights=weights)
    mean *= np.linalg.norm(vectors, axis=1).mean() / max(float(np.linalg.norm(mean)), 1e-9)
    return Embedding(model, calibration, mean.astype("<f2").tobytes(), round(seconds or sum(weights), 2))


def profiles_of(result: Result, biometrics: Biometrics, left_out: Collection[str] = ()) -> list[Profile]:
    """For each person who has a usable face or voice."""
    if not biometrics.faces and not biometrics.voices:
        return []
    faces = _embeddings(result.faces, biometrics.faces, 0.0)
    voices = _embeddings(result.turns, biometrics.without(_unclear_turns(result), ()).voices, MIN_VOICE_S)
    leanings, is_alone = _leanings(result), len({turn.person for turn in result.turns}) < 2
    set_ups, profiles = _set_ups(result), []
    for person in result.people:
        own = Profile(result.video, id := person.id, person.name or "", faces.get(id), voices.get(id))
        if (own.face or own.voice) and id not in left_out:
            own = replace(own, leaning=leanings.get(id, ""), set_up=set_ups.get(id))
            profiles.append(_described(own, person, is_alone))
    return profiles


def _set_ups(result: Result) -> dict[str, str]:
    """For those seen speaking: the number of faces, the third of the picture that theirs is in, and its size."""
    shown = [(face, face.box.height) for face in result.faces if face.box and face.box.height >= MIN_FACE_HEIGHT]
    index, seconds = SpanIndex([face.span for face, _ in shown]), defaultdict(lambda: defaultdict[str, float](float))
    for turn in result.turns:
        during = [shown[position] for position in index.overlapping(turn.span)]
        for face, height in (each for each in during if each[0].person == turn.person):
            count = sum(other.span.overlap(face.span) > face.span.duration / 2 for other, _ in during)
            set_up = f"{min(count, 3)} {int(face.x * 3)} {round(np.log2(height))}"
            seconds[turn.person][set_up] += face.span.overlap(turn.span)
    return {person: max(own, key=own.__getitem__) for person, own in seconds.items()}


def _unclear_turns(result: Result) -> list[int]:
    """Those with doubtful words, or none. Without a transcript there is no telling."""
    if not result.words:
        return []
    heard: dict[int | None, list[float]] = defaultdict(list)
    for word, turn in zip(result.words, turns_of_words(result.words, [t.span for t in result.turns]), strict=True):
        heard[turn].append(word.probability)
    least = MIN_CLARITY * fmean(word.probability for word in result.words)
    return [turn for turn in range(len(result.turns)) if fmean(heard[turn] or [-1]) < least]


def _described(profile: Profile, person: Person, is_alone: bool) -> Profile:
    """With the person's role, and the reason for their name."""
    roles = tuple(person.role_probabilities.get(role, 0.0) for role in ROLES)
    is_clear = max(roles) >= (CLEAR_TITLED if person.title else CLEAR_ALONE if is_alone else CLEAR_IN_COMPANY)
    profile = replace(profile, roles=roles, teaches=(person.role if person.speaking_s else None) if is_clear else "")
    direct = [evidence for evidence in person.evidence if evidence.source in DIRECT_SOURCES]
    if not person.name or not direct:
        return profile
    best = min(direct, key=lambda evidence: DIRECT_SOURCES.index(evidence.source))
    reason = "a correction" if best.source == "correction" else f"{best.source}: {best.text}"
    return replace(profile, confidence=person.confidence, reason=reason, reason_s=best.span.start)


def _embeddings(parts: Sequence[TurnOrFace], embeddings: Embeddings | None, min_s: float) -> dict[str, Embedding]:
    """From the parts that are surely the person's, where there are any."""
    if embeddings is None:
        return {}
    rows: dict[str, list[int]] = defaultdict(list)
    for row in np.flatnonzero(~np.isnan(embeddings.vectors).any(axis=1)).tolist():
        rows[parts[row].person].append(row)
    means = {}
    for person, own in rows.items():
        sure = [row for row in own if parts[row].confidence >= MIN_SEED_CONFIDENCE or not parts[row].confidence]
        weights = [min(parts[row].span.duration, FULL_WEIGHT_S) for row in sure]
        if (seconds := sum(parts[row].span.duration for row in sure)) > min_s:
            means[person] = mean_embedding(
                embeddings.model, embeddings.calibration, embeddings.vectors[sure], weights, seconds
            )
    return means


def _leanings(result: Result) -> dict[str, str]:
    """For unnamed people, the name that nobody was given and that is a candidate for most of their time."""
    given = {person.name for person in result.people}
    candidates = defaultdict(list)
    for candidate in result.candidates:
        if candidate.name not in given and max(candidate.seen, candidate.speaking) >= MIN_LEANING:
            candidates[candidate.shot].append(candidate)
    index = SpanIndex([shot.span for shot in result.shots])
    seconds: dict[str, Counter[str]] = defaultdict(Counter)
    for parts, chance in ((result.turns, "speaking"), (result.faces, "seen")):
        for part in (part for part in parts if not part.confidence and candidates):
            for shot in (result.shots[i] for i in index.overlapping(part.span)):
                names = {c.name for c in candidates[shot.number] if getattr(c, chance) >= MIN_LEANING}
                seconds[part.person].update(dict.fromkeys(names, shot.span.overlap(part.span)))
    on_air_s = {person.id: person.speaking_s + person.visible_s for person in result.people}
    return {
        person: name
        for person, own in seconds.items()
        for name, total_s in own.most_common(1)
        if total_s > on_air_s[person] / 2
    }
