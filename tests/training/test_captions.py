import random

import numpy as np
import pytest

from castlist.models.ocr.caption_model import CaptionModel
from castlist.models.ocr.caption_words import TRAITS, CaptionLexicon, key_hash
from castlist.records import name_key
from castlist.records.names.keys import bare_name
from castlist.training.captions.corpora import HELD_OUT_FOLD, ScreenText, read_screen_text, third_eye_lines
from castlist.training.captions.lines import LineSample
from castlist.training.captions.material import gather
from castlist.training.captions.network import fit, make_batches
from tests.shared_data import shared

LEXICON = CaptionLexicon(np.array([key_hash("ann")], np.uint32), np.full((1, len(TRAITS)), 15, np.uint8))


def test_third_eye_lines_are_not_split_after_an_honorific():
    record = ScreenText("video", "SEN. LEE VISITS THE U.S. BORDER. . Dr. Ann Lee Economist")
    assert third_eye_lines(record) == ["SEN. LEE VISITS THE U.S. BORDER", "Dr. Ann Lee Economist"]


def test_fitted_weights_run_as_a_model_and_have_learnt_their_lines():
    lines = [
        LineSample(["Mayor", "Ann", "Lee"], range(1, 3)),
        LineSample(["Storm", "hits", "coast"], kinds=("sentence",)),
    ] * 8
    rng = random.Random(0)
    model = CaptionModel(LEXICON, fit(make_batches(lines, LEXICON, rng), 40, rng))
    assert model.sense("Mayor Ann Lee").name_words == range(1, 3)
    assert model.sense("Storm hits coast").sentence == pytest.approx(1, abs=0.1)


def test_no_held_out_name_is_trained_on():
    data = shared("data/caption-text").parent
    gold = read_screen_text(data, "aapb-gold")
    held_out = {name_key(bare_name(record.name)) for record in gold if record.name and record.fold == HELD_OUT_FOLD}
    material = gather(data, {HELD_OUT_FOLD}, [], [], LEXICON)
    trained_on = {name_key(name) for name in material.names + [name for _, name, _ in material.captions]}
    assert min(len(held_out), len(trained_on)) > 300
    assert not held_out & trained_on
