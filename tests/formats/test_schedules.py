from datetime import date

import pytest

from castlist.formats.schedules.dates import clock_s
from castlist.formats.schedules.manifest import Broadcast, NamePattern, read_manifest
from castlist.formats.schedules.segments import read_segments
from castlist.records import InputError


def durations(folder, text):
    (folder / "m.csv").write_text(text, encoding="utf-8")
    return {video: broadcast.duration_s for video, (broadcast,) in read_manifest(folder / "m.csv").items()}


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("video,duration\na,3.600", 3.6),
        ("video;duration\na;3,600", 3.6),
        ("video;duration\na;3.600\nb;12.5", 3.6),
        ("video;duration\na;3.600,0", 3600),
        ("video;duration\na;3.600\nb;1.250,5", 3600),
        ('video,duration\na,"3,600"\nb,"1,250.5"', 3600),
        ("video;duration\na;3 600", 3600),
        ("video;duration\na;0:01:23.500", 83.5),
        ('video,duration\na,"0:01:23,500"', 83.5),
    ],
)
def test_a_duration_that_the_table_makes_clear(tmp_path, text, seconds):
    assert durations(tmp_path, text)["a"] == seconds


@pytest.mark.parametrize(
    "text", ["video;duration\na;3.600", "video;duration\na;3.600 s", "video\tduration\na\t3.600\nb\t1,5"]
)
def test_a_duration_that_could_be_an_hour_or_a_few_seconds_is_refused(tmp_path, text):
    with pytest.raises(InputError, match=r"line 2: the duration is '3\.600'; write 3600 or 3,600"):
        durations(tmp_path, text)


def test_a_pasted_table_with_blank_marks_and_one_id_in_two_cases(tmp_path):
    rows = "video,channel,start,duration\nnews,One,2024-03-25 20:00,n/a\nNEWS,Two,-,60"
    (tmp_path / "m.csv").write_text(f"```csv\n{rows}\n```\n")
    first, second = Broadcast("One", "", date(2024, 3, 25), 72000), Broadcast("Two", duration_s=60)
    assert read_manifest(tmp_path / "m.csv") == {"news": [first, second]}
    (tmp_path / "s.csv").write_text("video,start,end\nnews,0,-\nNews,10,20")
    assert [(s.video, s.span.end) for s in read_segments(tmp_path / "s.csv")] == [("news", 10), ("news", 20)]


@pytest.mark.parametrize(
    "row", [";Total;;;90", ";Grand total:;;;90", ";;One Total;;90", ";;;Total général;90", "Summe;;;;90"]
)
def test_a_row_of_sums_is_not_a_video(tmp_path, row):
    text = f"no;video;channel;date;duration\n1;total_recall;;;60\n2;total;One;2024-03-25;30\n{row}"
    assert durations(tmp_path, text) == {"total_recall": 60, "total": 30}


@pytest.mark.parametrize(
    "text",
    [
        "video,channel,start\na,One,2024-03-25T01:05:00+01:00",
        "File;Chaîne;Date;Heure\r\na;One;25/03/2024;1h05",
        "video,station,start\na,One,3/25/2024 1:05 AM",
        "video,channel,date,time\na,One,2024-03-24,25:05",
    ],
)
def test_manifests(tmp_path, text):
    (tmp_path / "m.csv").write_bytes(text.encode())
    assert read_manifest(tmp_path / "m.csv") == {"a": [Broadcast("One", "", date(2024, 3, 25), 3900)]}


def test_an_unclear_date_or_pattern_is_refused(tmp_path):
    (tmp_path / "m.csv").write_text("video,date\na,01/02/2024")
    with pytest.raises(InputError, match=r"line 2.*unclear"):
        read_manifest(tmp_path / "m.csv")
    with pytest.raises(InputError, match="channel"):
        NamePattern("{party}")


@pytest.mark.parametrize(
    "text",
    [
        "channel,start,end\nOne,2024-03-25 23:30,2024-03-26 00:15",
        "channel,start,end\nOne,2024-03-25 23:30,00:15",
        "Chaîne;Date;Heure;Fin\nOne;25/03/2024;23h30;24h15",
        "channel,date,start,duration\nOne,2024-03-25,11:30 PM,45:00\nTotal,,,45:00",
        "channel,start\nOne,2024-03-26 00:15\nOne,2024-03-25 23:30\nOne,2024-03-25 23:30\nTwo,2024-03-25 23:40",
        "video,date,start,end\na,2024-03-25,23:30,0:15",
    ],
)
def test_segments_over_midnight(tmp_path, text):
    (tmp_path / "s.csv").write_bytes(text.encode())
    start = clock_s(date(2024, 3, 25), 23.5 * 3600)
    assert {s.span.end - start for s in read_segments(tmp_path / "s.csv") if s.span.start == start} == {45 * 60}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("channel,start,end\nOne,20:00,20:30", "line 2: .* needs a date"),
        ("channel,start,end\nOne,2024-03-25 20:30,20:00", "line 2: the end is before"),
        ("start,end\n0,30", "line 2: .* a video or a channel"),
        ("video,start,end\n", "lists no segments"),
    ],
)
def test_doubtful_segments_are_refused(tmp_path, text, message):
    (tmp_path / "s.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_segments(tmp_path / "s.csv")
