from functools import partial
from random import Random

import numpy as np
import pytest
import torch

from castlist.fusion.names.attribution.mention_features import mention_table
from castlist.models.mentions.attribution import AttributionModel
from castlist.models.mentions.encoder import Encoder
from castlist.models.mentions.reader import SHARED_LAYERS, MentionReader
from castlist.models.mentions.tagger import OUTSIDE, NameTagger
from castlist.models.mentions.tokens import joined, tokens_of
from castlist.records.names.name_list import NameList
from castlist.training.degrade import degrade_tokens, spoken_tokens
from castlist.training.mentions.attributing import labelled_readings, programmes_of
from castlist.training.mentions.fitting import fine_tune, fit_pairs
from castlist.training.mentions.practice.bulletins import write_bulletins
from castlist.training.mentions.practice.scenes import write_scenes
from castlist.training.mentions.scripts import Script, ScriptLine
from castlist.training.mentions.staging import stage
from castlist.training.mentions.tagging import tagged_passages
from castlist.training.mentions.teacher import judge_runs
from tests.spoken_builders import conversation

TEXT = "Well, the council met on Monday (LAUGHTER) and Philippa Marsden -- who chairs it -- spoke for an hour."
PLAIN = tokens_of("The roads will stay closed until the water goes down.")
LENT = [Script("test", code, [ScriptLine("a", None, PLAIN, [OUTSIDE] * len(PLAIN))]) for code in ("en", "fr")]


def test_degrading_keeps_tokens_aligned_and_changes_a_recognisers_share_of_words():
    tokens = tokens_of(TEXT) * 200
    heard = degrade_tokens(tokens, Random(0))
    wrong = [said != written for said, written in zip(tokens, heard, strict=True) if said.isalpha()]
    assert 0.05 < np.mean(wrong) < 0.2


def test_without_errors_only_what_nobody_said_is_dropped():
    assert joined(degrade_tokens(spoken_tokens(TEXT), Random(0), 0)) == (
        "Well, the council met on Monday and Philippa Marsden, who chairs it, spoke for an hour."
    )


@pytest.mark.parametrize("write", [write_bulletins, write_scenes, partial(write_scenes, kept_aside=True)])
def test_every_language_has_every_kind_of_phrase_and_no_mark_of_the_notation_is_left(write):
    bulletins = write(LENT, dict.fromkeys(("en", "de", "es", "fr"), 100), Random(0))
    assert {script.language for script in bulletins} == {"en", "de", "es", "fr"}
    fields = {"next", "later", "last", "other", "you", "it", "me", *"abcdxy"}
    assert not [token for script in bulletins for line in script.lines for token in line.tokens if "_" in token]
    names = [mention.name for script in bulletins for mention in stage(script, Random(0), 0).cues.mentions]
    assert len(names) > len(bulletins) and not fields & set(names)


def test_a_trained_tagger_can_mark_the_transcripts():
    verdicts = judge_runs([tokens_of(f"{TEXT} It rained in North Wales.")], {"well", "it"}, NameTagger.load())
    assert [run for run, chances in verdicts.items() if min(chances) > 0.5] == [("Philippa", "Marsden")]


def test_new_heads_learn_from_a_few_bulletins_and_survive_saving(tmp_path):
    random = Random(0)
    torch.manual_seed(0)
    encoder = Encoder.load.__wrapped__().requires_grad_(False)
    tagger, reader = NameTagger(encoder), MentionReader(encoder, encoder.layers[SHARED_LAYERS:])
    bulletins = write_bulletins(LENT, {"en": 12}, random)
    programmes = programmes_of((stage(script, random, 0) for script in bulletins), encoder.subwords)
    tagged, readings = tagged_passages(bulletins, encoder.subwords, random), labelled_readings(programmes, random)
    fine_tune(tagger, reader, list(tagged) * 2, list(readings) * 2, 2e-3, random)
    model = AttributionModel(reader)
    fit_pairs(model, programmes, [reader.slot_probabilities(one.table.readings) for one in programmes])
    for part in (encoder, tagger, reader, model):
        part.save(tmp_path)
    assert [(n.start, n.end) for n in NameTagger.load(tmp_path).find(tokens_of("Here is Ilse Varga."))] == [(2, 4)]
    table = mention_table(conversation("a: Good evening, I'm Ilse Varga.", "b: Hello."), NameList(), encoder.subwords)
    saved = AttributionModel.load(tmp_path).reader.slot_probabilities(table.readings)
    assert saved[0].argmax() == 0
    assert np.allclose(saved, reader.slot_probabilities(table.readings), atol=0.02)
