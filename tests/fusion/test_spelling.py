import pytest

from castlist.fusion.names.spelling import respell
from castlist.records.names.lookup import listed_as_heard, listed_as_read
from castlist.records.names.name_list import ListedPerson, NameList
from tests.builders import caption, cues
from tests.spoken_builders import conversation, listing, names_given

LISTED = listing("Maria Keller", "Cristy Fajardo", "Dan Hall", "Élodie Le Gall", "Eric Lindqvist", "Bill Clinton")


@pytest.mark.parametrize(
    ("read", "listed"),
    [
        ("Elodie LE-GALL", "Élodie Le Gall"),
        ("Cristy Fajard0", "Cristy Fajardo"),
        ("Cristy Fajarbo", "Cristy Fajardo"),
        ("Mariakeller", "Maria Keller"),
        ("Dan Haii", "Dan Hall"),
        ("Mario Keller", None),
        ("Erica Lindqvist", None),
        ("Don Hall", None),
        ("Maria Miller", None),
        ("Hillary Clinton", None),
        ("Keller", None),
    ],
)
def test_misreadings_are_corrected_and_other_people_are_not(read, listed):
    assert listed_as_read(read, LISTED) == listed


@pytest.mark.parametrize(
    ("heard", "listed"),
    [
        ("Christie Fahardo", "Cristy Fajardo"),
        ("Erik Lindquist", "Eric Lindqvist"),
        ("Élodie Legal", "Élodie Le Gall"),
        ("Mario Keller", None),
        ("Maria Miller", None),
        ("Mark Keller", None),
        ("Don Hall", None),
        ("Hillary Clinton", None),
    ],
)
def test_mishearings_are_corrected_and_other_people_are_not(heard, listed):
    assert listed_as_heard(heard, LISTED) == listed


def test_a_name_between_two_listed_ones_is_left_alone():
    assert listed_as_read("Maria Kelner", listing("Maria Keller", "Maria Kellner")) is None


def test_a_family_name_that_the_list_knows_is_no_misreading():
    assert listed_as_read("Maria Heller", listing("Maria Keller", "Joseph Heller")) is None


def test_an_alias_gives_the_name_unless_two_people_share_it():
    people = NameList((ListedPerson("Robert Gray", ("Bob Gray", "The Chief")), ListedPerson("Ann Lee", ("The Chief",))))
    show = respell(cues(captions=[caption(0, 3, "Bob Gray"), caption(5, 8, "The Chief")]), people)
    assert [(one.name, one.text) for one in show.captions] == [("Robert Gray", "Bob Gray"), ("The Chief", "The Chief")]


def test_a_mention_takes_the_captions_spelling_and_keeps_what_was_heard():
    show = conversation("a: We spoke to Christie Fahardo today.", shown=["Cristy Fajardo"])
    (mention,) = respell(show, NameList()).mentions
    assert (mention.name, mention.heard) == ("Cristy Fajardo", "Christie Fahardo")


@pytest.mark.parametrize("known", [{"shown": ["Marc Fielding"]}, {}])
def test_a_name_heard_as_ordinary_words_is_found_by_its_sound(known):
    report = "b: Crews have been working since dawn to shore up the bank, and some two hundred homes were emptied."
    show = conversation("a: the roads are shut and here is our reporter mark fielding.", report, **known)
    assert names_given(show, None if known else listing("Marc Fielding")) == {"b": "Marc Fielding"}


def test_a_name_on_screen_creates_no_mention():
    show = conversation("a: They will mark the field and the price may rise.", shown=["Marc Fielding", "May Rice"])
    assert respell(show, listing("Will Mark")).mentions == ()


def test_respelling_twice_changes_nothing():
    once = respell(conversation("a: Christie Fahardo met maria keller.", shown=["Maria Keller"]), LISTED)
    assert [mention.name for mention in once.mentions] == ["Cristy Fajardo", "Maria Keller"]
    assert respell(once, LISTED).mentions == once.mentions
