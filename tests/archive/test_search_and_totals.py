import shutil
from dataclasses import replace

import pytest

from castlist.archive.searching import search
from castlist.records import InputError
from tests.archive.folders import add, castlist, programme
from tests.builders import caption, mention


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    own, biometrics = programme(
        "mon",
        *[("Lucía Ibáñez", "a"), ("Łukasz O'Neil", "b"), ("?1", "x"), ("Ann Lee", "c"), ("Anne Lee", "d")],
        captions=(caption(1, 4, "Lucía Ibáñez", "Députée du Finistère"),),
        mentions=(mention(22, "Lucía Ibáñez", "thank you"),),
    )
    turns = (*own.turns[:2], replace(own.turns[2], text="The harbour budget was cut."), *own.turns[3:])
    add(out, (replace(own, turns=turns), biometrics), programme("week/tue", ("?1", "a")))
    return out


@pytest.mark.parametrize("query", ["Lucía Ibáñez", "LUCIA IBANEZ", "ibanez", "Ibanez, Lucia", "lucai ibanes", "ibnaez"])
def test_search_forgives(archive, query):
    found = [(hit.video, hit.start, hit.how) for hit in search(archive, query)]
    assert found == [
        *[("mon", 0, "seen"), ("mon", 0, "heard"), ("mon", 1, "captioned"), ("mon", 22, "mentioned")],
        *[("week/tue", 0, "seen"), ("week/tue", 0, "heard")],
    ]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("lukasz oneil", {"Łukasz O'Neil"}),
        ("L. Ibanez", {"Lucía Ibáñez"}),
        ("Ann Lee", {"Ann Lee"}),
        ("lee", {"Ann Lee", "Anne Lee"}),
        ("Maria Ibsen", set()),
        ('" OR * NEAR(', set()),
    ],
)
def test_search_finds_no_more_than_it_should(archive, query, names):
    assert {hit.name for hit in search(archive, query)} == names


def test_search_reads_titles_and_transcripts(archive, capsys):
    assert [(hit.name, hit.how) for hit in search(archive, "deputee")] == [("Lucía Ibáñez", "title")]
    line = castlist(capsys, "search", archive, "Harbour", "budget").splitlines()[1]
    assert line.split()[:6] == ["mon", "0:20", "0:30", "(unnamed)", "other", "transcript"]


def test_search_follows_the_files_and_outlives_its_index(archive, tmp_path):
    shutil.copytree(archive, tmp_path, dirs_exist_ok=True)
    (tmp_path / "week").rename(tmp_path / "month")
    assert {hit.video for hit in search(tmp_path, "ibanez")} == {"mon", "month/tue"}
    (tmp_path / ".castlist" / "index.sqlite").write_bytes(b"not a database" * 100)
    assert {hit.video for hit in search(tmp_path, "ibanez")} == {"mon", "month/tue"}


def test_search_writes_nothing_where_it_may_not_or_finds_no_results(archive, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="holds no results"):
        search(tmp_path, "ibanez")
    assert not list(tmp_path.iterdir())
    shutil.copytree(archive, tmp_path, dirs_exist_ok=True)
    index = (tmp_path / ".castlist" / "index.sqlite").read_bytes()
    monkeypatch.setattr("os.access", lambda *_: False)
    assert search(tmp_path, "ibanez") == search(archive, "ibanez") != []
    assert (tmp_path / ".castlist" / "index.sqlite").read_bytes() == index
