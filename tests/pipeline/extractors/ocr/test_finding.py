from dataclasses import replace

import pytest

from castlist.models.ocr.caption_model import CaptionModel
from castlist.pipeline.ocr import find_captions, judge_lines
from castlist.records import Box, FaceTrack, Shot, Span
from castlist.records.captions import TextLine

MODEL = CaptionModel.load()
FACE = FaceTrack(Span(0, 100), "a", Box(0.4, 0.2, 0.6, 0.6))


def stack(*texts, top=0.72, left=0.1, height=0.05, start=10.0, end=14.0):
    tops = (top + 1.1 * height * row for row in range(len(texts)))
    return [
        TextLine(Span(start, end), Box(left, y, min(0.97, left + 0.3 * height * len(text)), y + height), text)
        for text, y in zip(texts, tops, strict=True)
    ]


def find(lines, cuts=(), tracks=(FACE,)):
    shots = [Shot(Span(*ends), n) for n, ends in enumerate(zip([0, *cuts], [*cuts, 100], strict=True), 1)]
    return find_captions(lines, shots, tracks, 100, MODEL)


def names(lines, **others):
    return [caption.name for caption in find(lines, **others)]


@pytest.mark.parametrize(
    ("texts", "name", "written", "title"),
    [
        (["Jean-Marc LE GALL", "Maire de Brest"], "Jean-Marc Le Gall", "Jean-Marc LE GALL", "Maire de Brest"),
        (["CITY TREASURER", "DORA MCKENNA"], "Dora McKenna", "DORA MCKENNA", "CITY TREASURER"),
        (["SEN. ANN WALSH (D-NY) I MINORITY WHIP"], "Ann Walsh", "SEN. ANN WALSH (D-NY)", "MINORITY WHIP"),
        (["Claire Fontaine, avocate"], "Claire Fontaine", "Claire Fontaine", "avocate"),
        (["Police Chief Omar Haddad"], "Omar Haddad", "Omar Haddad", "Police Chief"),
        (
            ["Pieter van der Meer", "Professor of", "Marine Biology"],
            "Pieter van der Meer",
            "Pieter van der Meer",
            "Professor of Marine Biology",
        ),
        (["Nathalie", "DESCHAMPS", "Boulangère"], "Nathalie Deschamps", "Nathalie DESCHAMPS", "Boulangère"),
        (["LISA KOWALSKI-", "BRANDT"], "Lisa Kowalski-Brandt", "LISA KOWALSKI-BRANDT", ""),
        (["> MARTIN O'NElLL"], "Martin O'Neill", "MARTIN O'NElLL", ""),
        (["Tomasz NowakI", "Engineer"], "Tomasz Nowak", "Tomasz NowakI", "Engineer"),
        (["Anna Kowalska", "Producer"], "Anna Kowalska", "Anna Kowalska", "Producer"),
        (["Ольга Смирнова", "экономист"], "Ольга Смирнова", "Ольга Смирнова", "экономист"),
        (["Jonas Albrecht, FDP/DVP"], "Jonas Albrecht", "Jonas Albrecht", "FDP / DVP"),
        (["Moreno, Alicia"], "Alicia Moreno", "Moreno, Alicia", ""),
        (["iSMAÍL ÇAğLAYAN", "Avukat"], "İsmail Çağlayan", "iSMAÍL ÇAğLAYAN", "Avukat"),
        (["SIGRÍĐUR ÞRASTARDÓTTIR"], "Sigríður Þrastardóttir", "SIGRÍĐUR ÞRASTARDÓTTIR", ""),
        (["Ana Belén Ruiz Zapatero", "Abogada"], "Ana Belén Ruiz Zapatero", "Ana Belén Ruiz Zapatero", "Abogada"),
        (["Marta Puig i Soler", "Advocada"], "Marta Puig i Soler", "Marta Puig i Soler", "Advocada"),
        (["Ana del Carmen de la Vega Ríos"], "Ana del Carmen de la Vega Ríos", "Ana del Carmen de la Vega Ríos", ""),
        (["Anna Schmidt Reporter"], "Anna Schmidt", "Anna Schmidt", "Reporter"),
        (["Anna lvanova", "Economist"], "Anna Ivanova", "Anna lvanova", "Economist"),
        (["James W, Rouse", "Architect"], "James W Rouse", "James W, Rouse", "Architect"),
        (["Samia", "Infirmière"], "Samia", "Samia", "Infirmière"),
    ],
)
def test_name_and_title_are_split(texts, name, written, title):
    assert [(c.name, c.text, c.title) for c in find(stack(*texts))] == [(name, written, title)]


@pytest.mark.parametrize(
    "texts",
    [
        ["JOHN DOE RESIGNS"],
        ["HELEN CARTER FACES NEW INQUIRY"],
        ["HELEN CARTER", "FACES NEW INQUIRY"],
        ["Pierre Morel annonce sa candidature"],
        ["BREAKING NEWS"],
        ["SANTA MONICA"],
        ["Saint-Jean-de-Luz"],
        ["PRESIDENT MOREL"],
        ["Samia"],
        ["THE HELEN CARTER SHOW"],
        ["THE LATE HOUR WITH", "HELEN CARTER"],
        ["Reportage : Pierre Morel, Claire Fontaine"],
        ["Montage", "Claire Fontaine"],
        ["Claire Fontaine", "Images et montage"],
        ["EXECUTIVE PRODUGER", "HELEN CARTER"],
        ["Helen Carter", "Peter Novak", "Anna Ruiz"],
        ['"We will not go back on this', 'decision, whatever it costs"', "Helen Carter", "Prime Minister"],
        ["www.helencarter.org"],
        ["***"],
        ["Helen Carter", "1931 – 2024"],
        ["Helen Carter (1931-2024)"],
        ["COMING UP", "Helen Carter"],
        ["WANTED", "PETER NOVAK"],
        ["Helen Carter?"],
        ["- Helen Carter."],
        ["Carter v. Novak"],
        ["Charles Schwab"],
        ["Roll lall"],
    ],
)
def test_other_text_names_nobody(texts):
    assert names(stack(*texts)) == []


def test_a_name_on_two_lines_is_joined_from_the_top():
    assert names(stack("ROBERT", "DOUGLAS", "WMAR-TV")[::-1]) == ["Robert Douglas"]


def test_a_doubtful_reading_needs_a_title():
    name, title = stack("Tom Brenk", "Farmer")
    doubtful = replace(name, confidence=0.72)
    assert (names([doubtful]), names([doubtful, title])) == ([], ["Tom Brenk"])


def test_two_captions_under_two_faces_keep_their_own_titles_and_places():
    captions = find(stack("Helen Carter", "Farmer") + stack("Peter Novak", "Economist", left=0.6))
    assert [(c.name, c.title, c.box and c.box.left) for c in captions] == [
        ("Helen Carter", "Farmer", 0.1),
        ("Peter Novak", "Economist", 0.6),
    ]


def test_a_firm_with_a_persons_name_is_the_title():
    assert names(stack("Helen Carter") + stack("Morgan Stanley", top=0.775, height=0.035)) == ["Helen Carter"]


def test_a_running_headline_is_not_the_title():
    lines = stack("Helen Carter") + stack("FARM CRISIS", top=0.775, start=0, end=60)
    assert [(c.name, c.title) for c in find(lines)] == [("Helen Carter", "")]


def test_subtitles_above_a_caption_do_not_make_it_a_quotation():
    subtitles = stack("We will not go back on this", "decision, whatever it costs", top=0.61, start=8, end=12.5)
    assert names(subtitles + stack("Helen Carter", "Prime Minister")) == ["Helen Carter"]


def test_the_author_of_a_post_is_not_present():
    post = stack("We will not go back on this decision,", "whatever it may cost the country", top=0.4)
    assert names(stack("Helen Carter", "@hcarter", top=0.25) + post) == []


def test_a_name_that_stays_through_the_cuts_is_a_logo():
    lines = stack("Helen Carter", start=0, end=100)
    assert names(lines, cuts=[20, 40, 60, 80]) == []
    assert names(lines) == ["Helen Carter"]


def test_a_name_in_the_corner_is_a_logo_unless_a_face_is_above_it():
    lines = stack("HELEN CARTER", top=0.9, left=0.8, height=0.04)
    assert names(lines) == []
    assert names(lines, tracks=[FaceTrack(FACE.span, "a", Box(0.8, 0.5, 0.95, 0.8))]) == ["Helen Carter"]


def test_a_telephone_guest_is_named_with_nobody_on_screen():
    elsewhere = [FaceTrack(Span(50, 60), "a", FACE.box)]
    assert names(stack("Helen Carter", "Eyewitness"), tracks=elsewhere) == ["Helen Carter"]


def test_a_glimpse_during_an_animation_names_nobody():
    assert names(stack("HELEN CARTER", end=10.4)) == []


def test_ends_near_a_cut_move_to_it():
    assert [c.span for c in find(stack("Helen Carter"), cuts=[10.1, 13.9])] == [Span(10.1, 13.9)]


def test_a_name_whose_title_changes_is_one_caption():
    lines = stack("Helen Carter | Reporter", end=12) + stack("Helen Carter | @hcarter", start=12.2, end=13.5)
    assert [(c.span, c.title) for c in find(lines)] == [(Span(10, 13.5), "Reporter")]


def test_a_name_on_the_wall_behind_a_speaker_is_no_caption():
    beside = stack("Morgan Keating", top=0.3, start=10, end=14)
    assert names(beside, cuts=(10, 14)) == []
    assert names(beside, cuts=(8, 16)) == names(stack("Morgan Keating"), cuts=(10, 14)) == ["Morgan Keating"]
    assert names(stack("Ann Lee", "Harbour pilot", top=0.3), cuts=(10, 14)) == ["Ann Lee"]


def test_every_line_gets_a_verdict():
    lines = [*stack("Maria Keller", "Economist"), *stack("Peter Novak", start=20, end=20.3)]
    name, title, brief = judge_lines(lines, (), (FACE,), 100, MODEL)[1]
    assert (name.line, name.is_caption, name.reason) == (lines[0], True, "words +4.5, title +2.0")
    assert [(v.is_caption, v.reason) for v in (title, brief)] == [
        (False, "its words are no name"),
        (False, "too brief"),
    ]
