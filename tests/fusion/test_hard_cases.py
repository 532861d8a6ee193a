"""The situations in which a caption does not simply name the one face and the one voice."""

from dataclasses import replace

import pytest

from castlist.fusion.fuse import fuse
from castlist.models.mentions.tagger import NameTagger, find_mentions
from castlist.records import Box
from tests.builders import CLOSE_UP, UNDER_LEFT, UNDER_RIGHT, Programme, caption, faces_at, mention, speaker_at

STILL, MOVING = 0.1, 0.75


def names(result):
    return {person.name for person in result.people if person.name}


def test_one_caption_one_face_and_one_voice_are_one_person(fusion):
    result = fuse(Programme().shot(5, "a", ["a"], "Ann Lee").cues(), fusion)
    (person,) = result.people
    assert (person.name, person.speaking_s, person.visible_s) == ("Ann Lee", 5, 5)
    assert [(reason.source, reason.text) for reason in person.evidence] == [("caption", "Ann Lee")]
    (appearance,) = result.appearances
    assert appearance.seen and appearance.speaking and appearance.confidence > 0.9


@pytest.mark.parametrize("speaker", ["a", "b"])
def test_a_caption_under_one_of_two_faces_names_that_face(fusion, speaker):
    show = Programme().shot(6, speaker, ["a", "b"], {"Bo Chen": UNDER_RIGHT}).shot(5, "a", ["a"]).shot(5, "b", ["b"])
    result = fuse(show.shot(5, "a", ["a"]).cues(), fusion)
    assert faces_at(result, 1) == [None, "Bo Chen"]
    assert (speaker_at(result, 8), speaker_at(result, 13)) == (None, "Bo Chen")


def test_two_captions_in_a_split_screen_go_to_their_own_faces_and_voices(fusion):
    show = Programme().shot(6, "b", ["a", "b"], {"Ann Lee": UNDER_LEFT, "Bo Chen": UNDER_RIGHT}, lips=[STILL, MOVING])
    result = fuse(show.shot(6, "a", ["a", "b"], lips=[MOVING, STILL]).cues(), fusion)
    assert faces_at(result, 8) == ["Ann Lee", "Bo Chen"]
    assert (speaker_at(result, 1), speaker_at(result, 8)) == ("Bo Chen", "Ann Lee")


def test_a_voice_that_could_be_either_face_gets_neither_name(fusion):
    result = fuse(Programme().shot(6, "b", ["a", "b"], {"Ann Lee": UNDER_LEFT, "Bo Chen": UNDER_RIGHT}).cues(), fusion)
    assert (faces_at(result, 1), speaker_at(result, 1)) == (["Ann Lee", "Bo Chen"], None)


def test_a_caption_in_the_programme_s_usual_place_is_for_the_speaker_wherever_they_sit(fusion):
    show = Programme().shot(6, "c", ["c"], "Cy Diaz").shot(6, "b", ["a", "b"], "Bo Chen", lips=[STILL, MOVING])
    result = fuse(show.shot(6, "a", ["a"]).cues(), fusion)
    assert (faces_at(result, 7), speaker_at(result, 7)) == ([None, "Bo Chen"], "Bo Chen")


def test_a_caption_is_for_the_subject_and_not_for_the_passer_by_above_it(fusion):
    faces = [("x", Box(0.2, 0.4, 0.25, 0.5)), ("a", Box(0.55, 0.2, 0.75, 0.6))]
    assert faces_at(fuse(Programme().shot(6, "a", faces, "Ann Lee").cues(), fusion), 1) == [None, "Ann Lee"]


@pytest.mark.parametrize("lips", [STILL, 0.5])
def test_a_voice_over_does_not_take_the_name_of_whoever_is_shown(fusion, lips):
    show = Programme().shot(5, "r").shot(4, "r", ["a"], lips=[lips]).shot(4, "r").shot(8, "a", ["a"], "Ann Lee")
    result = fuse(show.shot(4, "r", ["a"], lips=[lips]).shot(4, "r").cues(), fusion)
    assert [speaker_at(result, time) for time in (1, 6, 15, 22)] == [None, None, "Ann Lee", None]
    assert faces_at(result, 6) == faces_at(result, 22) == ["Ann Lee"]


def test_a_long_close_up_is_the_speaker_s_though_the_caption_was_on_a_wide_shot(fusion):
    far = [(None, Box(0.2, 0.4, 0.23, 0.45)), (None, Box(0.6, 0.4, 0.63, 0.45))]
    show = Programme().shot(12, "a", far, "Ann Lee").shot(8, "a").shot(8, "a", far).shot(70, "a", ["a"], lips=[0.5])
    assert faces_at(fuse(show.shot(6, "a", far).cues(), fusion), 60) == ["Ann Lee"]


def test_a_listener_s_reaction_shot_shows_the_listener_while_the_speaker_goes_on(fusion):
    show = Programme().shot(6, "a", ["a"], "Ann Lee").shot(6, "b", ["b"], "Bo Chen").shot(3, "b", ["a"])
    result = fuse(show.shot(4, "a", ["b"]).cues(), fusion)
    assert (speaker_at(result, 13), faces_at(result, 13)) == ("Bo Chen", ["Ann Lee"])
    assert (speaker_at(result, 17), faces_at(result, 17)) == ("Ann Lee", ["Bo Chen"])
    shown = {c.name: c for c in result.candidates if c.shot == 3}
    assert shown["Ann Lee"].seen > 0.9 > 0.2 > shown["Ann Lee"].seen_speaking


def test_a_captioned_person_who_never_speaks_is_seen_and_not_heard(fusion):
    result = fuse(Programme().shot(4, "r").shot(5, "r", ["a"], "Ann Lee", lips=[STILL]).shot(4, "r").cues(), fusion)
    assert (faces_at(result, 5), speaker_at(result, 5)) == (["Ann Lee"], None)


def test_an_interviewer_off_screen_is_not_the_guest(fusion):
    show = Programme().shot(8, "a", ["a"], "Ann Lee", lips=[MOVING])
    for _ in range(3):
        show.shot(4, "q", ["a"]).shot(8, "a", ["a"], lips=[MOVING])
    result = fuse(show.cues(), fusion)
    assert (speaker_at(result, 10), speaker_at(result, 15)) == (None, "Ann Lee")


def test_a_caller_s_caption_does_not_rename_the_host_who_listens(fusion):
    show = Programme().shot(8, "h", ["h"], "Hal Ito", lips=[MOVING]).shot(8, "c", ["h"], "Cy Diaz", lips=[STILL])
    result = fuse(show.shot(8, "h", ["h"], lips=[MOVING]).cues(), fusion)
    assert (faces_at(result, 10), speaker_at(result, 10), speaker_at(result, 20)) == (["Hal Ito"], "Cy Diaz", "Hal Ito")


def test_an_interpreter_who_speaks_for_two_people_is_neither(fusion):
    show = Programme().shot(4, "t").shot(8, "t", ["a"], "Ann Lee", lips=[0.65]).shot(3, "h")
    result = fuse(show.shot(8, "t", ["b"], "Bo Chen", lips=[0.65]).cues(), fusion)
    assert (faces_at(result, 5), faces_at(result, 16)) == (["Ann Lee"], ["Bo Chen"])
    assert [speaker_at(result, time) for time in (1, 5, 16)] == [None, None, None]


def test_an_anchor_who_is_captioned_once_is_named_an_hour_later(fusion):
    show = Programme().shot(10, "h", ["h"], "Hal Ito")
    for story in range(20):
        show.shot(100, f"r{story}").shot(60, f"g{story}", [f"g{story}"]).shot(10, "h", ["h"]).shot(10, "h")
    result = fuse(show.cues(), fusion)
    assert (speaker_at(result, 3605), faces_at(result, 3595)) == ("Hal Ito", ["Hal Ito"])
    assert [person.speaking_s for person in result.people if person.name] == [410]


def test_an_anchor_who_is_never_captioned_is_named_by_what_she_says(fusion):
    show = Programme().shot(4, "h", ["h"], text="Good evening. I'm Maria Keller. Here is the news.").shot(9, "r")
    said = mention(1.33, "Maria Keller", "Good evening. I'm", ". Here is the news.")
    result = fuse(show.shot(5, "h", ["h"]).cues(mentions=[said]), fusion)
    assert (speaker_at(result, 15), faces_at(result, 15), speaker_at(result, 8)) == (
        "Maria Keller",
        ["Maria Keller"],
        None,
    )
    assert [reason.source for reason in result.people[0].evidence] == ["speech"]


def test_one_name_misspelt_three_ways_is_one_person_with_the_likeliest_spelling(fusion):
    show = Programme()
    for spelling in ("Marla Keller", "Maria Keller", "Maria Kelier", "Maria Ke ller"):
        show.shot(6, "a", ["a"], spelling).shot(4, "h", ["h"])
    result = fuse(show.cues(), fusion)
    assert names(result) == {"Maria Keller"}
    assert (result.people[0].speaking_s, len(result.people[0].evidence)) == (24, 4)


def test_two_people_with_nearly_one_name_stay_two(fusion):
    result = fuse(Programme().shot(6, "a", ["a"], "Maria Rossi").shot(6, "b", ["b"], "Mario Rossi").cues(), fusion)
    assert (speaker_at(result, 1), speaker_at(result, 7)) == ("Maria Rossi", "Mario Rossi")


def test_a_guest_beside_his_own_picture_is_one_person(fusion):
    show = Programme().shot(6, "a", ["a"], "Al Roy").shot(6, "a", ["a", "a"], lips=[MOVING, STILL])
    assert faces_at(fuse(show.cues(), fusion), 8) == ["Al Roy", "Al Roy"]


def test_a_caption_over_a_face_in_profile_names_it_and_the_voice(fusion):
    result = fuse(
        Programme().shot(6, "a", [(None, CLOSE_UP)], "Ann Lee").shot(4, "h").shot(5, "a", ["a"]).cues(), fusion
    )
    assert (faces_at(result, 1), speaker_at(result, 1), faces_at(result, 12)) == (["Ann Lee"], "Ann Lee", ["Ann Lee"])


def test_a_caption_that_outlasts_its_speaker_does_not_name_the_next(fusion):
    cues = Programme().shot(5, "a", ["a"]).shot(8, "b", ["b"]).cues(captions=[caption(1.5, 6, "Ann Lee")])
    result = fuse(cues, fusion)
    assert (speaker_at(result, 1), speaker_at(result, 9), faces_at(result, 9)) == ("Ann Lee", None, [None])


def test_a_narrator_who_talks_about_the_person_shown_is_not_them(fusion):
    text = "The fight over the new bridge is being led by Bo Chen, who has been the mayor of the town for ten years."
    show = (
        Programme().shot(4, "n", ["b"], "Bo Chen", lips=[0.4], text=text).shot(3, "n").shot(4, "n", ["b"], lips=[0.4])
    )
    show.shot(4, "n", text="Most people here say that they will vote for Bo Chen again when the time comes in May.")
    unheard = show.cues()
    result = fuse(replace(unheard, mentions=find_mentions(unheard.words, NameTagger.load())), fusion)
    assert speaker_at(fuse(unheard, fusion), 1) == "Bo Chen"
    assert (speaker_at(result, 1), faces_at(result, 1)) == (None, ["Bo Chen"])


def test_one_caption_over_two_people_in_turn_does_not_name_both(fusion):
    show = Programme().shot(5, "a", ["a"], lips=[MOVING]).shot(5, "b", ["b"], lips=[MOVING])
    result = fuse(show.cues(captions=[caption(2.5, 7.5, "Ann Lee")]), fusion)
    assert [(speaker_at(result, time), faces_at(result, time)) for time in (1, 9)] == [(None, [None])] * 2


def test_the_name_tag_of_someone_whose_camera_is_off_goes_to_no_other_face(fusion):
    tags = {"Ann Lee": Box(0.1, 0.42, 0.4, 0.47), "Bo Chen": Box(0.1, 0.92, 0.4, 0.97)}
    result = fuse(Programme().shot(6, "a", [("a", Box(0.18, 0.1, 0.32, 0.38))], tags, lips=[MOVING]).cues(), fusion)
    assert (faces_at(result, 1), speaker_at(result, 1)) == (["Ann Lee"], "Ann Lee")
    assert result.faces[0].confidence > 0.8


@pytest.mark.parametrize(("lips", "name"), [(MOVING, "Ann Lee"), (0.2, None)])
def test_a_captioned_face_among_many_cutaways_has_the_voice_if_its_lips_move(fusion, lips, name):
    show = Programme().shot(5, "v").shot(5, "v", ["a"], "Ann Lee", lips=[lips])
    for cutaway in range(16):
        show.shot(3, "v", [f"x{cutaway}"] * (cutaway % 3 == 0))
    assert speaker_at(fuse(show.cues(), fusion), 1) == name


def test_a_misread_name_is_given_as_read_and_its_likely_spelling_is_a_candidate(fusion):
    result = fuse(Programme().shot(6, "a", ["a"], "Dominioue Martin").cues(), fusion)
    assert names(result) == {"Dominioue Martin"}
    assert [candidate.name for candidate in result.candidates] == ["Dominioue Martin", "Dominique Martin"]


def test_a_presenter_who_is_captioned_too_far_off_to_be_recognised_has_the_voice(fusion):
    show = Programme().shot(10, "a", [(None, Box(0.25, 0.3, 0.3, 0.385))], "Ann Lee")
    result = fuse(show.shot(4, "a").shot(30, "a", ["a"]).cues(speaking_faces=()), fusion)
    assert (speaker_at(result, 1), faces_at(result, 20)) == ("Ann Lee", ["Ann Lee"])
