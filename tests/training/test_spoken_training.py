from random import Random

import numpy as np
import torch

from castlist.fusion.names.attribution.mention_features import hear
from castlist.models.mentions import AttributionModel, NameTagger
from castlist.models.mentions.attribution import Readings, read, slot_scores
from castlist.models.mentions.tagger import FIRST, OUTSIDE
from castlist.models.mentions.tokens import tokens_of
from castlist.records.names.name_list import NameList
from castlist.training.degrade import degrade, degrade_tokens
from castlist.training.mentions.attributing import examples_of, train_attribution
from castlist.training.mentions.bulletins import write_bulletins
from castlist.training.mentions.scripts import Line, Script
from castlist.training.mentions.staging import stage
from castlist.training.mentions.tagging import train_tagger
from tests.spoken_builders import conversation

TEXT = "Well, the council met on Monday (LAUGHTER) and Philippa Marsden -- who chairs it -- spoke for an hour."


def test_degrading_keeps_tokens_aligned_and_changes_a_recognisers_share_of_words():
    tokens = tokens_of(TEXT) * 200
    heard = degrade_tokens(tokens, Random(0))
    wrong = [said != written for said, written in zip(tokens, heard, strict=True) if said.isalpha()]
    assert 0.05 < np.mean(wrong) < 0.2


def test_without_errors_only_what_nobody_said_is_dropped():
    assert degrade(TEXT, Random(0), 0) == (
        "Well, the council met on Monday and Philippa Marsden, who chairs it, spoke for an hour."
    )


def test_the_network_that_is_trained_is_the_one_that_runs():
    model = AttributionModel.load()
    readings = hear(conversation("a: Here is Ann Lee.", "b: Thanks, Tom."), NameList(), model.lexicon).readings
    reader = model.reader(0)
    tensors = {name: torch.tensor(array) for name, array in reader.items()}
    trained = slot_scores(torch, tensors, torch.tensor(model.lexicon.table), Readings(*map(torch.tensor, readings)))
    assert np.allclose(trained.softmax(-1)[:, :-1], read(reader, model.lexicon, readings), atol=1e-4)


def test_both_models_learn_from_a_few_bulletins_and_survive_saving(tmp_path):
    random, lexicon = Random(0), NameTagger.load().lexicon
    torch.manual_seed(0)
    tokens = tokens_of("The roads will stay closed until the water goes down.")
    lent = [Script("test", "en", [Line("a", None, tokens, [OUTSIDE] * len(tokens))])]
    folds = write_bulletins(lent, {"en": 150, "es": 3, "de": 3}, random)
    plain = [script for fold in folds for script in fold]
    assert sum(line.tags.count(FIRST) for script in plain for line in script.lines) > len(plain)
    tagger = train_tagger(plain, lexicon, random)
    examples = [examples_of((stage(s, tagger, random, 0) for s in fold), lexicon) for fold in folds]
    for part in (lexicon, tagger, train_attribution(examples, lexicon, random)):
        part.save(tmp_path)
    assert [(n.start, n.end) for n in NameTagger.load(tmp_path).find(tokens_of("Here is Ilse Varga."))] == [(2, 4)]
    readings = hear(conversation("a: Good evening, I'm Ilse Varga.", "b: Hello."), NameList(), lexicon).readings
    assert AttributionModel.load(tmp_path).slot_probabilities(readings)[0, 0] > 0.5
