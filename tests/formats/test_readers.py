import gzip

import msgspec
import pytest

from castlist.evaluation import Settings, evaluate
from castlist.formats.annotations.aliases import read_aliases
from castlist.formats.annotations.editors.viper import read_idx
from castlist.formats.annotations.files import read_annotations
from castlist.formats.annotations.labels import is_named
from castlist.formats.result_file import read_result
from castlist.formats.video_ids import find_ids, match_videos
from castlist.records import InputError
from tests.builders import result
from tests.formats.fuzzing import trial
from tests.formats.samples import SAMPLES, TEXTGRID, TRS
from tests.shared_data import shared

LINE_FORMATS = [
    name for name, data in SAMPLES.items() if not data.startswith(b"<") and not name.endswith(("idx", "Grid"))
]


def write(folder, name, data=None):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(SAMPLES[name] if data is None else data.encode() if isinstance(data, str) else data)
    return folder / name


def rows(annotations):
    return [
        (round(x.span.start, 3), round(x.span.end, 3), x.modality, x.name, x.role, x.text) for x in annotations.labels
    ]


def test_transcriber(tmp_path):
    read = read_annotations(write(tmp_path, "show.trs"))
    assert rows(read) == [
        (10, 16, "speaker", "Léa_PETIT", None, "voici les Roux merci"),
        (10, 13.2, "spoken", "Paul_ROUX", None, ""),
        (10, 13.2, "spoken", "Eve_ROUX", None, ""),
        (16, 20, "speaker", "Léa_PETIT", None, "oui"),
        (16, 20, "speaker", "speaker#1", None, "non"),
    ]
    assert [(region.span.start, region.span.end) for region in read.transcribed] == [(10, 20)]


def test_viper_is_timed_by_its_index_or_else_by_the_frame_rate(tmp_path):
    alone = read_annotations(write(tmp_path, "xgtf/show.xgtf", SAMPLES["show.xgtf"]))
    assert [frame.time for frame in alone.frames] == [5, 15, 18]
    assert "no .idx" in alone.notes[0]
    write(tmp_path, "idx/show.MPG.idx", SAMPLES["show.MPG.idx"])
    indexed = read_annotations(tmp_path)
    assert rows(indexed) == [
        (4.98, 17.02, "head", "Léa PETIT", "host", ""),
        (18.98, 19.02, "written", "Paul_ROUX", None, "Paul Roux Maire"),
    ]
    assert not indexed.notes


def test_an_index_never_runs_backwards(tmp_path):
    clock = read_idx(write(tmp_path, "show.MPG.idx"))
    assert [clock.time(frame) for frame in range(5)] == pytest.approx([1.04, 1.04, 1.1, 1.1, 1.16])


def test_the_repere_corpus_layout_is_scored_at_its_key_frames(tmp_path):
    for name in ("show.trs", "show.xgtf", "show.MPG.idx"):
        write(tmp_path, f"{name.rpartition('.')[2]}/{name}", SAMPLES[name])
    scores = evaluate(result(speaking=[(0, 17, "Léa Petit")], seen=[(0, 20, "Léa Petit")]), tmp_path)
    assert (scores["speaker_recall"], scores["speaker_precision"]) == (0.5, 1)  # the frame at 6 s is not transcribed
    assert (scores["head_recall"], scores["head_precision"]) == (1, 2 / 3)
    assert scores.role_confusion.loc["host", "other"] == 1


def test_real_transcriber_and_viper_files():
    read = read_annotations(*sorted(path for path in shared("data/format-samples").iterdir() if path.is_file()))
    assert read.videos() == ["frint980428", "know"]
    assert (3.055, 4.77, "speaker", "speaker#2", None, "I know. But it really shows you,") in rows(read)
    assert "no PERSONNE or TEXTE" in read.notes[0]


def test_the_three_meanings_of_ref(tmp_path):
    frames, lines, shots = (read_annotations(write(tmp_path, f"{name}.ref")) for name in ("frames", "lines", "shots"))
    assert frames.frames[0].names["head"] == ("Lea_PETIT", "Paul_ROUX", "Inconnu_004")
    assert frames.frames[1].names == {"speaker": (), "head": (), "written": ()}
    assert rows(lines)[0] == (1.5, 4, "speaker", "Léa_PETIT", None, "")
    assert [(label.shot, label.name) for label in shots.shot_labels] == [(12, "lea_petit"), (13, "?unknown?")]


@pytest.mark.parametrize("name", ["show.rttm", "show.mdtm"])
def test_nist_formats_give_durations(tmp_path, name):
    assert rows(read_annotations(write(tmp_path, name))) == [(1.5, 4, "speaker", "Léa_PETIT", None, "")]


def test_elan_tiers_by_modality_by_participant_and_by_name(tmp_path):
    read = read_annotations(write(tmp_path, "show.eaf"))
    assert rows(read) == [(1, 4.5, "head", "Paul Roux", None, ""), (1, 4.5, "speaker", "Léa Petit", "host", "Bonsoir.")]
    assert read.notes[0].endswith("Comments")
    plain = SAMPLES["show.eaf"].decode().replace("Faces", "Eve Roux").replace('PARTICIPANT="Léa Petit"', "")
    assert read_annotations(write(tmp_path, "show.eaf", plain)).labels[0].name == "Eve Roux"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffVideo;Start (s);End (s);Name;Role\r\nshow;1,5;4;Léa Petit;Host\r\n"
        ";;;;\r\nSHOW;4;65,25;Roux, Paul;R4\r\n",
        "My notes,,\n\nrole\tperson\tin\tout\tcomment\n"
        "anchor\tLéa Petit\t0:01.5\t0:04\tok\nguest\tRoux, Paul\t4\t1:05.25\n",
        'sep=,\nname, start, duration, role\n Léa Petit , 00:00:01.5, 2.5 s, host\n "Roux, Paul" , 4, 61.25, other',
    ],
)
def test_a_table_as_people_type_and_save_it(tmp_path, text):
    expected = read_annotations(write(tmp_path, "show.csv"))
    assert read_annotations(write(tmp_path, "show.csv", text)) == expected
    assert rows(expected)[1] == (4, 65.25, "speaker", "Roux, Paul", "other", "")


@pytest.mark.parametrize("time", ["1,250.5", "1.250,5", "1 250,5", "1\u202f250.5"])
def test_a_time_with_a_thousands_separator(tmp_path, time):
    (label,) = read_annotations(write(tmp_path, "a.csv", f'name,start,end\nAnn,1,"{time}"')).labels
    assert label.span.end == 1250.5


@pytest.mark.parametrize("name", LINE_FORMATS)
def test_windows_text_and_gzip_read_the_same(tmp_path, name):
    windows = b"\xef\xbb\xbf" + SAMPLES[name].replace(b"\n", b" \r\n\r\n")
    expected = read_annotations(write(tmp_path, name))
    assert read_annotations(write(tmp_path, name, windows)) == expected
    assert read_annotations(write(tmp_path, f"{name}.gz", gzip.compress(SAMPLES[name]))) == expected


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.ref", "show 0 1 head Ann\nshow 5 2 head Ann", "line 2: the end"),
        ("a.ref", "show 0 1 hed Ann", "line 1: the modality is 'hed'"),
        ("a.ref", "show 0 nan head Ann", "line 1: the end is 'nan'"),
        ("a.ref", "show 0 1 head Ann 0.9", "line 1: expected 5 fields"),
        ("a.ref", "\nshow 0 1 head Léa".encode("cp1252"), "line 2: this is not UTF-8"),
        ("a.csv", "name,start,end".encode("utf-16"), "line 1: this is not UTF-8"),
        ("a.csv", "name,start,end\nAnn,1,5,4", "line 2: 4 cells under 3 headings"),
        ("a.csv", 'name,start,end\nAnn,"1,200","1,300"', "line 2: the start is '1,200'; write 1200 or 1.200"),
        ("a.csv", "name,start,end\nAnn\0,1,4", "line 2: the name holds a control character"),
        ("a.csv", "name,start,end\nAnn,,4", "line 2: the start is empty"),
        ("a.csv", 'name,start,end\n"Ann,1,4\nBob,4,5', "line 2: the row cannot be split"),
        ("a.csv", "name,start,end\nAnn,00:00:01:12,4", "line 2: the start is '00:00:01:12'"),
        ("a.csv", "name,start (ms),end (ms)\nAnn,1,4", "has no start column"),
        ("a.csv", "name,role\nAnn,boss", "line 2: the role is 'boss'"),
        ("a.csv", "Ann,1,4", "line 1: no column is headed name"),
        ("a.evidence", "ann v 1 image\nann v 2 image", "line 2: ann has a second evidence"),
        ("a.rttm.gz", gzip.compress(SAMPLES["show.rttm"], mtime=0)[:20], "cannot be read"),
        ("a.trs", SAMPLES["show.trs"].replace(b'"spk1" start', b'"spk9" start'), "line 8: the speaker 'spk9'"),
        ("a.trs", SAMPLES["show.trs"][:300], "line 6: this is not valid XML"),
        ("a.eaf", SAMPLES["show.trs"], "line 3: expected a <ANNOTATION_DOCUMENT>"),
        ("a.srt", "1\n00:00:01,000 -> 00:00:02,000\nAnn Lee: Hi", "line 2: these times cannot be read"),
        ("a.TextGrid", TEXTGRID[:40], "cannot be read as a TextGrid"),
        ("a.xlsx", "PK", "save a spreadsheet as CSV"),
    ],
)
def test_errors_give_the_file_the_line_and_the_cause(tmp_path, name, data, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_annotations(write(tmp_path, name, data))


@pytest.mark.parametrize("doctype", ['[<!ENTITY x "Ann">]', '[<!ENTITY x SYSTEM "name.txt">]', 'SYSTEM "names.dtd"'])
@pytest.mark.parametrize("place", ["merci", "Léa_PETIT"])
def test_xml_expands_no_entity_and_opens_no_other_file(tmp_path, doctype, place):
    write(tmp_path, "name.txt", "Ann")
    write(tmp_path, "names.dtd", '<!ENTITY x "Ann">')
    text = TRS.replace('SYSTEM "trans-14.dtd"', doctype).replace(place, "&x;")
    with pytest.raises(InputError, match=r"line \d+: XML entities are not expanded"):
        read_annotations(write(tmp_path, "show.trs", text.encode("latin-1")))


@pytest.mark.parametrize("first", range(0, 1500, 500))
def test_a_damaged_file_is_used_or_refused_with_a_message(first):
    for seed in range(first, first + 500):
        trial(seed)


def test_a_result_whose_times_run_backwards_is_refused(tmp_path):
    data = msgspec.json.encode(result(speaking=[(9, 2, "Ann Lee")], cuts=(0, 9)))
    with pytest.raises(InputError, match="ends before it starts"):
        read_result(write(tmp_path, "result.json", data))


def test_files_of_one_name_in_two_folders_are_two_videos(tmp_path):
    for name in ("mon/20.eaf", "tue/20.eaf", "cues/21.eaf", "._22.eaf"):
        write(tmp_path, name, SAMPLES["show.eaf"])
    assert read_annotations(tmp_path).videos() == ["mon/20", "tue/20"]


def test_video_ids_match_only_where_there_is_no_doubt():
    given_ids = ["a b", "x/News", "mon/20", "tue/20", "mon/21"]
    assert match_videos(given_ids, ["a_b", "news.MP4", "20", "tue/21"]) == {"a b": "a_b", "x/News": "news.MP4"}


def test_every_way_of_typing_a_known_id_finds_it():
    found = find_ids(["mon/news", "NEWS.mp4", "news", "20", "tue/20.ts"], {"mon/news", "mon/20", "tue/20"})
    assert found == {"mon/news": "mon/news", "NEWS.mp4": "mon/news", "news": "mon/news", "tue/20.ts": "tue/20"}


def test_who_is_unnamed():
    unnamed = ["Inconnu_004", "LCP_Demo_speaker#3", "?unknown?", "SPEAKER_00", "spk1", "Unknown woman", "?"]
    unnamed += [
        "locuteur 1",
        "Sprecher_2",
        "说话人1",
        "वक्ता 3",
        "Người nói 2",
        "MEE071",
        "mop03-2b",
        "Speaker B",
        "Interviewer",
    ]
    assert not any(map(is_named, unnamed))
    assert all(
        map(is_named, ["Zaza", "Samia_LCP_Demo_2012-01-01_120000", "Mary Speaker", "李娜", "50 Cent", "Ann Lee 2"])
    )


def test_aliases(tmp_path):
    lines = write(tmp_path, "mapping.txt", "Bob_RAY Rob_RAY\n# typed\nRob Ray = Robert Ray\n")
    table = write(tmp_path, "aliases.csv", "Name,Aliases\nRobert Ray,Bob Ray; Rob Ray\n")
    assert read_aliases(lines) == read_aliases(table) == {"bob_ray": "Robert Ray", "rob_ray": "Robert Ray"}
    for text, message in [("a b\nb a", "circle"), ("a b\na c", "line 2: a already"), ("Bob Ray Rob Ray", "two names")]:
        with pytest.raises(InputError, match=message):
            read_aliases(write(tmp_path, "wrong.txt", text))


def speech(path):
    return [(start, end, name) for start, end, _, name, _, _ in rows(read_annotations(path))]


@pytest.mark.parametrize(
    "file", ["gestures.eaf", "word_tiers.eaf", "locuteurs.trs", "no_speakers.trs", "nemo_space/evening news.rttm"]
)
def test_files_that_other_tools_wrote_score_no_error(file):
    folder = shared("data/format-samples/from-users")
    right = folder / f"{file.split('/')[0].split('.')[0]}.right.rttm"
    scores = evaluate(right, folder / file, Settings(resamples=0))
    assert (scores["der"], scores["speaker_eger"]) == pytest.approx((0, 0), abs=1e-9)


def test_rttm_with_spaces_in_the_id_and_the_name(tmp_path):
    line = "SPEAKER news at 10 2024 1 1.5 2 <NA> <NA> Speaker 1 <NA> <NA>"
    (label,) = read_annotations(write(tmp_path, "a.rttm", line)).labels
    assert (label.video, label.span.start, label.span.end, label.name) == ("news at 10 2024", 1.5, 3.5, "Speaker 1")


@pytest.mark.parametrize(
    ("id", "start", "name", "videos"),
    [
        ("waveform", 20, "B", ["a", "b"]),
        ("rec", 2, "A", ["a", "b"]),
        ("rec", 2, "B", ["rec"]),
        ("rec", 20, "A", ["rec"]),
    ],
)
def test_rttm_files_with_one_id_are_one_video_only_if_they_can_be(tmp_path, id, start, name, videos):
    write(tmp_path, "a.rttm", f"SPEAKER {id} 1 0 9 <NA> <NA> A <NA> <NA>")
    write(tmp_path, "b.rttm", f"SPEAKER {id} 1 {start} 9 <NA> <NA> {name} <NA> <NA>")
    assert read_annotations(tmp_path).videos() == videos


@pytest.mark.parametrize(
    "tier",
    [
        'TIER_ID="gestDescr@lp" PARTICIPANT="Léa Petit"',
        'TIER_ID="жесты" PARTICIPANT="Léa Petit"',
        'TIER_ID="lp - words" PARTICIPANT="Léa Petit"',
        'TIER_ID="Noise" PARTICIPANT="room"',
        'TIER_ID="x" PARTICIPANT="[none]"',
    ],
)
def test_elan_tiers_that_are_not_speech(tmp_path, tier):
    read = read_annotations(write(tmp_path, "a.eaf", SAMPLES["show.eaf"].decode().replace('TIER_ID="Comments"', tier)))
    assert [label.text for label in read.labels if label.modality == "speaker"] == ["Bonsoir."]
    assert read.notes[0].endswith(tier.split('"')[1])


def test_a_transcriber_turn_with_no_speaker_is_speech_if_it_has_words(tmp_path):
    turns = '<Turn startTime="0" endTime="4">oui</Turn><Turn startTime="4" endTime="9">[musique]</Turn>'
    text = f'<Trans><Section startTime="0" endTime="9">{turns}</Section></Trans>'
    assert speech(write(tmp_path, "a.trs", text)) == [(0, 4, "speaker#0")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_praat(tmp_path, encoding):
    assert speech(write(tmp_path, "a.TextGrid", TEXTGRID.encode(encoding))) == [
        (1, 3, "Léa Petit"),
        (4, 9, "Paul Roux"),
    ]


@pytest.mark.parametrize(
    ("cues", "speakers"),
    [
        (["Ann Lee: Hi.", "Look: it works.", "[Music]", "Bob Ray: Yes."], ["Ann Lee", "Ann Lee", "Bob Ray"]),
        (["Hello.", ">> ANN LEE: Hi.", "More.", ">> No."], ["speaker#0", "ANN LEE", "ANN LEE", "speaker#0"]),
        (["[SPEAKER_00]: Hi.", "<i>locuteur 2: Oui.</i>"], ["SPEAKER_00", "locuteur 2"]),
        (["- ANN: Hi.\n- BOB: No."], ["ANN", "BOB"]),
        (["<v Ann Lee>Hi.</v> <v Bob Ray>Note: no.</v>", "Who?"], ["Ann Lee", "Bob Ray", "speaker#0"]),
        (["Good evening.", "Breaking News: it rains.", "[Soft Music]"], []),
        (["[Music]", "[Applause]"], []),
    ],
)
def test_who_speaks_in_subtitles(tmp_path, cues, speakers):
    text = "".join(f"{i}\n00:00:0{i},000 --> 00:00:0{i + 1},000\n{cue}\n\n" for i, cue in enumerate(cues))
    read = read_annotations(write(tmp_path, "news.en.srt", text))
    assert [(label.video, label.name) for label in read.labels] == [("news", name) for name in speakers]
    assert bool(read.notes) != bool(speakers)


def test_a_folder_says_what_it_passes_over(tmp_path):
    for name in ("show.srt", "show.vtt"):
        write(tmp_path, name)
    assert speech(tmp_path) == [(1.5, 4, "Léa Petit"), (4, 6, "Léa Petit")]
    write(tmp_path, "show.rttm")
    write(tmp_path, "late.xlsx", "PK")
    assert speech(tmp_path) == [(1.5, 4, "Léa_PETIT")]
    assert read_annotations(tmp_path).notes[0].endswith("late.xlsx, show.srt, show.vtt")
