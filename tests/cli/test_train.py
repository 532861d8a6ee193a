import re

import av
import numpy as np
import pytest
from typer.testing import CliRunner

from castlist.archive import publish
from castlist.archive.register import fingerprint_of
from castlist.cli.app import app
from castlist.fusion.roles import Identities, classify
from castlist.models.roles.role_model import RoleModel
from castlist.models.runtime.device import Device
from castlist.models.store.registry import RESNET
from castlist.pipeline.role_features import TurnDescriber
from castlist.records import ROLES, InputError, Recording
from castlist.training.roles.labels import cues_in
from tests import builders as build
from tests.real_models import store_with

RATE, FPS = 16_000, 2
CAST = ["reporter", "commentator", "other"] * 4
NAMES = [f"Ann {surname * 3}" for surname in "BCDFGHJKLMNP"]


def write_video(path, roles, random):
    """A second for each speaker. Only the picture shows a reporter, who stands before a fence; only the sound shows a
    commentator, who is heard over a hiss. Colours, pitch and loudness are drawn at random for everyone.
    """
    with av.open(str(path), "w") as file:
        video = file.add_stream("libx264", rate=FPS, width=160, height=48)
        sound = file.add_stream("pcm_s16le", rate=RATE, layout="mono")
        time = np.arange(RATE) / RATE
        for second, role in enumerate(roles):
            image = np.full((48, 160, 3), random.integers(90, 250, 3), np.uint8)
            image[10:, (left := random.integers(120)) : left + 30] = random.integers(0, 250, 3)
            if role == "reporter":
                image[:, np.arange(160) % 10 < 3] = 20
            for _ in range(FPS):
                file.mux(video.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
            voice = (time * random.uniform(100, 240) % 1 - 0.5) * (np.sin(25 * time) > 0) * random.uniform(0.2, 0.6)
            samples = voice + random.normal(0, 0.04 if role == "commentator" else 0.002, RATE)
            frame = av.AudioFrame.from_ndarray((samples[None] * 32_000).astype(np.int16), "s16", "mono")
            frame.sample_rate, frame.pts = RATE, second * RATE
            file.mux(sound.encode(frame))
        file.mux(video.encode())
    return Recording(str(path), fingerprint_of(path))


def staged(folder, video, random, filmed=True):
    roles = random.permutation(CAST).tolist()
    recording = write_video(folder / f"{video}.mkv", roles, random) if filmed else None
    return build.result(video, [(i, i + 1, name) for i, name in enumerate(NAMES)], recording=recording), roles


def labelled_folder(folder, videos, filmed):
    random = np.random.default_rng(0)
    shows = [staged(folder, f"show_{number}", random, filmed) for number in range(videos)]
    publish(folder / "out", [result for result, _ in shows])
    rows = [f"{result.video},{name},{role}" for result, roles in shows for name, role in zip(NAMES, roles, strict=True)]
    (folder / "labels.csv").write_text("\n".join(["video,name,role", *rows]))


def train(folder, *options):
    arguments = ["train", "roles", folder / "out", "-o", folder / "roles.safetensors", *options]
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def f1_in(table, row):
    figures = re.search(rf"^ *{row} +(.*)", table, re.MULTILINE)[1].split()[2:6]
    return {role: float(figure) for role, figure in zip(ROLES, figures, strict=True) if figure != "-"}


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    store_with(RESNET)
    folder = tmp_path_factory.mktemp("filmed")
    labelled_folder(folder, 7, filmed=True)
    (folder / "split.txt").write_text("show_0\nshow_1.mkv\n")
    return folder


@pytest.mark.real_models
@pytest.mark.parametrize("start", [(), ("--from-scratch",)])
def test_it_learns_a_role_that_only_the_picture_shows_and_one_that_only_the_sound_shows(filmed, start):
    table = train(filmed, "--labels", filmed / "labels.csv", "--validation", filmed / "split.txt", *start)
    image, audio, fused = (f1_in(table, row) for row in ("picture", "sound", "embedding fusion"))
    assert image["reporter"] >= 0.9 > 0.8 > audio["reporter"]
    assert audio["commentator"] >= 0.9 > 0.8 > image["commentator"]
    assert min(fused.values()) >= 0.9 > 0.7 > max(f1_in(table, "context").values())
    assert "late fusion" in table and "no better" not in table and "Trained on 5 of" in table

    result, roles = staged(filmed, "unseen", np.random.default_rng(1))
    cues = TurnDescriber(store_with(RESNET), Device()).added_to(cues_in(result), filmed / "out")
    model = RoleModel.load(filmed / "roles.safetensors")
    given = classify(cues, Identities.of(result), model).turns
    assert [ROLES[role] for role in given.argmax(axis=1)] == roles


@pytest.mark.real_models
def test_a_described_video_is_not_needed_again_and_a_replaced_one_is_not_read(tmp_path):
    random, describer = np.random.default_rng(0), TurnDescriber(store_with(RESNET), Device())
    cues = cues_in(staged(tmp_path, "show", random)[0])
    first = describer.added_to(cues, tmp_path / "out").turn_media
    staged(tmp_path, "show", random)
    np.testing.assert_array_equal(describer.added_to(cues, tmp_path / "out").turn_media.pictures, first.pictures)
    with pytest.raises(InputError, match="no longer at"):
        describer.added_to(cues, tmp_path / "another")


def test_it_says_when_labels_are_few_and_when_the_model_is_no_better(tmp_path):
    labelled_folder(tmp_path, 2, filmed=False)
    (tmp_path / "split.txt").write_text("show_0\n")
    options = "--labels", tmp_path / "labels.csv", "--validation", tmp_path / "split.txt"
    said = train(tmp_path, *options)
    assert "Too few labels for reporter: 8 people" in said and "Nobody is labelled host" in said
    assert not RoleModel.load(tmp_path / "roles.safetensors").needs_media
    # The same seed gives the same model, which cannot beat itself.
    train(tmp_path, *options, "--from-scratch")
    assert "no better" in train(tmp_path, *options, "--from-scratch", "--start", tmp_path / "roles.safetensors")


def test_it_learns_from_corrections_alone(tmp_path):
    labelled_folder(tmp_path, 2, filmed=False)
    rows = [f"show_{video},{at + 0.5},{'other' if at else 'host'}" for video in range(2) for at in range(5)]
    (tmp_path / "out/corrections.csv").write_text("\n".join(["video,at,role", *rows]))
    said = train(tmp_path)
    assert "on 2 held-out videos" in said and f1_in(said, "embedding fusion") == {"host": 1, "other": 1}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([f"show_0,{name},other" for name in NAMES], "two roles or more"),
        ([f"show_0,{name},{role}" for name, role in zip(NAMES, CAST, strict=True)], "all are in one video"),
        (["elsewhere,Ann Lee,host"], "No speaker in .* is labelled"),
        ([f"show_0,{NAMES[0]},boss"], "line 2: the role is 'boss'"),
    ],
)
def test_labels_that_cannot_be_trained_on_stop_it_with_the_cause(tmp_path, rows, message):
    labelled_folder(tmp_path, 2, filmed=False)
    (tmp_path / "labels.csv").write_text("\n".join(["video,name,role", *rows]))
    with pytest.raises(InputError, match=message):
        train(tmp_path, "--labels", tmp_path / "labels.csv")
    assert not (tmp_path / "roles.safetensors").exists()
