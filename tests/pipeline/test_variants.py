"""The demo's opening, as an archive might hold it, through the real models."""

from fractions import Fraction
from itertools import takewhile

import cv2
import numpy as np
import pytest
from scipy.io import wavfile
from scipy.signal import butter, sosfilt

from castlist.pipeline import run
from castlist.pipeline.decoding.pictures import read_frames
from castlist.records import Span
from tests.media_files import Track, write
from tests.models.test_networks import DEMO, samples_of
from tests.shared_data import shared

pytestmark = pytest.mark.real_models
START_S, SECONDS = 1.7, 6  # her first shot
FRENCH = {"le", "la", "les", "de", "pour", "qui", "que"}


def boxed(image, size):
    """With black bars, as much as it takes."""
    scale = min(size[0] / image.shape[1], size[1] / image.shape[0])
    small, canvas = cv2.resize(image, None, fx=scale, fy=scale), np.zeros((*size[::-1], 3), np.uint8)
    top, left = (size[1] - small.shape[0]) // 2, (size[0] - small.shape[1]) // 2
    canvas[top : top + small.shape[0], left : left + small.shape[1]] = small
    return canvas


def taped(image, time):
    noise = np.random.default_rng(round(100 * time)).normal(0, 9, (*image.shape[:2], 1))
    return np.clip(cv2.blur(image, (4, 1)) + noise, 0, 255).astype(np.uint8)


def with_timecode(image, time):
    text = f"10:00:{int(time):02}:{round(time % 1 * 25):02}"
    return cv2.putText(image.copy(), text, (240, 40), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (255, 255, 255), 2)


def with_ticker(image, time):
    image = image.copy()
    for text, left, bottom in (("JOHN DOE RESIGNS", 30, 60), ("Peter Novak wins - Anna Ruiz visits Rome", 0, 356)):
        image[bottom - 22 : bottom + 4] = 20
        corner = left or round(400 - 110 * time), bottom - 4
        cv2.putText(image, text, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.6, (255, 255, 255), 1, cv2.LINE_AA)
    return image


def combed(now, later):
    image = now.copy()
    image[1::2] = later[1::2]
    return image


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    pictures = [frame.image() for frame in takewhile(lambda f: f.time < 9, read_frames(DEMO)) if frame.time >= START_S]
    speech = samples_of(DEMO, Span(START_S, 9))

    def shown(time, size):
        return cv2.resize(pictures[max(0, round(25 * time))], size, interpolation=cv2.INTER_AREA)

    def heard(times, sound=speech):
        return np.interp(times * 16000, np.arange(len(sound)), sound)

    def bars(time, size):
        return np.repeat(
            np.uint8([[[191 * (bar >> bit & 1) for bit in range(3)] for bar in range(7, -1, -1)]]), size[0] // 8, 1
        ).repeat(size[1], 0)

    def chords(times):
        return sum(0.2 * np.sin(2 * np.pi * pitch * times) for pitch in (262, 330, 392)) * (1 - 2 * times % 1)

    def changed(time, size):
        return shown(time, size) if time < 4 else cv2.subtract(shown(time, size)[:, ::-1], (50, 50, 50, 0))

    on_the_phone = sosfilt(butter(2, (300, 3400), "band", fs=16000, output="sos"), speech)
    variants = {
        "ticker.mp4": {"draw": lambda t, size: with_ticker(shown(t, size), t)},
        "split identity.mp4": {
            "draw": changed,
            "tracks": (Track(wave=lambda times: heard(times, speech if times[0] < 4 else on_the_phone)),),
        },
        "silent.mp4": {"tracks": (Track(wave=np.zeros_like),)},
        "240p.mp4": {"size": (426, 240)},
        "letterbox.mp4": {"size": (640, 480), "draw": lambda t, size: boxed(shown(t, (960, 540)), size)},
        "portrait.mp4": {"size": (720, 1280), "draw": lambda t, size: boxed(shown(t, (960, 540)), size)},
        "vhs.mkv": {"draw": lambda t, size: taped(shown(t, size), t)},
        "timecode.mp4": {"draw": lambda t, size: with_timecode(shown(t, size), t)},
        "interlaced.ts": {
            "size": (720, 576),
            "aspect": Fraction(64, 45),
            "draw": lambda t, size: combed(shown(t, size), shown(t + 0.04, size)),
        },
        "bars first.mp4": {
            "part": (-4, SECONDS),
            "draw": lambda t, size: (bars if t < 0 else shown)(t, size),
            "tracks": (
                Track(wave=lambda times: np.where(times < 0, 0.3 * np.sin(2000 * np.pi * times), heard(times))),
            ),
        },
        "music.mp4": {"tracks": (Track(wave=chords),)},
        "no sound.mp4": {"tracks": ()},
    }
    folder = tmp_path_factory.mktemp("variants")
    usual = {"part": (0, SECONDS), "size": (640, 360), "draw": shown, "tracks": (Track(wave=heard),)}
    for name, settings in variants.items():
        write(folder / name, **usual | settings)
    return run(folder, folder / "out", isolated=True)


@pytest.mark.parametrize(
    "video",
    ["240p", "letterbox", "portrait", "vhs", "timecode", "interlaced", "bars first", "ticker", "split identity"],
)
def test_the_same_person_is_seen_and_heard(results, video):
    (person,) = results[video].people
    assert person.name == "Nora Whitfield"
    assert min(person.speaking_s, person.visible_s) > SECONDS - 2


@pytest.mark.parametrize("video", ["music", "silent", "no sound"])
def test_without_speech_she_is_only_seen(results, video):
    assert [person.name for person in results[video].people] == ["Nora Whitfield"]
    assert results[video].words == results[video].turns == ()


def test_no_sound_is_not_zero_seconds_of_speech(results):
    speaking_s = results.people.set_index("video").speaking_s
    assert speaking_s["music"] == 0
    assert np.isnan(speaking_s["no sound"])


@pytest.mark.parametrize("sentences", [1, 3])
def test_an_opening_in_another_language_does_not_set_the_programmes(tmp_path, sentences):
    paths = [*(shared(f"data/speech/read/fleurs-fr-00{number}.ogg") for number in range(sentences)), DEMO]
    wavfile.write(tmp_path / "a.wav", 16000, np.concatenate([samples_of(path, Span(0, 60)) for path in paths]))
    (result,) = run(tmp_path / "a.wav", tmp_path / "out").values()
    text = " ".join(word.text for word in result.words)
    assert result.language == "en"
    assert "good evening" in text.lower()
    late = [word.text for word in result.words if word.span.start > result.duration_s - 30]
    assert not FRENCH & set(late)
    if sentences > 1:  # one sentence is too short to be sure of
        assert len(FRENCH & {word.text for word in result.words}) > 2
