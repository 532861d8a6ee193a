"""Faces and voices correct each other's clusters."""

from dataclasses import replace

import numpy as np

from castlist.fusion.fuse import fuse
from castlist.fusion.propagation.linking.pairs import SUREST, sharpness, voice_pairs
from castlist.records import Similarities
from tests.builders import Programme, faces_at, speaker_at


def likeness(labels, doubtful):
    """Sure of everything but the given pair of labels, which has the given probability."""
    first, second, probability = doubtful
    same = [[0.999 if a == b else probability if {a, b} == {first, second} else 0.001 for a in labels] for b in labels]
    return Similarities(np.array(same, np.float32))


def with_voices(show, *doubtful):
    return show.cues(voices=likeness([turn.voice for turn in show.turns], doubtful))


def with_faces(show, *doubtful):
    return show.cues(faces=likeness([track.face for track in show.tracks], doubtful))


def twice(voice, face, name=None):
    show = Programme().shot(6, "a", ["a"], "Ann Lee", lips=[0.75]).shot(5, "h", ["h"])
    return show.shot(6, voice, [face] if face else [], name, lips=[0.75]).shot(5, "h", ["h"])


def test_a_face_mends_a_split_voice(fusion):
    assert speaker_at(fuse(with_voices(twice("a2", "a"), "a", "a2", 0.2), fusion), 13) == "Ann Lee"
    assert speaker_at(fuse(with_voices(twice("a2", None), "a", "a2", 0.2), fusion), 13) is None


def test_a_voice_mends_a_split_face(fusion):
    assert faces_at(fuse(with_faces(twice("a", "a2"), "a", "a2", 0.2), fusion), 13) == ["Ann Lee"]
    assert faces_at(fuse(with_faces(twice("x", "a2"), "a", "a2", 0.2), fusion), 13) == [None]


def test_different_faces_keep_like_voices_apart(fusion):
    assert speaker_at(fuse(with_voices(twice("b", "b"), "a", "b", 0.8), fusion), 13) is None
    assert speaker_at(fuse(with_voices(twice("b", None), "a", "b", 0.8), fusion), 13) == "Ann Lee"


def test_look_alikes_who_are_seen_together_are_two_people(fusion):
    show = Programme().shot(6, "a", ["a"], "Ann Lee").shot(6, None, ["a", "twin"])
    assert faces_at(fuse(with_faces(show, "a", "twin", 0.9), fusion), 8) == ["Ann Lee", None]


def test_different_captions_split_a_cluster_that_another_tool_gave(fusion):
    show = Programme().shot(6, "c1", name="Ann Lee").shot(5, "c2").shot(6, "c1", name="Bo Chen")
    result = fuse(show.cues(voices=None, faces=None), fusion)
    assert [speaker_at(result, time) for time in (1, 8, 13)] == ["Ann Lee", None, "Bo Chen"]


def test_one_caption_on_two_clusters_names_both_throughout(fusion):
    show = Programme().shot(6, "c1", name="Ann Lee").shot(6, "c2", name="Ann Lee").shot(5, "c1").shot(5, "c2")
    (person,) = fuse(show.shot(5, "c1").cues(voices=None, faces=None), fusion).people
    assert (person.name, person.speaking_s) == ("Ann Lee", 27)


def test_an_unnamed_voice_and_face_that_go_together_are_one_person(fusion):
    result = fuse(Programme().shot(6, "a", ["a"]).shot(6, "b", ["b"]).shot(6, "a", ["a"]).cues(), fusion)
    assert [(p.name, p.speaking_s, p.visible_s) for p in result.people] == [(None, 12, 12), (None, 6, 6)]


def test_the_rules_name_a_cluster_as_far_as_each_goes(fusion):
    show = Programme().shot(6, "c1", name="Ann Lee").shot(9, "c2", name="Ann Lee").shot(5, "c1").shot(5, "c2")
    cues = show.cues(voices=None, faces=None, captions=[show.captions[0], *[show.captions[1]] * 2])
    named = {
        start: [speaker_at(fuse(cues, replace(fusion, start=start)), time) is not None for time in (1, 8, 17, 22)]
        for start in ("direct", "one-to-one", "tf-idf")
    }
    assert named == {"direct": [1, 1, 0, 0], "one-to-one": [1, 1, 0, 1], "tf-idf": [1, 1, 1, 1]}


def test_two_like_voices_in_one_cluster_are_each_named_near_their_own_caption(fusion):
    show = Programme().shot(8, "v", name="Ann Lee").shot(4, "h").shot(8, "v").shot(4, "h")
    show.shot(8, "v", name="Ann Lee").shot(600, "h").shot(8, "v", name="Bo Chen").shot(4, "h").shot(8, "v")
    result = fuse(show.cues(faces=None), fusion)
    assert [speaker_at(result, time) for time in (1, 25, 633)] == ["Ann Lee", "Ann Lee", "Bo Chen"]
    assert speaker_at(result, 13) != "Bo Chen" and speaker_at(result, 645) != "Ann Lee"


def test_a_voice_over_is_not_the_face_that_it_returns_to_most(fusion):
    show = Programme().shot(6, "n").shot(6, "n", ["n"], "Ann Lee", lips=[0.65])
    for view in ("a", "a2", "a", "a2", "a"):
        show.shot(3, "n", [view]).shot(3, "n")
    result = fuse(with_faces(show.shot(6, "n", ["n"], lips=[0.8]), "a", "a2", 0.9), fusion)
    assert (speaker_at(result, 1), faces_at(result, 13)) == ("Ann Lee", [None])


def test_two_unlike_voices_that_were_given_as_one_cluster_do_not_make_likeness_blunt(fusion):
    show = Programme().shot(6, "c1", name="Ann Lee").shot(6, "c2", name="Bo Chen").shot(6, "c3")
    cues = show.cues(faces=None)
    merged = replace(cues, turns=(cues.turns[0], replace(cues.turns[1], voice="c1"), cues.turns[2]))
    assert sharpness(voice_pairs(merged)) == SUREST
    assert [speaker_at(fuse(merged, fusion), time) for time in (1, 7, 13)] == ["Ann Lee", "Bo Chen", None]
