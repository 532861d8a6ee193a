import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castlist.records.names.comparison import is_full, is_near_name, is_same_name
from castlist.records.names.keys import bare_name, name_key, plain_spelling, stored_key, tidy_name


@pytest.mark.parametrize(
    ("written", "tidy"),
    [
        ("RORY MCALLISTER", "Rory McAllister"),
        ("RORY McALLISTER", "Rory McAllister"),
        ("SIOBHAN O’ROURKE", "Siobhan O'Rourke"),
        ("siobhan o'rourke", "Siobhan O'Rourke"),
        ("JAN VAN DER MEER", "Jan van der Meer"),
        ("Jan van der Meer", "Jan van der Meer"),
        ("Anne-Marie_LE_GALL", "Anne-Marie Le Gall"),
        ("JEAN-ÉRIC DE LA TOUR", "Jean-Éric de La Tour"),
        ("Robert De Niro", "Robert De Niro"),
        ("VAN JONES", "Van Jones"),
        ("Valéry Giscard d'ESTAING", "Valéry Giscard d'Estaing"),
        ("EMMANUEL MACRON", "Emmanuel Macron"),
        ("PAUL G. LeMAHIEU", "Paul G. LeMahieu"),
        ("JD VANCE", "JD Vance"),
        ("ANDREW NG", "Andrew Ng"),
        ("J.R. SMITH III", "J.R. Smith III"),
        ("Bashar al-ASSAD", "Bashar al-Assad"),
        ("İLKNUR KILIÇDAĞ", "İlknur Kılıçdağ"),
        ("SELİN ÖZTÜRK", "Selin Öztürk"),
        ("ȘERBAN CHIȚU", "Șerban Chițu"),
        ("ИВАН ПЕТРОВ", "Иван Петров"),
        ("محمد علي", "محمد علي"),
    ],
)
def test_tidy_name(written, tidy):
    assert tidy_name(written) == tidy


@pytest.mark.parametrize(
    ("written", "bare"),
    [
        ("SEN. MARY GEORGE (R)", "MARY GEORGE"),
        ("Lt. Gov. Ann Lee (D- CA)", "Ann Lee"),
        ("PETER BRANDT,Ph.D.", "PETER BRANDT"),
        ("Me Éric Morel", "Éric Morel"),
        ("Bill Gates, Sr.", "Bill Gates Sr."),
        ("Judge Reinhold", "Judge Reinhold"),
    ],
)
def test_bare_name(written, bare):
    assert bare_name(written) == bare


@settings(derandomize=True)
@given(st.text("aAcCdDeEéÉiIıİĞlLmMnNoOvV '-._", max_size=20))
def test_tidying_never_changes_who_is_meant(name):
    assert name_key(tidy_name(name)) == name_key(name)


def test_the_key_that_galleries_store_and_the_plain_spelling():
    assert (name_key("Søren O'Néill"), plain_spelling("SØREN O’Néill")) == ("søren_o_neill", "soren oneill")


@pytest.mark.parametrize(
    ("first", "second", "same", "near"),
    [
        ("Cristy Fajardo", "CRISTY_FAJARBO", True, True),
        ("Anna Keller", "Anna Kelner", True, True),
        ("Sophie Marchand", "Sofia Marchant", False, True),
        ("Guest 12", "Guest 13", False, True),
        ("Mario Rossi", "Maria Rossi", False, False),
        ("Bill Fitzgerald", "Kate Fitzgerald", False, False),
        ("?", "?", True, True),
        ("?", "!", False, False),
    ],
)
def test_comparing_spellings(first, second, same, near):
    for pair in (first, second), (second, first):
        assert (is_same_name(*pair), is_near_name(*pair)) == (same, near)


def test_a_family_name_with_its_particles_is_not_a_full_name():
    names = ["Le Gall", "van der Meer", "Dos Santos", "King Jr.", "Van Jones", "Des Kelly", "E. Smith"]
    assert [name for name in names if is_full(name)] == ["Van Jones", "Des Kelly", "E. Smith"]


def test_vowel_signs_tell_names_apart_and_saved_hashes_keep_their_key():
    assert name_key("सुनीता वर्मा") == "सुनीता_वर्मा"
    assert name_key("रीता") != name_key("रत्ता")
    assert name_key("ज़ोया") == name_key("जोया")
    assert (stored_key("सुनीता वर्मा"), stored_key("Işık")) == ("स_न_त_वरम", "isık")
