from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castlist.fusion.names.attribution import attribute
from castlist.fusion.names.attribution.coreference import resolve
from castlist.models.mentions.attribution import AttributionModel
from castlist.records import Span
from castlist.records.names.name_list import NameList
from tests.builders import cues, mention, turn
from tests.spoken_builders import WORD_S, chances, conversation, listing, names_given

NEWS = "The river rose by two metres overnight and several roads are closed."
VIEW = "We have never seen anything like it in all the years we have lived here."
NOUVELLES = "Le fleuve a monté de deux mètres cette nuit et plusieurs routes sont coupées."
REPORTAGE = (
    "Les pompiers sont à pied d'oeuvre depuis l'aube pour renforcer la digue. "
    "Deux cents maisons ont été évacuées par précaution, et l'école reste fermée jusqu'à lundi."
)
AVIS = "On n'a jamais vu ça depuis qu'on habite dans le quartier."


@pytest.mark.parametrize(
    ("lines", "voice"),
    [
        ([f"a: Good evening, I'm Ilse Varga. {NEWS}", f"b: {VIEW}"], "a"),
        ([f"a: {NEWS} In Hull, Ilse Varga, Coast News.", f"b: {VIEW}"], "a"),
        ([f"a: {NEWS} Ilse Varga is at the scene.", f"b: {NEWS}"], "b"),
        ([f"b: {NEWS}", f"a: Ilse Varga, thank you very much. {NEWS}", f"c: {VIEW}"], "b"),
        ([f"a: {NEWS} So, Ilse Varga, what went wrong?", f"b: {VIEW}"], "b"),
        ([f"a: With me is the engineer Ilse Varga. {NEWS} Could it have been prevented?", f"b: {VIEW}"], "b"),
        ([f"a: Bonsoir, je suis Ilse Varga. {NOUVELLES}", f"b: {AVIS}"], "a"),
        ([f"a: {NOUVELLES} Les précisions d'Ilse Varga.", f"b: {REPORTAGE}"], "b"),
        ([f"b: {NOUVELLES}", f"a: Merci Ilse Varga pour ces explications. {NOUVELLES}", f"c: {AVIS}"], "b"),
    ],
)
def test_each_way_of_naming_a_speaker(lines, voice):
    assert names_given(conversation(*lines)) == {voice: "Ilse Varga"}


@pytest.mark.parametrize(
    "lines",
    [
        [f"a: {NEWS} The minister, Ilse Varga, declined to comment.", f"b: {VIEW}"],
        [f"a: {NEWS} Last year Ilse Varga cut the budget for flood defences.", f"b: {VIEW}"],
        [f"a: {NEWS} Do you blame Ilse Varga for this?", f"b: {VIEW}"],
        [f"a: {NEWS} The Evening Report with Ilse Varga is next.", f"b: {NEWS}"],
        [f"a: {NEWS} Still to come, Senator Ilse Varga joins me live. Stay with us.", f"b: {VIEW}"],
        [f"a: {NEWS} How does it feel?", f"b: Wonderful. I want to thank my coach, Ilse Varga. {VIEW}"],
        [f"a: {NEWS} If I'm Ilse Varga, I'm worried.", f"b: {VIEW}"],
        [f"a: {NOUVELLES} Ilse Varga a quitté le gouvernement hier.", f"b: {AVIS}"],
    ],
)
def test_someone_talked_about_names_nobody(lines):
    assert names_given(conversation(*lines)) == {}


@pytest.mark.parametrize("opening", ["Ilse Varga, thank you very much.", "Thanks, Ilse Varga.", "Merci Ilse Varga."])
def test_thanks_to_someone_who_spoke_before_the_recording_name_nobody(opening):
    assert names_given(conversation(f"a: {opening} {NEWS}", f"b: {VIEW}")) == {}


def test_opening_thanks_for_coming_name_the_guest():
    lines = "a: Ilse Varga, thank you for joining us. What went wrong?", f"b: {VIEW}"
    assert names_given(conversation(*lines)) == {"b": "Ilse Varga"}


def test_a_guest_introduced_ahead_is_named_once_addressed():
    show = conversation(
        "a: With me tonight are Ilse Varga and Tomas Reyes. Tomas, who is to blame?",
        f"b: {VIEW}",
        "a: Ilse, do you agree?",
        f"c: {VIEW}",
    )
    assert names_given(show) == {"b": "Tomas Reyes", "c": "Ilse Varga"}


@pytest.mark.parametrize("words_off", [-1.6, -1, 1, 1.6])
def test_a_change_of_voice_may_be_a_word_or_two_off(words_off):
    show = conversation(f"a: {NEWS} Our reporter has more, here is Ilse Varga.", f"b: {NEWS}")
    change = show.turns[0].span.end + words_off * WORD_S
    shifted = replace(show, turns=(turn(0, change, "a"), turn(change, show.duration_s, "b")))
    assert names_given(shifted) == {"b": "Ilse Varga"}


def test_two_hearings_of_a_reporters_name_are_no_rivals():
    show = conversation("a: Anna Lindon reports.", f"b: {NEWS} Anna Lipton, Coast News, Hull.", f"a: {NEWS}")
    assert sum(chance for (voice, _), chance in chances(show).items() if voice == "b") > 0.9
    assert "a" not in names_given(show)


def test_the_words_around_a_mention_suffice_without_a_transcript():
    heard = [
        mention(9, "Ilse Varga", "les explications de", ". dans ce village"),
        mention(14, "Tomas Reyes", "selon", ", la"),
    ]
    show = cues(turns=[turn(0, 10, "a"), turn(10.3, 40, "b"), turn(40, 50, "a")], mentions=heard)
    assert names_given(show) == {"b": "Ilse Varga"}


def test_a_name_far_from_any_speech_names_nobody():
    show = conversation("a: Good evening, I'm Ilse Varga.")
    assert chances(replace(show, turns=(turn(30, 40, "a"),))) == {}
    assert chances(replace(show, turns=())) == {}


def test_a_doubtful_mention_gives_a_doubtful_name():
    show = conversation(f"a: Good evening, I'm Ilse Varga. {NEWS}")
    assert chances(replace(show, mentions=(replace(show.mentions[0], confidence=0.2),)))["a", "Ilse Varga"] < 0.21


def test_a_lone_name_of_ones_own_is_only_partial():
    (claim,) = attribute(conversation(f"a: Hello, I'm Kay. {VIEW}"), NameList(), AttributionModel.load()).attributions
    assert (claim.name, claim.turn, claim.partial) == ("Kay", 0, True)


def resolved(*names, before="", name_list=None):
    show = cues(mentions=[mention(5 * i, name, before) for i, name in enumerate(names)])
    return [None if one.fits else one.name for one in resolve(show, name_list or NameList())]


def test_a_lone_name_resolves_only_when_it_is_unique():
    assert resolved("Ilse Varga", "Tomas Varga", "Ilse", "Varga")[2:] == ["Ilse Varga", None]
    assert resolved("Anne Le Gall", "Le Gall")[1] == "Anne Le Gall"
    assert resolved("Varga", name_list=listing("Ilse Varga", "Tomas Reyes")) == ["Ilse Varga"]
    assert resolved("Varga", name_list=listing("Ilse Varga", "Tomas Varga")) == [None]


def test_an_honorific_rules_out_given_names():
    assert resolved("Martin Reyes", "Ilse Martin", "Martin", before="Merci Madame")[2] == "Ilse Martin"


def test_a_given_name_that_only_the_list_explains_does_not_name_anyone():
    assert names_given(conversation(f"b: {NEWS}", f"a: Thanks, Maria. {NEWS}"), listing("Maria Keller")) == {}


def test_hearings_of_one_name_are_joined_and_relatives_are_not():
    assert set(resolved("Ilse Varga", "Ilse Varga", "Ilse Vargha")) == {"Ilse Varga"}
    assert set(resolved("Phil Mudd", "Phil Mudd", "Philip Mudd")) == {"Philip Mudd"}
    family = ["Bill Clinton", "Hillary Clinton", "Mario Keller", "Maria Keller", "Ann Lee", "Ann Lee Jr."]
    assert resolved(*family) == family


spans = st.tuples(st.floats(0, 30), st.floats(0, 8)).map(lambda pair: Span(pair[0], sum(pair)))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(spans, st.sampled_from("abc")), max_size=8), st.booleans())
def test_whatever_the_turns_a_voice_has_at_most_one_name(edges, with_words):
    show = conversation(f"a: I'm Ilse Varga. I'm Tomas Reyes. {NEWS} Over to Ann Lee.", f"b: Thanks, Ilse. {VIEW}")
    turns = tuple(turn(span.start, span.end, voice) for span, voice in sorted(edges))
    found = chances(replace(show, turns=turns, words=show.words if with_words else ()))
    assert all(sum(chance for (voice, _), chance in found.items() if voice == one) <= 1.0001 for one in "abc")


@pytest.mark.parametrize(
    ("lines", "voice"),
    [
        (
            [
                "a: Frau Kollegin, vielen Dank. Das Wort hat jetzt Ilse Varga.",
                "b: Wir brauchen endlich neue Deiche am Fluss.",
            ],
            "b",
        ),
        ([f"a: {NEWS} Ilse Varga.", f"b: {NEWS} {NEWS}", f"a: {NEWS}"], "b"),
        ([f"a: {NEWS} Our correspondent Ilse Varga has the story.", "x: Oh", f"b: {NEWS}"], "b"),
    ],
)
def test_a_chair_a_bare_name_and_a_scrap_in_between_all_hand_over(lines, voice):
    assert names_given(conversation(*lines)) == {voice: "Ilse Varga"}


@pytest.mark.parametrize(("before", "scrap"), [("reports on", "the great flood"), ("reports.", "It was a great flood")])
def test_a_scrap_in_the_middle_of_a_sentence_is_not_who_was_just_named(before, scrap):
    lines = f"a: {NEWS} Ilse Varga {before}", f"x: {scrap}", f"a: tonight at nine. {NEWS}", f"b: {VIEW} {VIEW}"
    assert chances(conversation(*lines, f"x: {NEWS} {NEWS}")).get(("x", "Ilse Varga"), 0) < 0.1


def test_two_presenters_each_introduce_themselves():
    show = conversation("a: Hello, I'm Ilse Varga.", f"b: And I'm Tomas Reyes. {NEWS}", f"a: {NEWS}")
    assert names_given(show) == {"a": "Ilse Varga", "b": "Tomas Reyes"}


def test_an_office_addresses_whoever_was_said_to_hold_it():
    show = conversation(
        "a: We are back with Governor Ilse Varga. Our first caller is Tomas Reyes.",
        f"b: {VIEW} Why was nothing done?",
        f"c: {NEWS} {VIEW}",
        "a: Governor, will you resign?",
        f"c: {VIEW}",
    )
    assert names_given(show) == {"b": "Tomas Reyes", "c": "Ilse Varga"}


def test_a_question_about_someone_does_not_name_whoever_answers():
    question = "a: Prime Minister, your deputy, Tomas Reyes, flies to Rome on Monday. What do you expect of him?"
    assert names_given(conversation(question, f"b: {VIEW}")) == {}


def test_a_name_is_less_likely_on_a_voice_that_it_does_not_fit():
    show = conversation(f"a: {NEWS} Maria Keller has lived here for years.", f"b: {VIEW}")
    low, high = (replace(show, turns=(show.turns[0], replace(show.turns[1], pitch_hz=hz))) for hz in (105, 230))
    assert 1 - chances(low).get(("b", "Maria Keller"), 0) > 3 * (1 - chances(high)["b", "Maria Keller"])
