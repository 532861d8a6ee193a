import json
from dataclasses import replace
from zlib import crc32

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import save_file

from castlist.fusion.roles import classify
from castlist.fusion.roles.discourse import Discourse, mentions_of
from castlist.fusion.roles.introductions import introduction_features
from castlist.fusion.roles.media import media_examples
from castlist.fusion.roles.phrases import KINDS
from castlist.fusion.roles.script import script_of
from castlist.fusion.roles.titles import title_features
from castlist.models.roles.embedding_fusion import MARKS
from castlist.models.roles.role_model import SHIPPED_MODEL, RoleModel
from castlist.models.roles.words import WordTable, split_words
from castlist.models.weights_file import WeightsFile
from castlist.records import ROLES, ModelError
from castlist.records.roles import TurnMedia
from tests import builders as build

# Each voice is named after its role.
ENGLISH = [
    ("host", "Hello and welcome to the late bulletin. Floods have closed the coast road again. Maya Okafor reports."),
    (
        "reporter",
        "By dawn the water had reached the school gates. The council says forty homes were emptied overnight.",
    ),
    ("other", "We lost everything downstairs, my kids were crying, and nobody came to help us until this morning."),
    ("reporter", "Engineers expect the road to stay shut until Friday. Maya Okafor, Coast News, Seaton."),
    ("host", "With me in the studio is our political commentator, Lionel Baptiste. Lionel, who gets the blame?"),
    ("commentator", "Well, I think the government does. They cut that budget, and frankly voters will remember it."),
    ("host", "Lionel Baptiste, thank you. That's all from us. Good night."),
]
NAMES = {"reporter": "Maya Okafor", "commentator": "Lionel Baptiste"}
FRENCH = [
    ("host", "Madame, monsieur, bonsoir. Les inondations ont coupé la route côtière. Le récit de Maëlle Kerbrat."),
    ("reporter", "À l'aube, l'eau atteignait les grilles du lycée. Selon la mairie, dix maisons ont été évacuées."),
    ("other", "On a tout perdu en bas, mes enfants pleuraient, et personne n'est venu nous aider avant ce matin."),
    ("reporter", "La route devrait rester fermée jusqu'à vendredi. Maëlle Kerbrat, pour Télé Côte, à Quimper."),
    ("host", "Avec nous sur ce plateau, notre éditorialiste Lionel Baptiste. Lionel, à qui la faute, selon vous ?"),
    ("commentator", "Je pense que c'est au gouvernement. Il a réduit ce budget, et les électeurs s'en souviendront."),
    ("host", "Merci Lionel Baptiste. C'est la fin de ce journal. Bonne soirée."),
]  # fmt: skip
FRENCH_LIVE = [
    ("host", "Bonjour à tous. La grève continue. On retrouve notre envoyée spéciale Inès Ferrand à Brest."),
    ("reporter", "Oui, ici à Brest, aucun navire n'a été déchargé depuis hier. Une réunion est prévue cet après-midi."),
    ("host", "Merci Inès. Notre invité est le maire, Gaspard Lenoir. Bonjour. Que demandez-vous à l'État ?"),
    ("other", "Bonjour. Nous demandons une aide immédiate, parce que nos entreprises ne tiendront pas une semaine."),
    ("host", "Et vous avez obtenu une réponse ?"),
    ("other", "Pas encore. J'ai écrit au ministre lundi, et j'attends toujours."),
    ("host", "Merci d'avoir été avec nous. Dans un instant, la météo."),
]  # fmt: skip


@pytest.fixture(scope="module")
def model():
    return RoleModel.load()


def spoken(lines):
    programme = build.Programme()
    for voice, text in lines:
        programme.shot(1 + len(text.split()) / 3, voice, text=text)
    return programme.cues()


def voices(cues):
    return [turn.voice for turn in cues.turns]


def roles(cues, model, titles=None, names=None):
    probabilities = classify(cues, voices(cues), titles or {}, names or {}, model)
    own = {voice: probabilities[np.equal(voices(cues), voice)].mean(axis=0) for voice in voices(cues)}
    return {voice: ROLES[row.argmax()] for voice, row in own.items()}


def script(lines, names=None):
    cues = spoken(lines)
    return script_of(cues, voices(cues), {}, names or {}, WordTable.load())


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (ENGLISH, NAMES),
        (FRENCH, {"reporter": "Maëlle Kerbrat", "commentator": "Lionel Baptiste"}),
        (FRENCH_LIVE, {"reporter": "Inès Ferrand", "other": "Gaspard Lenoir"}),
    ],
)
def test_a_short_bulletin_gets_every_role_from_its_words(model, lines, names):
    assert roles(spoken(lines), model, names=names) == {voice: voice for voice, _ in lines}


def test_the_host_and_the_reporter_are_found_from_turn_taking_alone(model):
    order = [("host", 25), ("reporter", 30), ("a", 9), ("reporter", 22), ("b", 11), ("reporter", 25), ("c", 8)]
    order += [("reporter", 18), ("host", 30), ("d", 40), ("host", 8), ("d", 45), ("host", 6), ("d", 35), ("host", 25)]
    order += [("e", 35), ("host", 7), ("e", 40), ("host", 15)]
    programme = build.Programme()
    for voice, seconds in order:
        programme.shot(seconds, voice)
    found = roles(programme.cues(), model)
    assert [found[voice] for voice in ("host", "reporter", "a", "b", "c")] == ["host", "reporter", *["other"] * 3]


@pytest.mark.parametrize(
    ("title", "role"),
    [
        ("Chroniqueuse judiciaire", "commentator"),
        ("POLITICALANALYST", "commentator"),
        ("Envoyé spécial", "reporter"),
        ("Health correspondent", "reporter"),
        ("Former BBC correspondent", "other"),
        ("Hostel manager", "other"),
    ],
)
def test_a_title_line_settles_what_the_words_leave_open(model, title, role):
    answer = "The figures went up again in March, and that is going to matter for the vote next month."
    lines = [("h", "Good evening. Prices are rising. What is going on?"), ("g", answer), ("h", "Thank you.")]
    assert roles(spoken(lines), model, {"g": title})["g"] == role


@pytest.mark.parametrize("title", ["Channel 9 News", "Live", "Northfield"])
def test_a_channel_or_a_place_under_the_name_does_not_undo_a_reporter(model, title):
    assert roles(spoken(ENGLISH), model, {"reporter": title}, NAMES)["reporter"] == "reporter"


def test_someone_alone_in_a_clip_is_not_the_host_for_that(model):
    assert roles(spoken(ENGLISH[2:3]), model) == {"other": "other"}


def test_a_past_job_is_no_title_but_a_present_one_beside_it_is():
    assert title_features("Ancien présentateur") == (0, 0, 0, 1)
    assert title_features("Former prosecutor, legal analyst") == (0, 1, 0, 0)
    assert title_features("") == title_features("BBC News") == (0, 0, 0, 0)


@pytest.mark.parametrize(
    "introduction",
    [
        "Joining me now, legal analyst Nadia Rostova, and congressional reporter Felix Obuya.",
        "Joining me now, Nadia Rostova, our legal analyst, and Felix Obuya, a reporter in Congress.",
        "Avec nous, Nadia Rostova, éditorialiste, et Felix Obuya, journaliste.",
    ],
)
def test_each_member_of_a_panel_gets_their_own_title(introduction):
    lines = [("h", f"{introduction} Felix, what happened?"), ("f", "A vote."), ("h", "And Nadia?"), ("n", "Too late.")]
    features = introduction_features(script(lines, {"f": "Felix Obuya", "n": "Nadia Rostova"}))
    titled = [(features[f"own title: {kind} title"] > 0).tolist() for kind in ("commentator", "reporter")]
    assert titled == [[0, 0, 1], [0, 1, 0]]


def test_a_name_is_found_whole_and_in_part_and_only_for_those_whom_fusion_named():
    read = script(ENGLISH, {"commentator": "Lionel Baptiste", "other": "Never Said"})
    found = [said and sorted(name.speech for name in said) for said in mentions_of(read, Discourse(read))]
    assert found == [None, None, [], [4, 4, 6]]


def test_how_a_speech_is_cut_into_turns_does_not_matter(model):
    whole = spoken(ENGLISH)
    halves = [
        build.turn(*edges, turn.voice)
        for turn in whole.turns
        for edges in ((turn.span.start, turn.span.middle), (turn.span.middle, turn.span.end))
    ]
    cut = build.cues(turns=halves, words=whole.words)
    expected = classify(whole, voices(whole), {}, {}, model).repeat(2, axis=0)
    np.testing.assert_allclose(classify(cut, voices(cut), {}, {}, model), expected, atol=1e-4)


def test_words_after_an_interjection_stay_with_the_turn_that_goes_on():
    turns = [build.turn(0, 10, "a"), build.turn(2, 3, "b"), build.turn(14, 16, "c")]
    words = [word for start in (1, 2.2, 7, 10.5, 13) for word in build.words(start, start + 0.5, "yes")]
    words[1] = replace(words[1], turn_start_s=2)
    read = script_of(build.cues(turns=turns, words=words), "abc", {}, {}, WordTable.load())
    assert [len(passage) for passage in read.passages] == [3, 1, 1]


def test_the_shipped_model_gives_sound_and_pictures_no_say(model):
    assert set(model.network.branches) == {"text", "context", "title"}
    assert not model.needs_media


def test_a_model_of_other_features_is_refused(model):
    moved = replace(model, headings={**model.headings, "context": model.headings["context"][::-1]})
    with pytest.raises(ModelError, match="trained on other features: column 1 of 'context' was 'alone'"):
        roles(spoken(ENGLISH), moved)


def test_a_model_of_the_first_release_has_no_headings_and_still_works(model, tmp_path):
    """It is given the shipped model's, which therefore cannot change without a migration."""
    shipped = WeightsFile.load(SHIPPED_MODEL)
    save_file(dict(shipped.arrays), tmp_path / "old.safetensors", dict(shipped.notes))
    old = RoleModel.load(tmp_path / "old.safetensors")
    assert crc32(json.dumps(old.headings).encode()) == 1029074906
    assert roles(spoken(ENGLISH), old, names=NAMES) == {voice: voice for voice, _ in ENGLISH}


def test_the_image_branch_is_told_how_many_faces_there_are_and_whether_one_speaks():
    programme = build.Programme().shot(4, "a", ["a"], lips=[0.9]).shot(4, "b", ["a", "x"], lips=[0.1, 0.2]).shot(4, "c")
    pictures = np.array([[1], [2], [np.nan]], np.float32)
    cues = programme.cues(turn_media=TurnMedia(np.ones((3, 1), np.float32), pictures))
    image = media_examples(cues, "abc", "built")["image"].numpy()
    np.testing.assert_allclose(image[:2, [0, 1, 4]], [[1, np.log(2), 0.9], [2, np.log(3), 0.2]], atol=1e-5)
    assert np.isnan(image[2]).all()


def test_another_models_voice_embeddings_count_as_missing():
    cues = build.Programme().shot(4, "a").cues(turn_media=TurnMedia(*np.ones((2, 1, 1), np.float32)))
    assert not media_examples(cues, "a", "built")["audio"].isnan().any()
    assert media_examples(cues, "a", "another")["audio"][0, 1:].isnan().all()


def test_translations_lie_close_in_the_word_table_and_names_are_not_in_it():
    table = WordTable.load()

    def likeness(first, second):
        return table.vectors[table.rows[first]] @ table.vectors[table.rows[second]]

    assert (
        min(likeness("thanks", "merci"), likeness("government", "gouvernement"))
        > 0.7
        > 0.4
        > likeness("thanks", "pense")
    )
    assert not {"anderson", "cnn", "trump"} & table.rows.keys()
    assert len(KINDS) < MARKS


def test_a_full_stop_after_a_title_or_an_initial_ends_no_sentence():
    assert split_words("Mr. J. Lee's 3.5 m.") == ["Mr", "J", "Lee", "s", "3", "5", "m", "."]


PIECES = ["Ann", "Lee,", "I'm", "and", "analyst", "CNN's", "Mark", "thanks.", "?", ",", "…", "李", "ǅ", "²", "Bo Chan"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([0, 0.2, 5, 4000]), TEXTS), max_size=7), TEXTS, TEXTS)
def test_any_programme_gives_probabilities(model, shots, title, name):
    programme = build.Programme()
    for voice, seconds, text in shots:
        programme.shot(seconds, voice, text=text)
    cues = programme.cues()
    probabilities = classify(cues, voices(cues), {"a": title}, {"b": name}, model)
    assert probabilities.shape == (len(cues.turns), len(ROLES))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)
