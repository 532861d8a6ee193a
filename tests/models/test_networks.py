"""The pretrained networks, and their agreement between the CPU's way of running them and the GPU's."""

from itertools import combinations
from pathlib import Path

import cv2
import kaldi_native_fbank
import librosa
import numpy as np
import pytest
import torch
from matplotlib import cbook
from rapidfuzz.distance import Levenshtein
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from castlist.models.asr import load_recogniser
from castlist.models.runtime.device import Device
from castlist.models.store import registry
from castlist.models.store.graphs import GRAPHS
from castlist.models.voice.spectra import kaldi_filter_bank, power_spectra
from castlist.pipeline.asr.transcription import transcribe
from castlist.pipeline.decoding.media import Media
from castlist.pipeline.decoding.sound import decoded_sound
from castlist.pipeline.speakers.diarization import diarize
from castlist.records import ModelError, Span, Turn, name_key
from castlist.records.similarity import distances
from tests.real_models import store_with, toolkit
from tests.shared_data import shared

pytestmark = pytest.mark.real_models
both_sets = pytest.mark.parametrize("model_set", ["default", "light"])
DEMO = Path(__file__).parents[2] / "demo" / "videos" / "evening_news.mp4"
NOISE = np.random.default_rng(0).normal(0, 0.1, 8000).astype(np.float32)


def samples_of(path, span):
    with Media(path) as media, decoded_sound(media) as sound:
        return sound.samples(Span(span.start, min(span.end, sound.duration_s)))


def test_the_filter_bank_is_kaldis():
    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, 80
    kaldi = kaldi_native_fbank.OnlineFbank(options)
    kaldi.accept_waveform(16000, np.pad(NOISE, 120).tolist())
    expected = [kaldi.get_frame(index) for index in range(kaldi.num_frames_ready)]
    np.testing.assert_allclose(kaldi_filter_bank(NOISE), expected, atol=2e-3)


def test_the_power_spectra_are_librosas():
    expected = np.abs(librosa.stft(NOISE, n_fft=400, hop_length=160)).T[:-1] ** 2
    np.testing.assert_allclose(power_spectra(NOISE), expected, atol=1e-3)


@pytest.mark.parametrize("model", GRAPHS, ids=lambda model: model.name)
@pytest.mark.parametrize("half", [False, True], ids=["float32", "as on a GPU"])
def test_torch_gives_what_onnx_runtime_gives(model, half):
    store = store_with(model)
    for graph in GRAPHS[model]:
        devices = Device(), Device(through_torch=True, half=half)
        for expected, found in zip(*(graph.load(store, each)(*graph.trial_input(7)) for each in devices), strict=True):
            tolerance = 1e-2 if half and graph.bears_half else 1e-3
            np.testing.assert_allclose(found, expected, atol=tolerance * np.abs(expected).max())


def test_a_plan_that_is_used_again_keeps_nothing_of_earlier_batches():
    graph, store = GRAPHS[registry.MTCNN][1], store_with(registry.MTCNN)
    runtime, network = (graph.load(store, Device(through_torch=flag)) for flag in (False, True))
    batches = [np.random.default_rng(size).random((size, 3, 24, 24), np.float32) for size in (4, 3, 70, 1, 4, 64)]
    for batch, found in zip(batches, [network(batch) for batch in batches], strict=True):
        np.testing.assert_allclose(found[0], runtime(batch)[0], atol=1e-4)


@pytest.mark.parametrize("through_torch", [False, True])
def test_the_likeliest_classes_are_the_winners_and_the_wanted(through_torch):
    graph = GRAPHS[registry.PP_OCR][1]
    network = graph.load(store_with(registry.PP_OCR), Device(through_torch=through_torch))
    line = cv2.putText(np.zeros((48, 160), np.uint8), "Ann Lee", (4, 36), cv2.FONT_HERSHEY_SIMPLEX, 1.1, 255, 2)
    batch = np.tile(line / np.float32(255), (3, 3, 1, 1))
    (everything,), (found, classes) = network(batch), network.likeliest(batch, [9000])
    assert len(classes) > 5
    assert classes.tolist() == sorted({9000, *everything.argmax(-1).flat})
    np.testing.assert_array_equal(found, everything[..., classes])


class Transfers(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.operators = []

    def __torch_dispatch__(self, operator, types, arguments=(), options=None):
        result = operator(*arguments, **options or {})
        tensors = [each for each in tree_leaves((arguments, result)) if isinstance(each, torch.Tensor)]
        if len({tensor.device for tensor in tensors if tensor.ndim or "copy" in str(operator)}) > 1:
            self.operators.append(operator)
        return result


@pytest.mark.parametrize("model", GRAPHS, ids=lambda model: model.name)
@torch.inference_mode()
def test_a_second_pass_moves_nothing_to_or_from_the_device_so_it_can_be_recorded(model):
    for graph in GRAPHS[model]:
        _, run = graph.load(store_with(model), Device("meta", through_torch=True, half=True))._plan(*graph.inputs)
        run()
        with Transfers() as transfers:
            assert run()[0].shape == graph.output
        assert not transfers.operators


def test_a_network_that_runs_out_of_memory_shrinks_its_batch(monkeypatch):
    (graph,) = GRAPHS[registry.FACE_MESH]
    network = graph.load(store_with(registry.FACE_MESH), Device(through_torch=True))
    (faces,), forward, room = graph.trial_input(7), network._forward, 1
    expected = network(faces)

    def cramped(inputs, size):
        if size > room:
            raise torch.OutOfMemoryError
        return forward(inputs, size)

    monkeypatch.setattr(network, "_forward", cramped)
    np.testing.assert_allclose(network(faces)[0], expected[0], atol=1e-2)
    room = 0
    with pytest.raises(ModelError, match="too little free memory"):
        network(faces)


@both_sets
def test_a_face_is_found_in_its_place_with_closed_lips(model_set):
    kit, image = toolkit(model_set), cv2.imread(str(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)))
    (face,) = kit.face_detector.detect(image)
    assert face.box.centre == pytest.approx((0.52, 0.36), abs=0.05)
    assert kit.lip_reader.gaps([kit.lip_reader.crop(image, face.points)])[0] < 0.05
    assert kit.face_detector.detect(np.full_like(image, 90)) == []


@both_sets
def test_face_vectors_tell_people_apart(model_set):
    kit, vectors, people = toolkit(model_set), [], []
    for path in sorted(shared("data/faces").glob("*/*"))[:60]:
        image = cv2.imread(str(path))
        face = min(kit.face_detector.detect(image), key=lambda face: np.hypot(*np.subtract(face.box.centre, 0.5)))
        vectors.append(kit.face_embedder.embed([kit.face_embedder.crop(image, face.points)]))
        people.append(path.parent.name)
    same = kit.face_geometry.calibration.probability(distances(np.stack(vectors), np.stack(vectors))) > 0.5
    pairs = list(combinations(range(len(people)), 2))
    assert np.mean([same[a, b] for a, b in pairs if people[a] == people[b]]) > 0.8
    assert np.mean([same[a, b] for a, b in pairs if people[a] != people[b]]) < 0.005


@both_sets
def test_ten_readers_are_told_apart(model_set):
    kit, path = toolkit(model_set), shared("data/speech/conversations/synth_ls10.flac")
    with Media(path) as media, decoded_sound(media) as sound:
        turns = diarize(sound, kit)[1].turns
    pairs = set()
    for row in map(str.split, path.with_suffix(".rttm").read_text().splitlines()):
        span = Span(float(row[3]), float(row[3]) + float(row[4]))
        pairs.add((row[7], max(turns, key=lambda turn: turn.span.overlap(span)).voice))
    assert len({voice for _, voice in pairs}) >= 9
    assert len(pairs) <= 12


@pytest.fixture(scope="module")
def recognisers():
    model = registry.whisper("small")
    store = store_with(model)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("castlist.models.asr.engine.cpu_has_bfloat16", lambda: False)
        older_cpu = load_recogniser(store, model, Device())
    return load_recogniser(store, model, Device(through_torch=True)), load_recogniser(store, model, Device()), older_cpu


def word_errors(heard, text):
    expected = name_key(text).split("_")
    return Levenshtein.distance(name_key(" ".join(word.text for word in heard.words)).split("_"), expected) / len(
        expected
    )


def test_whisper_in_every_number_format_hears_the_same_words_at_the_same_times(recognisers):
    windows = [[samples_of(DEMO, Span(1, 5))], [samples_of(DEMO, Span(1, 20))]]
    expected, *others = (list(recogniser.transcribe(windows)) for recogniser in recognisers)
    assert len(expected[1].words) > 3 * len(expected[0].words) > 9
    for _, heard in others:
        assert word_errors(heard, " ".join(word.text for word in expected[1].words)) < 0.15
        lags = [
            min((abs(w.span.end - e.span.end) for e in expected[1].words if e.text == w.text), default=1)
            for w in heard.words
        ]
        assert np.percentile(lags, 75) <= 0.1


def test_encoding_two_windows_at_once_changes_no_word(recognisers, monkeypatch):
    recogniser, windows = recognisers[1], [[samples_of(DEMO, Span(start, start + 3))] for start in (2, 40)]
    monkeypatch.setattr(recogniser._engine, "encoder_threads", 1)
    alone = list(recogniser.transcribe(windows))
    monkeypatch.setattr(recogniser._engine, "encoder_threads", 2)
    assert list(recogniser.transcribe(windows)) == alone


def test_whisper_in_a_gpus_fixed_shapes_hears_the_same_when_windows_end_at_different_times():
    model, windows = registry.whisper("base"), [[samples_of(DEMO, Span(1, end))] for end in (3, 9, 5)]
    plain, fixed = (
        load_recogniser(store_with(model), model, Device(through_torch=True, records=r)) for r in (False, True)
    )
    expected, found = (
        [[(w.text, w.span) for w in heard.words] for heard in r.transcribe(windows)] for r in (plain, fixed)
    )
    assert found == expected
    assert 0 < len(expected[0]) < len(expected[2]) < len(expected[1])


def test_whisper_in_a_gpus_half_precision_hears_the_same(recognisers):
    model, window = registry.whisper("base"), [samples_of(DEMO, Span(1, 5))]
    (heard,) = load_recogniser(store_with(model), model, Device(through_torch=True, half=True)).transcribe([window])
    (expected,) = recognisers[0].transcribe([window])
    assert word_errors(heard, " ".join(word.text for word in expected.words)) < 0.3


def test_french_is_detected_and_written_down(recognisers):
    path = shared("data/speech/read/fleurs-fr-005.ogg")
    (heard,) = recognisers[1].transcribe([[samples_of(path, Span(0, 29))]])
    assert heard.language == "fr"
    assert word_errors(heard, path.with_suffix(".txt").read_text()) < 0.35


def test_an_accent_does_not_turn_english_into_welsh(recognisers):
    (heard,) = recognisers[1].transcribe([[samples_of(shared("data/talking-heads/person07/039.mp4"), Span(0, 11))]])
    assert heard.language == "en"
    assert "absolutely" in [word.text for word in heard.words]


@pytest.mark.parametrize("language", [None, "en"])
def test_a_few_seconds_of_french_among_english_are_not_translated(recognisers, language):
    path = shared("data/hard-cases/videos/switch_short.flac")
    with Media(path) as media, decoded_sound(media) as sound:
        speech, _ = diarize(sound, toolkit("light"))
        turns = [Turn(Span(0, 8.5), "v1"), Turn(Span(8.8, 11.5), "v2"), Turn(Span(16.5, 23), "v3")]
        transcript = transcribe(sound, speech, turns, recognisers[1], language)
    assert transcript.language == "en"
    assert {"nouns", "deux", "réagissent", "research"} <= {word.text.strip(",").lower() for word in transcript.words}


def test_a_window_that_runs_out_of_tokens_is_heard_to_its_end(recognisers, monkeypatch):
    window = [samples_of(DEMO, Span(1, 20))]
    (expected,) = recognisers[1].transcribe([window])
    for module in ("requests", "recogniser"):
        monkeypatch.setattr(f"castlist.models.asr.{module}.MAX_TOKENS", 28)
    (heard,) = recognisers[1].transcribe([window])
    assert len(expected.words) > 35
    assert word_errors(heard, " ".join(word.text for word in expected.words)) < 0.15
    assert heard.words[-1].span.end == pytest.approx(expected.words[-1].span.end, abs=0.2)


def test_running_out_of_memory_shrinks_the_batch(recognisers, monkeypatch):
    engine, sizes = recognisers[1]._engine, []
    start = engine.start

    def cramped(windows):
        sizes.append(len(windows))
        if len(windows) > 1:
            raise engine.out_of_memory
        return start(windows)

    monkeypatch.setattr(engine, "start", cramped)
    first, second = recognisers[1].transcribe([[samples_of(DEMO, Span(1, 5))]] * 2)
    assert first.words == second.words != []
    assert sizes == [2, 1, 1]
