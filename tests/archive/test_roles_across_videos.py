from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from castlist.archive import load
from castlist.archive.update import update
from castlist.fusion.people import likeliest_role, person_of
from castlist.records import ROLES, Box
from tests.archive.folders import add, castlist, programme

TOSS_UP = 0.2, 0.2, 0.3, 0.3


def clip(video, *body, roles=TOSS_UP, **changes):
    """One unnamed person, with these probabilities or surely with this role."""
    own, biometrics = programme(video, ("?1", *body), **changes)
    role, chances = likeliest_role(np.eye(4)[ROLES.index(roles)] if roles in ROLES else np.array(roles))
    turns = tuple(replace(turn, role=role, role_probabilities=chances) for turn in own.turns)
    return replace(own, turns=turns, people=(person_of("person-1", None, [*turns, *own.faces], "", ()),)), biometrics


def roles(out):
    return {video: result.people[0].role for video, result in load(out).items()}


def test_a_clear_role_reaches_the_same_voice_or_face_and_goes_no_further(tmp_path):
    add(tmp_path, clip("clear", "a", roles="reporter"), clip("heard", None, "a"), clip("seen", "a", None))
    add(tmp_path, clip("stranger", "x"), clip("isolated", "a", settings={"isolated": True}))
    add(tmp_path, clip("first", "b", None), clip("link", "b", "c"), clip("last", None, "c", roles="host"))
    taught = dict.fromkeys(("clear", "heard", "seen"), "reporter") | dict.fromkeys(("link", "last"), "host")
    assert roles(tmp_path) == taught | dict.fromkeys(("stranger", "isolated", "first"), "")
    assert load(tmp_path)["heard"].settings["other_videos"] is True


def test_a_video_that_speaks_against_it_keeps_its_own_role(tmp_path):
    add(tmp_path, clip("mon", "a", roles="host"), clip("tue", "a", roles=(0.02, 0.14, 0.14, 0.7)))
    assert roles(tmp_path) == {"mon": "host", "tue": "other"}


def test_teachers_who_disagree_teach_nothing_in_whatever_order_they_come(tmp_path):
    clips = clip("mon", "a", roles="host"), clip("tue", "a", roles="reporter"), clip("wed", "a")
    for number, order in enumerate(permutations(clips)):
        for each in order:
            add(tmp_path / str(number), each)
        assert roles(tmp_path / str(number)) == {"mon": "host", "tue": "reporter", "wed": ""}


def test_a_corrected_role_teaches_until_the_correction_goes(tmp_path, capsys):
    add(tmp_path, clip("mon", "a"), clip("tue", "a"))
    castlist(capsys, "correct", tmp_path, "mon", "--at", 5, "--role", "commentator")
    assert roles(tmp_path) == {"mon": "commentator", "tue": "commentator"}
    (tmp_path / "corrections.csv").write_text("")
    update(tmp_path)
    assert roles(tmp_path) == {"mon": "", "tue": ""}


def test_a_likely_role_teaches_by_its_title_and_a_lone_voice_does_not(tmp_path):
    own, biometrics = clip("titled", "a", roles=(0.1, 0.6, 0.1, 0.2))
    titled = replace(own, people=(replace(own.people[0], title="Analyst"),)), biometrics
    add(tmp_path, titled, *(clip(f"lone{n}", "a", roles=(0.05, 0.1, 0.05, 0.8)) for n in range(3)))
    assert set(roles(tmp_path).values()) == {"commentator"}


def test_a_set_up_teaches_strangers_who_are_shown_in_it_if_two_videos_agree(tmp_path):
    def at_the_side(own, biometrics):
        faces = tuple(replace(face, box=Box(0.1, 0.3, 0.25, 0.6)) for face in own.faces)
        return replace(own, faces=faces), biometrics

    lone = {"alike": {}, "sure": {"roles": (0.1, 0.1, 0.1, 0.7)}, "isolated": {"settings": {"isolated": True}}}
    add(tmp_path, *(at_the_side(*clip(video, video, **own)) for video, own in lone.items()), clip("centred", "c"))
    add(tmp_path, at_the_side(*clip("mon", "a", roles="host")))
    assert roles(tmp_path)["alike"] == ""
    add(tmp_path, at_the_side(*clip("tue", "b", roles="host")))
    assert roles(tmp_path) == dict.fromkeys(("mon", "tue", "alike"), "host") | {
        "sure": "other",
        "isolated": "",
        "centred": "",
    }
    assert load(tmp_path)["alike"].people[0].role_probabilities["host"] == pytest.approx(3 / 7, abs=1e-3)
