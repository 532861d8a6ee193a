import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castlist.models.ocr.caption_model import NETWORK_FILE, CaptionModel
from castlist.models.ocr.caption_words import split_words
from castlist.models.weights_file import WeightsFile
from castlist.records import ModelError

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


def test_saved_weights_load_again_unless_their_features_have_moved(tmp_path):
    MODEL.save(tmp_path)
    assert CaptionModel.load(tmp_path).sense("Dr. Ann Lee, Surgeon") == MODEL.sense("Dr. Ann Lee, Surgeon")
    file = WeightsFile.load(tmp_path / NETWORK_FILE)
    WeightsFile(file.arrays, {**file.headings, "facts": file.headings["facts"][::-1]}).save(tmp_path / NETWORK_FILE)
    with pytest.raises(ModelError, match="trained on other features: column 1 of 'facts'"):
        CaptionModel.load(tmp_path)
