"""The logic around Whisper, with no model."""

import json
import platform

import librosa
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import save_file

from castlist.models.asr import prepare_recogniser, weights
from castlist.models.asr.byte_tables import packed, product
from castlist.models.asr.languages import LanguageChoice, Languages, rival_wins
from castlist.models.asr.merging import merged
from castlist.models.asr.network import _attend_all
from castlist.models.asr.requests import Decoded
from castlist.models.asr.spectrogram import log_mel
from castlist.models.asr.vocabulary import Vocabulary
from castlist.models.asr.weights import EMBEDDING, Weights
from castlist.models.runtime.device import Device
from castlist.models.store import registry
from castlist.models.store.conversion.whisper import convert
from castlist.models.store.model_store import ModelStore

x86 = pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="integer layers are for x86")


def noise(*shape, seed=0):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


def test_another_language_is_tried_against_the_programmes_own():
    languages, french = Languages(), {"fr": 0.75, "en": 0.2, "cy": 0.05}
    languages.count({"en": 1.0}, 100)
    languages.count(french, 3)
    choice = languages.choice(french, 3)
    assert (choice.language, choice.rival) == ("en", "fr")
    assert choice.is_open(-0.9) and not choice.is_open(-0.6)
    assert rival_wins(-1.1, -0.6) and not rival_wins(-0.7, -0.6) and not rival_wins(-3, -2)
    assert not languages.choice(french, 0.5).is_open(-0.9)


def test_a_passage_has_its_own_fit():
    text = Decoded([1, 2, 3], [1, 1, 0.25], [0, 10, 20, 90], 0, [1, 1, 0.5])
    assert (text.between(0, 30).fit, text.between(30, 100).fit) == (0, pytest.approx(np.log(0.125)))
    assert text.between(30, 60).fit < -10


def test_a_poor_text_opens_the_question_of_the_programmes_own_language():
    languages, accent = Languages(), {"cy": 0.97, "en": 0.03}
    languages.count(accent, 30)
    choice = languages.choice(accent, 30)
    assert (choice.language, choice.rival) == ("cy", "en")
    assert choice.is_open(-2) and not choice.is_open(-0.6)


def test_a_given_language_stands_for_the_commonest_but_not_for_all():
    languages, hindi, english = Languages("ur"), {"hi": 0.9, "ur": 0.1}, {"en": 0.9, "hi": 0.1}
    languages.count(hindi, 100)
    assert languages.choice(hindi, 30) == LanguageChoice("ur")
    assert languages.choice(english, 5) == LanguageChoice("ur", "en", is_rival_likely=True)


def test_only_like_neighbours_are_merged():
    sounds = noise(4, 16)
    states = sounds[[0, 1, 1, 2, 3, 3]]
    kept, sizes = merged(states, states, torch.ones(6), 4)
    assert torch.allclose(kept, sounds)
    assert sizes.tolist() == [1, 2, 1, 2]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 5), min_size=1, max_size=30), st.floats(0, 1))
def test_merging_keeps_every_step_and_the_mean(sizes, share):
    states, sizes, count = noise(len(sizes), 8), torch.tensor(sizes).float(), round(share * len(sizes))
    kept, kept_sizes = merged(states, states, sizes, count)
    assert max(count, len(sizes) / 2) <= len(kept) <= max(count, 2 * len(sizes) / 3 + 1)
    assert kept_sizes.sum() == sizes.sum()
    assert torch.allclose(kept_sizes @ kept, sizes @ states, atol=1e-3)


@pytest.mark.parametrize("shift", [0, 60, 200, -200])
def test_attention_in_bfloat16_is_right_for_scores_of_any_size(shift):
    parts, bias = noise(3, 2, 40, 16), torch.full((40,), float(shift))
    error = _attend_all(*parts.bfloat16(), bias.bfloat16()) - (expected := _attend_all(*parts, None))
    assert error.norm() < 0.1 * expected.norm()


@x86
@settings(derandomize=True, deadline=None)
@given(st.integers(1, 3), st.integers(1, 3), st.integers(1, 70), st.integers(1, 70))
def test_a_product_with_packed_matrices_is_that_with_floats(windows, beams, rows, columns):
    x, matrices = noise(windows, 2, beams, rows), noise(windows, 2, columns, rows, seed=1).mT
    assert torch.allclose(product(x, packed(matrices)), x @ matrices, atol=0.03 * rows**0.5)


@x86
@pytest.mark.parametrize("few_rows", [False, True])
def test_an_integer_layer_agrees_with_floats_beside_a_huge_row_and_an_empty_one(tmp_path, monkeypatch, few_rows):
    monkeypatch.setattr(weights, "cpu_features", lambda: "avx2")
    tensors = {"q_proj.weight": noise(64, 128), "q_proj.bias": noise(64), "k_proj.weight": noise(64, 128, seed=1)}
    save_file(tensors | {f"{EMBEDDING}.weight": noise(9, 128)}, tmp_path / "model.safetensors")
    convert([tmp_path / "config.json"], tmp_path / "int8")
    rows = noise(3, 128, seed=2) * torch.tensor([[1], [1000], [0]])
    exact, rough = (
        Weights(tmp_path / name, torch.device("cpu"), torch.float32).dense("q_proj", "k_proj", few_rows=few_rows)(
            rows[None]
        )[0]
        for name in ("model.safetensors", "int8")
    )
    assert ((rough - exact).norm(dim=1) < 0.2 * exact.norm(dim=1)).all()


def missing(*_):
    raise AttributeError("'_OpNamespace' 'onednn' object has no attribute 'qlinear_prepack'")


@x86
@pytest.mark.parametrize(
    ("layer", "in_floats"),
    [(weights._integer_layer, False), (missing, True), (lambda w, *_: lambda x: x @ w.T.to(x.dtype), True)],
    ids=["sound", "missing", "wrong"],
)
def test_whisper_goes_on_in_floats_where_integer_layers_fail(tmp_path, monkeypatch, caplog, layer, in_floats):
    model = registry.whisper("own/whisper")
    (folder := tmp_path / model.name).mkdir(parents=True)
    for file in model.files:
        (tmp_path / file.name).write_text('{"lang_to_id": {"<|en|>": 1}}')
    save_file({f"{EMBEDDING}.weight": noise(9, 128)}, folder / "model.safetensors")
    monkeypatch.setattr(weights, "_integer_layer", layer)
    chosen = prepare_recogniser(ModelStore(tmp_path, tmp_path / "cache"), model, Device())
    assert (chosen == folder / "model.safetensors") == ("in floats" in caplog.text) == in_floats


@pytest.mark.parametrize("bands", [80, 128])
def test_the_spectrogram_is_librosas(bands):
    samples = np.pad(noise(8000).numpy(), (0, 8000))
    powers = librosa.feature.melspectrogram(
        y=samples, sr=16000, n_fft=400, hop_length=160, n_mels=bands, pad_mode="reflect"
    )
    np.testing.assert_allclose(log_mel(samples, bands), librosa.power_to_db(powers[:, :-1]) / 40 + 1, atol=1e-4)


def test_tokens_that_share_a_character_stay_together(tmp_path):
    spellings = ["Ġcaf", "Ã", "©", "Ġé", "¬", "±"]  # é is C3 A9, and 鬱 is E9 AC B1
    content = {"model": {"vocab": {text: token for token, text in enumerate(spellings)}}, "added_tokens": []}
    (tmp_path / "tokenizer.json").write_text(json.dumps(content))
    pieces = Vocabulary(tmp_path / "tokenizer.json").pieces([0, 1, 2, 3, 4, 5, 1])
    assert list(pieces) == [(" caf", 1), ("é", 2), (" 鬱", 3), ("\ufffd", 1)]
