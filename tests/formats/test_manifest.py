import pytest

from castlist.formats.manifest import read_manifest
from castlist.records import InputError


def durations(folder, text):
    (folder / "m.csv").write_text(text, encoding="utf-8")
    return {video: broadcast.duration_s for video, broadcast in read_manifest(folder / "m.csv").items()}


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


@pytest.mark.parametrize(
    "row", [";Total;;;90", ";Grand total:;;;90", ";;One Total;;90", ";;;Total général;90", "Summe;;;;90"]
)
def test_a_row_of_sums_is_not_a_video(tmp_path, row):
    text = f"no;video;channel;date;duration\n1;total_recall;;;60\n2;total;One;2024-03-25;30\n{row}"
    assert durations(tmp_path, text) == {"total_recall": 60, "total": 30}
