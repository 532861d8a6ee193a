"""Each export, read back by its usual library and by our own reader."""

import html
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import msgspec
import pympi
import pytest
import webvtt
from hypothesis import given, settings
from hypothesis import strategies as st
from pyannote.database.util import load_rttm

from castlist.cli.queries.export import Format
from castlist.formats.annotations.files import read_annotations
from castlist.formats.annotations.mediaeval import evidence_text
from castlist.formats.exports.files import EXPORTS, exported_texts, format_for
from castlist.formats.result_labels import evidence_of, labels_of, mediaeval_name, shot_labels_of
from castlist.formats.text import csv_file, csv_text, read_table
from castlist.records import Candidate, InputError, Recording, Span, Word, name_key
from tests.builders import caption, mention, result, words

AWKWARD = ["<script>", "=1+1", '"O\'Neil, Jr."', "A --> B & C", "李娜"]
seeded = settings(derandomize=True, deadline=None, max_examples=50)
names = st.sampled_from([*AWKWARD, "?x", "Ann Lee"]) | st.text(max_size=8).map(lambda text: f"A{text}z")


@st.composite
def results(draw):
    def timeline():
        cuts = sorted(draw(st.sets(st.integers(0, 10_000_000), max_size=8)))
        return [(a / 1000, b / 1000, draw(names)) for a, b in zip(cuts[::2], cuts[1::2], strict=False)]

    chances = draw(st.dictionaries(st.tuples(st.integers(1, 999), names), st.floats(0, 1), max_size=5))
    candidates = tuple(Candidate(shot, name, p, p, p) for (shot, name), p in chances.items())
    return result("show", timeline(), timeline(), candidates=candidates)


def exported(folder, format, made):
    path = folder / f"show{EXPORTS[format].suffix}"
    path.write_bytes(EXPORTS[format].text(made).encode())
    return path


@pytest.fixture
def show():
    speaking = [(10 * i, 10 * i + 9.5, name) for i, name in enumerate([*AWKWARD, "?x"])]
    recording = Recording("/films/my show.mp4", "0")
    return result("my show", speaking, [(0, 30, "=1+1")], {"<script>": "host"}, recording=recording)


def test_repere_has_all_four_modalities():
    made = result("my show", [(0, 5, "Ann Lee")], [(1, 2, "?x"), (2, 3, "?x")])
    made = replace(made, captions=(caption(2, 4, "Ann Lee"),), mentions=(mention(3, "Bob Ray"),))
    assert EXPORTS["repere"].text(made).splitlines() == [
        "my_show 0.000 5.000 speaker Ann_Lee",
        "my_show 1.000 3.000 head Inconnu_person-2",
        "my_show 2.000 4.000 written Ann_Lee",
        "my_show 3.000 3.800 spoken Bob_Ray",
    ]


def test_rttm_in_pyannote(tmp_path, show):
    tracks = load_rttm(exported(tmp_path, "rttm", show))["my_show"].itertracks(yield_label=True)
    assert [(segment.start, segment.end, name_key(name)) for segment, _, name in tracks] == [
        (x.span.start, x.span.end, name_key(x.name)) for x in labels_of(show) if x.modality == "speaker"
    ]


def test_vtt_in_webvtt_py(tmp_path, show):
    cues = webvtt.read(exported(tmp_path, "vtt", show))
    assert [html.unescape(cue.voice) for cue in cues] == [*AWKWARD, "Unknown person-6"]
    assert (cues[1].start, cues[1].end, cues[1].text) == ("00:00:10.000", "00:00:19.500", "[=1+1]")


LONG = " ".join(f"word{number}" for number in range(60))


@pytest.mark.parametrize(
    "heard",
    [words(0, 30, LONG), words(0, 30.4, LONG), (Word(Span(0, 30), LONG),)],
    ids=["timed words", "the last past the turn's end", "one timed sentence"],
)
def test_a_long_turn_becomes_several_subtitles(tmp_path, heard):
    cues = webvtt.read(exported(tmp_path, "vtt", result(speaking=[(0, 30, "Ann Lee")], words=heard)))
    assert " ".join(cue.text for cue in cues) == LONG
    assert max(len(cue.text) for cue in cues) <= 84
    assert max(cue.end_in_seconds - cue.start_in_seconds for cue in cues) <= 7


def test_srt_in_webvtt_py(tmp_path):
    speaking = [(0, 2, "Ann Lee"), (2, 4, "Ann Lee"), (4, 9, "Bob Ray"), (5, 6, "Ann Lee"), (10, 12, "Ann Lee")]
    heard = (*words(0, 2, "Hello."), *words(2, 4, "Bob?"), *words(4, 9, "Good evening to you, and to everyone at home"))
    cues = webvtt.from_srt(exported(tmp_path, "srt", result(speaking=speaking, words=heard)))
    assert [(cue.start, cue.text) for cue in cues] == [
        ("00:00:00.000", "Ann Lee: Hello."),
        ("00:00:02.000", "Bob?"),
        ("00:00:04.000", "Bob Ray: Good evening to\nyou, and to everyone at home"),
        ("00:00:10.000", "[Ann Lee]"),
    ]


@pytest.mark.parametrize(
    ("format", "file", "expected"),
    [
        (None, "a.SRT", "srt"),
        (None, "a.evidence", "mediaeval"),
        ("repere", "a.txt", "repere"),
        ("rttm", "a.v2", "rttm"),
    ],
)
def test_a_suffix_chooses_the_format_or_leaves_it_open(format, file, expected):
    assert format_for(format, Path(file)) == expected


@pytest.mark.parametrize(
    ("format", "file", "advice"),
    [
        ("vtt", "a.srt", "--format srt"),
        ("catalogue", "a.xlsx", "in .csv"),
        ("catalogue", "a.json", "in .csv"),
        ("rttm", "a.rttm.gz", "in .rttm"),
        (None, "subtitles", "choose a --format"),
    ],
)
def test_no_format_is_written_under_anothers_suffix(format, file, advice):
    with pytest.raises(InputError, match=advice):
        format_for(format, Path(file))


def test_a_csv_file_has_a_byte_order_mark_and_a_pipe_has_none(tmp_path, show):
    (tmp_path / "out/show").mkdir(parents=True)
    (tmp_path / "out/show/result.json").write_bytes(msgspec.json.encode(show))
    command = [sys.executable, "-P", "-m", "castlist.cli", "export", tmp_path / "out", "--format", "CATALOGUE"]
    piped = subprocess.run(command, capture_output=True, check=True).stdout
    with (tmp_path / "redirected.csv").open("wb") as file:
        subprocess.run(command, stdout=file, check=True)
    subprocess.run([*command[:-2], "-o", tmp_path / "named.csv"], check=True)
    assert piped.startswith(b"video,")
    assert {path.read_bytes() for path in tmp_path.glob("*.csv")} == {b"\xef\xbb\xbf" + piped}


def test_eaf_in_pympi(tmp_path, show):
    document = pympi.Eaf(str(exported(tmp_path, "eaf", show)))
    assert document.get_annotation_data_for_tier("head: =1+1") == [(0, 30000, "=1+1")]
    assert document.get_annotation_data_for_tier("role: <script>")[0][:3] == (0, 9500, "host")
    assert {document.get_parameters_for_tier(tier)["PARTICIPANT"] for tier in document.get_tier_names()} > set(AWKWARD)
    assert document.media_descriptors[0]["MEDIA_URL"] == "file:///films/my%20show.mp4"


def test_each_mediaeval_name_has_one_evidence_and_a_caption_is_best(tmp_path):
    def video(name, *people, **cues):
        candidates = tuple(Candidate(shot, who, 0.5, 0.5, 0.5) for who in people for shot in (1, 2))
        return result(name, cuts=(0, 10, 20), candidates=candidates, **cues)

    first = video("a", "Ann Lee", "Søren O'Neil", "Cy", mentions=(mention(1, "Ann Lee"), mention(12, "Cy")))
    second = video("b", "Ann Lee", captions=(caption(9, 15, "ANN LEE"), caption(1, 2, "Nobody Else")))
    (tmp_path / "run.evidence").write_text(text := evidence_text(evidence_of([first, second])))
    assert text.splitlines() == ["ann_lee b 000002 image", "cy a 000002 audio", "sren_o_neil a 000001 image"]
    assert list(read_annotations(tmp_path / "run.evidence").evidence) == evidence_of([first, second])
    assert mediaeval_name("Пётр Ильич") == "петр_ильич"


@pytest.mark.parametrize("format", ["repere", "rttm", "eaf"])
@seeded
@given(made=results())
def test_labels_come_back(tmp_path_factory, format, made):
    def plain(labels):
        return sorted((x.span, x.modality, name_key(x.name), x.role if format == "eaf" else None) for x in labels)

    expected = [label for label in labels_of(made) if format != "rttm" or label.modality == "speaker"]
    assert plain(read_annotations(exported(tmp_path_factory.mktemp("back"), format, made)).labels) == plain(expected)


@seeded
@given(results())
def test_shot_labels_and_subtitles_come_back(tmp_path_factory, made):
    folder = tmp_path_factory.mktemp("back")
    assert list(read_annotations(exported(folder, "mediaeval", made)).shot_labels) == shot_labels_of(made)
    assert len(webvtt.read(exported(folder, "vtt", made))) == len(made.turns)


_cells = st.text("a=+-@'\" ,;\n", max_size=6).map(lambda text: f"{text.strip()}z")


@seeded
@given(st.lists(st.tuples(_cells, _cells), max_size=4))
def test_a_table_comes_back_and_holds_no_formula(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("back") / "table.csv"
    path.write_bytes(csv_file(["name", "title"], rows))
    assert [(record["name"], record["title"]) for record in read_table(path, ["name", "title"])] == rows
    assert csv_text(["name", "n"], [["=1+1", -2]]).splitlines()[1] == "'=1+1,-2"


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_our_subtitles_read_back_with_their_speakers(tmp_path, format):
    speaking = [(0, 12, "Ann Lee"), (3, 4, "Bob Ray"), (13, 15, "?1"), (16, 17, "Bob Ray")]
    heard = (*words(0, 2, "Well?"), Word(Span(3, 4), "No!", turn_start_s=3), *words(5, 12, "Why not? Do tell."))
    path = exported(tmp_path, format, result(speaking=speaking, words=heard))
    names = [label.name.split()[0] for label in read_annotations(path).labels]
    assert names == ["Ann", "Bob", "Ann", "Ann", "Unknown", "Bob"]


def test_the_command_offers_every_export():
    assert set(get_args(Format)) == {*EXPORTS, "cues"}


def test_a_transcript_has_names_times_and_paragraphs():
    said = (*words(0, 4, "Good evening."), *words(5, 125, "We ask Dr. Ray again. " * 6))
    recording = Recording("/tapes/a.mxf", "0", timecode="10:00:00:00", frame_rate=25)
    turns = [(0, 4, "Ann Lee"), (5, 125, "Ann Lee"), (125, 130, "?1")]
    made = result(speaking=turns, roles={"Ann Lee": "host", "?1": ""}, words=said, recording=recording)
    assert EXPORTS["txt"].text(made).strip().split("\n\n") == [
        "show (a.mxf, 2:10)",
        "[0:00 | 10:00:00:00] Ann Lee (host)\nGood evening." + " We ask Dr. Ray again." * 3,
        "[1:05 | 10:01:05:00] Ann Lee\n" + ("We ask Dr. Ray again. " * 3).strip(),
        "[2:05 | 10:02:05:00] Unknown person-2\n[no transcript]",
    ]
    assert (format_for(None, Path("a.txt")), format_for("rttm", Path("a.txt"))) == ("txt", "rttm")


def test_pbcore_gives_each_contributor_roles_times_and_an_authority(tmp_path):
    (tmp_path / "names.csv").write_text("Name,Wikidata\nAnn Lee,Q42\n")
    turns = [(1, 4, "Ann Lee"), (4, 9, "<Bob>\x01"), (9, 12, "?1"), (60, 62.5, "Ann Lee")]
    made = result(speaking=turns, roles={"Ann Lee": "host"}, recording=Recording("/tapes/a.mxf", "0"))
    document = ElementTree.fromstring(EXPORTS["pbcore"].text(made, names=tmp_path / "names.csv"))
    in_schema_order = "Identifier Title Description Contributor Contributor Instantiation Part Part Part"
    assert [child.tag.partition("}pbcore")[2] for child in document] == in_schema_order.split()
    people = document.findall("{*}pbcoreContributor")
    assert [[each.text for each in person] for person in people] == [["Ann Lee", "Host"], ["<Bob> ", "Speaker"]]
    ann = [each.attrib for each in document.findall(".//{*}contributor") if each.text == "Ann Lee"]
    assert {(each["source"], each["ref"]) for each in ann} == {("Wikidata", "http://www.wikidata.org/entity/Q42")}
    assert [f"{each['startTime']} {each['endTime']}" for each in ann] == [
        *("00:00:01.000 00:01:02.500", "00:00:01.000 00:00:04.000", "00:01:00.000 00:01:02.500")
    ]
    (file := tmp_path / "result.json").write_bytes(msgspec.json.encode(made))
    collection = ElementTree.fromstring("".join(exported_texts(EXPORTS["pbcore"], {"a b": file, "a_b": file})))
    assert collection.tag.endswith("pbcoreCollection") and [each.tag for each in collection] == [document.tag] * 2
