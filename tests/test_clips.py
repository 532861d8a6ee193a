"""Real television, through the real models."""

import pytest

from castlist.pipeline import run
from tests.builders import faces_at, speaker_at
from tests.shared_data import shared

pytestmark = pytest.mark.real_models


@pytest.mark.parametrize(
    "options", [{}, {"model_set": "default"}, {"device": "torch-cpu"}], ids=["auto", "default", "torch"]
)
def test_a_captioned_reporter_is_seen_and_heard(tmp_path, options):
    models = shared("models") if options else None
    results = run(shared("data/clips/cbs2_reporter_fajardo.mp4"), tmp_path, models=models, **options)
    assert results.shots[["name", "seen", "speaking"]].values.tolist() == [["Cristy Fajardo", True, True]]
    (result,) = results.values()
    assert (result.language, result.people[0].evidence[0].source) == ("en", "caption")
    assert result.models["transcript"].startswith("openai/whisper-small")


def test_a_name_on_screen_does_not_go_to_someone_else(tmp_path):
    clips = [shared(f"data/clips/{name}.mp4") for name in ("ad_slater_caption_not_speaker", "tv_bbc_anchor")]
    people = run(clips, tmp_path).people
    assert len(people) >= 2
    assert people.name.isna().all()


@pytest.mark.parametrize("models", [None, "models"], ids=["auto", "default"])
def test_an_adverts_narrator_does_not_get_the_name_of_its_subject(tmp_path, models):
    clip = shared("data/clips/ad_kitzman_silent_subject.mp4")
    (result,) = run(clip, tmp_path, models=models and shared(models)).values()
    assert (speaker_at(result, 1), faces_at(result, 1)) == (None, ["Stan Kitzman"])
