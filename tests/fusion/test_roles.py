import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer
from tokenizers.models import Unigram
from tokenizers.normalizers import NFKC
from tokenizers.pre_tokenizers import Metaspace

from castlist.fusion.fuse import fuse
from castlist.fusion.roles import Identities, classify
from castlist.fusion.roles.classifying import examples_of
from castlist.fusion.roles.columns import table_of
from castlist.fusion.roles.inputs import input_headings
from castlist.fusion.roles.introductions import Introductions
from castlist.fusion.roles.media import media_examples
from castlist.fusion.roles.script import RoleScript, passages_of, words_of_speeches
from castlist.fusion.roles.turn_taking import turn_taking_features
from castlist.models.roles.role_model import RoleModel
from castlist.models.roles.sentences import encoder_in
from castlist.models.roles.unigram import index_vocabulary, tokenized
from castlist.models.store.model_store import ModelStore
from castlist.models.store.registry import MINILM
from castlist.models.store.sources import DownloadError, ModelFile
from castlist.records import ROLES, Caption, ModelError, Span
from castlist.records.roles import TurnMedia
from tests import builders as build
from tests.real_models import store_with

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
GERMAN = [
    ("host", "Guten Abend. Zum Hochwasser: unsere Korrespondentin Jana Brandt ist vor Ort. Wie ist die Lage?"),
    ("reporter", "Das Wasser steht bis zur Schule. Nach Angaben der Polizei wurden vierzig Häuser geräumt."),
    ("host", "Danke, Jana Brandt. Bei mir im Studio ist der Bürgermeister, Olaf Reuter. Was brauchen Sie jetzt?"),
    ("other", "Wir brauchen Geld, und zwar sofort. Ich habe der Ministerin geschrieben, und ich warte immer noch."),
    ("host", "Vielen Dank für das Gespräch. Und nun das Wetter."),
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
    return replace(RoleModel.load(), encode=encoder_in(store_with(MINILM)))


def spoken(lines):
    programme = build.Programme()
    for voice, text in lines:
        programme.shot(1 + len(text.split()) / 3, voice, text=text)
    return programme.cues()


def voices(cues):
    return [turn.voice for turn in cues.turns]


def roles(cues, model, titles=None, names=None):
    probabilities = classify(cues, Identities(voices(cues), (), names or {}, titles or {}), model).turns
    own = {voice: probabilities[np.equal(voices(cues), voice)].mean(axis=0) for voice in voices(cues)}
    return {voice: ROLES[row.argmax()] for voice, row in own.items()}


def introductions(lines, names):
    passages = [passages_of(text.split()) for _, text in lines]
    return Introductions(RoleScript([voice for voice, _ in lines], np.ones(len(lines)), passages, names=names))


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (ENGLISH, NAMES),
        (FRENCH, {"reporter": "Maëlle Kerbrat", "commentator": "Lionel Baptiste"}),
        (FRENCH_LIVE, {"reporter": "Inès Ferrand", "other": "Gaspard Lenoir"}),
        (GERMAN, {"reporter": "Jana Brandt", "other": "Olaf Reuter"}),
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


def test_turn_taking_in_one_programme_of_a_long_recording_owes_nothing_to_the_others():
    def features(others):
        speakers = [*others * 20, *"hahb" * 30, *others * 20]
        table = table_of(turn_taking_features(RoleScript(speakers, np.full(len(speakers), 15, np.float32), ())))
        assert len(table) == len(speakers)
        return table[130:150]

    np.testing.assert_allclose(features("wxyz"), features("axah"), atol=1e-5)


@pytest.mark.parametrize(
    ("title", "role"),
    [
        ("Chroniqueuse judiciaire", "commentator"),
        ("POLITICALANALYST", "commentator"),
        ("Envoyé spécial", "reporter"),
        ("Health correspondent", "reporter"),
        ("Former BBC correspondent", "other"),
        ("Hostel manager", "other"),
        ("Utrikeskorrespondent", "reporter"),
        ("Politisk kommentator", "commentator"),
        ("Kommunstyrelsens ordförande", "other"),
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


def test_someone_alone_who_is_captioned_with_the_channel_is_its_reporter(model):
    shown = [
        Caption(Span(at, at + 2), "Ann Lee", "ANN LEE", title) for at, title in ((0, "NORTH SIDE"), (2, "WQX 4 NEWS"))
    ]
    cues = replace(spoken([("a", "and the road will stay shut for the rest of the week.")]), captions=tuple(shown))
    assert roles(cues, model, names={"a": "Ann Lee"}) == {"a": "reporter"}


def test_someone_who_never_speaks_has_a_role_only_by_a_title(model, fusion):
    programme = build.Programme().shot(6, None, ["a"]).shot(6, None, ["b"])
    caption = Caption(Span(1, 5), "Ann Lee", "Ann Lee", "Political correspondent")
    result = fuse(programme.cues(captions=(caption,)), replace(fusion, roles=model))
    assert [(person.name, person.role) for person in result.people] == [("Ann Lee", "reporter"), (None, "")]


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
    _, felix, nadia = introductions(lines, {"f": "Felix Obuya", "n": "Nadia Rostova"}).passages()
    for said, own, others in ((felix, "report|journal", "analyst|édito"), (nadia, "analyst|édito", "report|journal")):
        assert re.search(own, str(said)) and not re.search(others, str(said))


def test_a_name_is_found_whole_misheard_and_in_part():
    found = introductions(ENGLISH, {"commentator": "Lionel Batiste", "reporter": "Maya Okafor", "other": "Never Said"})
    counts = {heading: np.expm1(column).round().tolist() for heading, column in found.features().items()}
    assert (counts["is named: in full"], counts["is named: in part"]) == ([0, 1, 0, 2], [0, 0, 0, 1])
    assert (counts["is named: in signing off"], counts["names speakers: in full"]) == ([0, 1, 0, 0], [2, 0, 0, 0])


def test_how_a_speech_is_cut_into_turns_does_not_matter(model):
    whole = spoken(ENGLISH)
    halves = [
        build.turn(*edges, turn.voice)
        for turn in whole.turns
        for edges in ((turn.span.start, turn.span.middle), (turn.span.middle, turn.span.end))
    ]
    cut = build.cues(turns=halves, words=whole.words)
    expected = classify(whole, Identities(voices(whole)), model).turns.repeat(2, axis=0)
    np.testing.assert_allclose(classify(cut, Identities(voices(cut)), model).turns, expected, atol=1e-4)


def test_words_after_an_interjection_stay_with_the_turn_that_goes_on():
    turns = [build.turn(0, 10, "a"), build.turn(2, 3, "b"), build.turn(14, 16, "c")]
    words = [word for start in (1, 2.2, 7, 10.5, 13) for word in build.words(start, start + 0.5, "yes")]
    words[1] = replace(words[1], turn_start_s=2)
    assert list(map(len, words_of_speeches(build.cues(turns=turns, words=words), "abc"))) == [3, 1, 1]


def test_the_shipped_model_listens_and_looks_without_decoding_again(model):
    assert set(model.network.branches) == {"text", "context", "audio", "image"}
    assert not model.needs_media


def test_a_voice_over_other_faces_is_told_from_one_that_is_seen(model):
    cues = build.Programme().shot(4, "a", ["a"]).shot(4, "a", ["a", "b"]).shot(4, "b", ["x"]).shot(4, "b").cues()
    examples = examples_of(cues, Identities(voices(cues), "aabx"), model)
    seen, over = (dict(zip(input_headings()["image"], row, strict=True)) for row in examples["image"].tolist())
    assert (seen["seen speaking"], seen["beside one face"]) == pytest.approx((1, 0.5), abs=0.1)
    assert (over["heard over other faces"], over["heard over no face"]) == pytest.approx((0.5, 0.5), abs=0.1)


def test_a_voice_with_no_face_leans_to_reporter(model):
    cues = build.Programme().shot(9, "a", ["a"]).shot(9, "b").cues()
    opinions = model.network.opinions(examples_of(cues, Identities(voices(cues), "a"), model))
    seen, unseen = opinions["image"][:, ROLES.index("reporter")]
    assert unseen > 1.5 * seen


def test_without_the_encoder_roles_are_still_found_and_the_user_is_told(model, tmp_path, monkeypatch, caplog):
    def refuse(*_):
        raise DownloadError(f"no network in {tmp_path.name}", refused=False)

    monkeypatch.delenv("CASTLIST_MODELS", raising=False)
    monkeypatch.setattr(ModelFile, "fetch", refuse)
    offline = replace(model, encode=encoder_in(ModelStore(cache=tmp_path)))
    assert roles(spoken(ENGLISH), offline, {"other": "Mayor"}, NAMES)["host"] == "host"
    assert "Roles are found without" in caplog.text


def test_the_tokenizer_of_a_few_texts_cuts_them_as_the_whole_one_does(tmp_path):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", "▁news", "▁new", "room", "s", "▁é", "李", "z"]
    whole = Tokenizer(Unigram([(piece, -1.0) for piece in pieces], 3))
    whole.normalizer, whole.pre_tokenizer = NFKC(), Metaspace()
    whole.save(str(tmp_path / "whole.json"))
    index_vocabulary([tmp_path / "whole.json"], tmp_path / "index")
    texts = ["newsroom news", "e\u0301s 李龠", ""]
    assert tokenized(tmp_path / "index", texts) == [whole.encode(text).ids for text in texts]


def test_the_encoder_gives_what_the_same_weights_give_in_torch(model):
    vectors = model.encode(["Good evening.", "Guten Abend.", "The road will stay shut for the rest of the week."])
    np.testing.assert_allclose(vectors[1:] @ vectors[0], [0.9102, -0.0097], atol=1e-3)


def test_a_model_of_other_features_is_refused(model):
    moved = replace(model, headings={**model.headings, "context": model.headings["context"][::-1]})
    with pytest.raises(ModelError, match="trained on other features: column 1 of 'context' was 'alone'"):
        roles(spoken(ENGLISH), moved)


def test_the_picture_branch_is_told_how_many_faces_there_are_and_whether_one_speaks():
    programme = build.Programme().shot(4, "a", ["a"], lips=[0.9]).shot(4, "b", ["a", "x"], lips=[0.1, 0.2]).shot(4, "c")
    pictures = np.array([[1], [2], [np.nan]], np.float32)
    cues = programme.cues(turn_media=TurnMedia(np.ones((3, 1), np.float32), pictures))
    image = media_examples(cues, "abc", "built")["picture"]
    np.testing.assert_allclose(image[:2, [0, 1, 4]], [[1, np.log(2), 0.9], [2, np.log(3), 0.2]], atol=1e-5)
    assert np.isnan(image[2]).all()


def test_another_models_voice_embeddings_count_as_missing():
    cues = build.Programme().shot(4, "a").cues(turn_media=TurnMedia(*np.ones((2, 1, 1), np.float32)))
    assert not np.isnan(media_examples(cues, "a", "built")["sound"]).any()
    assert np.isnan(media_examples(cues, "a", "another")["sound"][0, 1:]).all()


PIECES = ["Ann", "Lee,", "I'm", "and", "analyst", "CNN's", "Mark", "thanks.", "?", ",", "…", "李", "ǅ", "²", "Bo Chan"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([0, 0.2, 5, 4000]), TEXTS), max_size=7), TEXTS, TEXTS)
def test_any_programme_gives_probabilities(model, shots, title, name):
    programme = build.Programme()
    for voice, seconds, text in shots:
        programme.shot(seconds, voice, text=text)
    cues = programme.cues()
    probabilities = classify(cues, Identities(voices(cues), (), {"b": name}, {"a": title}), model).turns
    assert probabilities.shape == (len(cues.turns), len(ROLES))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)
