import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load_file
from safetensors.torch import load_file as load_tensors

from castlist.models.ocr.caption_model import KINDS, LEXICON_FILE, NETWORK_FILE, WEIGHTS, CaptionModel
from castlist.models.ocr.caption_words import Lexicon, describe, split_words
from castlist.training.captions.network import CaptionNetwork

MODEL = CaptionModel.load()


def test_tags_separators_and_glued_honorifics_are_words_of_their_own():
    assert split_words("SEN.ANN LEE(D- NY)|Whip,Senate") == ["SEN.", "ANN", "LEE", "(D- NY)", "|", "Whip,", "Senate"]


@pytest.mark.parametrize("text", ["Thembeka Dlaminiwe", "ORSOLYA VARKONYI", "Christ0pher Hendersen", "MARGARET SMlTH"])
def test_rare_and_misread_names_are_names(text):
    sense = MODEL.sense(text)
    assert sense.name > 0.8
    assert sense.name_words == range(2)


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=60))
def test_any_text_gets_probabilities_that_add_up(text):
    sense = MODEL.sense(text)
    assert sense.name + sense.title + sense.place + sense.sentence + sense.label == pytest.approx(1, abs=1e-4)
    assert sense.name_words.stop <= len(sense.words)


@pytest.mark.parametrize("text", ["Georgia", "Victoria Falls", "Dr. Ann Lee, Head of Surgery at the Royal Free"])
def test_numpy_gives_what_the_trained_network_gives(text):
    network = CaptionNetwork().eval()
    network.load_state_dict(load_tensors(WEIGHTS / NETWORK_FILE))
    rows, facts = describe(split_words(text), Lexicon(**load_file(WEIGHTS / LEXICON_FILE)))
    shares = network(torch.from_numpy(rows[None]).long(), torch.from_numpy(facts[None])).softmax(1)[0].tolist()
    sense = MODEL.sense(text)
    assert [getattr(sense, kind) for kind in KINDS] == pytest.approx(shares[: len(KINDS)], abs=1e-4)
