"""What users stored with castlist 0.1 opens whole."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

from castlist.archive import load
from castlist.archive.folder import VideoFiles
from castlist.archive.recognition.gallery import Gallery
from castlist.archive.searching import search
from castlist.archive.totals import totals
from castlist.archive.update import save_result, update
from castlist.fusion.fuse import fuse
from castlist.pipeline.fusion_config import load_fusion
from castlist.pipeline.options import options_for
from castlist.training.roles.from_folder import labelled_videos
from tests.archive.folders import castlist
from tests.archive.stand_in import left_in
from tests.builders import Programme
from tests.report.folders import read_script

RELEASED = Path(__file__).with_name("released")
NAMES = {
    "closing": {"Nora Whitfield": "other_video", "Edith Marlowe": "gallery"},
    "host": {"Nora Whitfield": "caption"},
    "report": {"Nora Whitfield": "other_video", "Oliver Bénnett-Ray": "correction"},
}


@pytest.fixture
def out(tmp_path):
    return shutil.copytree(RELEASED / "output", tmp_path / "output")


def names(out):
    return {
        video: {person.name: min(e.source for e in person.evidence) for person in result.people if person.name}
        for video, result in load(out).items()
    }


def is_within(stored, read):
    """Whether all that was stored is there. New fields may stand beside it."""
    if isinstance(stored, dict):
        return all(key in read and is_within(value, read[key]) for key, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(read) and all(map(is_within, stored, read))
    return stored == read


def test_the_results_are_read_whole(out):
    assert names(out) == NAMES
    for video, result in load(out).items():
        assert is_within(json.loads((out / video / "result.json").read_bytes()), msgspec.to_builtins(result))
    assert {hit.video for hit in search(out, "whitfield", ["seen"])} == set(NAMES)
    assert {row[0] for row in totals(out).rows} - {"(unnamed)"} == {name for own in NAMES.values() for name in own}


def test_an_update_keeps_every_name_and_picture_and_closes_the_vectors(out, capsys):
    kept = {
        path: path.read_bytes()
        for pattern in ("*/faces/*", "*/stills.js", "corrections.csv")
        for path in out.glob(pattern)
    }
    sources = read_script(out / "host" / "report.js")["sources"]
    castlist(capsys, "correct", out)
    assert names(out) == NAMES
    assert {path: path.read_bytes() for path in kept} == kept
    assert read_script(out / "host" / "report.js")["sources"] == sources
    assert not list(out.glob("*edited*"))
    assert (out / ".castlist").stat().st_mode & 0o077 == 0


def test_a_correction_can_be_undone(out, capsys):
    (out / "corrections.csv").write_text("")
    castlist(capsys, "correct", out)
    assert set(names(out)["report"]) == {"Nora Whitfield", "Oliver Bennett"}


def test_the_folder_remembers_its_options(out):
    options = options_for(out, {})
    assert (options.language, options.gallery) == ("en", Path("/srv/example/archive/gallery"))


def test_the_gallery_still_names_its_person(out, tmp_path):
    gallery = shutil.copytree(RELEASED / "gallery", tmp_path / "gallery")
    (person,) = Gallery(gallery).people()
    assert (person.name, [sample.side for sample in person.samples]) == ("Edith Marlowe", ["face", "voice"])
    own = (files := VideoFiles(out, "closing")).own_result(files.result())
    again = replace(own, settings=own.settings | {"gallery_folder": str(gallery)})
    save_result(tmp_path / "new", again, files.biometrics(own))
    update(tmp_path / "new")
    assert names(tmp_path / "new") == {"closing": {"Edith Marlowe": "gallery"}}


@pytest.mark.parametrize("name", ["Nora Whitfield", "Edith Marlowe", "Oliver Bénnett-Ray"])
def test_anyone_in_it_can_be_forgotten(out, capsys, name):
    traces = {"Nora Whitfield": [b"whitfield"], "Edith Marlowe": [b"marlowe"]}.get(name, [b"nnett", b"oliver"])
    castlist(capsys, "forget", out, name)
    assert left_in(out, traces) == []
    assert names(out) == {video: {n: by for n, by in own.items() if n != name} for video, own in NAMES.items()}


def test_roles_can_be_learnt_from_a_video_whose_stages_went_with_someone_forgotten(out, capsys):
    castlist(capsys, "forget", out, "Nora Whitfield")
    assert not list(out.glob(".castlist/stages/d5d26cfd*/*"))
    (video,) = labelled_videos(out)
    assert (video.cues.video, list(filter(None, video.roles))) == ("report", ["reporter"])
    assert "Whitfield" not in repr(video)


def test_the_role_model_gives_roles():
    cues = Programme().shot(9, "a", text="Good evening and welcome to the news.").shot(5, "b", text="Thank you.").cues()
    own, shipped = (fuse(cues, load_fusion(role_model=file)) for file in (RELEASED / "roles.safetensors", None))
    assert own.turns[0].role == "host"
    assert own.turns[0].role_probabilities != shipped.turns[0].role_probabilities
