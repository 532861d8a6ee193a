"""What holds for every result."""

from dataclasses import replace
from itertools import combinations

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castlist.fusion.fuse import fuse
from castlist.fusion.names.attribution import Spoken
from castlist.models.mentions.tagger import NameTagger, find_mentions
from castlist.records import Attribution, Similarities, Span, UntimedFace
from castlist.records.names.name_list import ListedPerson, NameList
from tests.builders import Programme, caption, cues, faces_at, mention, speaker_at, track, turn

SHOTS = st.lists(
    st.tuples(
        st.sampled_from([0, 0.2, 3, 20]),
        st.sampled_from([None, "a", "b", "c"]),
        st.lists(st.sampled_from([None, "a", "b", "c"]), max_size=3),
        st.sampled_from([None, None, "Ann Lee", "Ann Lea", "Bo Chen"]),
    ),
    max_size=8,
)
ABSENT = st.sets(st.sampled_from(["shots", "voices", "faces", "speaking_faces", "tracks"]))


def built(shots, absent):
    show = Programme()
    for seconds, voice, faces, name in shots:
        show.shot(seconds, voice, faces, name if seconds > 1 else None)
    changes = {part: None if part in ("voices", "faces") else () for part in absent}
    if "tracks" in absent:
        changes |= {"faces": None, "speaking_faces": ()}
    if "voices" not in absent and len(shots) % 2:  # as blunt as the benchmarks'
        same = np.equal.outer(*[np.array([t.voice for t in show.turns], str)] * 2)
        changes["voices"] = Similarities(np.where(same, 0.4, 0.1).astype(np.float32))
    said = [mention(1, "Cy Diaz", "joining us now is", ". Welcome")]
    return show.cues(mentions=said, **changes)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(SHOTS, ABSENT)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_cues_give_a_consistent_result(fusion, shots, absent):
    observed = built(shots, absent)
    result = fuse(observed, fusion)
    people = result.people_by_id()
    assert [t.span for t in result.turns] == [t.span for t in observed.turns]
    assert [f.span for f in result.faces] == [t.span for t in observed.tracks]
    assert len(people) == len(result.people)
    for part in (*result.turns, *result.faces, *result.appearances):
        assert 0.5 <= part.confidence <= 1 if people[part.person].name else part.confidence == 0
    assert all(bool(person.evidence) == bool(person.name) for person in result.people)
    assert all(
        0 <= c.seen_speaking <= min(c.seen, c.speaking) <= max(c.seen, c.speaking) <= 1 for c in result.candidates
    )
    assert msgspec.json.encode(fuse(observed, fusion)) == msgspec.json.encode(result)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(SHOTS, st.sets(st.sampled_from(["shots", "voices", "faces", "speaking_faces"])))
def test_no_one_is_on_screen_twice_at_once(fusion, shots, absent):
    """Only a face that is plainly the same, as in a guest's own picture beside him, may be the same person."""
    observed = built(shots, absent)
    result = fuse(observed, fusion)
    for (first, seen), (second, beside) in combinations(zip(observed.tracks, result.faces, strict=True), 2):
        if first.span.overlap(second.span) > 1 and seen.person == beside.person:
            assert first.face == second.face is not None
    assert all(person.visible_s <= result.duration_s + 1e-3 for person in result.people)
    assert len({(one.shot, one.person) for one in result.appearances}) == len(result.appearances)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(SHOTS, ABSENT, st.sampled_from([0.5, 64, 36000]))
def test_shifting_all_times_changes_nothing_else(fusion, shots, absent, shift_s):
    def shifted(parts):
        return tuple(replace(part, span=Span(part.span.start + shift_s, part.span.end + shift_s)) for part in parts)

    observed = built(shots, absent)
    timed = {kind: shifted(getattr(observed, kind)) for kind in ("shots", "turns", "tracks", "captions", "mentions")}
    early, late = (
        fuse(observed, fusion),
        fuse(replace(observed, duration_s=observed.duration_s + shift_s, **timed), fusion),
    )
    assert [(p.id, p.name, p.role) for p in late.people] == [(p.id, p.name, p.role) for p in early.people]
    for before, after in zip((*early.turns, *early.faces), (*late.turns, *late.faces), strict=True):
        assert (after.person, after.confidence) == (before.person, pytest.approx(before.confidence, abs=2e-3))


def test_ids_do_not_change_when_someone_gains_a_name(fusion):
    show = Programme().shot(5, "a", ["a"]).shot(5, "b", ["b"]).shot(5, None, ["c"])
    before, after = (fuse(show.cues(captions=c), fusion) for c in ([], [caption(6, 9, "Bo Chen")]))
    assert [p.id for p in before.people] == [p.id for p in after.people] == ["voice-1", "voice-2", "face-3"]
    assert [p.name for p in after.people] == [None, "Bo Chen", None]


def test_part_of_a_name_speaks_against_a_caption_and_names_nobody(fusion, monkeypatch):
    said = Attribution(mention(0, "Kay", "I'm"), "Kay", turn=0, probability=0.97, partial=True)
    monkeypatch.setattr("castlist.fusion.names.gathering.attribute", lambda *_: Spoken((said,)))
    result = fuse(Programme().shot(15, "a", ["a"], "Kim Slater", lips=[0.85]).cues(), fusion)
    assert [person.name for person in result.people if person.name] == []


def test_a_given_name_of_ones_own_outweighs_a_banner(fusion):
    show = Programme().shot(15, "a", ["a"], lips=[0.85], text="Hello, I'm Kay. I live by the river.")
    heard = find_mentions(show.words, NameTagger.load())
    result = fuse(show.cues(captions=[caption(0, 15, "Kim Slater")], mentions=heard), fusion)
    assert [person.name for person in result.people if person.name] == []


def test_a_name_that_is_misheard_once_takes_the_surer_hearing(fusion):
    show = Programme().shot(4, "h", ["h"], text="Our correspondent Peter Hudson has the story.")
    show.shot(9, "r", text="The town is waiting. Peter Hobson, Channel 9 News, Northfield.").shot(4, "h", ["h"])
    words = [replace(word, probability=0.6 if "Hobson" in word.text else 0.98) for word in show.words]
    said = [
        replace(mention(0, name, before, after), span=Span(words[i].span.start, words[i + 1].span.end))
        for i, name, before, after in (
            (2, "Peter Hudson", "Our correspondent", "has the story."),
            (11, "Peter Hobson", "The town is waiting.", ", Channel 9 News, Northfield."),
        )
    ]
    assert speaker_at(fuse(show.cues(words=words, mentions=said), fusion), 6) == "Peter Hudson"


def test_the_name_list_gives_its_spelling_and_its_role(fusion):
    listed = replace(fusion, name_list=NameList((ListedPerson("Maria Keller", role="commentator"),)))
    result = fuse(Programme().shot(5, "a", ["a"], "Maria Kelier").cues(), listed)
    assert (result.people[0].name, result.people[0].role, result.settings["names"]) == (
        "Maria Keller",
        "commentator",
        True,
    )


def test_faces_with_no_times_rank_shots_but_show_nobody(fusion):
    show = Programme().shot(5, "r").shot(7, "a", name="Ann Lee").shot(5, "r")
    result = fuse(show.cues(faces=None, untimed_faces=[UntimedFace(1, 7, 0.9)]), fusion)
    best = max(result.candidates, key=lambda candidate: candidate.seen_speaking)
    assert (best.shot, best.name) == (2, "Ann Lee") and best.seen_speaking > 0.7
    assert not result.faces and not any(appearance.seen for appearance in result.appearances)


def test_sound_alone_and_pictures_alone_both_work(fusion):
    named = [caption(1, 4, "Ann Lee")]
    assert speaker_at(fuse(cues(turns=[turn(0, 5, "a"), turn(9, 12, "a")], captions=named), fusion), 10) == "Ann Lee"
    assert faces_at(fuse(cues(tracks=[track(0, 5, "a"), track(9, 12, "a")], captions=named), fusion), 10) == ["Ann Lee"]


def test_a_recording_in_stretches_has_the_people_that_it_has_whole(fusion, monkeypatch):
    show = Programme().shot(10, "h", ["h"], "Hal Ito")
    for story in range(6):
        show.shot(30, "r", ["r"]).shot(20, f"g{story}", [f"g{story}"], "Bo Chen" * (story == 3) or None)
        show.shot(10, "h", ["h"]).shot(10, "h")
    whole = fuse(show.cues(), fusion)
    monkeypatch.setattr("castlist.fusion.stretches.MAX_NODES", 8)
    parted = fuse(show.cues(), fusion)
    assert [(p.id, p.name, p.speaking_s, p.visible_s, p.evidence) for p in parted.people] == [
        (p.id, p.name, p.speaking_s, p.visible_s, p.evidence) for p in whole.people
    ]
    assert (speaker_at(parted, 425), faces_at(parted, 415)) == ("Hal Ito", ["Hal Ito"])
