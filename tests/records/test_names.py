import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castlist.records.names.keys import bare_name, name_key, tidy_name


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
@given(st.text("aAcCdDeEéÉlLmMnNoOvV '-._", max_size=20))
def test_tidying_never_changes_who_is_meant(name):
    assert name_key(tidy_name(name)) == name_key(name)
