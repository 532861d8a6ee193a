from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castlist.models.mentions.tagger import NameTagger, find_mentions
from castlist.records import Span
from tests.builders import words

TAGGER = NameTagger.load()


def names(text):
    return [mention.name for mention in find_mentions(words(0, 10, text), TAGGER)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Our health correspondent Oluwaseun Brandvold has more from Leeds.", ["Oluwaseun Brandvold"]),
        ("Senator Tam O'Rourke's office called Dr. Lindqvist on Monday.", ["Tam O'Rourke", "Lindqvist"]),
        ("We asked Pieter van der Meer and Xiaoling Zhou about it.", ["Pieter van der Meer", "Xiaoling Zhou"]),
        ("Bonsoir. Selon Anne-Sophie Le Gall, rien ne change. Merci.", ["Anne-Sophie Le Gall"]),
        ("Un reportage d 'Élodie Vasseur et de Jean -Luc Perrin.", ["Élodie Vasseur", "Jean-Luc Perrin"]),
        ("The White House and the New York Times disagree about North Korea.", []),
        ("Good evening. This is Channel Four News, live from San Diego.", []),
        ("Die Schule braucht mehr Geld, sagt Annika Brandvold. Ohne Hilfe geht es nicht.", ["Annika Brandvold"]),
        ("I am Diego Armando Brandvold and I met Susan J. Okafor.", ["Diego Armando Brandvold", "Susan J. Okafor"]),
        ("", []),
    ],
)
def test_names_are_found_whole_and_without_titles(text, expected):
    assert names(text) == expected


def test_a_mention_has_the_times_of_its_words_and_the_words_around_it():
    (mention,) = find_mentions(words(0, 7, "Good evening, I'm Maria Keller, in Boston."), TAGGER)
    assert (mention.span, mention.before, mention.after) == (Span(3, 5), "Good evening, I'm", ", in Boston.")


@pytest.mark.parametrize(
    "text",
    [
        "Subtitles by Maria Keller",
        "Transcriber: Maria Keller Reviewer: Denise Martin",
        "Sous-titres réalisés par Pierre Martin",
        "Sous-titrage Pierre Martin",
        "Untertitel von Stephanie Geiges",
        "Maria Keller for the Amara.org community",
    ],
)
def test_subtitlers_credits_are_no_mentions(text):
    assert names(text) == []


@pytest.mark.parametrize(
    ("words_said", "is_person"), [("Absolut Richtig", False), ("Schöne Grüße", False), ("Annika Brandvold", True)]
)
def test_where_a_name_could_stand_only_a_name_is_believed(words_said, is_person):
    said = words(0, 7, f"Mehr dazu weiß unsere Reporterin in Köln. {words_said}. Guten Morgen.")
    assert any(mention.confidence > 0.5 for mention in find_mentions(said, TAGGER)) == is_person


def test_doubtful_words_around_a_name_lower_its_confidence_but_a_rare_name_does_not():
    said = words(0, 7, "Good evening, I'm Maria Keller with the news.")
    rare = [replace(word, probability=0.1 if word.text in ("Maria", "Keller") else 0.9) for word in said]
    invented = [replace(word, probability=0.15) for word in said]
    assert find_mentions(rare, TAGGER)[0].confidence > 0.9
    assert find_mentions(invented, TAGGER)[0].confidence < 0.2


def test_a_long_transcript_loses_no_name_between_blocks():
    assert names("And then we spoke to Maria Keller about the plan. " * 1000) == ["Maria Keller"] * 1000


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(["Maria", "Keller,", "d'", "'s", "-", "...", "♪", "李", "J.", "_"]) | st.text(max_size=6))
)
def test_any_words_give_mentions_in_order_within_the_transcript(texts):
    mentions = find_mentions(words(0, 10, " ".join(texts)), TAGGER)
    assert [m.span.start for m in mentions] == sorted(m.span.start for m in mentions)
    assert all(m.name and 0 <= m.span.start <= m.span.end <= 10 and 0 <= m.confidence <= 1 for m in mentions)
