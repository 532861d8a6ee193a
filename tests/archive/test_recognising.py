import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castlist.archive import load
from castlist.archive.recognition.gallery import Gallery
from castlist.archive.update import update
from castlist.fusion.revision.profiles import Embedding, Profile
from castlist.fusion.revision.recognition import bar_for, find
from castlist.fusion.revision.strangers import CURVES
from castlist.models.store.registry import SLOTS
from castlist.records import Candidate, Evidence, InputError, Span
from tests.archive.folders import add, castlist, faces, programme, speakers
from tests.builders import CALIBRATION, words

NAMED = programme("mon", ("Ann Lee", "a"), ("Bob Ray", "b"))


def test_a_name_crosses_videos_with_its_origin_and_a_stranger_gets_none(tmp_path):
    add(tmp_path, NAMED, programme("tue", ("?1", "x"), ("?2", "a"), ("?3", None, "b")))
    tue = load(tmp_path)["tue"]
    assert speakers(tmp_path, "tue") == [None, "Ann Lee", "Bob Ray"]
    (evidence,) = tue.people[1].evidence
    assert (evidence.source, evidence.origin, evidence.span) == ("other_video", "mon", Span(10, 20))
    assert "face and voice" in evidence.text
    assert tue.settings["other_videos"] is True
    assert "other_videos" not in load(tmp_path)["mon"].settings
    assert [(c.shot, c.name) for c in tue.candidates] == [(2, "Ann Lee"), (3, "Bob Ray")]
    assert "tue,Ann Lee" in (tmp_path / "people.csv").read_text()


def test_own_evidence_is_never_overruled_and_a_conflicted_identity_names_nobody(tmp_path):
    add(tmp_path, NAMED, programme("wed", ("?1", "a"), ("?2", "b")))
    add(tmp_path, programme("tue", ("Cy Dunn", "a")))
    assert speakers(tmp_path, "tue") == ["Cy Dunn"]
    assert speakers(tmp_path, "wed") == [None, "Bob Ray"]


def test_a_seed_whose_voice_has_another_name_does_not_lend_its_face(tmp_path):
    add(tmp_path, NAMED, programme("tue", ("Cy Dunn", "c", "a")), programme("wed", ("?1", "a", None)))
    assert faces(tmp_path, "wed") == [None]


def test_a_misread_letter_is_no_conflict(tmp_path):
    add(tmp_path, programme("a", ("Ingrid Solheim", "a")), programme("b", ("Ingrid Solhelm", "a")))
    add(tmp_path, programme("c", ("?1", "a")))
    assert speakers(tmp_path, "c") == ["Ingrid Solheim"]


def test_matches_do_not_chain(tmp_path):
    add(tmp_path, programme("mon", ("Ann Lee", "a", None)), programme("tue", ("?1", "a")))
    add(tmp_path, programme("wed", ("?1", None, "a")))
    assert (speakers(tmp_path, "tue"), speakers(tmp_path, "wed")) == (["Ann Lee"], [None])


def test_a_lookalike_with_another_voice_stays_unnamed(tmp_path):
    add(tmp_path, NAMED, programme("tue", ("?1", "a", "z")))
    assert speakers(tmp_path, "tue") == [None]


def test_a_namesake_is_not_merged(tmp_path):
    add(tmp_path, NAMED, programme("tue", ("Ann Lee", "z"), ("?1", "a")))
    assert speakers(tmp_path, "tue") == ["Ann Lee", None]


def test_a_doubtful_name_is_no_seed_but_keeps_other_names_off(tmp_path):
    own, biometrics = programme("tue", ("Cy Dunn", "c"))
    doubtful = replace(own, people=(replace(own.people[0], confidence=0.6),))
    leaning = programme("wed", ("?1", "a"), ("?2", "c"), candidates=(Candidate(1, "Di Fox", 0.4, 0.4, 0.3),))
    add(tmp_path, NAMED, (doubtful, biometrics), leaning)
    assert speakers(tmp_path, "wed") == [None, None]


def test_a_doubtful_name_is_still_a_conflict(tmp_path):
    own, biometrics = programme("tue", ("Cy Dunn", "a"))
    add(tmp_path, NAMED, programme("wed", ("?1", "a")))
    add(tmp_path, (replace(own, people=(replace(own.people[0], confidence=0.6),)), biometrics))
    assert speakers(tmp_path, "wed") == [None]


def test_names_that_differ_by_a_number_are_a_conflict(tmp_path):
    add(tmp_path, *(programme(f"v{n}", (f"Panel member {n}", "a")) for n in (1, 2)), programme("wed", ("?1", "a")))
    assert speakers(tmp_path, "wed") == [None]


def test_an_isolated_video_neither_gives_nor_takes(tmp_path):
    alone = programme("tue", ("?1", "a"), ("Cy Dunn", "c"), settings={"isolated": True})
    add(tmp_path, NAMED, alone, programme("wed", ("?1", "c")))
    assert (speakers(tmp_path, "tue"), speakers(tmp_path, "wed")) == ([None, "Cy Dunn"], [None])


def test_vectors_of_different_models_are_never_compared(tmp_path):
    own, biometrics = programme("tue", ("?1", "a"))
    other = replace(
        biometrics, faces=replace(biometrics.faces, model="other"), voices=replace(biometrics.voices, model="other")
    )
    add(tmp_path, NAMED, (own, other))
    assert speakers(tmp_path, "tue") == [None]


def test_a_name_goes_when_its_source_does_and_the_result_is_its_own_again(tmp_path):
    tue = programme("tue", ("?1", "a"))
    add(tmp_path, NAMED, tue)
    shutil.rmtree(tmp_path / "mon")
    update(tmp_path)
    assert load(tmp_path)["tue"] == tue[0]


def passes(names, model, distance, seconds, other_seconds):
    """Whether two voices so far apart are taken for one person."""

    def profile(name, place, length):
        voice = Embedding(model, CALIBRATION, np.array([place, 0], "<f2").tobytes(), length)
        return Profile(name or "query", "1", name, voice=voice, confidence=0.9)

    (finding,) = find([profile("", 0, seconds)], [profile("Ann Lee", distance, other_seconds)])
    return finding.passes(bar_for(names))


def test_the_bar_rises_with_the_archive():
    assert [passes(names, "CAM++ @1", 0.85, 20, 20) for names in (1, 100, 10_000)] == [True, True, False]


@pytest.mark.parametrize(
    ("model", "distance", "seconds", "other_seconds"),
    [("CAM++ @1", 1.0, 5, 30), ("CAM++ @1", 1.02, 4, 16), ("GE2E @1", 0.46, 198, 47)],
)
def test_the_closest_real_strangers_are_not_matched_even_by_one_name(model, distance, seconds, other_seconds):
    assert not passes(1, model, distance, seconds, other_seconds)


def test_the_bar_depends_on_how_much_voice_there_is():
    """Long means of strangers lie close together, and among very many names a short voice is not enough."""
    assert [passes(1, "GE2E @1", 0.47, seconds, seconds) for seconds in (3, 60)] == [True, False]
    assert [passes(100_000, "CAM++ @1", 0.72, seconds, seconds) for seconds in (3, 60)] == [False, True]


def test_every_embedding_model_has_a_curve():
    assert {model.name for side in ("face", "voice") for model in SLOTS[f"{side} embedding"]} == CURVES.keys()


@pytest.mark.parametrize(("probability", "name"), [(1.0, "Ann Lee"), (0.6, None), (None, None)])
def test_a_voice_takes_a_name_only_from_words_that_were_clearly_heard(tmp_path, probability, name):
    sung = [replace(word, probability=probability) for word in words(0, 8, "la la") if probability]
    cast = ("?1", None, "a"), ("?2", None, "x")
    add(tmp_path, NAMED, programme("tue", *cast, words=(*sung, *words(12, 20, "That was our song for the day."))))
    assert speakers(tmp_path, "tue") == [name, None]


_BODIES = st.sampled_from(["a", "b", "c", None])
_CASTS = st.lists(
    st.tuples(st.sampled_from(["Ann Lee", "Bob Ray", "?1", "?2", "?3"]), _BODIES, st.sampled_from("abc")),
    min_size=1,
    max_size=2,
    unique_by=lambda person: person[0],
)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(_CASTS, min_size=3, max_size=4), _CASTS, st.randoms(use_true_random=False))
def test_neither_order_nor_history_changes_the_outcome(tmp_path_factory, casts, replaced, random):
    programmes = [programme(f"v{number}", *cast) for number, cast in enumerate(casts)]
    at_once, bit_by_bit = tmp_path_factory.mktemp("a"), tmp_path_factory.mktemp("b")
    add(at_once, *programmes)
    for each in [programme("v0", *replaced), *random.sample(programmes, len(programmes))]:
        add(bit_by_bit, each)
    assert dict(load(at_once)) == dict(load(bit_by_bit))
    assert (at_once / "shots.csv").read_bytes() == (bit_by_bit / "shots.csv").read_bytes()


def test_a_gallery_names_the_enrolled_but_no_stranger_and_seeds_nothing(tmp_path, capsys):
    gallery, out = tmp_path / "gallery", tmp_path / "out"
    add(tmp_path / "first", NAMED)
    assert "Ann Lee" in castlist(capsys, "enroll", gallery, tmp_path / "first", "--name", "ann lee")
    cast = ("?1", "a"), ("?2", "b"), ("Cy Dunn", "c")
    add(out, programme("tue", *cast, settings={"gallery_folder": str(gallery)}), programme("wed", ("?1", "a")))
    tue = load(out)["tue"]
    assert (speakers(out, "tue"), speakers(out, "wed")) == (["Ann Lee", None, "Cy Dunn"], [None])
    assert tue.settings["gallery"] is True
    assert tue.people[0].evidence == (Evidence("gallery", Span(0, 10), "The same face and voice as in the gallery"),)

    castlist(capsys, "enroll", gallery, tmp_path / "first")
    castlist(capsys, "forget", gallery, "Ann Lee")
    update(out)
    assert speakers(out, "tue") == [None, "Bob Ray", "Cy Dunn"]
    assert [(person.name, len(person.samples)) for person in Gallery(gallery).people()] == [("Bob Ray", 2)]


def test_a_damaged_gallery_file_is_named_and_never_overwritten(tmp_path, capsys):
    add(tmp_path / "out", NAMED)
    castlist(capsys, "enroll", tmp_path / "gallery", tmp_path / "out")
    file = next((tmp_path / "gallery").glob("ann*"))
    file.write_bytes(cut := file.read_bytes()[:100])
    with pytest.raises(InputError, match=file.name):
        Gallery(tmp_path / "gallery").add("Ann Lee", [])
    assert file.read_bytes() == cut
