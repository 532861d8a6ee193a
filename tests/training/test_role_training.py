from dataclasses import replace
from pathlib import Path
from zlib import crc32

import numpy as np
import pytest
import torch

from castlist.formats.annotations.files import read_annotations
from castlist.formats.annotations.labels import Label, from_labels
from castlist.fusion.roles.inputs import input_headings
from castlist.models.roles.embedding_fusion import EMBEDDING_FUSION, RoleNetwork
from castlist.models.roles.role_model import TURN_TAKING_FEATURES, RoleModel
from castlist.models.roles.sentences import unread
from castlist.models.weights_file import WeightsFile
from castlist.records import ROLES, InputError, ModelError, Span
from castlist.training.roles.fitting import Lessons, Schedule, fitted
from castlist.training.roles.labels import cues_in, cut_to, on_found_turns, on_reference_turns
from castlist.training.roles.scoring import UNLABELLED, Answers, scores_row
from castlist.training.roles.shipped.catalogue import Credit, catalogued
from castlist.training.roles.shipped.recipe import transcript_windows
from castlist.training.roles.shipped.windows import excerpt, speeches_of
from castlist.training.roles.splits import folds_of, own_split
from castlist.training.transcripts import Episode, TranscriptTurn, read_episodes
from tests import builders as build

RELEASED = Path(__file__).parents[1] / "released" / "roles.safetensors"
RESULT = build.result(speaking=[(0, 10, "?host"), (10, 20, "Ann Lee"), (20, 30, "?host")], seen=[(0, 10, "?host")])
XGTF = """<viper xmlns:data="d"><data><sourcefile filename="show.avi">{}</sourcefile></data></viper>"""
HEAD = """<object framespan="{0}:{0}" id="{0}" name="PERSONNE"><attribute name="NOM"><data:svalue value="{1}"/></attribute>
<attribute name="ROLE"><data:lvalue value="{2}"/></attribute></object>"""  # noqa: E501


def found_roles(path, text, corrected=None):
    path.write_text(text, encoding="utf-8")
    return on_found_turns(cues_in(RESULT), RESULT, read_annotations(path), corrected or {}).roles


def test_xgtf_roles_reach_speakers_by_name_and_the_unnamed_by_their_face(tmp_path):
    heads = HEAD.format(100, "Paul_DURAND", "R1") + HEAD.format(400, "Ann_LEE", "R2")
    assert found_roles(tmp_path / "show.xgtf", XGTF.format(heads)) == ["host", "commentator", "host"]


def test_an_edited_people_table_labels_the_unnamed_too_and_a_correction_outranks_it(tmp_path):
    table = "Video;Name;Role;Person\nshow;;Anchor;person-1\nshow;Ann Lee;reporter;person-2\n"
    assert found_roles(tmp_path / "people.csv", table) == ["host", "reporter", "host"]
    assert found_roles(tmp_path / "people.csv", table, {2: "other"}) == ["host", "reporter", "other"]


def test_a_timed_label_must_cover_most_of_a_turn(tmp_path):
    table = "start,end,name,role\n1,9,unknown,host\n10,13,unknown_2,other\n"
    assert found_roles(tmp_path / "show.csv", table) == ["host", None, None]


def test_reference_turns_bring_their_transcript_and_borrow_the_rest():
    cues = build.Programme().shot(10, "a", ["a"], lips=[0.9], text="one two").shot(20, "b", text="three four").cues()
    spans = [(0, 9, "Bo_CHAN", "host", "bonsoir à tous"), (9, 30, "speaker#2", None, ""), (40, 45, "X_Y", "other", "")]
    labels = from_labels(Label("show", Span(start, end), "speaker", *rest) for start, end, *rest in spans)
    video = on_reference_turns(cues, RESULT, labels)
    assert [word.text for word in video.cues.words] == ["bonsoir", "à", "tous", "three", "four"]
    assert (video.roles, video.who.names["bo_chan"], "speaker_2" in video.who.names) == (
        ["host", None, "other"],
        "Bo Chan",
        False,
    )
    np.testing.assert_array_equal(video.cues.voices.vectors[:2], cues.voices.vectors)
    assert np.isnan(video.cues.voices.vectors[2]).all()
    assert [(pair.turn, pair.probability) for pair in video.cues.speaking_faces] == [(0, 0.9)]


def test_shows_are_left_out_whole():
    videos = ["LCP_Top_2012-01-10", "LCP_Top_2012-02-11", "TF1_20h_2012", "late/mon", "late/tue"]
    assert sorted(map(sorted, folds_of(videos, by_show=True))) == [videos[:2], videos[2:3], videos[3:]]
    assert sorted(video for fold in folds_of(videos, by_show=False) for video in fold) == videos
    with pytest.raises(InputError, match="all are in one show"):
        folds_of(videos[:2], by_show=True)
    with pytest.raises(InputError, match="must leave one to train on"):
        own_split(videos, videos)


def test_a_person_is_scored_once_by_their_longer_speeches():
    answers = Answers(np.array([0, 1, 0, 2]), np.array([9, 1, 1, 5], np.float32), np.array([0, 3, 0, UNLABELLED]))
    given = np.eye(4, dtype=np.float32)[[0, 3, 3, 1]]
    assert scores_row(answers, given)["macro-F1"] == 1
    assert scores_row(answers, given)["macro-F1 by turn"] == pytest.approx(2 / 3)


def test_fusion_learns_what_no_branch_shows_alone_and_copes_with_one_missing():
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    roles = random.integers(len(ROLES), size=600)
    shown = {"audio": roles // 2, "image": roles % 2, "unseen": roles * np.nan}
    examples = {name: np.float32(own[:, None] + random.normal(0, 0.1, (600, 3))) for name, own in shown.items()}
    lessons = Lessons(examples, np.eye(4, dtype=bool)[roles], np.float32(np.arange(600) < 400))
    network = fitted(RoleNetwork(), lessons, Schedule(100))
    right = {name: (p.argmax(1) == roles)[400:].mean() for name, p in network.opinions(examples).items()}
    assert right[EMBEDDING_FUSION] > 0.95 and max(right["audio"], right["image"]) < 0.65
    assert "unseen" not in network.branches
    heard_only = network.opinions({"audio": examples["audio"]})[EMBEDDING_FUSION]
    assert (heard_only.argmax(1) // 2 == roles // 2).mean() > 0.95


def test_a_saved_model_gives_the_same_answers_and_a_foreign_file_is_refused(tmp_path):
    model, path = RoleModel.load(), tmp_path / "roles.safetensors"
    examples = {"sound": np.eye(4, dtype=np.float32)}
    lessons = Lessons(examples, np.eye(4, dtype=bool), np.ones(4, np.float32))
    model = replace(model, network=fitted(model.network, lessons, Schedule(2)))
    path.write_bytes(model.to_bytes())
    loaded, file = RoleModel.load(path), WeightsFile.load(path)
    assert loaded.needs_media
    np.testing.assert_array_equal(*(m.network.opinions(examples)[EMBEDDING_FUSION] for m in (model, loaded)))
    WeightsFile({"weight": np.ones(1)}).save(tmp_path / "foreign")
    replace(file, arrays={**file.arrays, "fusion.entries.sound.bias": np.ones(3)}).save(tmp_path / "misshapen")
    (tmp_path / "cut").write_bytes(path.read_bytes()[:-9])
    for name in ("foreign", "misshapen", "cut", "absent", "."):
        with pytest.raises(ModelError, match="castlist train roles"):
            RoleModel.load(tmp_path / name)


def test_a_released_model_keeps_what_it_learnt_of_turn_taking():
    old, new = WeightsFile.load(RELEASED).arrays, RoleModel.load(RELEASED).network.weights
    turn_taking = input_headings()["context"][-TURN_TAKING_FEATURES:]
    assert crc32(repr(turn_taking).encode()) == 3251882758  # as they were in the release
    np.testing.assert_array_equal(
        new["branches.earlier context.layers.0.weight"][:, -len(turn_taking) :],
        old["branches.context.layers.0.weight"][:, -len(turn_taking) :],
    )


def test_a_released_model_that_listens_keeps_that_branch_and_half_of_the_say(tmp_path):
    old = WeightsFile.load(RELEASED)
    heard = {key.replace(".title.", ".audio."): array for key, array in old.arrays.items()}
    notes = {**old.notes, "branches": old.notes["branches"].replace("title", "audio"), "voice_model": "GE2E"}
    WeightsFile(heard, notes=notes).save(tmp_path / "old.safetensors")
    model, inputs = RoleModel.load(tmp_path / "old.safetensors"), np.eye(4, dtype=np.float32)
    assert (model.needs_media, model.voice_model) == (True, "GE2E")
    alone = RoleNetwork({key: array for key, array in heard.items() if ".audio." in key or "fusion.layers" in key})
    before = np.log(alone.opinions({"audio": inputs})[EMBEDDING_FUSION])
    after = np.log(model.network.opinions({"sound": inputs})[EMBEDDING_FUSION])
    np.testing.assert_allclose(np.diff(after - after[0]), np.diff(before - before[0]) / 2, atol=1e-5)


def episode(language="en"):
    cast = [("host", "label"), ("reporter", "cue"), ("other", "label")] * 8
    turns = (TranscriptTurn("It rained all day. " * 15, role, speaker_id=role, basis=basis) for role, basis in cast)
    return Episode("e", "source", language, tuple(turns))


@pytest.mark.parametrize("length_s", [8, 20, 120])
def test_an_excerpt_is_about_as_long_as_asked(length_s):
    speeches, random = speeches_of(episode()), np.random.default_rng(0)
    lengths = [sum(speech.duration_s for speech in excerpt(speeches, length_s, random)) for _ in range(30)]
    assert 0 < min(lengths) <= max(lengths) == pytest.approx(length_s, abs=3)


def test_roles_read_from_the_text_are_not_learnt_and_french_guests_are_only_not_the_host():
    english, french = (
        next(transcript_windows([episode(own)], unread, RoleModel.load().probes)) for own in ("en", "fr")
    )
    np.testing.assert_array_equal(english.weights == 0, english.allowed[:, ROLES.index("reporter")])
    assert np.unique(french.allowed, axis=0).tolist() == [[0, 1, 1, 1], [1, 0, 0, 0]]


def test_a_catalogue_labels_a_bulletins_host_reporter_and_those_quoted_and_a_cut_keeps_the_labels():
    spoken = [(0, 10, "?a"), (10, 40, "?b"), (40, 50, "?c"), (50, 70, "?a"), (70, 80, "Ann Lee"), (200, 270, "?d")]
    credits = [
        Credit(Span(-20, 100), "7h00 le journal : [émission]", "", ""),
        Credit(Span(0, 900), "Télématin : [programme]", "Ann Lee", "Participant"),
    ]
    video = catalogued(build.result(speaking=spoken), credits)
    assert video.roles == ["host", "reporter", "other", "host", "other", None]
    clip = cut_to(video, Span(35, 50.2))
    assert (clip.roles, [turn.span for turn in clip.cues.turns]) == (
        ["reporter", "other"],
        [Span(35, 40), Span(40, 50)],
    )


def test_a_damaged_transcript_file_is_named(tmp_path):
    (tmp_path / "a.jsonl.gz").write_text("plain")
    with pytest.raises(InputError, match=r"a\.jsonl\.gz"):
        read_episodes(tmp_path)
