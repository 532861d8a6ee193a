import cv2
import numpy as np
import pytest

from castlist.archive.recognition.gallery import Gallery, Sample
from castlist.fusion.revision.profiles import mean_embedding
from castlist.pipeline.enrolling import files_by_name, without_strangers
from castlist.records import InputError
from tests.archive.folders import castlist
from tests.builders import CALIBRATION, embeddings
from tests.shared_data import shared


def test_names_come_from_folders_or_file_names_and_are_never_guessed(tmp_path):
    for file in ("ann_lee/1.JPG", "ann_lee/old/talk.wav", "ann_lee/._1.JPG", "ann_lee/notes.txt", "Bob Ray (2).png"):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).touch()
    assert {name: len(files) for name, files in files_by_name([tmp_path], None).items()} == {"Ann Lee": 2, "Bob Ray": 1}
    (tmp_path / "IMG_0042.jpg").touch()
    with pytest.raises(InputError, match="--name"):
        files_by_name([tmp_path], None)


def test_a_photo_of_someone_else_is_left_out():
    means = [mean_embedding("built", CALIBRATION, embeddings([who]).vectors, [1]) for who in "aab"]
    samples = [Sample("face", str(number), each) for number, each in enumerate(means)]
    assert without_strangers(samples) == samples[:2]
    assert without_strangers(samples[1:]) == samples[1:]


@pytest.mark.real_models
def test_photos_and_clips_are_enrolled_and_unusable_files_are_named(tmp_path, capsys):
    first, second = (min(folder.iterdir()) for folder in sorted(shared("data/faces").iterdir())[:2])
    cv2.imwrite(tmp_path / "two.jpg", np.hstack([cv2.imread(first), cv2.flip(cv2.imread(first), 1)]))
    (tmp_path / "empty.png").touch()
    clip = min(shared("data/talking-heads/person01").iterdir())
    files = second, clip, tmp_path / "two.jpg", tmp_path / "empty.png"
    said = castlist(
        capsys, "enroll", tmp_path / "gallery", *files, "--name", "Ann Lee", "--model-set", "light", status=1
    )
    assert "two.jpg: it shows 2 faces" in said
    assert "empty.png: it cannot be read" in said
    (person,) = Gallery(tmp_path / "gallery").people()
    assert [sample.side for sample in person.samples] == ["face", "face", "voice"]
